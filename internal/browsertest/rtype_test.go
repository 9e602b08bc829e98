package browsertest

import (
	"fmt"
	"io"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/rtype"
	"github.com/tickwire/tickwire/games/site"
	"github.com/tickwire/tickwire/host"
)

func TestRTypeIsLaunchedFlownLostAndPlayedAgain(t *testing.T) {
	browser := startChromium(t)
	pages, err := site.New(io.Discard, "rtype")
	check(t, err)
	t.Cleanup(pages.Close)
	g := rtype.New(rtype.Options{})
	// However slow the machine, no mob comes to end the match.
	g.System(tickwire.OnServer, 2, func(t *tickwire.Tick) { g.Match.Edit(t.World).Clock = 0 })
	server, err := host.Listen(g.Game, host.Options{Addr: "127.0.0.1:0", Handler: pages, StallLimit: -1})
	check(t, err)
	t.Cleanup(func() { check(t, server.Close()) })
	room := server.Room(g.Name())

	b := open(browser, t, server.URL()+"/rtype/")
	const title = `document.querySelector("#menu").checkVisibility() && document.querySelector("#title").textContent`
	key := func(kind input.DispatchKeyEventType, code string) {
		_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code})
		check(t, err)
	}
	onServer := func(what string, holds func(w *tickwire.World, m rtype.Match) bool) {
		eventually(t, func() (failure error) {
			check(t, room.Do(func(w *tickwire.World) {
				if m := g.Match.Get(w); !holds(w, m) {
					failure = fmt.Errorf("the server has not seen %s: %+v", what, m)
				}
			}))
			return failure
		})
	}

	b.await(title, "Hangar")
	b.eval(`document.querySelectorAll("#modes input")[1].click(), document.querySelector("#launch").click()`)
	b.await("["+title+", client.controlled?.predicted, client.globals.state.Match.Mode]", "false,true,1")

	key("keyDown", "KeyD")
	onServer("the ship move", func(w *tickwire.World, m rtype.Match) bool {
		ship, _ := g.Bodies.Get(w, m.Seats[0].Ship)
		return ship.Pos.X > 220
	})
	key("keyUp", "KeyD")
	b.eval(`void client.onEvent("Spawn", spawn => { window.fired = spawn.Kind })`)
	key("keyDown", "Space")
	onServer("a charge", func(w *tickwire.World, m rtype.Match) bool {
		ship, _ := g.Ships.Get(w, m.Seats[0].Ship)
		return ship.Glow > 0
	})
	key("keyUp", "Space")
	b.await("window.fired", fmt.Sprint(rtype.Beam))

	check(t, room.Do(func(w *tickwire.World) { w.Despawn(g.Match.Get(w).Seats[0].Ship) }))
	b.await(title, "Game over")
	b.eval(`document.querySelector("#launch").click()`)
	b.await("["+title+", client.controlled?.predicted, client.globals.state.Match.Launches]", "false,true,2")
}
