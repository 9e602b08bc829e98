package authority_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/compat/godot/netfox/authority"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/host"
)

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func ExampleAttach() {
	type Body struct{ Pos geom.Vec2 }
	type Controls struct{ Move geom.Vec2 }

	game := tickwire.NewGame("arena", tickwire.Config{TickRate: 30})
	bodies := tickwire.Component[Body](game)
	controls := tickwire.OnInput(game, func(t *tickwire.Tick, e tickwire.Entity, in Controls) {
		body := bodies.Edit(t.World, e)
		body.Pos = body.Pos.Add(in.Move.Scale(200 * t.Dt))
	}, tickwire.Tags{"Move": "range=-1..1,bits=16"})
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) { p.Control(t.World.Spawn(bodies.With(Body{}))) })

	engine, err := host.Listen(game, host.Options{Addr: "127.0.0.1:0"})
	check(err)
	defer func() { _ = engine.Close() }()

	server := godot.NewServer(godot.Options{})
	defer func() { _ = server.Close() }()
	_, err = authority.Attach(server, engine.Room("arena"), authority.Options{Nodes: []authority.Node{{
		Path: "Game/Players/{entity}", For: bodies.Has, Scene: "res://player.tscn",
		Rollback: []authority.Property{authority.Field(bodies, "Pos", "")},
	}, {
		Path: "Game/Players/{entity}/Input", For: bodies.Has,
		Input: []authority.Property{authority.Input(controls, "Move", "")},
	}}})
	check(err)
	check(server.Listen("127.0.0.1:0"))

	// This client stands in for the Godot game, as far as its first node.
	client, spawned := godot.NewClient(godot.ClientOptions{}), make(chan string, 1)
	defer func() { _ = client.Close() }()
	check(client.Node("Tickwire",
		godot.Method{Name: "spawn", Handler: func(_ godot.Call, scene, _ string) { spawned <- scene }},
		godot.Method{Name: "despawn"}, godot.Method{Name: "control"}, godot.Method{Name: "relay"}, godot.Method{Name: "relayed"}))
	check(client.Node("NetworkTime", godot.Method{Name: "_submit_sync_success"}))
	check(client.Connect(context.Background(), server.Addr()))
	check(client.RPC(godot.ServerID, "NetworkTime", "_submit_sync_success"))
	fmt.Println(<-spawned)
	// Output: res://player.tscn
}
