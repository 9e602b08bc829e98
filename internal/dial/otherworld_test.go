//go:build !js

package dial_test

import (
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
)

type (
	Walker struct {
		Steps int32 `net:"smooth"`
		Luck  uint8
		Shoes tickwire.Const[Shoes]
	}
	Shoes struct{ Size uint8 }
	Walk  struct{ Pace uint8 }
	Hop   struct{ Height uint8 }
	Sky   struct {
		Sun int32 `net:"smooth"`
	}
)

// pipe is one direction of a perfect network, which takes a tick.
type pipe struct{ packets [][]byte }

func (*pipe) Medium() driver.Medium       { return driver.Medium{Transport: driver.UDP, MaxPacket: 1200} }
func (p *pipe) Send(_ int, packet []byte) { p.packets = append(p.packets, slices.Clone(packet)) }
func (*pipe) Bytes() (in, out uint64)     { return 0, 0 }
func (*pipe) Close()                      {}

func (p *pipe) drain(receive func([]byte)) {
	packets := p.packets
	p.packets = nil
	for _, packet := range packets {
		receive(packet)
	}
}

type pass struct{}

func (pass) Text() string { return "pass" }
func (pass) Revoke()      {}

type oneWorker struct{ now *time.Duration }

func (oneWorker) Workers() int                { return 1 }
func (w oneWorker) Run(job driver.Job, n int) { job.Do(*w.now, 0, 0, n) }

// The second world has another seed and other constants, gives the same handle to another entity, and is hours younger.
func TestNothingOfTheOldWorldSurvives(t *testing.T) {
	g := tickwire.NewGame("walk", tickwire.Config{})
	walkers, shoes, sky, hops := tickwire.Component[Walker](g), tickwire.Constants[Shoes](g), tickwire.Global(g, Sky{}), tickwire.Action[Hop](g)
	walks := tickwire.OnInput(g, func(t *tickwire.Tick, e tickwire.Entity, in Walk) {
		walker := walkers.Edit(t.World, e)
		walker.Steps, walker.Luck = walker.Steps+int32(in.Pace), uint8(t.Rand(e).Uint64())
		hops.Do(t, e, Hop{})
	})
	var size uint8
	g.OnJoin(func(tick *tickwire.Tick, p *tickwire.Player) {
		pair, err := shoes.Add(tick.World, "pair", Shoes{size})
		if err != nil {
			t.Error(err)
		}
		sky.Edit(tick.World).Sun = 1000 * int32(size)
		p.Control(tick.World.Spawn(walkers.With(Walker{Shoes: pair}), tickwire.OwnedBy(p)))
	})
	var systemTick int64
	g.System(tickwire.OnClients, 0, func(t *tickwire.Tick) { systemTick = t.Number })

	now, up, down := time.Second, &pipe{}, &pipe{}
	var server driver.Server
	var conn driver.Conn
	var core driver.Client
	enter := func(client driver.Client, options driver.ServerOptions) {
		var err error
		if server, _, err = driver.NewServer(g, options); err != nil {
			t.Fatal(err)
		}
		size, up, down, core = size+1, &pipe{}, &pipe{}, client
		conn = server.Connect(now, driver.Claim{Player: "ada", Issue: func() driver.Pass { return pass{} }}, down)
		core.Start(up)
	}
	first, made, err := driver.NewClient(g, driver.ClientOptions{
		Now:    func() time.Duration { return now },
		Redial: func(client driver.Client, _ string) { enter(client, driver.ServerOptions{Seed: 2}) },
	})
	if err != nil {
		t.Fatal(err)
	}
	c, stages := made.(*tickwire.Client), map[tickwire.Stage]int{}
	hops.OnClient(c, func(act tickwire.Act[Hop]) { stages[act.Stage]++ })
	play := func(ticks int) {
		for range ticks {
			now += server.Period()
			up.drain(func(packet []byte) { server.Receive(conn, now, packet) })
			down.drain(func(packet []byte) { core.Receive(now, packet) })
			server.Tick(now, oneWorker{&now})
			walks.Set(c, Walk{1})
			if err := c.Poll(); err != nil {
				t.Fatal(err)
			}
			if sun := sky.At(c.View()).Sun; sun%1000 != 0 {
				t.Fatalf("the sun is at %d, between two worlds", sun)
			}
			walkers.At(c.View(), c.Controlled())
		}
	}
	enter(first, driver.ServerOptions{Seed: 1, FirstTick: 1_000_000})
	play(60)
	old := c.Controlled()
	core.Fail(driver.ErrTimeout)
	play(60)

	before := c.Stats()
	clear(stages)
	play(30)
	after, clock := c.Stats(), c.Clock()
	if c.Controlled() != old || after.Tick > 100 {
		t.Fatalf("the handle went from %v to %v, and the tick is %d", old, c.Controlled(), after.Tick)
	}
	if tick := float64(after.Tick); clock.Predicted <= tick || clock.Predicted > tick+10 || clock.Interpolated > tick+1 || systemTick != int64(clock.Predicted) {
		t.Errorf("at tick %d the clocks are %+v, and systems are at %d", after.Tick, clock, systemTick)
	}
	if after.Corrections != before.Corrections || stages[tickwire.Confirmed] < 29 || stages[tickwire.Cancelled] > 0 {
		t.Errorf("there were %d corrections, and the actions were %v", after.Corrections-before.Corrections, stages)
	}
	walker, _ := walkers.Get(c.World(), old)
	shown, _ := walkers.At(c.View(), old)
	if pair, _ := shoes.Get(c.World(), walker.Shoes); pair.Size != 2 || walker.Steps < 60 || walker.Steps-shown.Steps > 2 || sky.At(c.View()).Sun != 2000 {
		t.Errorf("the walker is %+v in %+v, and shown as %+v under %+v", walker, pair, shown, sky.At(c.View()))
	}
}
