package collide_test

import (
	"fmt"
	"log"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// A hero walks into a wall, slides along it, and crosses a pressure plate.
func Example() {
	type Hero struct {
		Pos geom.Vec2 `net:"range=-50..50,step=0.01,position,smooth"`
	}
	type Keys struct{ X, Y int8 }

	game := tickwire.NewGame("dungeon", tickwire.Config{})
	heroes := tickwire.Component[Hero](game)
	space := collide.New(game, geom.Solid{Shape: geom.Box(geom.V3(100, 1, 0)), At: geom.V3(0, 2, 0)})

	keys := tickwire.OnInput(game, func(t *tickwire.Tick, e tickwire.Entity, in Keys) {
		hero := heroes.Edit(t.World, e)
		hero.Pos, _, _ = space.Move2D(t, e, hero.Pos, geom.V2(in.X, in.Y).Scale(5), collide.Mover{})
	})
	space.OnEnter(func(t *tickwire.Tick, visitor, _ tickwire.Entity) {
		hero, _ := heroes.Get(t.World, visitor)
		fmt.Printf("on the plate at %.1f; on the server: %v\n", hero.Pos, t.World.IsServer())
	})

	game.OnStart(func(w *tickwire.World) {
		w.Spawn(heroes.With(Hero{geom.V2(5, 1)}), space.Colliders.With(collide.Collider{Shape: geom.Sphere(0.5), Trigger: true}))
	})
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		p.Control(t.World.Spawn(heroes.With(Hero{}), space.Colliders.With(collide.Collider{Shape: geom.Sphere(0.5)}), space.Visitor(0)))
	})

	network, err := netsim.New(game, netsim.Options{Conditions: tickwire.Conditions{RTT: 150 * time.Millisecond}})
	if err != nil {
		log.Fatal(err)
	}
	client, err := network.Join("ann")
	if err != nil {
		log.Fatal(err)
	}
	network.Run(2 * time.Second)
	keys.Set(client.Client, Keys{1, 1})
	network.Run(2 * time.Second)
	// Output:
	// on the plate at {4.1 1.0}; on the server: false
	// on the plate at {4.1 1.0}; on the server: true
}

// A capsule under gravity walks up a step.
func ExampleSpace_Move() {
	type Soldier struct {
		Pos, Vel geom.Vec3
		Grounded bool
	}
	game := tickwire.NewGame("strike", tickwire.Config{TickRate: 64})
	soldiers := tickwire.Component[Soldier](game, tickwire.Tags{"Pos": "position"})
	space := collide.New(game,
		geom.Solid{Shape: geom.Box(geom.V3(100, 2, 100)), At: geom.V3(0, -1, 0)},
		geom.Solid{Shape: geom.Box(geom.V3(10, 0.5, 10)), At: geom.V3(7, 0, 0)},
	)
	walker := collide.Mover{Up: geom.V3(0, 1, 0), Step: 0.3, Skin: 0.02}
	game.OnStep(func(t *tickwire.Tick) {
		for e, s := range soldiers.EditAll(t.World) {
			s.Vel = geom.V3(4, s.Vel.Y-float32(20*t.Dt), 0)
			s.Pos, s.Vel, s.Grounded = space.Move(t, e, s.Pos, s.Vel, walker)
		}
	})

	network, err := netsim.New(game, netsim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	w := network.World()
	e := w.Spawn(soldiers.With(Soldier{Pos: geom.V3(0, 1, 0)}), space.Colliders.With(collide.Collider{Shape: geom.Capsule(1.8, 0.4)}))
	network.Run(time.Second)
	s, _ := soldiers.Get(w, e)
	fmt.Printf("%.2f %v\n", s.Pos, s.Grounded)
	// Output: {4.00 1.17 0.00} true
}

// A shot passes through the layer of bodies, and finds a hitbox.
func ExampleSpace_Ray() {
	type Place struct {
		Pos geom.Vec3 `net:"position"`
	}
	const bodies, hitboxes collide.Layers = 2, 4
	game := tickwire.NewGame("strike", tickwire.Config{})
	places := tickwire.Component[Place](game)
	space := collide.New(game)

	network, err := netsim.New(game, netsim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	w := network.World()
	victim := w.Spawn(places.With(Place{geom.V3(10, 0, 0)}),
		space.Colliders.With(collide.Collider{Shape: geom.Capsule(1.8, 0.4), Layers: bodies}))
	w.Spawn(tickwire.ChildOf(victim), places.With(Place{geom.V3(0, 0.7, 0)}),
		space.Colliders.With(collide.Collider{Shape: geom.Sphere(0.2), Layers: hitboxes}))

	// In a step, t.ViewOf(shooter) in place of w.View() compensates for lag.
	hit, ok := space.Ray(w.View(), geom.V3(0, 0.7, 0), geom.V3(100, 0.7, 0), collide.Filter{Layers: collide.Default | hitboxes})
	fmt.Printf("%v %.1f %v\n", ok, hit.Point, w.Parent(hit.Entity) == victim)
	// Output: true {9.8 0.7 0.0} true
}
