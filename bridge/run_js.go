package bridge

import (
	"context"
	"errors"
	"os"
	"strconv"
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
	client, asUntyped, err := driver.DialUntyped(ctx, game, text(page, "url"), optionsOf(page), func() { page.Call("closed") })
	if err != nil {
		return nil, err
	}
	return &session{client: client.(*tickwire.Client), untyped: asUntyped.(untyped), page: page}, nil
}

// optionsOf reads what Runtime.page in sdk/js/src/wasm has made.
func optionsOf(page js.Value) tickwire.DialOptions {
	options := tickwire.DialOptions{
		Transport: tickwire.Transport(number(page, "transport")), Conditions: conditionsOf(page.Get("conditions")),
		Ticket: text(page, "ticket"), JoinURL: text(page, "joinUrl"), Token: text(page, "token"),
		Room: text(page, "room"), Code: text(page, "code"), Spectate: number(page, "spectate") != 0,
		Create: number(page, "create") != 0, Private: number(page, "private") != 0, Capacity: int(number(page, "capacity")),
		Properties: map[string]string{},
	}
	for i, list := 0, page.Get("properties"); i < int(number(list, "length")); i += 2 {
		options.Properties[text(list, strconv.Itoa(i))] = text(list, strconv.Itoa(i+1))
	}
	return options
}

// What is marked noinline in this package is so to keep the download small.
//
//go:noinline
func text(object js.Value, name string) string { return object.Get(name).String() }

//go:noinline
func number(object js.Value, name string) float64 { return object.Get(name).Float() }

func conditionsOf(v js.Value) tickwire.Conditions {
	milliseconds := func(name string) time.Duration { return time.Duration(number(v, name) * float64(time.Millisecond)) }
	return tickwire.Conditions{RTT: milliseconds("rtt"), Jitter: milliseconds("jitter"), Loss: number(v, "loss")}
}

// explain gives an error the form that the page turns into one of its own: a
// code, which is -1 for a refusal and -2 for a plain error, and three texts.
func explain(err error) (code int, texts [3]string) {
	if refusal, ok := errors.AsType[*tickwire.Refusal](err); ok {
		return -1, [...]string{refusal.What, idOf(refusal.Target), refusal.Why}
	}
	if why, ok := errors.AsType[*tickwire.Disconnect](err); ok {
		return int(why.Reason), [3]string{why.Detail}
	}
	return -2, [3]string{err.Error()}
}

func describe(err error) []any {
	code, texts := explain(err)
	return []any{code, texts[0], texts[1], texts[2]}
}

//go:noinline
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
