package app

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/agones"
	"github.com/tickwire/tickwire/host/cluster"
	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/cli"
)

// openStore gives the server what --data and --nats ask for.
func (n *node) openStore(ctx context.Context) error {
	switch {
	case n.flags.NATS.URL == cli.Embedded:
		return n.embedNATS(ctx)
	case n.flags.NATS.URL != "":
		return n.connectNATS(ctx)
	case n.flags.Data != "":
		folder, err := store.OpenFolder(n.flags.Data)
		if err != nil {
			return fmt.Errorf("--data: %w", err)
		}
		n.options.Store, n.closers = folder, append(n.closers, folder.Close)
	}
	return nil
}

func (n *node) embedNATS(ctx context.Context) error {
	f := &n.flags.NATS
	options := cluster.EmbedOptions{
		Addr: f.Listen, Token: os.Getenv(cli.NATSTokenVariable), CertFile: f.CertFile, KeyFile: f.KeyFile,
		Name: f.Name, Logger: n.options.Logger,
	}
	if n.flags.Data != "" {
		options.Dir = filepath.Join(n.flags.Data, "nats")
	} else {
		n.log.Warn("saves last only as long as this process; --data keeps them")
	}
	nats, err := cluster.Embed(ctx, options)
	if err != nil {
		// Not wrapped, or a taken port would be laid to --addr.
		return cmp.Or(ctx.Err(), fmt.Errorf("--nats embedded: %s", err.Error()))
	}
	if nats.URL() != "" {
		n.notes = append(n.notes, "Other nodes join with --nats "+nats.URL())
	}
	n.options.Cluster, n.closers = nats.Cluster(), append(n.closers, nats.Close)
	return nil
}

func (n *node) connectNATS(ctx context.Context) error {
	if n.flags.Data != "" {
		n.log.Warn("--data is not used, since the cluster keeps the saves")
	}
	f := &n.flags.NATS
	joined, err := cluster.Connect(ctx, cluster.Options{
		URL: withToken(f.URL, os.Getenv(cli.NATSTokenVariable)), CredentialsFile: f.Credentials, Replicas: f.Replicas,
		CAFile: f.CAFile, CertFile: f.CertFile, KeyFile: f.KeyFile, Name: f.Name, Logger: n.options.Logger,
	})
	if err != nil {
		return fmt.Errorf("--nats: %w", err)
	}
	n.options.Cluster, n.closers = joined, append(n.closers, joined.Close)
	return nil
}

// withToken puts a token in each of some URLs that has no user of its own.
func withToken(urls, token string) string {
	servers := strings.Split(urls, ",")
	for i, server := range servers {
		scheme, rest, found := strings.Cut(strings.TrimSpace(server), "://")
		if !found {
			scheme, rest = "nats", scheme
		}
		if token != "" && !strings.Contains(rest, "@") {
			servers[i] = scheme + "://" + strings.ReplaceAll(url.QueryEscape(token), "+", "%20") + "@" + rest
		}
	}
	return strings.Join(servers, ",")
}

// connectAgones returns the function that starts to report on a server.
func (n *node) connectAgones(ctx context.Context) (report func(*host.Server), err error) {
	if !n.flags.Agones {
		return func(*host.Server) {}, nil
	}
	sidecar, err := agones.Connect(ctx, agones.Options{Logger: n.options.Logger})
	if err != nil {
		return nil, fmt.Errorf("--agones: %w", err)
	}
	o, scheme := &n.options, "http://"
	if o.CertFile != "" {
		scheme = "https://"
	}
	if o.PublicAddr == "" {
		// Without a port of its own for WebTransport, the next may be another server's.
		o.PublicAddr, o.NoWebTransport = sidecar.PublicAddr(), o.NoWebTransport || !sidecar.WebTransport()
	}
	o.PublicURL = cmp.Or(o.PublicURL, scheme+o.PublicAddr+"/")
	return func(server *host.Server) {
		ended := make(chan error, 1)
		// It must go on through a drain, and tell the sidecar of the end.
		go func() { ended <- sidecar.Run(context.WithoutCancel(ctx), server) }()
		n.closers = append(n.closers, func() error { return <-ended })
	}, nil
}
