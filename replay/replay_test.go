package replay_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/netsim"
	"github.com/tickwire/tickwire/replay"
)

type Ship struct {
	Pos    geom.Vec2 `net:"range=0..100,bits=12,position,smooth"`
	Hits   uint16
	Log    uint32 `net:"-"`
	Motto  uint8  `net:"from=owner"`
	Secret int    `net:"-" save:"-"`
}

type Helm struct {
	Dir  geom.Vec2 `net:"range=-1..1,bits=6"`
	Fire bool      `net:"press"`
}

type Hail struct{ About tw.Entity }

type Fame struct{ Points int }

// sea is a game whose state depends on all that a server hears, and on the order of it.
type sea struct {
	*tw.Game
	ships *tw.Store[Ship]
	helm  *tw.Input[Helm]
	hails *tw.Events[Hail]
	mail  *tw.Mailbox[Fame]
	// speed is a rule that a test changes.
	speed float32
}

func newSea() *sea {
	g := &sea{Game: tw.NewGame("sea", tw.Config{ViewRadius: 30, Grace: time.Second, Timeout: 2 * time.Second}), speed: 20}
	g.ships, g.hails = tw.Component[Ship](g.Game), tw.Event[Hail](g.Game, tw.Reliable)
	fame := tw.Record[Fame](g.Game)
	stir := func(w *tw.World, e tw.Entity, n int) {
		if s := g.ships.Edit(w, e); s != nil {
			s.Log = s.Log*31 + uint32(n)
		}
	}
	spawn := func(t *tw.Tick, traits ...tw.Trait) tw.Entity {
		r := t.Rand(tw.Entity{})
		return t.World.Spawn(append(traits, g.ships.With(Ship{Pos: geom.V2(r.IntN(100), r.IntN(100))}))...)
	}
	g.mail = tw.Mail(g.Game, func(t *tw.Tick, _ string, f Fame) { stir(t.World, spawn(t), f.Points) })
	g.OnJoin(func(t *tw.Tick, p *tw.Player) {
		p.Control(spawn(t))
		spawn(t, tw.HeldBy(p.Controlled()))
		fame.Edit(p).Points += 3
	})
	g.OnDrop(func(t *tw.Tick, p *tw.Player) { stir(t.World, p.Controlled(), 1) })
	g.OnRejoin(func(t *tw.Tick, p *tw.Player) { stir(t.World, p.Controlled(), 2) })
	g.OnLeave(func(t *tw.Tick, p *tw.Player, why *tw.Disconnect) {
		stir(t.World, spawn(t), int(why.Reason)+fame.Get(p).Points)
	})
	g.hails.Allow(tw.IfSeen)
	g.hails.Limit(3, time.Second)
	g.hails.OnServer(0, func(t *tw.Tick, m *tw.Message[Hail]) {
		seen, _ := g.ships.At(m.From.View(), m.Target)
		stir(t.World, m.Target, int(seen.Pos.X*100))
	})
	g.helm = tw.OnInput(g.Game, func(t *tw.Tick, e tw.Entity, in Helm) {
		w := t.World
		s := g.ships.Edit(w, e)
		s.Pos = s.Pos.Add(in.Dir.Scale(g.speed * t.Dt))
		if s.Pos = geom.V2(min(max(s.Pos.X, 0), 100), min(max(s.Pos.Y, 0), 100)); in.Fire && w.IsServer() {
			for hit := range t.ViewOf(e).Near(s.Pos.Vec3(), 25) {
				at, _, _ := t.ViewOf(e).Pose(hit)
				g.ships.Edit(w, hit).Hits++
				stir(w, hit, int(at.X*100))
			}
		}
	})
	g.System(tw.OnServer, 0, func(t *tw.Tick) {
		w, order := t.World, 0
		for e, s := range g.ships.EditAll(w) {
			if order++; w.Owner(e) == nil && s.Hits > 3 {
				w.Despawn(e)
			}
			stir(w, e, order+int(s.Motto))
		}
		for p := range w.Players() {
			if p.Connected() && p.Sees(w.Named("buoy")) {
				stir(w, p.Controlled(), 5)
			}
		}
		if w.Len() < 20 {
			spawn(t)
		}
	})
	g.OnStart(func(w *tw.World) { w.Spawn(tw.Name("buoy"), g.ships.With(Ship{Pos: geom.V2(50, 50), Hits: 1})) })
	return g
}

func (g *sea) play(c *tw.Client, random *rand.Rand) {
	w := c.World()
	g.helm.Set(c, Helm{geom.V2(random.Float32()*2-1, random.Float32()*2-1), random.IntN(10) == 0})
	if s := g.ships.Edit(w, c.Controlled()); s != nil && random.IntN(20) == 0 {
		s.Motto++
	}
	for e := range w.Entities() {
		if random.IntN(30) == 0 {
			_ = g.hails.Send(c, e, Hail{e}) // it may be resuming
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// voyage records some seconds of players who come and go on a bad network, from the start or from a tick.
func voyage(t testing.TB, seed uint64, from int) []byte {
	g, random := newSea(), rand.New(rand.NewPCG(seed, 0))
	var file bytes.Buffer
	var recording *replay.Recording
	record := func(w *tw.World) {
		var err error
		recording, err = replay.Record(w, &file)
		must(t, err)
	}
	if from == 0 {
		g.OnStart(record)
	}
	n, err := netsim.New(g.Game, netsim.Options{Seed: seed, Conditions: tw.Conditions{RTT: 120 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1}})
	must(t, err)
	var clients []*netsim.Client
	for tick := 1; tick < 400; tick++ {
		if tick == from {
			record(n.World())
		}
		switch what := random.IntN(60); {
		case what == 0 || len(clients) < 2:
			c, err := n.Join(fmt.Sprint("p", random.IntN(6)))
			must(t, err)
			c.OnFrame(func() { g.play(c.Client, random) })
			c.OnRefusal(func(*tw.Refusal) {})
			clients = append(clients, c)
		case what == 1:
			clients[random.IntN(len(clients))].Drop()
		case what == 2:
			clients[random.IntN(len(clients))].Partition(random.IntN(2) == 0)
		}
		n.Step()
	}
	recording.Stop()
	n.Step()
	must(t, recording.Wait())
	return file.Bytes()
}

func TestAReplayComesToTheSameState(t *testing.T) {
	for seed := range uint64(12) {
		r, err := replay.Open(newSea().Game, voyage(t, seed, int(seed%3)*97))
		must(t, err)
		if err := r.Run(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if _, last := r.Span(); r.Tick() != last || last != 401 || !errors.Is(r.Step(), io.EOF) {
			t.Fatalf("seed %d: it ended at %d of %d", seed, r.Tick(), last)
		}
	}
}

func TestAChangedRuleIsNamed(t *testing.T) {
	g := newSea()
	g.speed++
	r, err := replay.Open(g.Game, voyage(t, 1, 0))
	must(t, err)
	if err = r.Run(); !errors.Is(err, replay.ErrDiverged) || !strings.Contains(err.Error(), "tick 59: ") || !strings.Contains(err.Error(), ": Ship.") {
		t.Errorf("got %v", err)
	}
}

func TestSeekingBackGivesTheSameWorld(t *testing.T) {
	r, err := replay.Open(newSea().Game, voyage(t, 2, 50))
	must(t, err)
	look := func() string {
		must(t, r.RunTo(200))
		return fmt.Sprint(r.World().Len(), r.World().Inspect(r.World().Named("buoy")), r.Happened())
	}
	first := look()
	must(t, r.Run())
	if again := look(); again != first || !strings.Contains(first, "has the input {Dir:") {
		t.Errorf("it was %s, and then %s", first, again)
	}
	if err := r.RunTo(3); err == nil || !strings.Contains(err.Error(), "goes from 51") {
		t.Errorf("got %v", err)
	}
}

var writeSample = flag.Bool("write-sample", false, "write a sample of the present format")

// The samples are never written again. A new format adds one.
func TestTheSamplesReplay(t *testing.T) {
	for from, name := range map[int]string{0: "testdata/format-1-whole.replay", 300: "testdata/format-1-part.replay"} {
		if *writeSample {
			must(t, os.WriteFile(name, voyage(t, 7, from), 0o600))
		}
		data, err := os.ReadFile(name)
		must(t, err)
		r, err := replay.Open(newSea().Game, data)
		must(t, err)
		if must(t, r.Run()); r.Tick() != 401 {
			t.Errorf("%s ends at tick %d", name, r.Tick())
		}
	}
}

func TestBadFilesAreRefusedOrCutShort(t *testing.T) {
	data, g := voyage(t, 3, 0), newSea().Game
	r, err := replay.Open(g, data[:len(data)/2])
	must(t, err)
	if must(t, r.Run()); r.Tick() < 60 || r.Tick() > 300 {
		t.Errorf("half of the file ends at tick %d", r.Tick())
	}
	flipped, newer := bytes.Clone(data), bytes.Clone(data)
	flipped[len(data)-1] ^= 1
	newer[16]++
	for want, bad := range map[string][]byte{"not a tickwire replay": []byte("hello"), "damaged": flipped, "format 2": newer, "before its first": data[:20]} {
		if _, err := replay.Open(g, bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for want, other := range map[string]*tw.Game{
		`game "sea", not lake`: tw.NewGame("lake", tw.Config{}), "30 ticks": tw.NewGame("sea", tw.Config{TickRate: 5}), "declarations differ": tw.NewGame("sea", tw.Config{}),
	} {
		if _, err := replay.Open(other, data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("the disk is full") }

func TestAFailingWriterEndsOnlyTheRecording(t *testing.T) {
	n, err := netsim.New(newSea().Game, netsim.Options{})
	must(t, err)
	recording, err := replay.Record(n.World(), fullDisk{})
	must(t, err)
	if _, err := replay.Record(n.World(), io.Discard); err == nil {
		t.Error("a world was recorded twice at once")
	}
	n.Run(time.Second)
	if err := recording.Wait(); err == nil || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("got %v", err)
	}
	n.Step()
	recording, err = replay.Record(n.World(), io.Discard)
	must(t, err)
	recording.Stop()
	if err := recording.Wait(); err == nil {
		t.Error("a recording of nothing gave no error")
	}
}

// A hosted room also has edits from outside, mail and moves. This one ends in a panic.
func TestAHostedRoomReplaysUpToItsCrash(t *testing.T) {
	declare := func() *sea {
		g := newSea()
		g.System(tw.OnServer, 1, func(t *tw.Tick) {
			if t.World.Room().Property("mode") == "doom" && t.Number%60 == 0 {
				panic("the kraken")
			}
		})
		g.hails.OnServer(1, func(t *tw.Tick, m *tw.Message[Hail]) {
			if m.Value.About == (tw.Entity{}) {
				_ = g.mail.Broadcast(t.World, Fame{7})
				m.From.Move(map[string]string{"sea": "bay", "bay": "sea"}[t.World.Room().ID()], nil)
			}
		})
		return g
	}
	g := declare()
	server, err := host.Listen(g.Game, host.Options{
		Addr: "127.0.0.1:0", StallLimit: -1, Logger: slog.New(slog.DiscardHandler), Hosting: host.Hosting{Places: []host.RoomOptions{{ID: "bay"}}},
	})
	must(t, err)
	defer func() { must(t, server.Close()) }()
	c, err := tw.Dial(t.Context(), g.Game, server.Addr(), tw.DialOptions{})
	must(t, err)
	defer c.Close()
	var file bytes.Buffer
	var recording *replay.Recording
	must(t, server.Do(func(w *tw.World) { recording, err = replay.Record(w, &file) }))
	must(t, err)
	until := func(done func() bool) {
		for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
			if must(t, c.Poll()); time.Now().After(deadline) {
				t.Fatal("gave up waiting")
			}
		}
	}
	for _, room := range []string{"bay", "sea"} {
		until(func() bool { return c.Controlled() != tw.Entity{} })
		must(t, g.hails.Send(c, c.Controlled(), Hail{}))
		until(func() bool { return c.RoomID() == room && c.Controlled() != tw.Entity{} })
	}
	var edited int64
	must(t, server.Do(func(w *tw.World) {
		buoy := w.Spawn(tw.Name("wreck"), tw.Zone(4), g.ships.With(Ship{Log: 9}))
		for e := range w.Entities() {
			if w.Owner(e) == nil && e != buoy {
				w.Despawn(e)
				break
			}
		}
		w.Spawn(tw.ChildOf(buoy), g.ships.With(Ship{}))
		edited = w.ConfirmedTick()
	}))
	must(t, server.Do(func(*tw.World) {}))
	until(func() bool { return int64(c.Clock().Server) > edited+70 })
	must(t, server.Do(func(w *tw.World) { w.Room().SetProperty("mode", "doom") }))
	must(t, recording.Wait())

	r, err := replay.Open(declare().Game, file.Bytes())
	must(t, err)
	var story []string
	for err == nil {
		err = r.Step()
		story = append(story, r.Happened()...)
	}
	if !strings.Contains(err.Error(), "the kraken") || r.World().Zone(r.World().Named("wreck")) != 4 {
		t.Errorf("it ended with %v", err)
	}
	for part, want := range map[string]int{"departs": 1, "arrives from bay": 1, "mail comes from bay": 1, "changed from outside": 2} {
		if got := strings.Count(strings.Join(story, "\n"), part); got != want {
			t.Errorf("%q happened %d times, want %d", part, got, want)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(voyage(f, 1, 380))
	g := newSea().Game
	f.Fuzz(func(_ *testing.T, data []byte) {
		if r, err := replay.Open(g, data); err == nil {
			_ = r.Run()
			r.Happened()
		}
	})
}
