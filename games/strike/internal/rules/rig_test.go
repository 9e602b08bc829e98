package rules

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// badNetwork is the one that the game's targets are for.
var badNetwork = tickwire.Conditions{RTT: 100 * time.Millisecond, Loss: 0.02}

// rig is a match on netsim, with players whom a test works.
type rig struct {
	*Game
	*netsim.Network
	t *testing.T
	// players joined in this order, so the even ones are terrorists.
	players []*puppet
}

type puppet struct {
	*netsim.Client
	rig *rig
	// in is held until it is changed.
	in Controls
}

// newRig returns a match in the first round's freeze time, or with one player in the warm-up.
func newRig(t *testing.T, players int, conditions tickwire.Conditions, change ...func(*Settings)) *rig {
	t.Helper()
	g := New()
	g.Settings.WarmUp = 20 * time.Second
	for _, change := range change {
		change(&g.Settings)
	}
	network, err := netsim.New(g.Game, netsim.Options{Seed: 1, Conditions: conditions})
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{Game: g, Network: network, t: t}
	t.Cleanup(func() {
		if err := network.Err(); err != nil {
			t.Error(err)
		}
	})
	for range players {
		r.enter()
	}
	if players > 1 {
		r.skip()
		r.await(Freeze)
	}
	r.Run(time.Second / 2)
	return r
}

// duel returns a terrorist and a counter-terrorist who face each other in the open, in an active round.
func duel(t *testing.T, conditions tickwire.Conditions) (r *rig, attacker, defender *puppet) {
	t.Helper()
	r = newRig(t, 2, conditions)
	r.begin()
	attacker, defender = r.players[0], r.players[1]
	attacker.place(-4, 16)
	defender.place(4, 16)
	defender.in.Yaw = -geom.Angle(3.14159)
	r.Run(time.Second / 2)
	return r, attacker, defender
}

func (r *rig) enter() *puppet {
	r.t.Helper()
	return r.enterAs(fmt.Sprint("player ", len(r.players)))
}

func (r *rig) enterAs(id string) *puppet {
	r.t.Helper()
	c, err := r.Join(id)
	if err != nil {
		r.t.Fatal(err)
	}
	p := &puppet{Client: c, rig: r}
	c.OnFrame(func() {
		r.Controls.Set(c.Client, p.in)
		c.View() // as drawing would, which has lag compensation go by it
	})
	r.players = append(r.players, p)
	r.until("the join", 5*time.Second, func() bool { return c.Joined() && c.Controlled() != tickwire.Entity{} })
	return p
}

func (r *rig) until(what string, limit time.Duration, done func() bool) {
	r.t.Helper()
	if !r.RunUntil(limit, done) {
		r.t.Fatalf("%s did not come within %v; the match is %+v", what, limit, r.match())
	}
}

func (r *rig) match() Match { return r.Match.Get(r.World()) }

func (r *rig) await(phase Phase) {
	r.t.Helper()
	r.until(fmt.Sprint("phase ", phase), 3*time.Minute, func() bool { return r.match().Phase == phase })
}

// skip ends the phase now.
func (r *rig) skip() { r.Match.Edit(r.World()).Ends = r.World().Tick() }

// begin skips the freeze time.
func (r *rig) begin() {
	r.t.Helper()
	r.skip()
	r.await(Active)
	r.steps(16)
}

// nextRound skips from a round's end to the next freeze time.
func (r *rig) nextRound() {
	r.t.Helper()
	r.await(RoundEnd)
	r.skip()
	r.await(Freeze)
	r.steps(16)
}

func (r *rig) steps(n int) {
	for range n {
		r.Step()
	}
}

// server returns the player as the server has them, until the next step.
func (p *puppet) server() fighter {
	f, _ := p.rig.fighter(p.rig.World().Player(p.PlayerID()))
	return f
}

func (p *puppet) place(x, z float32) {
	f := p.server()
	f.body.Pos = geom.V3(x, bodyHeight/2+skin, z)
	p.rig.World().Teleport(f.entity)
}

func (p *puppet) die() {
	w := p.rig.World()
	p.rig.kill(&tickwire.Tick{World: w, Number: w.Tick()}, p.server())
}

// arm puts an item in the player's hands.
func (p *puppet) arm(item Item) {
	gear := p.server().gear
	if gear.Drawn = item.Spec().Slot; gear.Drawn == grenadeSlot {
		*gear.stock(item) = 1
	}
	gear.Slots[gear.Drawn] = item.loaded()
	p.rig.steps(16)
}

// press works some buttons for a frame, and waits until the server has had that.
func (p *puppet) press(buttons func(*Controls)) {
	held := p.in
	buttons(&p.in)
	p.rig.Step()
	p.in = held
	p.rig.steps(4 + int(p.Stats().RTT*second/time.Second))
}

func (p *puppet) click() { p.press(func(in *Controls) { in.Trigger = true }) }

func (p *puppet) aimAt(at geom.Vec3) {
	towards := at.Sub(p.server().body.Eye())
	level := geom.V2(towards.X, towards.Z)
	p.in.Yaw, p.in.Pitch = level.Angle(), geom.V2(level.Len(), towards.Y).Angle()
}

// ask sends a request, and returns the refusal's reason or "".
func ask[T any](p *puppet, request *tickwire.Requests[T, struct{}], value T) (why string) {
	p.rig.t.Helper()
	answered := false
	if err := request.Send(p.Client.Client, tickwire.Entity{}, value, func(_ struct{}, err error) {
		if answered = true; err != nil {
			why = err.(*tickwire.Refusal).Why //nolint:errorlint // any other error should fail the test
		}
	}); err != nil {
		p.rig.t.Fatal(err)
	}
	p.rig.until("the answer", 5*time.Second, func() bool { return answered })
	p.rig.steps(2)
	return why
}

func (p *puppet) buy(item Item) string {
	p.rig.t.Helper()
	return ask(p, p.rig.Buying, Buy{item})
}

// has reports whether the player's client has another's body.
func (p *puppet) has(other *puppet) bool { return p.World().Alive(other.server().entity) }

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func near(t *testing.T, what string, got, want, within float32) {
	t.Helper()
	if got < want-within || got > want+within {
		t.Errorf("%s: got %v, want %v within %v", what, got, want, within)
	}
}
