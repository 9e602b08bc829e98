//go:build !js

package dial

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/carrier/ws"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/native"
	"github.com/tickwire/tickwire/internal/realtime"
	"github.com/tickwire/tickwire/internal/secure"
)

// fallbackPatience is how long a server has to answer over UDP before its next address is tried.
const fallbackPatience = 1500 * time.Millisecond

// server is where a client plays.
type server struct {
	// base ends with a slash.
	base      string
	transport driver.Transport
	// udp is the host and port that were dialled. For a URL there are none: behind a proxy, UDP is elsewhere.
	udp string
	// remote is the address that has answered over HTTP.
	remote string
	// candidates are its UDP addresses, once they are known.
	candidates []netip.AddrPort
}

func find(addr string, transport driver.Transport) (s server, err error) {
	isURL := strings.Contains(addr, "://")
	base, err := parseAddr(addr, isURL)
	if err != nil {
		return s, err
	}
	if s = (server{base: withSlash(base), transport: transport}); !isURL {
		s.udp = base.Host
	}
	switch transport {
	case 0, driver.UDP, driver.WebSocket:
	case driver.WebTransport:
		if carrier.OpenWebTransport == nil {
			err = errors.New(`for WebTransport, import _ "github.com/tickwire/tickwire/webtransport"`)
		}
	default:
		err = errors.New("the transport must be UDP, WebSocket or WebTransport")
	}
	return s, err
}

// baseOf returns an http or https URL with no user, query or fragment, or "".
func baseOf(text string) string {
	base, err := parseAddr(text, true)
	if err != nil {
		return ""
	}
	base.User = nil
	return withSlash(base)
}

func withSlash(base *url.URL) string { return strings.TrimSuffix(base.String(), "/") + "/" }

// at returns the server that an answer has named, to be reached as this one is.
func (s *server) at(base string, reply *joinReply) server {
	named := server{base: base, transport: s.transport, remote: reply.remote}
	if base == s.base {
		named.udp = s.udp
	}
	return named
}

var errAddr = errors.New("the address must be a host and a port from 1 to 65535, like 127.0.0.1:7777, or an http or https URL")

func parseAddr(addr string, isURL bool) (*url.URL, error) {
	if !isURL {
		host, port, err := splitAddr(addr)
		scheme := "http"
		if port == 443 {
			scheme = "https"
		}
		return &url.URL{Scheme: scheme, Host: net.JoinHostPort(host, strconv.Itoa(int(port))), Path: "/"}, err
	}
	base, err := url.Parse(addr)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" {
		return nil, errAddr
	}
	base.RawQuery, base.ForceQuery, base.Fragment = "", false, ""
	return base, nil
}

// splitAddr takes what a server listens on to mean this machine: no host, 0.0.0.0 or ::.
func splitAddr(addr string) (host string, port uint16, err error) {
	host, digits, err := net.SplitHostPort(addr)
	number, portErr := strconv.ParseUint(digits, 10, 16)
	if err != nil || portErr != nil || number == 0 {
		return "", 0, errAddr
	}
	if ip, _ := netip.ParseAddr(host); host == "" || ip.IsUnspecified() {
		host = "localhost"
	}
	return host, uint16(number), nil
}

// resolve finds the server's UDP addresses.
func (s *server) resolve(ctx context.Context, patience time.Duration) (err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	offered := offer{UDP: s.udp}
	if s.udp == "" {
		if offered, err = s.fetchOffer(ctx); err != nil {
			return err
		}
	}
	host, port, err := splitAddr(offered.UDP)
	if err != nil {
		return err
	}
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for _, a := range addrs {
		candidate := netip.AddrPortFrom(a.Unmap(), port)
		if candidate.String() == s.remote { // a name may have addresses that the server does not listen on
			s.candidates = []netip.AddrPort{candidate}
			break
		}
		s.candidates = append(s.candidates, candidate)
	}
	return err
}

func (s *server) connect(ctx context.Context, core driver.Client, ticket string, conditions impair.Conditions, patience time.Duration) (connection, error) {
	if s.transport == driver.WebSocket || s.transport == driver.WebTransport {
		return connectWeb(ctx, core, s.open, ticket, conditions, patience)
	}
	if s.candidates == nil {
		if err := s.resolve(ctx, patience); err != nil {
			return nil, err
		}
	}
	return s.connectUDP(ctx, core, ticket, conditions, patience)
}

func (s *server) open(ctx context.Context) (carrier.ClientConn, error) {
	if s.transport == driver.WebSocket {
		return ws.Dial(ctx, s.base+carrier.Route)
	}
	offered, err := s.fetchOffer(ctx)
	if err != nil {
		return nil, err
	}
	if offered.WebTransport.URL == "" {
		return nil, fmt.Errorf("%s does not offer WebTransport", redacted(s.base))
	}
	return carrier.OpenWebTransport(ctx, offered.WebTransport.URL, decodeHashes(offered.WebTransport.Hashes))
}

// connectUDP stays with the first address that answers.
func (s *server) connectUDP(ctx context.Context, core driver.Client, text string, conditions impair.Conditions, patience time.Duration) (connection, error) {
	ticket, err := secure.ParseTicket(text)
	switch {
	case errors.Is(err, secure.ErrVersion):
		return nil, driver.Failure{Kind: driver.ErrIncompatible, Detail: err.Error()}
	case err != nil:
		return nil, driver.Failure{Detail: err.Error()}
	}
	for i := 0; ; i++ {
		last, wait := i == len(s.candidates)-1, fallbackPatience
		if last {
			wait = patience
		}
		transport, err := realtime.Dial(ctx, core, s.candidates[i], ticket, conditions, wait+3*conditions.RTT)
		_, unanswered := errors.AsType[native.NoAnswer](err)
		_, unreachable := errors.AsType[*net.OpError](err)
		switch {
		case err == nil:
			return transport, nil
		case (unanswered || unreachable) && !last:
		case unanswered:
			return nil, driver.Failure{Kind: driver.ErrTimeout, Detail: err.Error()}
		default:
			return nil, err
		}
	}
}
