// Package cluster joins servers into a cluster through NATS with JetStream, which
// holds the directory of rooms and the saves. Game traffic never goes through it.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/mesh"
)

// Options adjusts [Connect].
type Options struct {
	_ [0]func() // rules out ==, so that any field can be added

	// URL is "nats://host:4222" or "tls://host:4222", with "user:password@" or "token@"
	// before the host if need be. For a NATS cluster, list all its servers with commas between.
	URL string
	// CredentialsFile names a .creds file.
	CredentialsFile string
	// CAFile holds, in PEM, the authorities to trust instead of the system's.
	CAFile string
	// CertFile and KeyFile hold this node's certificate, for a NATS server that asks for one.
	CertFile, KeyFile string
	// Name keeps clusters that share a NATS apart. It is "default" if empty.
	Name string
	// Replicas is how many NATS servers keep the data, from 1, the default, to 5.
	// It counts only when a cluster of this Name is first used.
	Replicas int
	// Logger hears of outages. The default is [slog.Default].
	Logger *slog.Logger
}

// Connect returns what [host.Options] takes as its Cluster. It fails if NATS cannot be
// used now. Once it has returned, it reconnects for as long as it takes.
func Connect(ctx context.Context, options Options) (*host.Cluster, error) {
	to, err := options.target()
	if err != nil {
		return nil, err
	}
	n, err := connect(ctx, to)
	if err != nil {
		return nil, err
	}
	return mesh.Wrap[host.Cluster](n), nil
}

// target is how to reach NATS, and what to use there.
type target struct {
	urls     string // may hold secrets
	shown    string // holds none
	options  []nats.Option
	name     string
	replicas int
	log      *slog.Logger
}

var validName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func (o Options) target() (*target, error) {
	shown, err := hostsOf(o.URL)
	if err != nil {
		return nil, err
	}
	to := &target{
		urls: o.URL, shown: shown, replicas: cmp.Or(o.Replicas, 1), log: cmp.Or(o.Logger, slog.Default()),
		name: "tickwire1-" + cmp.Or(o.Name, "default"), // 1 is the version of all that is kept and sent
	}
	switch {
	case o.Name != "" && !validName.MatchString(o.Name):
		return nil, fmt.Errorf("the cluster's name is %q; give up to 64 letters, digits, '-' and '_'", o.Name)
	case to.replicas < 1 || to.replicas > 5:
		return nil, fmt.Errorf("the cluster is to have %d replicas; give 1 to 5", o.Replicas)
	case (o.CertFile == "") != (o.KeyFile == ""):
		return nil, errors.New("a certificate for NATS needs both its file and its key's")
	}
	if o.CredentialsFile != "" {
		to.options = append(to.options, nats.UserCredentials(o.CredentialsFile))
	}
	if o.CAFile != "" {
		to.options = append(to.options, nats.RootCAs(o.CAFile))
	}
	if o.CertFile != "" {
		to.options = append(to.options, nats.ClientCert(o.CertFile, o.KeyFile))
	}
	return to, nil
}

// hostsOf checks a list of URLs and returns it without secrets. It refuses a list in which
// a secret could be taken for a host, and does not quote what it could not understand.
func hostsOf(urls string) (string, error) {
	var hosts []string
	for text := range strings.SplitSeq(urls, ",") {
		text = strings.TrimSpace(text)
		schemeless := !strings.Contains(text, "://")
		if schemeless {
			text = "nats://" + text
		}
		u, err := url.Parse(text)
		if err != nil || u.Hostname() == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") ||
			schemeless && u.User != nil && len(hosts) > 0 {
			return "", errors.New("the NATS URL must look like nats://host:4222 or nats://user:password@host:4222, with punctuation in a password percent-encoded")
		}
		switch u.Scheme {
		case "nats", "tls", "ws", "wss":
			hosts = append(hosts, u.Host)
		default:
			return "", errors.New("the NATS URL must begin with nats://, tls://, ws:// or wss://")
		}
	}
	return strings.Join(hosts, ","), nil
}

// abruptDialer makes connections that drop what is unsent when they close.
// Otherwise the kernel would deliver stale writes once a partition had healed.
type abruptDialer struct {
	ctx context.Context
}

func (d abruptDialer) Dial(network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: 2 * time.Second}).DialContext(d.ctx, network, address)
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // fails only if it has closed already
	}
	return conn, err
}
