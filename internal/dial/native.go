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
	Options
	base *url.URL
	// candidates are its UDP addresses.
	candidates []netip.AddrPort
}

func find(ctx context.Context, options Options) (s *server, err error) {
	s = &server{Options: options}
	isURL := strings.Contains(options.Addr, "://")
	if s.base, err = parseAddr(options.Addr, isURL); err != nil {
		return nil, err
	}
	switch options.Transport {
	case 0, driver.UDP:
		udp := offer{UDP: s.base.Host}
		if isURL { // behind a proxy, UDP is elsewhere
			if udp, err = s.fetchOffer(ctx); err != nil {
				return nil, err
			}
		}
		s.candidates, err = resolve(ctx, udp.UDP)
	case driver.WebSocket:
	case driver.WebTransport:
		if carrier.OpenWebTransport == nil {
			err = errors.New(`for WebTransport, import _ "github.com/tickwire/tickwire/webtransport"`)
		}
	default:
		err = errors.New("the transport must be UDP, WebSocket or WebTransport")
	}
	return s, err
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
	base.RawQuery, base.Fragment = "", ""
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

func resolve(ctx context.Context, addr string) (candidates []netip.AddrPort, err error) {
	host, port, err := splitAddr(addr)
	if err != nil {
		return nil, err
	}
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for _, a := range addrs {
		candidates = append(candidates, netip.AddrPortFrom(a.Unmap(), port))
	}
	return candidates, err
}

func (s *server) connect(ctx context.Context, core driver.Client, ticket string, conditions impair.Conditions, patience time.Duration) (connection, error) {
	if s.candidates != nil {
		return s.connectUDP(ctx, core, ticket, conditions, patience)
	}
	return connectWeb(ctx, core, s.open, ticket, conditions, patience)
}

func (s *server) open(ctx context.Context) (carrier.ClientConn, error) {
	if s.Transport == driver.WebSocket {
		return ws.Dial(ctx, s.base.JoinPath(carrier.Route).String())
	}
	offered, err := s.fetchOffer(ctx)
	if err != nil {
		return nil, err
	}
	if offered.WebTransport.URL == "" {
		return nil, fmt.Errorf("%s does not offer WebTransport", s.base.Redacted())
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
		_, silent := errors.AsType[native.NoAnswer](err)
		_, unreachable := errors.AsType[*net.OpError](err)
		switch {
		case err == nil:
			return transport, nil
		case (silent || unreachable) && !last:
		case silent:
			return nil, driver.Failure{Kind: driver.ErrTimeout, Detail: err.Error()}
		default:
			return nil, err
		}
	}
}
