// Package agones reports a server's state to Agones, through the REST interface of its sidecar.
// It is tested against a stand-in that follows the Agones documentation, and not against Agones itself.
package agones

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxReply = 1 << 20

// Options adjusts [Connect].
type Options struct {
	_ [0]func() // rules out ==, so that any field can be added

	// URL is the sidecar's. The default is localhost, at the port in AGONES_SDK_HTTP_PORT or else 9358.
	URL string
	// Logger hears when the sidecar cannot be reached. The default is [slog.Default].
	Logger *slog.Logger
}

// Sidecar is the Agones SDK server beside this process.
type Sidecar struct {
	url    string
	log    *slog.Logger
	client *http.Client
	placed status
	// beat is the time between pings, which Agones wants at least every five seconds by default.
	beat time.Duration
	// warned is when the log last heard of a failure.
	warned time.Time
}

// status is that of a GameServer.
type status struct {
	State, Address string
	Ports          []port
}

type port struct{ Port int }

// Connect waits for the sidecar, which may start later than the game, and for the server's public address.
func Connect(ctx context.Context, options Options) (*Sidecar, error) {
	s, err := newSidecar(options)
	if err != nil {
		return nil, err
	}
	for {
		switch s.placed, err = s.status(ctx); {
		case err == nil && s.placed.Address == "":
			err = errors.New("the GameServer has no address yet")
		case err == nil && len(s.placed.Ports) == 0:
			return nil, errors.New("the GameServer has no port; give it one with protocol TCPUDP")
		case err == nil:
			return s, nil
		}
		s.warn("waiting for the Agones sidecar", err)
		select {
		case <-time.After(s.beat / 8):
		case <-ctx.Done():
			return nil, fmt.Errorf("wait for the Agones sidecar at %s: %w (%w)", s.url, ctx.Err(), err)
		}
	}
}

func newSidecar(options Options) (*Sidecar, error) {
	base := cmp.Or(options.URL, "http://localhost:"+cmp.Or(os.Getenv("AGONES_SDK_HTTP_PORT"), "9358"))
	if u, err := url.Parse(base); err != nil || u.Scheme != "http" || u.Host == "" {
		return nil, fmt.Errorf("the Agones sidecar's address is %q, and must look like http://localhost:9358", base)
	}
	return &Sidecar{
		url: strings.TrimSuffix(base, "/"), log: cmp.Or(options.Logger, slog.Default()), beat: 2 * time.Second,
		client: &http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}},
	}, nil
}

// PublicAddr returns the host and port at which players reach the GameServer's first port, for [host.Options] PublicAddr.
func (s *Sidecar) PublicAddr() string {
	return net.JoinHostPort(s.placed.Address, strconv.Itoa(s.placed.Ports[0].Port))
}

// WebTransport says whether the GameServer also has the port after that one, where clients look
// for WebTransport. If not, set [host.Options] NoWebTransport, as that port may be another server's.
func (s *Sidecar) WebTransport() bool {
	return slices.Contains(s.placed.Ports, port{s.placed.Ports[0].Port + 1})
}

func (s *Sidecar) status(ctx context.Context) (status, error) {
	var reply struct{ Status status }
	body, err := s.ask(ctx, http.MethodGet, "/gameserver", "")
	if err == nil {
		err = json.Unmarshal(body, &reply)
	}
	return reply.Status, err
}

func (s *Sidecar) post(ctx context.Context, path string) error {
	_, err := s.ask(ctx, http.MethodPost, path, "{}")
	return err
}

func (s *Sidecar) ask(ctx context.Context, method, path, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s %s: status %d: %.200q", method, path, response.StatusCode, reply)
	}
	return reply, err
}

func (s *Sidecar) warn(what string, err error) {
	if err != nil && time.Since(s.warned) > 30*time.Second {
		s.warned = time.Now()
		s.log.Warn(what, "error", err)
	}
}
