package dungeon

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

var (
	good = tickwire.Conditions{RTT: 40 * time.Millisecond}
	slow = tickwire.Conditions{RTT: 200 * time.Millisecond}
	bad  = tickwire.Conditions{RTT: 200 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1, Duplicate: 0.05}

	none tickwire.Entity
)

type rig struct {
	*Game
	t   *testing.T
	net *netsim.Network
	w   *tickwire.World
}

type player struct {
	*netsim.Client
	r    *rig
	hero tickwire.Entity
	move func() geom.Vec2
}

func start(t *testing.T, conditions tickwire.Conditions, seed uint64) *rig {
	t.Helper()
	return serve(t, New(), conditions, seed)
}

func serve(t *testing.T, g *Game, conditions tickwire.Conditions, seed uint64) *rig {
	t.Helper()
	network, err := netsim.New(g.Game, netsim.Options{Seed: seed, Conditions: conditions})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := network.Err(); err != nil {
			t.Error(err)
		}
	})
	return &rig{g, t, network, network.World()}
}

// join adds a player who stands on a tile. The hooks get their client before its first Poll.
func (r *rig) join(name string, at Tile, hooks ...func(*tickwire.Client)) *player {
	r.t.Helper()
	c, err := r.net.Join(name)
	if err != nil {
		r.t.Fatal(err)
	}
	for _, hook := range hooks {
		hook(c.Client)
	}
	p := &player{Client: c, r: r}
	c.SetFrameRate(60)
	c.OnFrame(func() {
		var in Controls
		if p.move != nil {
			in.Move = p.move()
			in.Move = in.Move.Scale(0.999 / max(in.Move.Len(), 1))
		}
		c.View()
		r.Controls.Set(c.Client, in)
	})
	r.until("joining", func() bool { return c.Controlled() != none })
	p.hero = c.Controlled()
	p.jump(at)
	return p
}

func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	if !r.net.RunUntil(30*time.Second, done) {
		r.t.Fatalf("gave up waiting for %s", what)
	}
}

func (r *rig) at(x, y int) tickwire.Entity {
	r.t.Helper()
	for e, f := range r.fixtures.All(r.w) {
		if tileAt(f.Pos) == (Tile{x, y}) {
			return e
		}
	}
	r.t.Fatalf("nothing stands at %d, %d", x, y)
	return none
}

func (r *rig) refused(err, want error) {
	r.t.Helper()
	if refusal := (*tickwire.Refusal)(nil); !errors.As(err, &refusal) || !strings.Contains(refusal.Why, want.Error()) {
		r.t.Errorf("got %v, want the refusal %q", err, want)
	}
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (p *player) jump(to Tile) {
	p.r.heroes.Edit(p.r.w, p.hero).Pos = to.centre()
	p.r.w.Teleport(p.hero)
	p.r.net.Run(2 * time.Second)
}

// pos is where the client predicts its hero.
func (p *player) pos() geom.Vec2 { return get(p.r.heroes, p.World(), p.hero).Pos }

func (p *player) health() uint8 { return get(p.r.vitals, p.r.w, p.hero).Health }

func (p *player) walk(to Tile) {
	p.r.t.Helper()
	way := p.r.routeTo(p.r.w, to)
	p.move = func() geom.Vec2 { return way.heading(p.pos()) }
	p.r.until(fmt.Sprint("a walk to ", to), func() bool { return p.pos().Dist(to.centre()) < 0.25 })
	p.move = nil
}

func (p *player) push(direction geom.Vec2, d time.Duration) {
	p.move = func() geom.Vec2 { return direction }
	p.r.net.Run(d)
	p.move = nil
}

func (p *player) place(what Place) tickwire.Entity {
	p.r.t.Helper()
	p.r.must(call(p, p.r.placing, none, what))
	return p.r.at(what.At.X, what.At.Y)
}

// call makes a request and waits for the answer.
func call[T any](p *player, request *tickwire.Requests[T, struct{}], target tickwire.Entity, value T) (answer error) {
	p.r.t.Helper()
	answered := false
	p.r.must(request.Send(p.Client.Client, target, value, func(_ struct{}, err error) { answered, answer = true, err }))
	p.r.until("an answer", func() bool { return answered })
	return answer
}

func get[T any](store *tickwire.Store[T], w *tickwire.World, e tickwire.Entity) T {
	value, _ := store.Get(w, e)
	return value
}

// conserved checks that each item is in exactly one place.
func (g *Game) conserved(w *tickwire.World) error {
	var items []Item
	for _, p := range g.packs.All(w) {
		items = append(items, p.Items[:]...)
	}
	for _, c := range g.chests.All(w) {
		items = append(items, c.Items[:]...)
	}
	items = slices.DeleteFunc(items, func(item Item) bool { return item == Item{} })
	for i, kind := range slices.Concat(stock...) {
		if len(items) != itemCount || !slices.Contains(items, Item{uint8(i + 1), kind}) {
			return fmt.Errorf("the items are %v", items)
		}
	}
	return nil
}
