package tickwire_test

import (
	"errors"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/simhook"
)

var brief = tw.Config{Timeout: 2 * time.Second, Grace: 6 * time.Second}

func (r *rig) tellsDrops() *rig {
	r.OnDrop(func(_ *tw.Tick, p *tw.Player) { r.story = append(r.story, f("%s dropped", p.ID())) })
	r.OnRejoin(func(_ *tw.Tick, p *tw.Player) { r.story = append(r.story, f("%s rejoined", p.ID())) })
	return r
}

func (r *rig) passes() int {
	_, gate := simhook.Inside(r.Network)
	return gate.Passes()
}

func TestADroppedClientResumesWithItsEntities(t *testing.T) {
	type Sky struct{ Stars uint8 }
	type Gem struct{ Carats uint8 }
	r := newRig(t, brief).tellsDrops()
	sky, gems := tw.Global(r.Game, Sky{1}), tw.Constants[Gem](r.Game)
	var heard []string
	word := r.Command(tw.Ordered, func(_ *tw.Tick, from *tw.Player, data []byte) { heard = append(heard, from.ID()+" "+string(data)) })
	g := r.start(awful).join("a")
	ruby, err := gems.Add(r.server, "ruby", Gem{3})
	must(t, err)
	own, doomed := r.spawn(Body{}, tw.OwnedBy(g.Player)), r.spawn(Body{})
	local := g.world.Spawn()
	r.settle()
	sky.OnChange(g.world, func(before, after Sky) { g.say("sky %d to %d", before.Stars, after.Stars) })
	g.tell()
	before := g.Client.Stats()

	g.Partition(true)
	r.Run(4 * time.Second)
	equal(t, g.tell(), f("%v disconnected, %v disconnected", own, doomed))
	equal(t, []bool{g.Resuming(), g.Connected(), g.Err() == nil, r.server.Alive(own)}, []bool{true, false, true, true})
	equal(t, word.Send(g.Client.Client, nil), tw.ErrNotConnected)
	equal(t, word.SendTo(g.Player, nil), tw.ErrNotConnected)
	r.server.Despawn(doomed)
	r.bodies.Edit(r.server, own).Health, sky.Edit(r.server).Stars = 9, 2

	g.Partition(false)
	r.until("the client to resume", func() bool { return !g.Resuming() })
	must(t, word.Send(g.Client.Client, []byte("back")))
	r.Run(10 * time.Second)
	r.settle()
	equal(t, g.tell(), f("%v appeared, sky 1 to 2", own))
	equal(t, r.story, []string{"a joined", "a dropped", "a rejoined"})
	equal(t, heard, []string{"a back"})
	gem, _ := gems.Get(g.world, ruby)
	equal(t, []any{g.world.Owned(own), g.world.Alive(local), g.Connected(), gem, r.passes()}, []any{true, true, true, Gem{3}, 1})
	if after := g.Client.Stats(); after.BytesIn <= before.BytesIn || after.Updates <= before.Updates {
		t.Errorf("the counters went from %+v to %+v", before, after)
	}
}

func TestASeatIsHeldForTheGraceAndNoLonger(t *testing.T) {
	config := brief
	config.MaxPlayers = 1
	r := newRig(t, config).tellsDrops()
	g := r.start(tw.Conditions{}).join("a")
	own := r.spawn(Body{}, tw.OwnedBy(g.Player))
	g.Partition(true)
	r.Run(7 * time.Second)
	late := r.dial(r.Game, "b")
	r.Run(800 * time.Millisecond)
	equal(t, []any{reason(late.Err()), r.story}, []any{tw.Full, []string{"a joined", "a dropped"}})
	r.Run(400 * time.Millisecond)
	equal(t, []any{r.story[2:], r.server.Alive(own), r.passes()}, []any{[]string{"a timed out"}, false, 0})

	g.Partition(false)
	r.until("the client to give up", func() bool { return g.Err() != nil })
	equal(t, []any{reason(g.Err()), g.Resuming(), len(r.story)}, []any{tw.TimedOut, false, 3})
	mentions(t, g.Err(), "could not resume")
}

func TestAClientGivesUpOnASilentServer(t *testing.T) {
	r := newRig(t, brief)
	g := r.start(tw.Conditions{}).join("a")
	g.Partition(true)
	r.Run(9 * time.Second)
	must(t, g.Err())
	r.Run(8 * time.Second)
	mentions(t, g.Err(), "timed out", "could not resume")
}

func TestAnAbsentPlayerCanLoseTheSeat(t *testing.T) {
	for name, test := range map[string]struct {
		end  func(r *rig, g *guest)
		want string
	}{
		"kick":         {func(_ *rig, g *guest) { g.Kick("idle") }, "a kicked: idle"},
		"shutdown":     {func(r *rig, _ *guest) { r.Shutdown() }, "a server closed"},
		"fresh ticket": {func(r *rig, _ *guest) { r.join("a") }, "a rejoined"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, brief).tellsDrops()
			g := r.start(tw.Conditions{}).join("a")
			g.Partition(true)
			r.Run(3 * time.Second)
			test.end(r, g)
			g.Partition(false)
			r.Run(10 * time.Second)
			equal(t, r.story, []string{"a joined", "a dropped", test.want})
			mentions(t, g.Err(), "could not resume")
		})
	}
}

func TestAResumeThatIsCutShortCanBeTriedAgain(t *testing.T) {
	for steps := range 24 {
		r := newRig(t, tw.Config{})
		g := r.start(lagging).join("a")
		g.Drop()
		for range steps {
			r.Step()
		}
		g.Drop()
		r.Run(3 * time.Second)
		must(t, g.Err())
		equal(t, []any{g.Resuming(), g.Connected(), r.story, r.passes()}, []any{false, true, []string{"a joined"}, 1})
	}
}

func TestClosingWhileResumingEndsIt(t *testing.T) {
	for steps := range 24 {
		r := newRig(t, brief)
		g := r.start(lagging).join("a")
		g.Drop()
		for range steps {
			r.Step()
		}
		g.Close()
		r.Run(12 * time.Second)
		equal(t, []any{reason(g.Err()), g.Resuming(), r.stats().Players, r.stats().Connections}, []any{tw.Left, false, 0, 0})
	}
}

func TestADropFailsTheRequestsUnderWay(t *testing.T) {
	type Ping struct{ N uint8 }
	r := newRig(t, tw.Config{})
	ping := tw.Request(r.Game, tw.Anyone, func(_ *tw.Tick, m *tw.Message[Ping]) (Ping, error) { return m.Value, nil })
	g := r.start(lagging).join("a")
	done := func(reply Ping, err error) {
		_, dropped := errors.AsType[*tw.Disconnect](err)
		g.say("%d %v", reply.N, dropped)
	}
	must(t, ping.Send(g.Client.Client, tw.Entity{}, Ping{1}, done))
	g.Drop()
	r.Run(2 * time.Second)
	must(t, ping.Send(g.Client.Client, tw.Entity{}, Ping{2}, done))
	r.Run(time.Second)
	equal(t, g.tell(), "0 true, 2 false")
}

func TestPredictionCarriesOnAfterResuming(t *testing.T) {
	y := newYard(t, tw.Config{})
	fired := 0
	y.onInput = func(t *tw.Tick, _ tw.Entity, in Stick) {
		if in.Fire && t.World.IsServer() {
			fired++
		}
	}
	s := y.open(lagging)
	s.Drop()
	y.Step()
	s.hold(Stick{Move: east, Fire: true})
	y.Run(4 * time.Second)
	before := s.Client.Stats().Corrections
	y.Run(2 * time.Second)
	ahead := get(t, y.pawns, s.world, s.pawn).Pos.X - get(t, y.pawns, y.server, s.pawn).Pos.X
	equal(t, []any{s.world.Role(s.pawn), ahead > 0, s.Client.Stats().Corrections - before, fired}, []any{tw.Predicted, true, uint64(0), 0})
}

func TestResumingIsRateLimited(t *testing.T) {
	r := newRig(t, tw.Config{}).tellsDrops()
	g := r.start(tw.Conditions{}).join("a")
	for range 20 * 30 {
		if r.Step(); !g.Resuming() {
			g.Drop()
		}
	}
	r.until("the client to resume", func() bool { return !g.Resuming() })
	if must(t, g.Err()); len(r.story) < 8 || len(r.story) > 4+20/2+3 {
		t.Errorf("in 20 seconds: %q", r.story)
	}
}

func TestAttemptsThatFailDoNotProlongTheGrace(t *testing.T) {
	r := newRig(t, brief).tellsDrops()
	g := r.start(lagging).join("a")
	g.Partition(true)
	r.Run(3 * time.Second)
	g.Partition(false)
	r.until("an attempt to reach the server", func() bool { return r.stats().Connections > 0 })
	g.Partition(true)
	r.Run(10*time.Second - r.Now())
	equal(t, r.story, []string{"a joined", "a dropped", "a timed out"})
}
