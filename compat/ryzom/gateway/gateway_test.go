package gateway_test

import (
	"cmp"
	"errors"
	"log/slog"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/ryzom"
	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/gateway"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/host"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	quiet = slog.New(slog.DiscardHandler)
	home  = geom.V2(4000, -3000)
)

type rig struct {
	t       *testing.T
	game    *meadow
	adapter gateway.Adapter
	hosting host.Hosting
	options gateway.Options
	server  *host.Server
	front   *gateway.Gateway
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func withPosition(format string) *schema.Messages {
	return must(schema.ParseMessages("msg.xml", []byte(`<m><leaf name="HELLO"/><leaf name="POSITION" format="`+format+`"/></m>`)))
}

// open starts a meadow, after any changes to the rig.
func open(t *testing.T, adjust func(*rig)) *rig {
	t.Parallel()
	r := &rig{t: t, game: newMeadow()}
	r.adapter = r.game
	r.options.Options = ryzom.Options{
		Addr: "127.0.0.1:0", Messages: schema.SampleMessages(), TickPeriod: 20 * time.Millisecond, Timeout: time.Minute, Logger: quiet,
	}
	if adjust != nil {
		adjust(r)
	}
	r.server = must(host.Listen(r.game.Game, host.Options{Addr: "127.0.0.1:0", Logger: quiet, Hosting: r.hosting}))
	r.front = must(gateway.Listen(r.server, r.adapter, r.options))
	t.Cleanup(func() {
		if err := errors.Join(r.front.Close(), r.server.Close()); err != nil {
			t.Error(err)
		}
	})
	return r
}

func (r *rig) do(run func(w *tickwire.World)) {
	if err := r.server.Do(run); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) spawn(species uint32, east float32) (e tickwire.Entity) {
	r.do(func(w *tickwire.World) {
		e = w.Spawn(r.game.creatures.With(Creature{Pos: home.Add(geom.V2(east, 0)), Species: species}))
	})
	return e
}

// body is the first user's entity, or none.
func (r *rig) body() (e tickwire.Entity) {
	r.do(func(w *tickwire.World) {
		if p := w.Player("ryzom-1"); p != nil {
			e = p.Controlled()
		}
	})
	return e
}

func (r *rig) until(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("it never came about that %s; the gateway has %+v", what, r.front.Stats())
		}
	}
}

// player heeds corrections, and keeps their x.
type player struct {
	*ryzom.Client
	dated bool

	mu   sync.Mutex
	told []int32
}

func (r *rig) enter(user uint32) *player {
	format, _ := r.options.Messages.Format("POSITION")
	p := &player{dated: strings.HasPrefix(format, "u32")}
	p.Client = must(ryzom.Dial(r.t.Context(), r.front.Addr(), ryzom.ClientOptions{
		Cookie: must(r.front.IssueCookie(user)), Messages: r.options.Messages, TicksPerPacket: r.options.TicksPerPacket, KeepTrying: true,
		OnMessage: func(c *ryzom.Client, m ryzom.Message) {
			if m.Name != "POSITION" {
				return
			}
			fields := must(m.Fields())
			x, y := fields[len(fields)-4].(int32), fields[len(fields)-3].(int32)
			c.SetReference(x, y)
			p.mu.Lock()
			defer p.mu.Unlock()
			p.told = append(p.told, x)
		},
	}))
	r.t.Cleanup(func() { _ = p.Close(); <-p.Done() })
	r.until("it is told where it starts", p.wasTold(4_000_000))
	return p
}

func (p *player) wasTold(want ...int32) func() bool {
	return func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		for i, x := range p.told {
			if i >= len(want) || x != want[i] {
				return false
			}
		}
		return len(p.told) == len(want)
	}
}

func (p *player) move(t *testing.T, x int32, heading float32) {
	values := []any{uint32(1), x, -3_000_000, 0, heading}
	if !p.dated {
		values = values[1:]
	}
	if err := p.Send("POSITION", values...); err != nil {
		t.Fatal(err)
	}
}

// others returns what it sees, by sheet.
func (p *player) others() map[uint32]ryzom.Entity {
	seen := map[uint32]ryzom.Entity{}
	for slot, e := range p.Slots() {
		if slot != 0 {
			seen[e.Sheet] = e
		}
	}
	return seen
}

func TestAClientSeesItsScopeAndNoMore(t *testing.T) {
	r := open(t, nil)
	near, far := r.spawn(7, 20), r.spawn(8, 300)
	ann := r.enter(1)
	r.until("it sees the near one", func() bool { return ann.others()[7].X == 4_020_000 })
	if own, _ := ann.Slot(0); len(ann.others()) != 1 || own.Sheet != 1 {
		t.Errorf("it is %+v, and sees %+v", own, ann.others())
	}
	r.do(func(w *tickwire.World) {
		w.Despawn(near)
		r.game.creatures.Edit(w, far).Pos.X = 3960
	})
	r.until("it sees only the other", func() bool { seen := ann.others(); return len(seen) == 1 && seen[8].X == 3_960_000 })
}

func TestInACrowdItSeesTheNearest(t *testing.T) {
	r := open(t, func(r *rig) { r.options.VisualBudget = 1000 })
	r.do(func(w *tickwire.World) {
		for i := range 300 {
			at := home.Add(geom.V2(float32(300-i)/4, 0))
			if i < 46 { // clear of the favour shown to those that came first
				at.X += 15
			}
			w.Spawn(r.game.creatures.With(Creature{Pos: at, Species: uint32(100 + i)}))
		}
	})
	ann := r.enter(1)
	r.until("it sees the nearest 254", func() bool {
		seen := ann.others()
		for sheet := range seen {
			if sheet < 146 {
				return false
			}
		}
		return len(seen) == 254
	})
}

// shy hides the species 9.
type shy struct{ *meadow }

func (m shy) Describe(s *gateway.Seat, e tickwire.Entity, look *ryzom.Entity) bool {
	return m.meadow.Describe(s, e, look) && look.Sheet != 9
}

func TestACrowdThatOutrunsThePacketsStillComesAndGoes(t *testing.T) {
	r := open(t, func(r *rig) {
		r.adapter = shy{r.game}
		r.game.System(tickwire.OnServer, 0, func(t *tickwire.Tick) {
			for e := range r.game.creatures.All(t.World) {
				r.game.creatures.Edit(t.World, e).Heading++
			}
		})
	})
	var crowd []tickwire.Entity
	r.do(func(w *tickwire.World) {
		for i := range 150 {
			crowd = append(crowd, w.Spawn(r.game.creatures.With(Creature{Pos: home.Add(geom.V2(float32(i)/2, 0)), Species: uint32(100 + i)})))
		}
	})
	ann := r.enter(1)
	r.until("it sees them all", func() bool { return len(ann.others()) == 150 })
	r.do(func(w *tickwire.World) {
		w.Despawn(crowd[0])
		r.game.creatures.Edit(w, crowd[1]).Species = 9
		r.game.creatures.Edit(w, crowd[149]).Pos.X = 3920
	})
	r.spawn(7, 20)
	r.until("it sees each change", func() bool {
		seen := ann.others()
		return len(seen) == 149 && seen[100].ID == 0 && seen[101].ID == 0 && seen[7].ID != 0 && seen[249].X == 3_920_000
	})
}

func TestACorrectionWaitsForRoomInTheQueue(t *testing.T) {
	r := open(t, func(r *rig) {
		r.options.MaxQueue = 1000
		r.options.OnSeat = func(s *gateway.Seat) {
			for full := false; !full; {
				full = s.Peer.SendRaw(ryzom.Urgent, must(r.options.Messages.Encode("HELLO"))) != nil
			}
		}
		r.options.Messages = withPosition("u32 s32 s32 s32 f")
	})
	r.enter(1)
}

func TestMovesAreCheckedInEachDialect(t *testing.T) {
	for ticks, format := range map[int]string{1: "u32 s32 s32 s32 f", 2: "s32 s32 s32 f"} {
		t.Run(format, func(t *testing.T) {
			r := open(t, func(r *rig) { r.options.Messages, r.options.TicksPerPacket = withPosition(format), ticks })
			ann, bob := r.enter(1), r.enter(2)
			ann.move(t, 4_002_000, 1+2*math.Pi)
			r.until("bob sees the step", func() bool {
				e := bob.others()[1]
				return e.X == 4_002_000 && math.Abs(float64(e.Heading-1)) < 1e-5
			})

			ann.move(t, math.MaxInt32, 0)
			r.until("the leap is corrected, and the step is not", ann.wasTold(4_000_000, 4_002_000))

			var short bitstream.Writer
			if err := cmp.Or(r.options.Messages.WriteHeader(&short, "POSITION"), ann.SendRaw(short.Bytes())); err != nil {
				t.Fatal(err)
			}
			ann.move(t, 4_003_000, float32(math.NaN()))
			ann.move(t, 4_003_000, float32(math.Inf(1)))
			ann.move(t, 4_004_000, 0)
			r.until("she goes on", func() bool { return bob.others()[1].X == 4_004_000 })
			if s := r.front.Stats(); s.Seated != 2 || s.Moves != 3 || s.RefusedMoves != 1 || s.BadMoves != 3 {
				t.Errorf("the counters are %+v", s)
			}
		})
	}
}

func TestAClientIsToldWhenTheGameMovesIt(t *testing.T) {
	r := open(t, nil)
	r.spawn(7, 2010)
	ann := r.enter(1)
	body := r.body()
	r.do(func(w *tickwire.World) { r.game.creatures.Edit(w, body).Pos.X = 6000 })
	r.until("it is told", ann.wasTold(4_000_000, 6_000_000))
	r.until("it sees what is there", func() bool { return ann.others()[7].X == 6_010_000 })
}

func TestSlotsAndEntitiesNameEachOther(t *testing.T) {
	targeted := make(chan tickwire.Entity, 2)
	r := open(t, func(r *rig) {
		seats := map[*ryzom.Peer]*gateway.Seat{}
		r.options.OnSeat = func(s *gateway.Seat) { seats[s.Peer] = s }
		r.options.OnTarget = func(p *ryzom.Peer, t ryzom.Target) { targeted <- seats[p].Entity(t.Slot) }
	})
	hunter := r.spawn(7, 20)
	ann := r.enter(1)
	body := r.body()
	r.do(func(w *tickwire.World) { r.game.creatures.Edit(w, hunter).Prey = body })
	r.until("it is the target", func() bool {
		e := ann.others()[7]
		slot, ok := e.Get(ryzom.PropTarget)
		return ok && slot == 0
	})
	if err := errors.Join(ann.Target(ryzom.Target{Slot: 1}), ann.Target(ryzom.Target{Slot: 9})); err != nil {
		t.Fatal(err)
	}
	r.until("both are heard", func() bool { return len(targeted) == 2 })
	if first, second := <-targeted, <-targeted; first != hunter || second != (tickwire.Entity{}) {
		t.Errorf("it targets %v and %v", first, second)
	}
}

func TestQuittingStartsAgainAndLeavingEnds(t *testing.T) {
	r := open(t, nil)
	r.spawn(7, 20)
	ann := r.enter(1)
	first := r.body()
	ann.Quit()
	r.until("it is told where it starts again", ann.wasTold(4_000_000, 4_000_000))
	r.until("it sees again", func() bool { seen := ann.others(); return len(seen) == 1 && seen[7].X == 4_020_000 })
	if r.body() == first {
		t.Error("it has the same body")
	}
	_ = ann.Close()
	r.until("the player has gone", func() bool { return r.body() == tickwire.Entity{} })
}

func TestOnLeaveHasTheReasonAndMayUseTheSeat(t *testing.T) {
	type farewell struct {
		reason error
		seen   int
	}
	left := make(chan farewell, 1)
	r := open(t, func(r *rig) {
		var seat *gateway.Seat
		r.adapter = fragile{r.game}
		r.options.OnSeat = func(s *gateway.Seat) { seat = s }
		r.options.OnLeave = func(_ *ryzom.Peer, reason error) { left <- farewell{reason, r.game.creatures.Len(seat.Client.World())} }
	})
	r.enter(1).move(t, 4_001_000, 0)
	r.until("it has left", func() bool { return len(left) == 1 })
	if got := <-left; !errors.Is(got.reason, ryzom.ErrKicked) || !strings.Contains(got.reason.Error(), "a bug") || got.seen != 1 {
		t.Errorf("got %+v", got)
	}
}

type fragile struct{ *meadow }

func (f fragile) Move(*gateway.Seat, ryzom.Position, float32, func(error)) error { panic("a bug") }

func TestWhoeverLosesTheirPlaceIsKickedAlone(t *testing.T) {
	r := open(t, func(r *rig) {
		r.adapter = fragile{r.game}
		r.hosting.Admit = func(a host.Applicant) error {
			return map[string]error{"ryzom-2": errors.New("not you")}[a.Player]
		}
	})
	refused, err := ryzom.Dial(t.Context(), r.front.Addr(), ryzom.ClientOptions{Cookie: must(r.front.IssueCookie(2))})
	if err == nil { // the kick may come in the first packet, or later
		r.until("it has ended", func() bool { return refused.Err() != nil })
		err = refused.Err()
	}
	if !errors.Is(err, ryzom.ErrKicked) {
		t.Errorf("the refused one ends with %v", err)
	}
	ann, expelled, unlucky := r.enter(1), r.enter(3), r.enter(4)
	if err := r.server.Kick("ryzom-3", "enough"); err != nil {
		t.Fatal(err)
	}
	unlucky.move(t, 4_001_000, 0)
	for _, p := range []*player{expelled, unlucky} {
		r.until("it is kicked", func() bool { return errors.Is(p.Err(), ryzom.ErrKicked) })
	}
	r.spawn(7, 20)
	r.until("ann carries on alone", func() bool { seen := ann.others(); return len(seen) == 1 && seen[7].ID != 0 })
	if s := r.front.Stats(); s.Unseated != 3 {
		t.Errorf("the counters are %+v", s)
	}
}

func TestListenNeedsAPositionMessage(t *testing.T) {
	for want, messages := range map[string]*schema.Messages{
		"Options.Messages":   nil,
		"no POSITION":        must(schema.ParseMessages("msg.xml", []byte(`<m><leaf name="A"/><leaf name="B"/></m>`))),
		`the format "f f f"`: withPosition("f f f"),
	} {
		_, err := gateway.Listen(new(host.Server), newMeadow(), gateway.Options{Options: ryzom.Options{Addr: "127.0.0.1:0", Messages: messages}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}
