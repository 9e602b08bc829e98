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
	// base ends with a slash.
	base      string
	transport driver.Transport
}

func find(addr string, transport driver.Transport) (server, error) {
	page := js.Global().Get("location")
	switch {
	case transport != 0 && transport != driver.WebSocket && transport != driver.WebTransport:
		return server{}, errors.New("a browser's transport must be WebSocket or WebTransport")
	case addr == "" && page.Truthy():
		addr = page.Get("origin").String()
	case strings.Contains(addr, "://"):
	case page.Truthy() && page.Get("protocol").String() == "https:":
		addr = "https://" + addr
	default:
		addr = "http://" + addr
	}
	if addr = baseOf(addr); addr == "" {
		return server{}, errors.New("the address must be a host and a port, like 127.0.0.1:7777, or an http or https URL")
	}
	return server{addr, transport}, nil
}

// baseOf returns an http or https URL with no user, query or fragment, or "".
func baseOf(address string) string {
	var url js.Value
	_ = browser.Try(func() { url = js.Global().Get("URL").New(address) }) // failing that, there is no origin
	origin := text(url, "origin")
	if !strings.HasPrefix(origin, "http") {
		return ""
	}
	return origin + strings.TrimSuffix(text(url, "pathname"), "/") + "/"
}

// at returns the server that an answer has named, to be reached as this one is.
func (s *server) at(base string, _ *joinReply) server { return server{base, s.transport} }

//go:noinline
func escape(text string) string { return js.Global().Call("encodeURIComponent", text).String() }

// redacted has nothing to hide: a browser fetches no URL with a password.
func redacted(url string) string { return url }

// post asks for a ticket, with a bearer token or with a pass.
func post(ctx context.Context, url, token, pass string) (*joinReply, error) {
	request, headers := newObject(), newObject()
	request.Set("method", "POST")
	if request.Set("headers", headers); token != "" {
		headers.Set("Authorization", "Bearer "+token)
	}
	if pass != "" {
		request.Set("body", pass)
		request.Set("redirect", "error") // it could take the pass where no base may
	}
	body, status, err := fetch(ctx, url, request)
	reply := &joinReply{
		Ticket: text(body, "ticket"), Room: text(body, "room"), Code: text(body, "code"), Server: text(body, "server"),
		Others: texts(member(body, "others"), maxOthers), Error: text(body, "error"), status: status,
	}
	if reason := member(body, "reason"); reason.Type() == js.TypeNumber {
		reply.Reason = reason.Int()
	}
	return reply, err
}

//go:noinline
func newObject() js.Value { return js.Global().Get("Object").New() }

// fetch gives undefined for a body that is not JSON.
func fetch(ctx context.Context, url string, request js.Value) (body js.Value, status int, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	controller := js.Global().Get("AbortController").New()
	defer controller.Call("abort")
	request.Set("signal", controller.Get("signal"))
	response, err := browser.Await(ctx, func() js.Value { return js.Global().Call("fetch", url, request) })
	if err != nil {
		return body, 0, fmt.Errorf("%s: %w", url, err)
	}
	body, _ = browser.Await(ctx, func() js.Value { return response.Call("json") })
	return body, response.Get("status").Int(), ctx.Err()
}

//go:noinline
func member(object js.Value, name string) js.Value {
	if object.Type() != js.TypeObject {
		return js.Undefined()
	}
	return object.Get(name)
}

//go:noinline
func text(object js.Value, name string) string {
	if value := member(object, name); value.Type() == js.TypeString {
		return value.String()
	}
	return ""
}

// texts returns the first few of a list.
func texts(list js.Value, most int) (all []string) {
	for i := range most {
		if item := text(list, strconv.Itoa(i)); item != "" {
			all = append(all, item)
		}
	}
	return all
}

func (s *server) connect(ctx context.Context, core driver.Client, ticket string, conditions impair.Conditions, patience time.Duration) (connection, error) {
	open := s.openWebSocket
	switch {
	case s.transport == driver.WebTransport:
		open = s.openWebTransport
	case s.transport == 0 && browser.HasWebTransport():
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
	body, _, err := fetch(ctx, s.base+"transports", newObject())
	if err != nil {
		return nil, fmt.Errorf("ask for the transports: %w", err)
	}
	offered := member(body, "webtransport")
	if text(offered, "url") == "" {
		return nil, fmt.Errorf("%s does not offer WebTransport", s.base)
	}
	const maxHashes = 8
	return browser.OpenWebTransport(ctx, text(offered, "url"), decodeHashes(texts(member(offered, "hashes"), maxHashes)))
}
