//go:build !js

package tickwire

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/native"
	"github.com/tickwire/tickwire/internal/realtime"
	"github.com/tickwire/tickwire/internal/secure"
)

const (
	// handshakePatience is how long a server has to answer over UDP, and
	// fallbackPatience how long before its next address is tried.
	handshakePatience = 10 * time.Second
	fallbackPatience  = 1500 * time.Millisecond
	// maxJoinReply bounds the answer to a request for a ticket.
	maxJoinReply = 16 << 10
)

// DialOptions adjusts [Dial]. The zero value asks the server itself for a ticket.
type DialOptions struct {
	// Ticket is one that the game's backend has minted. It works once.
	Ticket string
	// JoinURL is where to ask for a ticket instead, such as the server's /join
	// behind a TLS proxy.
	JoinURL string
	// Token goes with that request, as a bearer token, for the server's Authenticate.
	// The server's own /join is plain HTTP, so across the internet use an https JoinURL.
	Token string
	// Conditions makes this client's network worse, for trying a game out.
	Conditions Conditions
}

// Dial joins the server at a host and port, and returns once the first state
// has come. The context bounds only the joining. A refusal is a [*Disconnect].
//
// With a nil game the client takes the server's schema as it is, and its world
// is read through [World.Inspect].
func Dial(ctx context.Context, game *Game, addr string, options DialOptions) (*Client, error) {
	c, err := newClient(game, driver.ClientOptions{Now: realtime.Now})
	if err == nil {
		err = c.dial(ctx, strings.TrimSuffix(strings.TrimPrefix(addr, "http://"), "/"), options)
	}
	if err != nil {
		return nil, fmt.Errorf("join %s: %w", addr, err)
	}
	return c, nil
}

func (c *Client) dial(ctx context.Context, addr string, options DialOptions) error {
	conditions := impair.Conditions(options.Conditions)
	if err := cmp.Or(conditions.Validate(), ctx.Err()); err != nil {
		return err
	}
	host, port, err := splitAddr(addr)
	if err != nil {
		return err
	}
	candidates, err := resolve(ctx, host, port)
	if err != nil {
		return err
	}
	text := options.Ticket
	if text == "" {
		own := url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(int(port))), Path: "/join"}
		var answered netip.AddrPort
		if text, answered, err = fetchTicket(ctx, cmp.Or(options.JoinURL, own.String()), options.Token); err != nil {
			return err
		}
		// A name may have addresses that the server does not listen on.
		if slices.Contains(candidates, answered) {
			candidates = []netip.AddrPort{answered}
		}
	}
	ticket, err := secure.ParseTicket(text)
	switch {
	case errors.Is(err, secure.ErrVersion):
		return newDisconnect(Incompatible, err.Error())
	case err != nil:
		return newDisconnect(Refused, err.Error())
	}
	return c.dialInTurn(ctx, candidates, ticket, conditions)
}

// dialInTurn stays with the first address that answers.
func (c *Client) dialInTurn(ctx context.Context, candidates []netip.AddrPort, ticket secure.Ticket, conditions impair.Conditions) error {
	for i := 0; ; i++ {
		last, patience := i == len(candidates)-1, fallbackPatience
		if last {
			patience = handshakePatience
		}
		transport, err := realtime.Dial(ctx, (*clientCore)(c), candidates[i], ticket, conditions, patience+3*conditions.RTT)
		_, silent := errors.AsType[native.NoAnswer](err)
		_, unreachable := errors.AsType[*net.OpError](err)
		switch {
		case err == nil:
			c.wait, c.pull = transport.Wait, transport.Pull
			return nil
		case (silent || unreachable) && !last:
		case silent:
			return newDisconnect(TimedOut, err.Error())
		default:
			return err
		}
	}
}

// splitAddr takes what a server listens on to mean this machine: no host, 0.0.0.0 or ::.
func splitAddr(addr string) (host string, port uint16, err error) {
	host, digits, err := net.SplitHostPort(addr)
	number, portErr := strconv.ParseUint(digits, 10, 16)
	if err != nil || portErr != nil || number == 0 {
		return "", 0, errors.New("the address must be a host and a port from 1 to 65535, like 127.0.0.1:7777")
	}
	if ip, _ := netip.ParseAddr(host); host == "" || ip.IsUnspecified() {
		host = "localhost"
	}
	return host, uint16(number), nil
}

func resolve(ctx context.Context, host string, port uint16) (candidates []netip.AddrPort, err error) {
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for _, a := range addrs {
		candidates = append(candidates, netip.AddrPortFrom(a.Unmap(), port))
	}
	return candidates, err
}

// fetchTicket also returns the address that answered.
func fetchTicket(ctx context.Context, joinURL, token string) (ticket string, from netip.AddrPort, err error) {
	ctx, cancel := context.WithTimeout(ctx, handshakePatience)
	defer cancel()
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		if remote, ok := info.Conn.RemoteAddr().(*net.TCPAddr); ok {
			from = netip.AddrPortFrom(remote.AddrPort().Addr().Unmap(), uint16(remote.Port))
		}
	}})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, joinURL, nil)
	if err != nil {
		return "", from, err
	}
	if request.Close = true; token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", from, fmt.Errorf("ask for a ticket: %w", err)
	}
	defer func() { _ = response.Body.Close() }()
	var reply struct{ Ticket, Error string }
	decodeErr := json.NewDecoder(io.LimitReader(response.Body, maxJoinReply)).Decode(&reply)
	switch {
	case reply.Error != "":
		return "", from, newDisconnect(Refused, reply.Error)
	case decodeErr != nil || reply.Ticket == "":
		return "", from, fmt.Errorf("%s answered with status %d and no ticket; is it a tickwire server?", request.URL.Redacted(), response.StatusCode)
	}
	return reply.Ticket, from, nil
}
