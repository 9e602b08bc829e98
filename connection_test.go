package tickwire_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/link"
)

func TestAClientWithAnotherSchemaIsToldWhichFieldDiffers(t *testing.T) {
	r := newRig(t, tw.Config{}).start(awful)
	other := tw.NewGame("test", tw.Config{})
	tw.Component[Body](other, tw.Tags{"Health": "range=0..100"})
	tw.Component[Note](other)
	g := r.dial(other, "a")
	r.Run(10 * time.Second)
	equal(t, reason(g.Err()), tw.Incompatible)
	mentions(t, g.Err(), "Body.Health", "0..255", "0..100")
	equal(t, []int{len(r.story), r.stats().Connections}, []int{0, 0})
}

func TestEveryDisconnectionHasAReasonOnBothSides(t *testing.T) {
	for name, test := range map[string]struct {
		end  func(r *rig, g *guest)
		want string
	}{
		"close":     {func(_ *rig, g *guest) { g.Close() }, "left"},
		"kick":      {func(_ *rig, g *guest) { g.Kick("no\nswearing\x1b[2J") }, "kicked: no\uFFFDswearing\uFFFD[2J"},
		"partition": {func(_ *rig, g *guest) { g.Partition(true) }, "timed out"},
		"shutdown":  {func(r *rig, _ *guest) { r.Shutdown() }, "server closed"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, tw.Config{Timeout: 4 * time.Second, Grace: -1}).start(awful)
			g := r.join("a")
			test.end(r, g)
			r.Run(5 * time.Second)
			equal(t, r.story, []string{"a joined", "a " + test.want})
			equal(t, f("%v", g.Err()), test.want)
			equal(t, r.stats().Connections, 0)
		})
	}
}

func TestReliableMessagesGetThroughBeforeAFarewell(t *testing.T) {
	r := newRig(t, tw.Config{})
	var heard []string
	word := r.Command(tw.Ordered, func(_ *tw.Tick, _ *tw.Player, data []byte) { heard = append(heard, string(data)) })
	leaver, kicked := r.start(tw.Conditions{RTT: 60 * time.Millisecond, Loss: 0.2}).join("a"), r.join("b")
	word.OnReceive(kicked.Client.Client, func(_ string, data []byte) { heard = append(heard, string(data)) })
	must(t, word.Send(leaver.Client.Client, []byte("bye")))
	leaver.Close()
	r.Run(3 * time.Second)
	must(t, word.SendTo(kicked.Player, []byte("out")))
	kicked.Kick("")
	r.Run(3 * time.Second)
	equal(t, heard, []string{"bye", "out"})
	equal(t, word.SendTo(kicked.Player, nil), tw.ErrNotConnected)
	equal(t, word.Send(leaver.Client.Client, nil), tw.ErrNotConnected)
}

func TestANewConnectionReplacesTheOldWithNoLeave(t *testing.T) {
	r := newRig(t, tw.Config{MaxPlayers: 1})
	r.OnRejoin(func(*tw.Tick, *tw.Player) { r.story = append(r.story, "back") })
	dead := r.start(lagging).join("a")
	e := r.spawn(Body{}, tw.OwnedBy(dead.Player))
	dead.Partition(true)
	second := r.join("a")
	third := r.join("a")
	r.Run(15 * time.Second)
	dead.Partition(false)
	r.Run(5 * time.Second)
	equal(t, r.story, []string{"a joined", "back", "back"})
	equal(t, []tw.Reason{reason(dead.Err()), reason(second.Err()), reason(third.Err())}, []tw.Reason{tw.TimedOut, tw.Replaced, 0})
	equal(t, third.Player == dead.Player && third.world.Owned(e), true)
}

func TestASeatIsCountedOnceFromHandshakeToDeparture(t *testing.T) {
	r := newRig(t, tw.Config{MaxPlayers: 3})
	r.System(tw.OnServer, 0, func(*tw.Tick) {
		if r.stats().Players > 3 {
			t.Fatal("the world is over its limit")
		}
	})
	r.start(tw.Conditions{RTT: 100 * time.Millisecond, Jitter: 40 * time.Millisecond})
	for round := range 4 {
		var guests []*guest
		for i := range 8 {
			guests = append(guests, r.dial(r.Game, f("guest %d.%d", round, i)))
		}
		r.Run(3 * time.Second)
		outcomes := map[tw.Reason]int{}
		for _, g := range guests {
			outcomes[reason(g.Err())]++
			g.Close()
		}
		equal(t, outcomes, map[tw.Reason]int{0: 3, tw.Full: 5})
		r.Run(time.Second)
	}
}

func TestADeadClientHasABoundedBacklogAndDisturbsNoOne(t *testing.T) {
	r := newRig(t, tw.Config{Grace: -1})
	news := r.Command(tw.Ordered, nil)
	dead, alive, e := r.start(tw.Conditions{}).join("dead"), r.join("alive"), r.spawn(Body{})
	dead.Partition(true)
	var err error
	queued := 0
	for ; err == nil; queued++ {
		err = news.SendTo(dead.Player, make([]byte, 64<<10))
	}
	if !errors.Is(err, tw.ErrBacklog) || queued > 65 {
		t.Errorf("got %v after %d messages", err, queued)
	}
	sent := r.bytesFor("dead", func() {
		for range 11 * 30 {
			r.bodies.Edit(r.server, e).Health++
			r.Step()
			equal(t, get(t, r.bodies, alive.world, e), get(t, r.bodies, r.server, e))
		}
	})
	equal(t, r.story[2:], []string{"dead timed out"})
	if sent > 200<<10 {
		t.Errorf("%d bytes went into the void", sent)
	}
}

func TestAClientThatIsNotPolledStaysConnectedInBoundedMemory(t *testing.T) {
	r := newRig(t, tw.Config{Bandwidth: 4 << 20})
	noise, news := r.Command(tw.Unreliable, nil), r.Command(tw.Reliable, nil)
	g, e := r.start(tw.Conditions{}).join("a"), r.spawn(Body{})
	heard := 0
	noise.OnReceive(g.Client.Client, func(_ string, data []byte) { heard += len(data) })
	r.settle()
	g.tell()
	g.Stall(true)
	for range 40 * 30 {
		r.server.Despawn(e)
		e = r.spawn(Body{})
		must(t, noise.SendTo(g.Player, make([]byte, 12<<10)))
		r.Step()
	}
	g.Stall(false)
	r.settle()
	if g.Err() != nil || len(g.story) != 2 || heard < 1<<20 || heard > 9<<20 {
		t.Errorf("after 40 s: %v, %d appearances and disappearances, %d bytes kept", g.Err(), len(g.story), heard)
	}
	// What may not be dropped ends the connection in the end, with a reason.
	g.Stall(true)
	r.until("the connection to end", func() bool { return errors.Is(news.SendTo(g.Player, make([]byte, 32<<10)), tw.ErrNotConnected) })
	r.Run(3 * time.Second)
	equal(t, strings.HasPrefix(r.story[1], "a overwhelmed"), true)
}

func TestPlayGoesOnAfterAChangeOfAddress(t *testing.T) {
	r := newRig(t, tw.Config{}).start(awful)
	g, e := r.join("a"), r.spawn(Body{})
	for range 5 {
		g.ChangeAddress()
		r.bodies.Edit(r.server, e).Health++
		r.settle()
	}
	equal(t, get(t, r.bodies, g.world, e).Health, 5)
	equal(t, r.story, []string{"a joined"})
}

func TestBothEndsEstimateRoundTripAndLoss(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{RTT: 80 * time.Millisecond, Loss: 0.1})
	g := r.join("a")
	r.Run(time.Minute)
	for _, s := range []tw.LinkStats{g.Stats(), g.Client.Stats().LinkStats} {
		if (s.RTT-80*time.Millisecond).Abs() > 2*time.Millisecond || s.Loss < 0.04 || s.Loss > 0.17 {
			t.Errorf("got %+v", s)
		}
	}
}

func TestTheSlowestAndFastestTickRatesWork(t *testing.T) {
	for _, rate := range []int{1, 128} {
		r := newRig(t, tw.Config{TickRate: rate}).start(lagging)
		g, e := r.join("a"), r.spawn(Body{})
		for range 15 * rate {
			r.bodies.Edit(r.server, e).Pos.X++
			r.Step()
		}
		r.settle()
		equal(t, get(t, r.bodies, g.world, e).Pos.X, float32(15*rate))
	}
}

func TestMalformedMessagesAreDroppedAndCounted(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{})
	g := r.join("a")
	for _, lane := range []link.Lane{link.Reliable, link.Ordered | link.Tagged, link.Control, link.Bulk} {
		must(t, g.Post(lane, []byte{0x37, 0, 0}))
		must(t, g.Post(lane, nil))
	}
	r.settle()
	equal(t, r.stats().Malformed, 8)
	must(t, g.Err())
}

func TestExcessPacketsAreDroppedAndCounted(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{})
	g := r.join("a")
	g.Flood(1000)
	r.spawn(Body{})
	r.settle()
	if excess := r.stats().Excess; excess < 480 || excess > 500 || g.Err() != nil {
		t.Errorf("%d of 1,000 packets were counted as excess, and the client has %v", excess, g.Err())
	}
}

func TestAKickedPlayerIsHeardNoMoreButGetsWhatWasSent(t *testing.T) {
	r := newRig(t, tw.Config{})
	pings, handled := tw.Event[Ping](r.Game, tw.Reliable), 0
	cheat := r.Command(tw.Ordered, func(t *tw.Tick, from *tw.Player, _ []byte) {
		handled++
		pings.ToViewers(t.World, from.Controlled(), Ping{N: 1})
		from.Kick("cheat")
	})
	g, e := r.start(tw.Conditions{}).join("a"), r.spawn(Body{})
	g.Control(e)
	r.Step()
	g.hear(pings)
	for range 20 {
		must(t, cheat.Send(g.Client.Client, nil))
	}
	r.Run(time.Second)
	equal(t, []any{handled, g.tell()}, []any{1, f("ping 1 for %v, %[1]v disconnected", e)})
}
