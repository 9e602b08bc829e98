package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/dirlock"
	"github.com/tickwire/tickwire/internal/mesh"
)

// EmbedOptions adjusts [Embed].
type EmbedOptions struct {
	_ [0]func() // rules out ==, so that any field can be added

	// Addr is the host and port at which other nodes connect. Port 0 picks a free one.
	// Without it there is no listener.
	Addr string
	// Dir holds the saves. Without it they go to a temporary directory, which Close removes.
	Dir string
	// Token is the secret that other nodes give, as in nats://TOKEN@host:4222.
	// It is needed unless Addr is on loopback.
	Token string
	// CertFile and KeyFile hold a certificate in PEM, which makes other nodes use TLS.
	CertFile, KeyFile string
	// Name and Logger are as in [Options].
	Name   string
	Logger *slog.Logger
}

// Embedded is a NATS server inside this process. It syncs each write to disk before acknowledging it.
type Embedded struct {
	cluster *host.Cluster
	url     string
	undo    []func() error
	close   func() error
}

// Embed starts a NATS server and connects to it.
func Embed(ctx context.Context, options EmbedOptions) (*Embedded, error) {
	e := new(Embedded)
	e.close = sync.OnceValue(func() (err error) {
		for i := len(e.undo) - 1; i >= 0; i-- {
			err = errors.Join(err, e.undo[i]())
		}
		return err
	})
	if err := e.start(ctx, options); err != nil {
		return nil, errors.Join(fmt.Errorf("start the embedded NATS server: %w", err), e.close())
	}
	return e, nil
}

// Cluster returns this process's own connection, which [host.Options] takes.
func (e *Embedded) Cluster() *host.Cluster { return e.cluster }

// URL returns where the server listens, without the token, or "" if it does not.
func (e *Embedded) URL() string { return e.url }

// Close stops the NATS server. Close the game's server first, so that it can save.
func (e *Embedded) Close() error { return e.close() }

func (e *Embedded) start(ctx context.Context, options EmbedOptions) error {
	to, err := Options{URL: "embedded", Name: options.Name, Logger: options.Logger}.target()
	if err != nil {
		return err
	}
	config, err := options.config()
	if err != nil {
		return err
	}
	if config.StoreDir == "" {
		if config.StoreDir, err = os.MkdirTemp("", "tickwire-nats-"); err != nil {
			return err
		}
		dir := config.StoreDir
		e.undo = append(e.undo, func() error { return os.RemoveAll(dir) })
	}
	lock, err := dirlock.Lock(config.StoreDir)
	if err != nil {
		return err
	}
	e.undo = append(e.undo, lock.Close)

	embedded, err := server.NewServer(config)
	if err != nil {
		return err
	}
	e.undo = append(e.undo, func() error {
		embedded.Shutdown()
		embedded.WaitForShutdown()
		return nil
	})
	log := &serverLog{to: to.log, fatal: make(chan error, 1)}
	embedded.SetLogger(log, false, false)
	for embedded.Start(); len(log.fatal) > 0 || !embedded.ReadyForConnections(50*time.Millisecond); {
		select {
		case err := <-log.fatal:
			return err
		case <-ctx.Done():
			return ctx.Err()
		default:
		}
	}
	if !config.DontListen {
		address := url.URL{Scheme: "nats", Host: embedded.Addr().String()}
		if config.TLSConfig != nil {
			address.Scheme = "tls"
		}
		e.url = address.String()
	}

	to.options = []nats.Option{nats.InProcessServer(embedded), nats.Token(options.Token)}
	n, err := connect(ctx, to)
	if err != nil {
		return err
	}
	e.cluster, e.undo = mesh.Wrap[host.Cluster](n), append(e.undo, n.Close)
	return nil
}

func (o EmbedOptions) config() (*server.Options, error) {
	config := &server.Options{
		JetStream: true, StoreDir: o.Dir, SyncAlways: true,
		NoSigs: true, DontListen: o.Addr == "", Authorization: o.Token,
	}
	if o.Addr == "" {
		return config, nil
	}
	addr, err := net.ResolveTCPAddr("tcp", o.Addr)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q; give a host and a port, like 127.0.0.1:4222: %w", o.Addr, err)
	}
	if !addr.IP.IsLoopback() && o.Token == "" {
		return nil, fmt.Errorf("%s is not loopback, so it needs a token: whoever connects can read and change every save", o.Addr)
	}
	if config.Port = cmp.Or(addr.Port, server.RANDOM_PORT); addr.IP != nil {
		config.Host = addr.IP.String()
	}
	if o.CertFile != "" || o.KeyFile != "" {
		config.TLSTimeout = leaseLength.Seconds()
		config.TLSConfig, err = server.GenTLSConfig(&server.TLSConfigOpts{CertFile: o.CertFile, KeyFile: o.KeyFile})
	}
	return config, err
}

// serverLog passes on what matters of the NATS server's log.
type serverLog struct {
	to     *slog.Logger
	fatal  chan error
	errors throttle // any stranger can cause one
}

func (*serverLog) Noticef(string, ...any) {}
func (*serverLog) Debugf(string, ...any)  {}
func (*serverLog) Tracef(string, ...any)  {}

func (l *serverLog) Warnf(format string, v ...any) {
	l.to.Debug("the embedded NATS server warns", "warning", fmt.Sprintf(format, v...))
}

func (l *serverLog) Errorf(format string, v ...any) {
	if l.errors.allow() {
		l.to.Warn("the embedded NATS server reports an error", "error", fmt.Sprintf(format, v...))
	}
}

func (l *serverLog) Fatalf(format string, v ...any) {
	err := fmt.Errorf(format, v...)
	l.to.Error("the embedded NATS server has failed", "error", err)
	select {
	case l.fatal <- err:
	default:
	}
}
