package edit_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/netsim"
)

type Thing struct {
	Pos   geom.Vec2  `net:"range=-100..100,bits=16,position"`
	Turn  geom.Angle `net:"rotation"`
	Noise uint32     `net:"delta=none"`
	Skin  uint8      `net:"once"`
	Purse uint8      `net:"to=owner"`
	Essay string     `net:"max=9000"`
}

type Bang struct{ Size uint16 }

const thing = 0

type rig struct {
	*netsim.Network
	edit.Editor
	t      *testing.T
	w      *tw.World
	things *tw.Store[Thing]
	bangs  *tw.Events[Bang]
}

func newRig(t *testing.T, config tw.Config) *rig {
	g := tw.NewGame("rig", config)
	r := &rig{t: t, things: tw.Component[Thing](g), bangs: tw.Event[Bang](g, tw.Reliable)}
	g.Kind("thing", r.things.With(Thing{}))
	r.bangs.Allow(tw.IfOwner)
	r.bangs.OnServer(0, func(*tw.Tick, *tw.Message[Bang]) {})
	g.OnJoin(func(_ *tw.Tick, p *tw.Player) { p.LookAt(geom.Vec3{}, 0) })
	var err error
	r.Network, err = netsim.New(g, netsim.Options{})
	r.check(err, "")
	r.w, r.Editor = r.World(), edit.Of(r.World())
	return r
}

func (r *rig) check(err error, want string) {
	r.t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		r.t.Fatalf("got %v, want %q", err, want)
	}
}

func (r *rig) join(name string) (*netsim.Client, *tw.Player) {
	c, err := r.Join(name)
	r.check(err, "")
	c.OnRefusal(func(*tw.Refusal) {})
	r.RunUntil(time.Minute, c.Joined)
	r.Run(time.Second)
	return c, r.w.Player(name)
}

func (r *rig) spawn(x float32, traits ...tw.Trait) tw.Entity {
	return r.w.Spawn(append(traits, r.things.With(Thing{Pos: geom.V2(x, 0)}))...)
}

func TestAnEditIsCheckedAndReplicated(t *testing.T) {
	r := newRig(t, tw.Config{})
	c, _ := r.join("ann")
	parent, err := r.Spawn("thing")
	r.check(err, "")
	value := r.Get(parent, thing)
	value.Set(reflect.ValueOf(Thing{Pos: geom.V2(10, 0), Turn: math.Pi / 2, Skin: 3}))
	r.check(r.Set(parent, thing, value), "")
	child := r.spawn(0, tw.Name("child"))
	r.check(r.Hang(child, parent, false), "")
	r.check(r.Hang(parent, child, true), "under itself")
	r.check(r.Place(child, geom.V3(10, 5, 0)), "")
	r.check(r.Place(parent, geom.V3(101, 0, 0)), "Thing.Pos.X would be 101")
	r.Run(time.Second)
	value.FieldByName("Skin").SetUint(4)
	r.check(r.Set(parent, thing, value), "Thing.Skin is tagged once")
	_, err = r.Spawn("thang")
	r.check(err, `no kind "thang"`)

	if at, _ := c.World().Position(child); at.Dist(geom.V3(10, 5, 0)) > 0.05 {
		t.Errorf("the client has the child at %v", at)
	}
	var rows []string
	for next := 1; next != 0; {
		next = r.Scan(next, 1, func(row edit.Row) { rows = append(rows, row.Kind+row.Name) })
	}
	if parsed, _ := r.Parse(child.String()); parsed != child || fmt.Sprint(rows) != "[thing child]" || r.Traits(child).Parent != parent {
		t.Errorf("got %v, %v and %+v", parsed, rows, r.Traits(child))
	}
	r.check(r.Err(), "")
}

func clock() func() time.Duration {
	var now time.Duration
	return func() time.Duration {
		now += time.Microsecond
		return now
	}
}

func TestTheMeterFindsTheDearestField(t *testing.T) {
	const things, ticks, clients = 40, 60, 2
	r, random := newRig(t, tw.Config{}), rand.New(rand.NewPCG(1, 1))
	for range things {
		r.spawn(0)
	}
	a, _ := r.join("ann")
	b, _ := r.join("bob")
	before := a.Stats().BytesIn + b.Stats().BytesIn
	r.Watch(clock())
	for tick := range ticks {
		for e, own := range r.things.EditAll(r.w) {
			if own.Noise = random.Uint32(); tick == 0 && r.w.Named("writer") == (tw.Entity{}) {
				own.Essay = strings.Repeat("x", 5000) // which goes in bulk
				r.w.Set(e, tw.Name("writer"))
			}
		}
		r.bangs.ToAll(r.w, Bang{})
		r.Step()
	}
	readings, bits := r.Watch(clock()), map[string]uint64{}
	for _, cost := range readings.Costs {
		bits[cost.Name+"."+cost.Field] = cost.Bits
		bits["all"] += cost.Bits
	}
	// A random word is its 32 bits and a flag. The writer's waits for its essay.
	const noise = 33 * things * ticks * clients
	if got := bits["Thing.Noise"]; readings.Costs[0].Field != "Noise" || got > noise || got < noise*99/100 {
		t.Errorf("want %d bits of noise first, in %+v", noise, readings.Costs)
	}
	if bits["Thing.Essay"]/8/clients/5000 != 1 || bits["Bang."] < 16*ticks*clients || bits["all"] != 8*(a.Stats().BytesIn+b.Stats().BytesIn-before) {
		t.Errorf("got %v", bits)
	}
	if last := readings.Ticks[ticks-1]; len(readings.Ticks) != ticks || last.Tick != readings.Tick || slices.Contains(last.Phases[:], 0) {
		t.Errorf("the last of %d ticks is %+v", len(readings.Ticks), last)
	}

	r.Watch(func() time.Duration { return 0 })
	r.Run(6 * time.Second)
	if again := r.Watch(clock()); again.From == readings.From || len(again.Ticks) != 0 {
		t.Error("the meter went on with no one looking")
	}
}

func TestAFollowedClientsLacksAreExplained(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 20})
	near, far := r.spawn(5), r.spawn(90)
	c, ann := r.join("ann")
	_, bob := r.join("bob")
	r.Follow(ann)
	r.bangs.ToViewers(r.w, near, Bang{})
	r.bangs.ToViewers(r.w, far, Bang{})
	r.bangs.ToViewers(r.w, near, Bang{}, ann)
	r.bangs.ToPlayers(r.w, near, Bang{}, bob)
	r.check(r.bangs.Send(c.Client, near, Bang{}), "")
	r.Run(time.Second)

	sight := r.Follow(ann)
	wanted := []string{"true sent until", "false it was for those who have its target: out of scope: it is 90 away", "except this player", "only to other", "only its owner may"}
	if len(sight.Notes) != len(wanted) || len(sight.Ghosts) != 1 || sight.Ghosts[0].Entity != near || sight.Ghosts[0].Confirmed == 0 {
		t.Fatalf("got %+v", sight)
	}
	for i, note := range sight.Notes {
		r.check(errors.New(fmt.Sprint(note.Sent, " ", note.Why)), wanted[i])
	}
	if hidden := r.Hidden(ann, near); len(hidden) != 1 || !strings.Contains(hidden["Thing.Purse"], "does not own") {
		t.Errorf("got %v", hidden)
	}
}
