//go:build js

package dial

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"syscall/js"
	"time"

	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/carrier/browser"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
)

// server is where a client plays.
type server struct {
	Options
	// base ends with a slash.
	base string
}

func find(_ context.Context, options Options) (*server, error) {
	addr, page := options.Addr, js.Global().Get("location")
	switch {
	case options.Transport != 0 && options.Transport != driver.WebSocket && options.Transport != driver.WebTransport:
		return nil, errors.New("a browser's transport must be WebSocket or WebTransport")
	case addr == "" && page.Truthy():
		addr = page.Get("origin").String()
	case strings.Contains(addr, "://"):
	case page.Truthy() && page.Get("protocol").String() == "https:":
		addr = "https://" + addr
	default:
		addr = "http://" + addr
	}
	var url js.Value
	if browser.Try(func() { url = js.Global().Get("URL").New(addr) }) != nil || !strings.HasPrefix(url.Get("origin").String(), "http") {
		return nil, errors.New("the address must be a host and a port, like 127.0.0.1:7777, or an http or https URL")
	}
	return &server{options, url.Get("origin").String() + strings.TrimSuffix(url.Get("pathname").String(), "/") + "/"}, nil
}

func (s *server) fetchTicket(ctx context.Context) (string, error) {
	where, request := s.JoinURL, map[string]any{"method": "POST"}
	if where == "" {
		where = s.base + "join?game=" + js.Global().Call("encodeURIComponent", s.Game).String()
	}
	if s.Token != "" {
		request["headers"] = map[string]any{"Authorization": "Bearer " + s.Token}
	}
	body, status, err := fetch(ctx, where, request)
	if err != nil {
		return "", fmt.Errorf("ask for a ticket: %w", err)
	}
	reply := joinReply{Ticket: text(body, "ticket"), Error: text(body, "error")}
	if reason := member(body, "reason"); reason.Type() == js.TypeNumber {
		reply.Reason = reason.Int()
	}
	switch {
	case reply.Error != "":
		return "", reply.refusal()
	case reply.Ticket == "":
		return "", notAServer(where, status, "no ticket")
	}
	return reply.Ticket, nil
}

// fetch gives undefined for a body that is not JSON.
func fetch(ctx context.Context, url string, request map[string]any) (body js.Value, status int, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	controller := js.Global().Get("AbortController").New()
	defer controller.Call("abort")
	request["signal"] = controller.Get("signal")
	response, err := browser.Await(ctx, func() js.Value { return js.Global().Call("fetch", url, request) })
	if err != nil {
		return body, 0, fmt.Errorf("%s: %w", url, err)
	}
	body, _ = browser.Await(ctx, func() js.Value { return response.Call("json") })
	return body, response.Get("status").Int(), ctx.Err()
}

func member(object js.Value, name string) js.Value {
	if object.Type() != js.TypeObject {
		return js.Undefined()
	}
	return object.Get(name)
}

func text(object js.Value, name string) string {
	if value := member(object, name); value.Type() == js.TypeString {
		return value.String()
	}
	return ""
}

func (s *server) connect(ctx context.Context, core driver.Client, ticket string, conditions impair.Conditions, patience time.Duration) (connection, error) {
	open := s.openWebSocket
	switch {
	case s.Transport == driver.WebTransport:
		open = s.openWebTransport
	case s.Transport == 0 && browser.HasWebTransport():
		open = carrier.Either(s.openWebTransport, s.openWebSocket)
	}
	return connectWeb(ctx, core, open, ticket, conditions, patience)
}

func (s *server) openWebSocket(ctx context.Context) (carrier.ClientConn, error) {
	return browser.OpenWebSocket(ctx, "ws"+strings.TrimPrefix(s.base, "http")+carrier.Route)
}

func (s *server) openWebTransport(ctx context.Context) (carrier.ClientConn, error) {
	if !browser.HasWebTransport() {
		return nil, errors.New("this browser has no WebTransport, or not for a page on plain HTTP")
	}
	body, _, err := fetch(ctx, s.base+"transports", map[string]any{})
	if err != nil {
		return nil, fmt.Errorf("ask for the transports: %w", err)
	}
	offered := member(body, "webtransport")
	if text(offered, "url") == "" {
		return nil, fmt.Errorf("%s does not offer WebTransport", s.base)
	}
	const maxHashes = 8
	var hashes []string
	for list := member(offered, "hashes"); len(hashes) < maxHashes && text(list, strconv.Itoa(len(hashes))) != ""; {
		hashes = append(hashes, list.Index(len(hashes)).String())
	}
	return browser.OpenWebTransport(ctx, text(offered, "url"), decodeHashes(hashes))
}
