//go:build !js

package dial

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
)

func (s *server) fetchTicket(ctx context.Context) (string, error) {
	where := s.JoinURL
	if own := s.base.JoinPath("join"); where == "" {
		if s.Game != "" {
			own.RawQuery = url.Values{"game": {s.Game}}.Encode()
		}
		where = own.String()
	}
	var answered netip.AddrPort
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		if remote, ok := info.Conn.RemoteAddr().(*net.TCPAddr); ok {
			answered = netip.AddrPortFrom(remote.AddrPort().Addr().Unmap(), uint16(remote.Port))
		}
	}})
	var reply joinReply
	stranger, err := fetch(ctx, http.MethodPost, where, s.Token, &reply)
	switch {
	case err != nil:
		return "", fmt.Errorf("ask for a ticket: %w", err)
	case reply.Error != "":
		return "", reply.refusal()
	case reply.Ticket == "":
		return "", stranger("no ticket")
	case slices.Contains(s.candidates, answered): // a name may have addresses that the server does not listen on
		s.candidates = []netip.AddrPort{answered}
	}
	return reply.Ticket, nil
}

func (s *server) fetchOffer(ctx context.Context) (offered offer, err error) {
	stranger, err := fetch(ctx, http.MethodGet, s.base.JoinPath("transports").String(), "", &offered)
	switch {
	case err != nil:
		return offered, fmt.Errorf("ask for the transports: %w", err)
	case offered.UDP == "":
		return offered, stranger("no transports")
	}
	return offered, nil
}

// fetch fills in what it can of a reply, and returns how to complain of what that lacks.
func fetch(ctx context.Context, method, where, token string, reply any) (stranger func(lack string) error, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, where, nil)
	if err != nil {
		return nil, err
	}
	if request.Close = true; token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	_ = json.NewDecoder(io.LimitReader(response.Body, maxReply)).Decode(reply)
	return func(lack string) error { return notAServer(request.URL.Redacted(), response.StatusCode, lack) }, nil
}
