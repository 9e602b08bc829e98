package browsertest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/browsertest/arena"
	"github.com/tickwire/tickwire/web"
)

var pages = sync.OnceValue(func() *web.Site {
	return web.New(web.Options{Files: os.DirFS("page"), Wasm: map[string]string{"game.wasm": "./arena/wasm"}, Log: io.Discard})
})

// match is a server of the arena, and a browser.
type match struct {
	*arena.Game
	*host.Server
	t        *testing.T
	browser  context.Context
	language string
	story    []string // the server's
}

// inBothLanguages runs a test with the TypeScript client, and with the Go one.
func inBothLanguages(t *testing.T, timeout time.Duration, options host.Options, test func(t *testing.T, m *match)) {
	for _, language := range []string{"typescript", "go"} {
		t.Run(language, func(t *testing.T) { test(t, newMatch(t, language, timeout, options)) })
	}
}

func newMatch(t *testing.T, language string, timeout time.Duration, options host.Options) *match {
	m := &match{Game: arena.New(timeout), t: t, browser: startChromium(t), language: language}
	m.OnDrop(func(_ *tickwire.Tick, p *tickwire.Player) { m.story = append(m.story, p.ID()+" dropped") })
	m.OnLeave(func(_ *tickwire.Tick, p *tickwire.Player, why *tickwire.Disconnect) {
		m.story = append(m.story, p.ID()+" "+why.Reason.String())
	})
	options.Addr, options.Handler = "127.0.0.1:0", pages()
	options.Authenticate = func(r *http.Request) (string, error) {
		if name := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); name != "" {
			return name, nil
		}
		return "", errors.New("who are you?")
	}
	var err error
	m.Server, err = host.Listen(m.Game.Game, options)
	check(t, err)
	t.Cleanup(func() { check(t, m.Close()) })
	return m
}

func (m *match) load(url string) *tab {
	m.t.Helper()
	b := open(m.browser, m.t, url)
	b.await("typeof start", "function")
	return b
}

// join plays under a name, with more of connect's options.
func (m *match) join(name, options string) *tab {
	m.t.Helper()
	b := m.load(m.URL())
	b.eval(fmt.Sprintf("start(%q, {token: %q, %s})", m.language, name, options))
	b.await("client.controlled?.state.Pawn.Name", name)
	return b
}

func (m *match) awaitStory(want string) {
	m.t.Helper()
	eventually(m.t, func() (err error) {
		check(m.t, m.Do(func(*tickwire.World) {
			if got := strings.Join(m.story, ", "); got != want {
				err = fmt.Errorf("the server's story is %q, want %q", got, want)
			}
		}))
		return err
	})
}

func (m *match) pawns(w *tickwire.World) string {
	var lines []string
	for _, pawn := range m.Pawns.All(w) {
		lines = append(lines, fmt.Sprintf("%s at %v %[2]v", pawn.Name, pawn.Pos.X))
	}
	slices.Sort(lines)
	return strings.Join(lines, ", ")
}

// keepPolling plays a native client's frames until the test ends, and returns how to reach it between two.
func keepPolling(t *testing.T, c *tickwire.Client) (between func(run func())) {
	calls, stopped := make(chan func()), make(chan struct{})
	go func() {
		defer close(stopped)
		defer c.Close()
		for t.Context().Err() == nil {
			select {
			case call := <-calls:
				call()
			case <-time.After(10 * time.Millisecond):
				_ = c.Poll() // the test sees that nothing more comes
			}
		}
	}()
	t.Cleanup(func() { <-stopped })
	return func(run func()) {
		calls <- run
		calls <- func() {}
	}
}

func TestTwoTabsAndANativeClientAgree(t *testing.T) {
	bad := host.Options{Conditions: tickwire.Conditions{RTT: 60 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05}}
	inBothLanguages(t, time.Minute, bad, func(t *testing.T, m *match) {
		ann, bob := m.join("ann", `transport: "webtransport"`), m.join("bob", `transport: "websocket"`)
		cy, err := tickwire.Dial(t.Context(), m.Game.Game, m.Addr(), tickwire.DialOptions{Token: "cy"})
		check(t, err)
		native := keepPolling(t, cy)
		check(t, m.Do(func(w *tickwire.World) {
			if got := fmt.Sprint(w.Player("ann").Stats().Transport, w.Player("bob").Stats().Transport, w.Player("cy").Stats().Transport); got != "webtransport websocket udp" {
				t.Errorf("the transports are %s", got)
			}
		}))

		ann.eval("input = {X: 9}")
		bob.eval("input = {X: -7}")
		native(func() { m.Moves.Set(cy, arena.Move{X: 5}) })
		const want = "ann at 9 9, bob at -7 -7, cy at 5 5"
		ann.await("pawns()", want)
		bob.await("pawns()", want)

		ann.eval(`client.send("Cheer", {Text: "<b>"}, client.controlled.id)`)
		bob.await("heard", "ann: <b>")
		bob.eval(`client.send("Cheer", {Text: "ho"}, client.controlled.id)`)
		ann.await("heard", "ann: <b>,bob: ho")
		native(func() { err = m.Cheers.Send(cy, cy.Controlled(), arena.Cheer{Text: "olé"}) })
		check(t, err)
		for _, b := range []*tab{ann, bob} {
			b.await("[heard, client.globals.state.Score.Cheers]", "ann: <b>,bob: ho,cy: olé,3")
		}
		eventually(t, func() error {
			var onServer, onClient string
			check(t, m.Do(func(w *tickwire.World) { onServer = fmt.Sprint(m.pawns(w), m.Score.Get(w)) }))
			if native(func() { onClient = fmt.Sprint(m.pawns(cy.World()), m.Score.Get(cy.World())) }); onServer != want+"{3}" || onClient != onServer {
				return fmt.Errorf("the server has %q, and the native client %q", onServer, onClient)
			}
			return nil
		})

		bob.run(chromedp.Navigate("about:blank"))
		m.awaitStory("bob left")
		ann.await("heard.at(-1)", "bob destroyed")
		ann.expect("client.close().then(() => [client.status, client.disconnect.reason, client.entities.size, client.poll()])", "closed,left,0,false")
		m.awaitStory("bob left, ann left")
	})
}

func TestBothClientsHaveOneInterface(t *testing.T) {
	inBothLanguages(t, time.Minute, host.Options{}, func(_ *testing.T, m *match) {
		ann, bob := m.join("ann", "dawdle: 700"), m.join("bob", "")
		ann.await("[client.entities.size, appeared]", "5,5")
		ann.expect("[client.player, client.status, client.clock.tickRate]", "ann,connected,30")
		ann.expect(`show([...client.all("Pawn")].map(e => [e.state.Pawn.Name, e.state.Pawn.Secret, e.owned, e.predicted, [...e.children].map(c => [c.kind, c.parent === e])]).sort())`,
			`[["ann",7,true,true,[["hat",true]]],["bob",null,false,false,[["hat",true]]]]`)
		ann.expect(`show([client.constant("Font", "large"), client.constant("Font", "small")])`, `[{"Size":24},null]`)

		const sign = `[...client.all("Sign")][0]`
		ann.eval(`client.propose(` + sign + `.id, "Sign", {
			On: true, Small: -300, Huge: 2n ** 64n - 1n, Debt: -(2n ** 63n), Exact: 0.25, Turn: Math.PI / 2, Facing: {X: 0, Y: 1, Z: 0},
			Pose: {X: 1, Y: 0, Z: 0, W: 0}, Ink: {R: 1, G: 2, B: 3, A: 4}, Author: client.controlled.id, Font: "large", Text: "né", Raw: Uint8Array.of(9),
			Home: Uint8Array.of(127, 0, 0, 1), Corner: [{X: 1, Y: 2}, {X: 3, Y: 4}], Lines: [{Words: "a"}, {Words: ""}], Votes: new Map([["no", -1], ["aye", 2]])})`)
		want := `{"Author":"` + ann.eval("client.controlled.id") + `","Corner":[{"X":1,"Y":2},{"X":3,"Y":4}],"Debt":"-9223372036854775808n","Exact":0.25,` +
			`"Facing":{"X":0,"Y":1,"Z":0},"Font":"large","Home":"bytes 127,0,0,1","Huge":"18446744073709551615n","Ink":{"A":4,"B":3,"G":2,"R":1},` +
			`"Lines":[{"Words":"a"},{"Words":""}],"On":true,"Pose":{"W":0,"X":1,"Y":0,"Z":0},"Raw":"bytes 9","Small":-128,"Text":"né","Turn":1.57,"Votes":[["aye",2],["no",-1]]}`
		ann.expect("show("+sign+".state.Sign)", want)
		bob.await("show("+sign+".view.Sign)", want)

		ann.expect(`client.request("Sum", {Terms: [2, 3]}).then(show)`, `{"Value":5}`)
		ann.expect(`failure(() => client.request("Sum", {Terms: []}))`, "Refusal: Sum was refused: there is nothing to add")
		ann.eval(`client.write(client.controlled.id, "Mood", {Text: "glad"})`)
		bob.await("heard", "mood  to glad")
		ann.eval(`[client.command(0, Uint8Array.of(1, 2)), client.relay(0, "bob", Uint8Array.of(3))]`)
		ann.await("heard.at(-1)", "server sent 1,2")
		bob.await("heard.at(-1)", "ann sent 3")
		bob.eval(`client.send("Cheer", {Text: ""}, ` + sign + `.id)`)
		bob.await(`heard.at(-1).startsWith("Cheer was refused")`, "true")
		for _, mistake := range []string{
			`client.send("Boo", {})`, `client.send("Cheer", {Text: 1})`, `client.send("Cheer", {Text: ""}, "me")`, `client.setInput({X: "far"})`,
			`client.write(` + sign + `.id, "Mood", {Text: ""})`, `client.command(9, Uint8Array.of())`, `client.setConditions({loss: 2})`, `client.onEvent("Boo", () => {})`,
		} {
			ann.expect(`failure(() => `+mistake+`).then(text => text.startsWith("no failure"))`, "false")
		}

		// With a second on the way, only prediction can show the move before the server has it.
		ann.eval("client.setConditions({rtt: 1000})")
		ann.await("client.stats.rtt > 900", "true")
		ann.expect(`new Promise(done => {
			const tick = client.clock.predicted;
			input = {X: 3};
			const look = () => client.controlled.state.Pawn.Pos.X > 0 ? done(client.stats.tick < tick + 1 || client.clock.predicted - tick > 15) : requestAnimationFrame(look);
			look();
		})`, "true")
		ann.eval("client.setPrediction(false)")
		ann.await("client.controlled.predicted", "false")
		bob.await("pawns()", "ann at 3 3, bob at 0 0")
	})
}

func TestThePageCallsGo(t *testing.T) {
	m := newMatch(t, "go", time.Minute, host.Options{})
	b := m.join("ann", "")
	b.expect(`show(client.call("add", {Terms: Array(1000).fill(2)}))`, `{"Value":2000}`)
	for call, want := range map[string]string{
		`"add", {}`:                   "there is nothing to add",
		`"add", {Terms: [1, "two"]}`:  "Sum.Terms[1] must be a whole number",
		`"add", {terms: []}`:          "Sum.terms is no field",
		`"add", {Terms: Symbol("s")}`: "Sum.Terms must be an array",
		`"subtract", {}`:              `the game exports no function "subtract"`,
	} {
		b.expect("failure(() => client.call("+call+"))", "Error: "+want)
	}

	b.eval(`client.onAction("Jump", (_, target, stage, id) => heard.push([stage, id, target === client.controlled].join(" ")))`)
	eventually(t, func() error { // a press may come too late to count
		b.eval("[heard.length = 0, input = {Jump: true}]")
		b.await("heard.length > 2", "true")
		b.eval("[input = {}, new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))][1]")
		if got := b.eval(`heard.join().replace(/ \d+ true/g, " mine")`); got != "jump from 0,begun mine,confirmed mine" {
			return errors.New(got)
		}
		return nil
	})

	b.expect(`failure(() => client.call("crash", {})).then(text => text.includes("the Go program has stopped"))`, "true")
	b.await("[client.status, client.entities.size, heard.at(-2)]", "closed,0,ann disconnected")
	b.takeProblems()
}

func TestARefusalIsExplained(t *testing.T) {
	inBothLanguages(t, time.Minute, host.Options{}, func(t *testing.T, m *match) {
		b, other := m.load(m.URL()), newMatch(t, m.language, time.Minute, host.Options{})
		for options, want := range map[string]string{
			``:                                       "Disconnect: refused: who are you?",
			`ticket: "junk"`:                         "Disconnect: refused",
			`signal: AbortSignal.abort()`:            "AbortError",
			`token: "a", url: "` + other.URL() + `"`: "may not connect",
		} {
			if got := b.eval(fmt.Sprintf("failure(() => start(%q, {%s}))", m.language, options)); !strings.Contains(got, want) {
				t.Errorf("{%s} gave %q, want %q", options, got, want)
			}
		}
	})
}

func TestAPageOnLocalhostOrAnAllowedOriginGetsWebTransport(t *testing.T) {
	inBothLanguages(t, time.Minute, host.Options{Origins: []string{"*"}}, func(t *testing.T, m *match) {
		elsewhere := httptest.NewServer(pages())
		t.Cleanup(elsewhere.Close)
		for page, options := range map[string]string{strings.Replace(m.URL(), "127.0.0.1", "localhost", 1): "", elsewhere.URL: `url: "` + m.URL() + `"`} {
			b := m.load(page)
			// On a slow machine WebSocket may win a race or two.
			b.await(fmt.Sprintf(`start(%q, {token: %q, %s}).then(() => client.close()).then(() => client.transport)`, m.language, page, options), "webtransport")
		}
	})
}

func TestWhereUDPIsBlockedItFallsBackToWebSocket(t *testing.T) {
	void, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IP{127, 0, 0, 1}})
	check(t, err)
	defer func() { _ = void.Close() }()
	blocked := host.Options{PublicAddr: fmt.Sprint("127.0.0.1:", void.LocalAddr().(*net.UDPAddr).Port-1)}
	inBothLanguages(t, time.Minute, blocked, func(t *testing.T, m *match) {
		b := m.join("ann", "")
		b.eval("input = {X: 2}")
		b.await("[client.transport, pawns()]", "websocket,ann at 2 2")
		check(t, void.SetReadDeadline(time.Now().Add(patience)))
		_, err := void.Read(make([]byte, 2000)) // it did try
		check(t, err)
	})
}

func TestAHiddenTabStaysConnectedAndADroppedOneResumes(t *testing.T) {
	const timeout = 6 * time.Second
	inBothLanguages(t, timeout, host.Options{}, func(t *testing.T, m *match) {
		tabs := []*tab{m.join("ann", `transport: "webtransport"`), m.join("bob", `transport: "websocket"`)}
		// A slow machine may have dropped one while it compiled the other.
		for _, b := range tabs {
			b.await("[client.status, pawns()]", "connected,ann at 0 0, bob at 0 0")
			b.setWindow(browser.WindowStateMinimized)
			b.await("document.visibilityState", "hidden")
			b.eval("heard.length = 0")
		}
		check(t, m.Do(func(*tickwire.World) { m.story = nil }))
		time.Sleep(timeout + 2*time.Second)
		check(t, m.Do(func(w *tickwire.World) {
			m.Cheers.ToViewers(w, w.Player("ann").Controlled(), arena.Cheer{Text: "psst"})
		}))
		for _, b := range tabs {
			b.await("heard", "ann: psst")
		}
		m.awaitStory("")

		var ids []string
		for _, b := range tabs {
			ids = append(ids, b.eval("client.controlled.id"))
			b.eval("client.setConditions({loss: 1})")
		}
		for _, b := range tabs {
			b.await("[client.status, client.entities.size]", "resuming,0")
			b.eval("client.setConditions({})")
		}
		for i, b := range tabs {
			b.await("[client.status, client.controlled?.id]", "connected,"+ids[i])
			b.setWindow(browser.WindowStateNormal)
			b.eval(fmt.Sprintf("input = {X: %d}", i+1))
		}
		for _, b := range tabs {
			b.await("pawns()", "ann at 1 1, bob at 2 2")
		}
	})
}

func (b *tab) setWindow(state browser.WindowState) {
	b.t.Helper()
	window, err := chromedp.Call(b.ctx, browser.GetWindowForTarget, browser.GetWindowForTargetParams{})
	check(b.t, err)
	_, err = chromedp.Call(b.ctx, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: state}})
	check(b.t, err)
}
