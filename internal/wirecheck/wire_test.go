package wirecheck

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

func TestTheExampleTicket(t *testing.T) {
	ticket := mint(bytes.Repeat([]byte{1}, 32), time.Unix(1_800_000_000, 0), 30*time.Second, "ada", "plaza")
	if !bytes.Contains(must(os.ReadFile("../../docs/wire-udp.md")), []byte(ticket)) {
		t.Errorf("the document's recipe gives %s", ticket)
	}
}

// same compares what the client decoded with what World.Inspect gives, which has single precision in places.
func same(got, want any) bool {
	g, w := reflect.ValueOf(got), reflect.ValueOf(want)
	if e, ok := want.(tickwire.Entity); ok {
		return got == idOf(e)
	}
	all := true
	switch k := w.Kind(); {
	case got == nil || want == nil:
		return got == want
	case k == reflect.Slice && g.Kind() == reflect.String:
		return got == string(w.Bytes())
	case k == reflect.Float32:
		return math.Abs(g.Float()-w.Float()) <= 1.2e-7*max(1, math.Abs(w.Float()))
	case k == reflect.Uint8:
		return got == w.Uint()
	case k == reflect.Struct: // of package geom
		for i := range w.NumField() {
			if v, ok := got.([]float64); ok {
				all = all && same(v[i], w.Field(i).Interface())
			} else {
				all = all && same(got.(fields)[w.Type().Field(i).Name], w.Field(i).Interface())
			}
		}
		return all
	case k == reflect.Slice:
		return slices.EqualFunc(got.([]any), want.([]any), same)
	case k == reflect.Map:
		for key, value := range w.Seq2() {
			all = all && g.MapIndex(key).IsValid() && same(g.MapIndex(key).Interface(), value.Interface())
		}
		return all && g.Len() == w.Len()
	}
	return got == want
}

// check compares a ghost with its entity, less the fields that the player may not see.
func check(c *client, g *ghost, world map[id]snapshot) {
	s, alive := world[g.id]
	want, hidden := maps.Clone(s.components), []string{"Secret", "Note", "Plan"}
	if s.owned {
		hidden = []string{"Rumour"}
	} else if s.team == 1 {
		hidden = []string{"Secret", "Note", "Rumour"}
	}
	if want["Gear"] != nil {
		want["Gear"] = maps.Clone(want["Gear"])
		maps.DeleteFunc(want["Gear"], func(name string, _ any) bool { return slices.Contains(hidden, name) })
	}
	got := c.inspect(g)
	expect(alive && c.kinds[g.kind] == s.kind && same(got, want), "%v at tick %d:\n got %v\nwant %v", g.id, c.tick, got, want)
	c.seen[fmt.Sprint("view ", g.view)]++
}

// A match is a server and its client, which runs on the test's goroutine.
type match struct {
	*client
	t      *testing.T
	server *host.Server
}

func join(t *testing.T, game *tickwire.Game) *match {
	t.Parallel()
	server := must(host.Listen(game, host.Options{Addr: "127.0.0.1:0", Authenticate: func(*http.Request) (string, error) { return "ada", nil }}))
	p := &match{dial(server.Addr()), t, server}
	t.Cleanup(func() { _, _ = p.socket.Close(), server.Close() })
	p.shake(fetchTicket(server.Addr()))
	return p
}

func (p *match) do(run func(w *tickwire.World)) {
	expect(p.server.Do(run) == nil, "the server has stopped")
}

func (p *match) until(what string, done func() bool) {
	for deadline := time.Now().Add(time.Minute); !done(); p.step() {
		expect(time.Now().Before(deadline), "waited in vain for %s, having met %v", what, p.seen)
	}
}

func (p *match) untilServer(what string, done func(w *tickwire.World) bool) {
	p.until(what, func() (ok bool) { p.do(func(w *tickwire.World) { ok = done(w) }); return ok })
}

func (p *match) holds(e tickwire.Entity) bool { _, g := p.find(idOf(e)); return g != nil }

// await takes the oldest message of a sort.
func (p *match) await(what any) message {
	is := func(m message) bool { return m.what == what }
	p.until(fmt.Sprint("message ", what), func() bool { return slices.ContainsFunc(p.got, is) })
	i := slices.IndexFunc(p.got, is)
	m := p.got[i]
	p.got = slices.Delete(p.got, i, i+1)
	return m
}

func (p *match) equal(what string, got, want any) {
	if p.t.Helper(); !reflect.DeepEqual(got, want) {
		p.t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

type play struct {
	*arena
	*match
}

func TestASecondClientPlays(t *testing.T) {
	p := &play{arena: newArena()}
	p.match = join(t, p.Game)
	p.onConfirm = func(g *ghost, tick int) {
		world, _ := p.snapshots.Load(tick)
		check(p.client, g, world.(map[id]snapshot))
	}
	p.until("state", func() bool { return len(p.ghosts) > 0 })
	p.equal("the welcome", []any{p.game, p.player, p.seen["timeout"], p.seen["message rate"], p.seen["request timeout"]}, []any{"arena", "ada", 60_000, 999, 5000})
	var hero tickwire.Entity
	p.do(func(w *tickwire.World) { hero = w.Player("ada").Controlled() })
	p.until("the hero", func() bool { return p.holds(hero) })

	p.exchangeCommands()
	p.exchangeEvents(idOf(hero))
	p.drive(hero)
	for _, feature := range []string{"delta", "skip", "defer", "restatement", "bulk", "left scope", "destroyed", "view 0", "view 1", "view 2"} {
		p.until(feature, func() bool { return p.seen[feature] >= 8 })
	}
	p.converge()
	p.untilServer("a farewell", func(*tickwire.World) bool {
		p.send(farewell, false, []byte("\x01bye"))
		return p.heard["farewell"] == tickwire.Left
	})
}

func (p *play) exchangeCommands() {
	long, sizes := strings.Repeat("0123456789", 900), []int{0, 14, 15, 255, 256, 511, 9000}
	for _, size := range sizes {
		p.command(ordered, long[:size])
	}
	for _, size := range sizes {
		p.equal("an ordered echo", p.await(ordered).value, strings.Repeat(long[:size], 2))
	}
	for lane := range ordered { // doubled, these echoes take two chunks
		p.until("an echo", func() bool {
			p.command(byte(lane), long[:200])
			return slices.ContainsFunc(p.got, func(m message) bool { return m.what == lane })
		})
		p.equal("a split echo", p.await(lane).value, long[:400])
	}
}

func (p *play) exchangeEvents(hero id) {
	shout := fields{"Text": "hé", "Loud": int64(-3)}
	p.event("Shout", hero, shout)
	p.event("Shout", id{}, shout)
	p.request("Weapon", hero, fields{"Damage": int64(4)})
	p.request("Weapon", id{}, fields{"Damage": int64(0)})
	echo := p.await("Shout")
	p.equal("an event", []any{echo.target, echo.value}, []any{hero, shout})
	p.equal("a refusal", p.await("refusal").value, "Shout: only its owner may")
	p.equal("replies", []any{p.await("reply").value, p.await("reply").value}, []any{fields{"Round": int64(-4)}, "harmless"})

	var doomed tickwire.Entity
	p.do(func(w *tickwire.World) { doomed = w.Spawn(p.comet); must(p.weapons.Add(w, "axe", Weapon{30})) })
	p.until("a spawn", func() bool { return p.holds(doomed) })
	p.equal("constants", p.entries, fields{"sword": fields{"Damage": int64(12)}, "axe": fields{"Damage": int64(30)}})
	p.do(func(w *tickwire.World) { p.shouts.ToViewers(w, doomed, Shout{}); w.Despawn(doomed) })
	p.until("a removal", func() bool { return !p.holds(doomed) })
	p.equal("the third numbered message, and its removal", []any{p.await("Shout").number, p.lastEvents[3]}, []any{3, true})
}

func (p *play) drive(hero tickwire.Entity) {
	write := func(aim int64) int { return p.own(idOf(hero), "Gear", fields{"Aim": aim, "Note": "hi"}) }
	written := func(aim int16) func(w *tickwire.World) bool {
		return func(w *tickwire.World) bool {
			gear, _ := p.gear.Get(w, hero)
			return gear.Aim == aim && gear.Note == "hi" && p.heard["input"] == Move{-0.5}
		}
	}
	p.control(func(int) (fields, int) { return fields{"Push": -0.6}, 0 })
	revision := write(-77)
	p.untilServer("an input and a write", written(-77))
	p.do(func(w *tickwire.World) { p.gear.Edit(w, hero).Aim = 1 })
	p.until("a new revision", func() bool { return write(5) != revision })
	p.untilServer("a write after an override", written(5))
}

// converge stops the world, waits until the client has just its scope, confirmed since, and compares it all.
func (p *play) converge() {
	stop, confirmed := 0, map[id]int{}
	p.do(func(*tickwire.World) { p.stopped = true })
	p.snapshots.Range(func(tick, _ any) bool { stop = max(stop, tick.(int)); return true })
	p.onConfirm = func(g *ghost, tick int) { confirmed[g.id] = tick }
	var world map[id]snapshot
	p.untilServer("convergence", func(w *tickwire.World) bool {
		world = photograph(w)
		scope := slices.DeleteFunc(slices.Collect(w.Entities()), func(e tickwire.Entity) bool { return !w.Player("ada").Sees(e) })
		behind := func(e tickwire.Entity) bool { return !p.holds(e) || confirmed[idOf(e)] <= stop }
		return len(p.ghosts) == len(scope)+1 && confirmed[id{0, 1}] > stop && !slices.ContainsFunc(scope, behind)
	})
	for _, g := range p.ghosts {
		check(p.client, g, world)
	}
}
