//go:build !js

package dial

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
)

// maxReply bounds an answer over HTTP.
const maxReply = 16 << 10

// offer is what /transports answers.
type offer struct {
	UDP          string
	WebTransport struct {
		URL    string
		Hashes []string
	}
}

func escape(text string) string { return url.QueryEscape(text) }

// redacted hides a URL's password.
func redacted(where string) string {
	if parsed, err := url.Parse(where); err == nil {
		return parsed.Redacted()
	}
	return where
}

// post asks for a ticket, with a bearer token or with a pass.
func post(ctx context.Context, where, token, pass string) (*joinReply, error) {
	var remote atomic.Value
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		remote.Store(info.Conn.RemoteAddr().String())
	}})
	reply := &joinReply{}
	status, err := fetch(ctx, http.MethodPost, where, token, pass, reply)
	reply.status = status
	reply.remote, _ = remote.Load().(string)
	return reply, err
}

func (s *server) fetchOffer(ctx context.Context) (offered offer, err error) {
	where := s.base + "transports"
	status, err := fetch(ctx, http.MethodGet, where, "", "", &offered)
	switch {
	case err != nil:
		return offered, fmt.Errorf("ask for the transports: %w", err)
	case offered.UDP == "":
		return offered, notAServer(where, status, "no transports")
	}
	return offered, nil
}

// fetch fills in what it can of a reply.
func fetch(ctx context.Context, method, where, token, pass string, reply any) (status int, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, where, strings.NewReader(pass))
	if err != nil {
		return 0, err
	}
	if request.Close = true; token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	client := *http.DefaultClient
	if pass != "" {
		request.Header.Set("Content-Type", "text/plain")
		// A redirect could take the pass where no base may.
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	defer func() { _ = response.Body.Close() }()
	_ = json.NewDecoder(io.LimitReader(response.Body, maxReply)).Decode(reply)
	return response.StatusCode, nil
}
