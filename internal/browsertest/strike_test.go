package browsertest

import (
	"fmt"
	"io"
	"math"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/site"
	strike "github.com/tickwire/tickwire/games/strike/testdata/exposed"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/host"
)

// duel is the server's state of the person and of a bot that stands still.
type duel struct {
	match            *strike.Match
	body, target     *strike.Body
	seat, targetSeat *strike.Seat
}

func TestStrikeIsJoinedAndAPlayerBuysMovesAndHits(t *testing.T) {
	browser := startChromium(t)
	pages, err := site.New(io.Discard, "strike")
	check(t, err)
	t.Cleanup(pages.Close)
	g := strike.New()
	g.Settings.WarmUp, g.Settings.Freeze, g.Settings.Round, g.Settings.StartMoney = time.Second, time.Hour, time.Hour, 4000
	idle := func(*tickwire.Client, uint64) func() { return func() {} }
	server, err := host.Listen(g.Game, host.Options{
		Addr: "127.0.0.1:0", Handler: pages, StallLimit: -1, Hosting: host.Hosting{Fill: 2, Bot: idle},
	})
	check(t, err)
	t.Cleanup(func() { check(t, server.Close()) })

	b := open(browser, t, server.URL()+"/strike/")
	key := func(kind input.DispatchKeyEventType, code string) {
		_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code})
		check(t, err)
	}
	tap := func(code string) { key("keyDown", code); key("keyUp", code) }
	var x, y float64
	mouse := func(kind input.DispatchMouseEventType, button input.MouseButton) {
		_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: x, Y: y, Button: button, ClickCount: 1})
		check(t, err)
	}
	click := func() { mouse("mousePressed", "left"); mouse("mouseReleased", "left") }
	// until repeats an act, since a starved page's input may come too late to count.
	until := func(what string, holds func(duel) bool, act func()) {
		t.Helper()
		eventually(t, func() error {
			done := false
			check(t, server.Room(g.Name()).Do(func(w *tickwire.World) {
				d := duel{match: g.Match.Edit(w)}
				for _, body := range g.Bodies.EditAll(w) {
					if seat := g.Seats.Edit(w, body.Seat); seat.Bot {
						d.target, d.targetSeat = body, seat
					} else {
						d.body, d.seat = body, seat
					}
				}
				done = d.body != nil && d.target != nil && holds(d)
			}))
			if done {
				return nil
			}
			act()
			return fmt.Errorf("the server has not seen %s", what)
		})
	}
	wait := func() {}

	b.await(`document.querySelector("#title")?.textContent`, "Round 1")
	const name = "<b>Ann</b>"
	b.eval(`Object.assign(document.querySelector("#name"), {value: "` + name + `"}).dispatchEvent(new Event("change"))`)
	b.await(`document.querySelector("#board .own bdi")?.textContent`, name)
	_, err = fmt.Sscan(b.eval(`(box => (box.right - 9) + " " + (box.y + 9))(document.querySelector("#play").getBoundingClientRect())`), &x, &y)
	check(t, err)
	click()
	b.await(`document.querySelector("#menu").checkVisibility()`, "false")

	tap("KeyB")
	b.await(`document.querySelector("#shop").checkVisibility()`, "true")
	var start geom.Vec3
	until("a rifle bought", func(d duel) bool {
		rifle := d.body.Holding.Spec()
		if start = d.body.Pos; !rifle.Automatic || d.seat.Money != 4000-rifle.Price {
			return false
		}
		d.match.Ends = 1
		return true
	}, func() { tap("Digit2") })
	b.await(`document.querySelector("#shop").checkVisibility()`, "false")

	key("keyDown", "KeyS")
	until("a walk backwards", func(d duel) bool { return math.Abs(float64(d.body.Pos.X)) > math.Abs(float64(start.X))+1 }, wait)
	key("keyUp", "KeyS")
	until("a turn", func(d duel) bool { return math.Abs(math.Sin(float64(d.body.Yaw))) > 0.01 }, func() {
		x = 100 + math.Mod(x+30, 500)
		mouse("mouseMoved", "none")
	})

	b.eval(`new MutationObserver(() => { window.marked = true }).observe(document.querySelector("#hit"), {attributeFilter: ["hidden"]})`)
	until("a hit", func(d duel) bool {
		// Both are in an open yard, with the target in the line of fire.
		hit := d.targetSeat.Health < 100
		d.body.Pos = geom.V3(-13, start.Y, 4)
		d.target.Pos = d.body.Pos.Add(strike.Aim(d.body.Yaw, 0).Scale(1.5))
		return hit
	}, func() {
		if b.eval(`[...client.all("Body")].some(({owned, view}) => !owned && view.Body.Pos.Z > 2.4) && !client.controlled.state.Gear.Recoil`) == "true" {
			click()
		}
	})
	b.await("window.marked", "true")
}
