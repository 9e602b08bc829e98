package tickwire_test

import (
	"fmt"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// playFromAfar starts a game in memory, with one player at a round trip of 200 ms.
func playFromAfar(game *tickwire.Game) (*netsim.Network, *netsim.Client) {
	network, err := netsim.New(game, netsim.Options{Conditions: tickwire.Conditions{RTT: 200 * time.Millisecond}})
	check(err)
	client, err := network.Join("ann")
	check(err)
	network.Run(3 * time.Second)
	return network, client
}

func ExampleGame_OnStep() {
	type Ship struct{ Pos, Vel float32 }
	type Move struct{ Speed int8 }
	game := tickwire.NewGame("ships", tickwire.Config{TickRate: 32})
	ships := tickwire.Component[Ship](game)
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) { p.Control(t.World.Spawn(ships.With(Ship{}))) })
	moves := tickwire.OnInput(game, func(t *tickwire.Tick, e tickwire.Entity, in Move) {
		ships.Edit(t.World, e).Vel = float32(in.Speed)
	})
	game.OnStep(func(t *tickwire.Tick) {
		for _, ship := range ships.EditAll(t.World) {
			ship.Pos += ship.Vel * t.Dt
		}
	})
	network, client := playFromAfar(game)

	moves.Set(client.Client, Move{Speed: 8})
	network.Step()
	predicted, _ := ships.Get(client.World(), client.Controlled())
	served, _ := ships.Get(network.World(), client.Controlled())
	fmt.Println("a tick later, the client is at", predicted.Pos, "and the server at", served.Pos)
	network.Run(time.Second)
	fmt.Println("corrections:", client.Stats().Corrections)
	// Output:
	// a tick later, the client is at 0.25 and the server at 0
	// corrections: 0
}

func ExampleSpawnedBy() {
	type Bullet struct{ Damage uint8 }
	type Trigger struct {
		Fire bool `net:"press"`
	}
	game := tickwire.NewGame("guns", tickwire.Config{})
	bullets := tickwire.Component[Bullet](game)
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) { p.Control(t.World.Spawn()) })
	triggers := tickwire.OnInput(game, func(t *tickwire.Tick, e tickwire.Entity, in Trigger) {
		if in.Fire {
			t.World.Spawn(tickwire.SpawnedBy(e), bullets.With(Bullet{Damage: 10}))
		}
	})
	network, client := playFromAfar(game)

	var bullet tickwire.Entity
	client.World().OnAppear(func(e tickwire.Entity) {
		bullet = e
		fmt.Println("a bullet appears; on the server:", network.World().Alive(bullet))
	})
	triggers.Set(client.Client, Trigger{Fire: true})
	network.Run(time.Second)
	fmt.Println("a second later; on the server:", network.World().Alive(bullet))
	// Output:
	// a bullet appears; on the server: false
	// a second later; on the server: true
}

func ExampleAction() {
	type Gun struct{ Jammed bool }
	type Shot struct{ Loudness uint8 }
	type Trigger struct {
		Fire bool `net:"press"`
	}
	game := tickwire.NewGame("guns", tickwire.Config{})
	guns, shots := tickwire.Component[Gun](game), tickwire.Action[Shot](game)
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) { p.Control(t.World.Spawn(guns.With(Gun{}))) })
	triggers := tickwire.OnInput(game, func(t *tickwire.Tick, e tickwire.Entity, in Trigger) {
		if gun, _ := guns.Get(t.World, e); in.Fire && !gun.Jammed {
			shots.Do(t, e, Shot{Loudness: 9})
		}
	})
	network, client := playFromAfar(game)
	shots.OnClient(client.Client, func(act tickwire.Act[Shot]) { fmt.Println(act.Stage) })

	for _, jammed := range []bool{false, true} {
		guns.Edit(network.World(), client.Controlled()).Jammed = jammed // which the client has yet to hear
		triggers.Set(client.Client, Trigger{Fire: true})
		triggers.Set(client.Client, Trigger{})
		network.Run(time.Second)
	}
	// Output:
	// begun
	// confirmed
	// begun
	// cancelled
}

func ExampleClient_View() {
	type Lift struct {
		Height float32 `net:"smooth"`
	}
	game := tickwire.NewGame("lifts", tickwire.Config{TickRate: 10})
	lifts := tickwire.Component[Lift](game)
	game.OnStart(func(w *tickwire.World) { w.Spawn(lifts.With(Lift{})) })
	game.System(tickwire.OnServer, 0, func(t *tickwire.Tick) {
		for _, lift := range lifts.EditAll(t.World) {
			lift.Height += 10 * t.Dt
		}
	})
	network, client := playFromAfar(game)

	var heights []float32
	client.SetFrameRate(50)
	client.OnFrame(func() {
		for _, lift := range lifts.AllAt(client.View()) {
			heights = append(heights, lift.Height)
		}
	})
	network.Run(time.Second)
	for i := len(heights) - 3; i < len(heights); i++ {
		fmt.Printf("this frame is %.1f higher\n", heights[i]-heights[i-1])
	}
	// Output:
	// this frame is 0.2 higher
	// this frame is 0.2 higher
	// this frame is 0.2 higher
}

func ExampleTick_ViewOf() {
	type Duck struct {
		Pos geom.Vec2 `net:"position,smooth"`
	}
	type Trigger struct {
		Aim  geom.Vec2
		Fire bool `net:"press"`
	}
	game := tickwire.NewGame("ducks", tickwire.Config{})
	ducks := tickwire.Component[Duck](game)
	var duck tickwire.Entity
	game.OnStart(func(w *tickwire.World) { duck = w.Spawn(ducks.With(Duck{}), tickwire.Always) })
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) { p.Control(t.World.Spawn()) })
	game.System(tickwire.OnServer, 0, func(t *tickwire.Tick) { ducks.Edit(t.World, duck).Pos.X += 5 * t.Dt })
	triggers := tickwire.OnInput(game, func(t *tickwire.Tick, e tickwire.Entity, in Trigger) {
		if in.Fire && t.World.IsServer() {
			seen, _ := ducks.At(t.ViewOf(e), duck)
			now, _ := ducks.Get(t.World, duck)
			fmt.Println("a hit as the player saw it:", seen.Pos.Dist(in.Aim) < 0.1)
			fmt.Println("a hit in the present:", now.Pos.Dist(in.Aim) < 0.1)
		}
	})
	network, client := playFromAfar(game)

	drawn, _ := ducks.At(client.View(), duck)
	triggers.Set(client.Client, Trigger{Aim: drawn.Pos, Fire: true})
	network.Run(time.Second)
	// Output:
	// a hit as the player saw it: true
	// a hit in the present: false
}

// A client's own physics is saved in each step, and restored for a replay.
func ExampleRewindable() {
	type Hero struct{ Health uint8 }
	type Cape struct{ Steps int64 } // stands for an outside engine's state
	game := tickwire.NewGame("capes", tickwire.Config{})
	heroes, saved := tickwire.Component[Hero](game), tickwire.Rewindable[Cape](game)
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) { p.Control(t.World.Spawn(heroes.With(Hero{100}))) })
	var engine Cape
	game.System(tickwire.InPrediction, 0, func(t *tickwire.Tick) {
		engine.Steps++
		for e := range heroes.EditAll(t.World) {
			saved.Set(t.World, e, engine)
		}
	})
	game.OnRollback(func(t *tickwire.Tick) {
		for _, cape := range saved.All(t.World) {
			engine = cape
		}
	})
	network, client := playFromAfar(game)

	before := engine
	heroes.Edit(network.World(), client.Controlled()).Health = 90
	network.Run(time.Second)
	fmt.Println(client.Stats().Corrections, "correction, and", engine.Steps-before.Steps, "steps in a second")
	// Output: 1 correction, and 30 steps in a second
}

func ExampleInput_OnMissing() {
	type Move struct{ Speed uint8 }
	game := tickwire.NewGame("ships", tickwire.Config{})
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) { p.Control(t.World.Spawn()) })
	moves := tickwire.OnInput(game, func(t *tickwire.Tick, _ tickwire.Entity, in Move) {
		if t.World.IsServer() {
			fmt.Println("speed", in.Speed)
		}
	})
	moves.OnMissing(func(last Move, age int) (Move, bool) {
		last.Speed >>= age
		return last, last.Speed > 0
	})
	network, client := playFromAfar(game)

	moves.Set(client.Client, Move{Speed: 8})
	network.Step()
	client.Stall(true)
	network.Run(time.Second)
	// Output:
	// speed 8
	// speed 4
	// speed 2
	// speed 1
}
