package authority

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
	"github.com/tickwire/tickwire/netsim"
)

// rig joins a model to a session over a link in virtual time.
type rig struct {
	*arena
	*netsim.Network
	model   *model
	session *session

	// trip and jitter are in seconds. A hidden trip is one that the transport does not measure.
	trip, jitter, loss float64
	hidden             bool
	random             *rand.Rand
	flying             []flight
	lastReliable       [2]float64
	warnings           []string
}

type flight struct {
	at   float64
	land func()
}

func newRig(t *testing.T, version string, trip float64) *rig {
	t.Helper()
	r := &rig{arena: newArena(), model: newModel(t, version), trip: trip, random: rand.New(rand.NewPCG(1, 2))}
	mapping, err := newMapping(r.Game, r.options(version))
	if err != nil {
		t.Fatal(err)
	}
	if r.Network, err = netsim.New(r.Game, netsim.Options{}); err != nil {
		t.Fatal(err)
	}
	client, err := r.Join("fox")
	if err != nil {
		t.Fatal(err)
	}
	r.session = newSession(mapping, client.Client, r)
	up := func(m message, reliable bool) {
		r.fly(0, reliable, func() {
			m.at = r.now()
			if err := r.session.hear(m, m.at); err != nil {
				t.Error(err)
			}
		})
	}
	r.model.send = func(id uint8, payload []byte, reliable bool) { up(message{id: id, payload: payload}, reliable) }
	r.model.synced = func() { up(message{kind: synced}, true) }
	frames := 0
	client.SetFrameRate(240)
	client.OnFrame(func() {
		if frames++; frames == 1 {
			r.model.join()
		}
		for len(r.flying) > 0 && r.flying[0].at <= r.now() {
			next := r.flying[0]
			r.flying = r.flying[1:]
			next.land()
		}
		if frames%4 == 0 {
			r.model.frame(r.now())
		}
		if err := r.session.poll(r.now); err != nil {
			t.Error(err)
		}
	})
	return r
}

func (r *rig) now() float64 { return r.Now().Seconds() }

func (r *rig) fly(way int, reliable bool, land func()) {
	at := r.now() + r.trip/2 + r.jitter*r.random.Float64()
	if lost := r.random.Float64() < r.loss; lost && !reliable {
		return
	} else if lost {
		at += r.trip
	}
	if reliable {
		at = max(at, r.lastReliable[way])
		r.lastReliable[way] = at
	}
	i := len(r.flying)
	for i > 0 && r.flying[i-1].at > at {
		i--
	}
	r.flying = slices.Insert(r.flying, i, flight{at, land})
}

func (r *rig) command(id uint8, payload []byte, mode godot.Mode) {
	payload = slices.Clone(payload)
	r.fly(1, mode == godot.Reliable, func() { r.model.receive(r.now(), id, payload) })
}

func (r *rig) call(method string, args ...any) {
	r.fly(1, true, func() { r.model.call(method, args...) })
}
func (r *rig) relayed(string, uint8, []byte, godot.Mode) {}
func (r *rig) own(string, bool)                          {}
func (r *rig) warn(_ string, why error)                  { r.warnings = append(r.warnings, why.Error()) }

func (r *rig) roundTrip() float64 {
	if r.hidden {
		return 0
	}
	return r.trip
}

// play runs for a time, and returns how many of the states in it differed from the model's prediction.
func (r *rig) play(t *testing.T, d time.Duration) (wrong int) {
	t.Helper()
	r.model.right, r.model.wrong = 0, 0
	r.Run(d)
	if got := r.model.right + r.model.wrong; float64(got) < d.Seconds()*rate*0.6 {
		t.Fatalf("only %d states came in %v", got, d)
	}
	if len(r.warnings) > 0 || r.Err() != nil {
		t.Fatal(r.warnings, r.Err())
	}
	return r.model.wrong
}

func TestInputDrivesItsOwnTickAndStatesEqualThePrediction(t *testing.T) {
	for _, c := range []struct {
		version            string
		trip, jitter, loss float64
		hidden             bool
		mayMiss            int
	}{
		{trip: 0.002}, {trip: 0.1}, {trip: 0.4}, {trip: 0.1, version: "1.40.2"}, {trip: 0.002, hidden: true}, {trip: 0.3, hidden: true},
		{trip: 0.1, jitter: 0.03, loss: 0.05, mayMiss: 9},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			r := newRig(t, c.version, c.trip)
			r.jitter, r.loss, r.hidden = c.jitter, c.loss, c.hidden
			if r.Run(2 * time.Second); c.hidden {
				r.Run(2 * time.Second)
			}
			before := r.World().Player("fox").InputStats()
			wrong := r.play(t, time.Minute)
			missed := int(r.World().Player("fox").InputStats().Missed - before.Missed)
			if wrong > c.mayMiss || missed > c.mayMiss {
				t.Errorf("%d states differed, and %d inputs were missed", wrong, missed)
			}
			// The model's phase and frame are 1.5 ticks, and a loss costs one more.
			beyond := r.session.pacer.lead - (c.trip/2+c.jitter)*rate
			if t.Logf("wrong %d, missed %d, lead %.1f beyond the trip", wrong, missed, beyond); beyond > 4.5 {
				t.Errorf("the lead is %.1f ticks beyond the trip", beyond)
			}
			if byID := r.model.inputID != 0; byID != (c.version == "") {
				t.Errorf("input goes by id: %v", byID)
			}
		})
	}
}

func TestTheLeadFollowsTheLinkUpAndDown(t *testing.T) {
	r := newRig(t, "", 0.04)
	r.Run(10 * time.Second)
	short := r.session.pacer.lead
	r.trip = 0.4
	if r.play(t, 12*time.Second) == 0 {
		t.Error("no input was late for the longer trip")
	}
	if wrong := r.play(t, 20*time.Second); wrong > 0 {
		t.Errorf("%d states still differ", wrong)
	}
	r.trip = 0.04
	if wrong := r.play(t, 30*time.Second); wrong > 0 || r.session.pacer.lead > short+1.5 {
		t.Errorf("%d states differ, and the lead is %.1f ticks where it was %.1f", wrong, r.session.pacer.lead, short)
	}
}

func TestAMissingInputRepeatsNoPress(t *testing.T) {
	r := newRig(t, "", 0.04)
	r.Run(2 * time.Second)
	r.RunUntil(time.Second, func() bool { return r.model.tick%11 == 1 }) // it has just sent a jump
	r.loss = 1
	w := r.World()
	before, _ := r.bodies.Get(w, w.Player("fox").Controlled())
	r.Run(time.Second)
	if after, _ := r.bodies.Get(w, w.Player("fox").Controlled()); after.Jumps != before.Jumps+1 {
		t.Errorf("one press made %d jumps", after.Jumps-before.Jumps)
	}
}

func TestAChangeSurvivesLoss(t *testing.T) {
	for _, version := range []string{"", "1.43.0", "1.40.2"} {
		r := newRig(t, version, 0.04)
		crate := r.World().Spawn(r.bodies.With(body{Label: "crate"}))
		r.Run(3 * time.Second)
		for i, c := range []struct{ lost, within int }{{3, 3}, {3, 3}, {3, 3}, {20, refresh + 2}} {
			r.loss, r.bodies.Edit(r.World(), crate).Jumps = 1, int32(i+1)
			for range c.lost {
				r.Step()
			}
			r.loss = 0
			if !r.RunUntil(time.Duration(c.within)*time.Second/rate, func() bool { return r.model.labelled("crate").lists[4][1] == int64(i+1) }) {
				t.Errorf("version %q: still wrong %d ticks after %d lost", version, c.within, c.lost)
			}
		}
		if (r.model.diffs > 0) != (version == "") {
			t.Errorf("version %q got %d diffs", version, r.model.diffs)
		}
	}
}

func TestNodesFollowScopeAndHiddenFieldsStayHidden(t *testing.T) {
	r := newRig(t, "", 0.1)
	w := r.World()
	crate := w.Spawn(r.bodies.With(body{Label: "crate", Secret: 99}))
	for range 40 {
		w.Spawn(r.bodies.With(body{Label: "tree"}))
	}
	r.score.Edit(w).Points = 12
	r.Run(2 * time.Second)
	if own, other := r.model.labelled("fox").lists[7][0], r.model.labelled("crate").lists[7][0]; own != int64(7) || other != int64(0) {
		t.Errorf("its own secret is %v, and another's %v", own, other)
	}
	if got := r.model.nodes["/root/Game"].lists[7][0]; got != int64(12) || r.model.largest > foxwire.SplitAt {
		t.Errorf("the score is %v, and the largest packet %d bytes", got, r.model.largest)
	}
	// The second absence is so short that the ids of the two nodes cross on the way.
	for i, absence := range []time.Duration{time.Second, time.Second / 6} {
		r.bodies.Edit(w, crate).Pos = geom.V2(5000, 0)
		if r.Run(absence); i == 0 && r.model.labelled("crate") != nil {
			t.Error("the node outlasts its scope")
		}
		r.bodies.Edit(w, crate).Pos = geom.V2(i, 0)
		r.Run(2 * time.Second)
		r.bodies.Edit(w, crate).Jumps = int32(i + 1)
		r.Run(time.Second / 4)
		if got := r.model.labelled("crate").lists[4]; got[0] != geom.V2(i, 0) || got[1] != int64(i+1) {
			t.Errorf("it came back as %v", got)
		}
	}
}

func TestInputGoesOnlyToWhatThePeerControls(t *testing.T) {
	r := newRig(t, "", 0.04)
	w := r.World()
	crate := w.Spawn(r.bodies.With(body{Label: "crate"}))
	r.Run(2 * time.Second)
	player, cratePath := w.Player("fox"), "/root/Game/"+strings.ReplaceAll(crate.String(), ".", "_")+"/Input"
	r.model.call("control", cratePath)
	r.Run(time.Second)
	before := player.InputStats().OnTime
	r.Run(time.Second)
	if b, _ := r.bodies.Get(w, crate); b != (body{Label: "crate"}) || player.InputStats().OnTime != before {
		t.Errorf("forged input was taken: %+v", b)
	}
	player.Control(crate)
	r.Run(time.Second)
	if wrong := r.play(t, 2*time.Second); wrong > 0 || r.model.inputID != 2 {
		t.Errorf("after a change of control, %d states differ and the id is %d", wrong, r.model.inputID)
	}
}

func TestAListThatDoesNotMatchIsNamed(t *testing.T) {
	r := newRig(t, "", 0.04)
	r.Run(2 * time.Second)
	r.model.send(6, foxwire.Format{}.AppendBundle(nil, []foxwire.Snapshot{{
		Tick: uint32(r.model.tick + 20), Frames: []foxwire.Frame{{Ref: foxwire.Ref{ID: 1}, Values: make([]byte, 12)}},
	}}), true)
	r.Run(time.Second)
	if len(r.warnings) != 1 || !strings.Contains(r.warnings[0], "2 bytes follow the last property; does its list in Godot match") {
		t.Errorf("warnings: %q", r.warnings)
	}
}

func TestMistakesInTheMappingNameTheMend(t *testing.T) {
	a := newArena()
	state := func(p Property) Options {
		return Options{Nodes: []Node{{Path: "A", For: a.bodies.Has, Rollback: []Property{p}}}}
	}
	for want, options := range map[string]Options{
		"choose from Pos, Jumps":         state(Field(a.bodies, "pos", "")),
		"end the name before .X":         state(Field(a.bodies, "Jumps.X", "")),
		"remove the tag":                 state(Field(a.bodies, "Brain", "")),
		"netfox has no float with":       state(Field(a.bodies, "Pos.X", "float")),
		"choose a schema for a geom.Vec": state(Field(a.bodies, "Pos", "vec3f32")),
		"Entity cannot be a Variant":     state(Computed(func(_ *tickwire.World, e tickwire.Entity) tickwire.Entity { return e }, "")),
		"make it with authority.Field":   state(Input(a.controls, "Move", "")),
		"make it with authority.Input":   {Nodes: []Node{{Path: "A", For: a.bodies.Has, Input: []Property{Field(a.bodies, "Pos", "")}}}},
		"from below /root":               {Nodes: []Node{{Path: "/root/A"}}},
		"it needs For":                   {Nodes: []Node{{Path: "A/{entity}"}}},
		"listed twice":                   {Nodes: []Node{{Path: "A"}, {Path: "A"}}},
		"list parents first":             {Nodes: []Node{{Path: "A/B", Scene: "b"}, {Path: "A", Scene: "a"}}},
		"change FirstCommand":            {FirstCommand: 9},
		"update it to 1.40":              {Version: "1.35.3"},
	} {
		if _, err := newMapping(a.Game, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
