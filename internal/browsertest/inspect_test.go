package browsertest

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/tickwire/tickwire/games/site"
	"github.com/tickwire/tickwire/games/squiggle"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/inspect"
	"github.com/tickwire/tickwire/scene"
)

func TestABallIsCreatedEditedSavedAndRestored(t *testing.T) {
	const (
		player   = "<img src=x onerror=alert(1)>"
		vertices = `[data-path="Ball.Vertices"] [type=text]`
		faces    = `document.querySelector("[data-path='Ball.FaceCamera'] input").checked`
		// No ball of the level has 201 vertices.
		seen = `[...window.client?.all("Ball") ?? []].map(e => e.state.Ball).filter(b => b.Vertices == 201).map(b => b.FaceCamera)`
	)
	browser, folder := startChromium(t), t.TempDir()
	pages, err := site.New(io.Discard, "squiggle")
	check(t, err)
	t.Cleanup(pages.Close)
	start := func(t *testing.T, game *squiggle.Game) (*tab, *host.Server) {
		server, err := host.Listen(game.Game, host.Options{
			Addr: "127.0.0.1:0", Handler: pages, Authenticate: func(*http.Request) (string, error) { return player, nil },
		})
		check(t, err)
		inspector := inspect.Attach(server, inspect.Options{Scenes: folder})
		t.Cleanup(func() {
			inspector.Close()
			check(t, server.Close())
		})
		return open(browser, t, inspector.LoginURL()), server
	}

	edited := t.Run("edit", func(t *testing.T) {
		b, server := start(t, squiggle.New())
		playing := open(browser, t, server.URL()+"squiggle/")
		playing.await("window.client?.status", "connected")
		b.await(query(".clients .title")+"?.textContent", player)
		b.expect(`[location.hash, document.cookie, document.images.length]`, ",,0")

		// The middle of the map is in view of a new player, once the map has been fitted to the field.
		b.await(`/^[1-9]\d\d in view/.test(`+query(".map header span")+`.textContent)`, "true")
		b.eval(`Object.assign(` + query("#new") + `, {value: ":ball"}).dispatchEvent(new Event("change"))`)
		b.clickOn("#map")
		b.enter(`[data-path="Traits.Name"] input`, "mine")
		b.await(query(".right h2 .title")+".textContent", "mine")

		b.enter(vertices, "9000")
		b.await(query(`[data-path="Ball.Vertices"] .problem`)+`.textContent.includes("from 3 to 256")`, "true")
		b.expect(query(vertices)+".value", "9000")
		b.enter(vertices, "201")
		playing.await(seen, "true")

		b.enter("#code", "mine:setFaceCamera(false)")
		playing.await(seen, "false")
		b.await(faces, "false")

		b.eval(query("#save") + ".click()")
		eventually(t, func() error {
			_, err := os.Stat(filepath.Join(folder, "squiggle.yaml"))
			return err
		})
	})
	if !edited {
		return
	}

	t.Run("restart", func(t *testing.T) {
		data, err := os.ReadFile(filepath.Join(folder, "squiggle.yaml"))
		check(t, err)
		game := squiggle.New()
		check(t, scene.Replace(game.Game, "squiggle.yaml", data))
		b, _ := start(t, game)
		b.enter("#search", "name:mine")
		b.await(`[...document.querySelectorAll(".rows .title")].map(e => e.textContent)`, "mine")
		b.clickOn(".rows .row")
		b.await(query(vertices)+"?.value", "201")
		b.expect(faces, "false")
	})
}

func query(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

// enter replaces the text in a box, once that is there, and presses Enter.
func (b *tab) enter(selector, text string) {
	b.t.Helper()
	b.await(query(selector)+" != null", "true")
	b.eval(fmt.Sprintf(`(box => {
		box.focus();
		box.value = %q;
		box.dispatchEvent(new Event("input"));
		box.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter"}));
	})(%s)`, text, query(selector)))
}

// clickOn clicks the middle of an element with the mouse.
func (b *tab) clickOn(selector string) {
	b.t.Helper()
	middle := func(from, size string) float64 {
		at, err := strconv.ParseFloat(b.eval(fmt.Sprintf("(box => box.%s + box.%s / 2)(%s.getBoundingClientRect())", from, size, query(selector))), 64)
		check(b.t, err)
		return at
	}
	event := input.DispatchMouseEventParams{X: middle("x", "width"), Y: middle("y", "height"), Button: "left", ClickCount: 1}
	for _, event.Type = range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
		_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, event)
		check(b.t, err)
	}
}
