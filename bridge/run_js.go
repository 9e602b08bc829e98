package bridge

import (
	"context"
	"errors"
	"os"
	"syscall/js"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/mono"
)

// version is that of what passes between this package and sdk/js/src/wasm.
const version = 1

// idleAfter is how long the page may go without polling before it is woken to.
const idleAfter = 250 * time.Millisecond

func run(game *tickwire.Game, setup []func(*tickwire.Client)) {
	page := js.Global().Get(os.Getenv("TICKWIRE_BRIDGE"))
	if page.Type() != js.TypeObject {
		panic(`bridge.Run must be started by connect of "tickwire/wasm"`)
	}
	s, err := join(game, page)
	if err != nil {
		page.Call("fail", describe(err))
		select {}
	}
	for _, prepare := range setup {
		prepare(s.client)
	}
	s.frame.start(s)
	page.Call("ready", js.FuncOf(func(_ js.Value, args []js.Value) any { return s.serve(args[0].String(), args[1:]) }))
	s.watch()
	// Exiting would make the runtime's last timers throw. The page lets go of us instead.
	select {}
}

func join(game *tickwire.Game, page js.Value) (*session, error) {
	if game == nil {
		return nil, errors.New("bridge.Run needs a game, and this one is nil")
	}
	if page.Get("version").Int() != version {
		return nil, errors.New("the wasm file and the tickwire package are of different versions; update one")
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	page.Set("abort", js.FuncOf(func(js.Value, []js.Value) any {
		cancel()
		return nil
	}))
	text := func(name string) string { return page.Get(name).String() }
	properties := map[string]string{}
	for i, list := 0, page.Get("properties"); i < list.Length(); i += 2 {
		properties[list.Index(i).String()] = list.Index(i + 1).String()
	}
	client, asUntyped, err := driver.DialUntyped(ctx, game, text("url"), tickwire.DialOptions{
		Transport: map[string]tickwire.Transport{"websocket": tickwire.WebSocket, "webtransport": tickwire.WebTransport}[text("transport")],
		Ticket:    text("ticket"), JoinURL: text("joinUrl"), Token: text("token"), Conditions: conditionsOf(page.Get("conditions")),
		Room: text("room"), Code: text("code"), Create: page.Get("create").Truthy(), Private: page.Get("private").Truthy(),
		Capacity: page.Get("capacity").Int(), Properties: properties, Spectate: page.Get("spectate").Truthy(),
	}, func() { page.Call("closed") })
	if err != nil {
		return nil, err
	}
	return &session{client: client.(*tickwire.Client), untyped: asUntyped.(untyped), page: page}, nil
}

func conditionsOf(v js.Value) tickwire.Conditions {
	milliseconds := func(name string) time.Duration { return time.Duration(v.Get(name).Float() * float64(time.Millisecond)) }
	return tickwire.Conditions{RTT: milliseconds("rtt"), Jitter: milliseconds("jitter"), Loss: v.Get("loss").Float()}
}

// describe gives an error the form that the page turns into one of its own.
func describe(err error) map[string]any {
	if refusal, ok := errors.AsType[*tickwire.Refusal](err); ok {
		return map[string]any{"what": refusal.What, "target": idOf(refusal.Target), "why": refusal.Why}
	}
	if why, ok := errors.AsType[*tickwire.Disconnect](err); ok {
		return map[string]any{"code": int(why.Reason), "detail": why.Detail}
	}
	return map[string]any{"message": err.Error()}
}

func idOf(e tickwire.Entity) string {
	if e == (tickwire.Entity{}) {
		return ""
	}
	return e.String()
}

// watch wakes a page that has stopped polling, until the client has closed. In a hidden tab
// timers are slow, but the runtime fires those that are due whenever a packet comes.
func (s *session) watch() {
	for !s.closed {
		if time.Sleep(idleAfter / 2); s.polledAt != 0 && mono.Now()-s.polledAt > idleAfter {
			s.page.Call("wake")
		}
	}
}
