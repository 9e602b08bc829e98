package tickwire_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/netsim"
)

// A whole game on real sockets: each player steers a ship.
func Example() {
	type Ship struct {
		Pos  geom.Vec2 `net:"range=-500..500,bits=16,position,smooth"`
		Fuel uint8     `net:"to=owner"`
	}
	type Move struct{ X, Y int8 }

	game := tickwire.NewGame("ships", tickwire.Config{TickRate: 30, ViewRadius: 100})
	ships := tickwire.Component[Ship](game)
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		p.Control(t.World.Spawn(ships.With(Ship{Fuel: 100})))
	})
	moves := tickwire.OnInput(game, func(t *tickwire.Tick, e tickwire.Entity, in Move) {
		ship := ships.Edit(t.World, e)
		ship.Pos = ship.Pos.Add(geom.V2(in.X, in.Y).Normalize().Scale(5 * t.Dt))
	})

	server, err := host.Listen(game, host.Options{Addr: "127.0.0.1:0"})
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = server.Close() }()

	client, err := tickwire.Dial(context.Background(), game, server.Addr(), tickwire.DialOptions{})
	if err != nil {
		log.Panic(err)
	}
	defer client.Close()
	for client.Poll() == nil { // the render loop
		moves.Set(client, Move{X: 1})
		for _, ship := range ships.AllAt(client.View()) {
			if ship.Pos.X > 0.5 {
				fmt.Println("under way, with fuel", ship.Fuel)
				return
			}
		}
		time.Sleep(time.Second / 60)
	}
	// Output: under way, with fuel 100
}

// play starts a game in memory, with players who have joined.
func play(game *tickwire.Game, players ...string) (*netsim.Network, []*tickwire.Client) {
	network, err := netsim.New(game, netsim.Options{})
	if err != nil {
		log.Panic(err)
	}
	var clients []*tickwire.Client
	for _, player := range players {
		c, err := network.Join(player)
		if err != nil {
			log.Panic(err)
		}
		clients = append(clients, c.Client)
	}
	network.Run(time.Second)
	return network, clients
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func ExampleWorld_OnAppear() {
	type Tree struct {
		Pos geom.Vec2 `net:"position"`
	}
	game := tickwire.NewGame("forest", tickwire.Config{ViewRadius: 50})
	trees, meshes := tickwire.Component[Tree](game), tickwire.Local[string](game)
	oak := game.Kind("oak", tickwire.Radius(3))
	game.OnJoin(func(_ *tickwire.Tick, p *tickwire.Player) { p.LookAt(geom.Vec3{}, 0) })
	network, clients := play(game, "ann")

	w := clients[0].World()
	w.OnAppear(func(e tickwire.Entity) { meshes.Set(w, e, w.Kind(e)+".glb") })
	w.OnDisappear(func(_ tickwire.Entity, why tickwire.Departure) { fmt.Println(why) })
	meshes.OnRemove(w, func(_ tickwire.Entity, mesh string) { fmt.Println("free", mesh) })

	network.World().Spawn(oak, trees.With(Tree{geom.V2(52, 0)}))
	network.Step()
	network.World().Player("ann").LookAt(geom.V3(-100, 0, 0), 0)
	network.Step()
	// Output:
	// out of scope
	// free oak.glb
}

func ExampleConstants() {
	type Weapon struct{ Damage uint8 }
	type Soldier struct{ Holds tickwire.Const[Weapon] }
	game := tickwire.NewGame("arms", tickwire.Config{})
	weapons, soldiers := tickwire.Constants[Weapon](game), tickwire.Component[Soldier](game)
	game.OnStart(func(w *tickwire.World) {
		pike, err := weapons.Add(w, "pike", Weapon{Damage: 12})
		check(err)
		w.Spawn(soldiers.With(Soldier{pike}))
	})
	_, clients := play(game, "ann")

	for _, soldier := range soldiers.All(clients[0].World()) {
		fmt.Println(weapons.Get(clients[0].World(), soldier.Holds))
	}
	// Output: {12} true
}

func ExampleGlobal() {
	type Match struct{ Round uint8 }
	game := tickwire.NewGame("arena", tickwire.Config{})
	match := tickwire.Global(game, Match{Round: 1})
	network, clients := play(game, "ann")

	match.Edit(network.World()).Round++
	network.Step()
	fmt.Println(match.Get(clients[0].World()).Round)
	// Output: 2
}

func ExampleHeldBy() {
	type Gun struct {
		Ammo uint8 `net:"to=owner"`
	}
	game := tickwire.NewGame("duel", tickwire.Config{})
	guns := tickwire.Component[Gun](game)
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) { p.Control(t.World.Spawn()) })
	network, clients := play(game, "ann", "bob")
	w := network.World()

	gun := w.Spawn(guns.With(Gun{Ammo: 6}))
	for _, player := range []string{"ann", "bob"} {
		w.Set(gun, tickwire.HeldBy(w.Player(player).Controlled()))
		network.Step()
		anns, _ := guns.Get(clients[0].World(), gun)
		bobs, _ := guns.Get(clients[1].World(), gun)
		fmt.Println(anns.Ammo, bobs.Ammo)
	}
	// Output:
	// 6 0
	// 0 6
}

func ExampleStore_EditFor() {
	type Sign struct{ Text string }
	game := tickwire.NewGame("town", tickwire.Config{})
	signs := tickwire.Component[Sign](game)
	network, clients := play(game, "ann", "bob")

	sign := network.World().Spawn(signs.With(Sign{"Closed"}))
	signs.EditFor(network.World().Player("bob"), sign).Text = "Come round the back"
	network.Step()
	for _, c := range clients {
		fmt.Println(signs.Get(c.World(), sign))
	}
	// Output:
	// {Closed} true
	// {Come round the back} true
}

func ExampleEvent() {
	type Boom struct{ Size uint8 }
	game := tickwire.NewGame("mines", tickwire.Config{})
	booms := tickwire.Event[Boom](game, tickwire.Reliable)
	network, clients := play(game, "ann")
	booms.OnClient(clients[0], 0, func(m *tickwire.Message[Boom]) {
		fmt.Println(m.Value.Size, clients[0].World().Alive(m.Target))
	})

	mine := network.World().Spawn()
	network.Step()
	booms.ToViewers(network.World(), mine, Boom{Size: 3})
	network.World().Despawn(mine)
	network.Step()
	// Output: 3 true
}

func ExampleRequest() {
	type Door struct{ Open bool }
	type Knock struct{ Password string }
	game := tickwire.NewGame("vault", tickwire.Config{})
	doors := tickwire.Component[Door](game)
	knocks := tickwire.Request(game, tickwire.IfSeen, func(t *tickwire.Tick, m *tickwire.Message[Knock]) (struct{}, error) {
		door := doors.Edit(t.World, m.Target)
		if door == nil || m.Value.Password != "swordfish" {
			return struct{}{}, errors.New("nothing happens")
		}
		door.Open = true
		return struct{}{}, nil
	})
	network, clients := play(game, "ann")
	c, door := clients[0], network.World().Spawn(doors.With(Door{}))

	for _, password := range []string{"please", "swordfish"} {
		network.Step()
		check(knocks.Send(c, door, Knock{password}, func(_ struct{}, err error) {
			seen, _ := doors.Get(c.World(), door)
			fmt.Println(seen.Open, err)
		}))
		network.Run(time.Second)
	}
	// Output:
	// false the server refused Knock: nothing happens
	// true <nil>
}

func ExampleStore_Propose() {
	type Launcher struct{ Rate, Power uint8 }
	game := tickwire.NewGame("traps", tickwire.Config{})
	launchers := tickwire.Component[Launcher](game)
	launchers.AllowProposals(tickwire.IfSeen)
	launchers.Validate(func(_ *tickwire.Tick, _ *tickwire.Player, _ tickwire.Entity, _ Launcher, after *Launcher) error {
		after.Power = min(after.Power, 10)
		return nil
	})
	network, clients := play(game, "ann", "bob")
	trap := network.World().Spawn(launchers.With(Launcher{1, 1}))
	network.Step()

	check(launchers.Propose(clients[0], trap, func(l *Launcher) { l.Rate = 5 }, nil))
	check(launchers.Propose(clients[1], trap, func(l *Launcher) { l.Power = 99 }, nil))
	network.Run(time.Second)
	fmt.Println(launchers.Get(clients[0].World(), trap))
	// Output: {5 10} true
}

func ExampleCommand_Relay() {
	game := tickwire.NewGame("lobby", tickwire.Config{})
	chat := game.Command(tickwire.Ordered, nil)
	chat.AllowRelay(func(_, _ *tickwire.Player, text []byte) bool { return len(text) <= 200 })
	network, clients := play(game, "ann", "bob")

	chat.OnReceive(clients[1], func(from string, text []byte) { fmt.Printf("%s: %q\n", from, text) })
	check(chat.Relay(clients[0], "", []byte("hello")))
	network.Run(time.Second)
	// Output: ann: "hello"
}
