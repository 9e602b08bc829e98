package rtype

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

var original = Options{Original: true}

// rig is a room with some players.
type rig struct {
	*Game
	*netsim.Network
	t       *testing.T
	w       *tickwire.World
	players []*netsim.Client
	spawns  []Spawn // as the first player has heard them
}

func gather(t *testing.T, options Options, players int) *rig {
	t.Helper()
	r := &rig{Game: New(options), t: t}
	var err error
	r.Network, err = netsim.New(r.Game.Game, netsim.Options{Seed: 1})
	r.must(err)
	r.w = r.World()
	t.Cleanup(func() { r.must(r.Err()) })
	for range players {
		r.join()
	}
	r.Spawns.OnClient(r.players[0].Client, 0, func(m *tickwire.Message[Spawn]) { r.spawns = append(r.spawns, m.Value) })
	return r
}

// play returns a match just before its first step.
func play(t *testing.T, options Options, mode Mode, players int) *rig {
	t.Helper()
	r := gather(t, options, players)
	r.start(mode)
	return r
}

// calm is play with the first stage's waves skipped, and no boss to come.
func calm(t *testing.T, options Options, mode Mode, players int) *rig {
	t.Helper()
	r := play(t, options, mode, players)
	r.Match.Edit(r.w).Clock = 2000
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) await(what string, done func() bool) {
	r.t.Helper()
	if !r.RunUntil(20*time.Second, done) {
		r.t.Fatalf("gave up waiting for %s: %+v", what, r.match())
	}
}

func (r *rig) join() *netsim.Client {
	r.t.Helper()
	c, err := r.Join(fmt.Sprint("player ", len(r.players)))
	r.must(err)
	r.Controls.Set(c.Client, Controls{})
	r.await("a join", c.Joined)
	r.players = append(r.players, c)
	return c
}

func (r *rig) leave(player int) {
	r.t.Helper()
	before := len(r.match().Seats)
	r.players[player].Close()
	r.await("a seat to be freed", func() bool { return len(r.match().Seats) < before })
}

func request[T any](r *rig, player int, requests *tickwire.Requests[T, struct{}], value T) (refusal error) {
	r.t.Helper()
	answered := false
	r.must(requests.Send(r.players[player].Client, tickwire.Entity{}, value, func(_ struct{}, err error) { answered, refusal = true, err }))
	r.await("an answer", func() bool { return answered })
	return refusal
}

func (r *rig) start(mode Mode) {
	r.t.Helper()
	r.must(request(r, 0, r.Launches, Launch{Mode: mode}))
	for i := range r.players {
		r.must(request(r, i, r.Readies, Ready{}))
	}
	r.await("the first step", func() bool { return r.players[0].Stats().Tick == r.match().Begins-1 })
}

func (r *rig) match() Match { return r.Match.Get(r.w) }

func (r *rig) steps(n int) {
	for range n {
		r.Step()
	}
}

// hold presses keys for some ticks, and then waits until the server has seen them let go.
func (r *rig) hold(player int, in Controls, ticks int) {
	r.Controls.Set(r.players[player].Client, in)
	r.steps(ticks)
	r.Controls.Set(r.players[player].Client, Controls{Totals: in.Totals})
	r.steps(6)
}

func (r *rig) ship(player int) tickwire.Entity {
	m := r.match()
	return m.Seats[m.SeatOf(r.players[player].PlayerID())].Ship
}

func (r *rig) body(e tickwire.Entity) Body {
	r.t.Helper()
	th, ok := r.things.Get(r.w, e)
	if !ok {
		r.t.Fatalf("%v is gone", e)
	}
	return th.Body
}

func (r *rig) put(ship tickwire.Entity, x, y float32) {
	r.Ships.Edit(r.w, ship).Helm.At = geom.V2(x, y)
}

// bring makes a mob or the pod as a stage would, but at a place.
func (r *rig) bring(kind Kind, x, y float32) tickwire.Entity {
	f := &field{Match: r.Match.Edit(r.w)}
	f.bringIn(cue{kind: kind, y: y})
	f.things[0].Pos.X = x
	return r.w.Spawn(r.Bodies.With(f.things[0].Body), r.things.With(*f.things[0]))
}

func (r *rig) heard(kind Kind) (spawns []Spawn) {
	for _, s := range r.spawns {
		if s.Kind == kind {
			spawns = append(spawns, s)
		}
	}
	return spawns
}

// shield keeps the first ship from all harm.
func (r *rig) shield() { r.things.Edit(r.w, r.ship(0)).Shield = 1e6 }

func (r *rig) near(what string, got, want, within float32) {
	r.t.Helper()
	if math.Abs(float64(got-want)) > float64(within) {
		r.t.Errorf("%s is %v, not %v", what, got, want)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %+v, not %+v", what, got, want)
	}
}
