package browsertest

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/dungeon"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/games/site"
	"github.com/tickwire/tickwire/games/squiggle"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/host"
)

func TestEveryGameOfTheDemoCanBePlayed(t *testing.T) {
	browser := startChromium(t)
	games := []*tickwire.Game{plaza.NewPlayable().Game, squiggle.New().Game, dungeon.New().Game}
	pages, err := site.New(io.Discard, "plaza", "squiggle", "dungeon")
	check(t, err)
	t.Cleanup(pages.Close)
	server, err := host.Listen(tickwire.NewGame("hall", tickwire.Config{}), host.Options{Addr: "127.0.0.1:0", Handler: pages})
	check(t, err)
	t.Cleanup(func() { check(t, server.Close()) })

	for _, game := range games {
		t.Run(game.Name(), func(t *testing.T) {
			check(t, server.Add(game, host.Hosting{}))
			room := server.Room(game.Name())
			b := open(browser, t, server.URL())
			b.run(chromedp.Navigate(b.eval(fmt.Sprintf(`document.querySelector('a[href^="%s"]').href`, game.Name()))))
			b.await("[window.client?.status, window.client?.controlled?.predicted]", "connected,true")
			player := b.eval("client.player")
			place := func() (at geom.Vec3) {
				check(t, room.Do(func(w *tickwire.World) { at, _ = w.Position(w.Player(player).Controlled()) }))
				return at
			}

			start := place()
			_, err = chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Code: "KeyD", Key: "d"})
			check(t, err)
			eventually(t, func() error {
				if place().Dist(start) < 0.5 {
					return errors.New("the key has not moved the player")
				}
				return nil
			})

			const control = `(name => [...document.querySelector("tickwire-overlay").shadowRoot.querySelectorAll("label")].find(l => l.textContent.includes(name)).control)`
			b.eval(control + `("Prediction").click()`)
			b.await("client.controlled?.predicted", "false")
			b.eval(`Object.assign(` + control + `("Added latency"), {value: 400}).dispatchEvent(new Event("input", {bubbles: true}))`)
			b.await("client.stats.rtt > 350", "true")
		})
	}
}
