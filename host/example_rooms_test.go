package host_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// Players are matched into rooms of two, which are made as they are needed.
func ExampleHosting() {
	game := tickwire.NewGame("duel", tickwire.Config{MaxPlayers: 2})
	server := must(host.Listen(game, host.Options{Addr: "127.0.0.1:0", Hosting: host.Hosting{NoMain: true, Created: &host.RoomOptions{}}}))
	defer func() { _ = server.Close() }()

	for range 4 {
		client := must(tickwire.Dial(context.Background(), game, server.Addr(), tickwire.DialOptions{Properties: map[string]string{"map": "moor"}}))
		defer client.Close()
	}
	for _, room := range server.Rooms() {
		fmt.Println(room.Players, "of", room.Capacity, "on the", room.Properties["map"])
	}
	// Output:
	// 2 of 2 on the moor
	// 2 of 2 on the moor
}

// A world outlives its server, and so does a player's record.
func ExampleOptions_store() {
	type Town struct{ Visitors int32 }
	type Passport struct{ Stamps int }
	game := tickwire.NewGame("town", tickwire.Config{})
	town, passports := tickwire.Global(game, Town{}), tickwire.Record[Passport](game)
	left := make(chan bool)
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		town.Edit(t.World).Visitors++
		passports.Edit(p).Stamps += 10
		fmt.Println(town.Get(t.World), passports.Get(p))
	})
	game.OnLeave(func(*tickwire.Tick, *tickwire.Player, *tickwire.Disconnect) { close(left) })

	kept := store.Memory() // or store.OpenFolder("data")
	for range 2 {
		left = make(chan bool)
		server := must(host.Listen(game, host.Options{Addr: "127.0.0.1:0", Store: kept}))
		must(server.Join(context.Background(), "ada")).Close()
		<-left
		_ = server.Close()
	}
	// Output:
	// {1} {10}
	// {2} {20}
}

// A player goes to another room with what they own, and their client follows.
func ExampleServer_Open() {
	type Ship struct{ Cargo uint8 }
	game := tickwire.NewGame("harbour", tickwire.Config{})
	ships := tickwire.Component[Ship](game)
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		p.Control(t.World.Spawn(ships.With(Ship{Cargo: 7})))
		p.Move("sea", nil)
	})
	server := must(host.Listen(game, host.Options{Addr: "127.0.0.1:0"}))
	defer func() { _ = server.Close() }()
	must(server.Open(context.Background(), host.RoomOptions{ID: "sea", Private: true}))

	client := must(tickwire.Dial(context.Background(), game, server.Addr(), tickwire.DialOptions{}))
	defer client.Close()
	for client.Poll() == nil && (client.RoomID() != "sea" || ships.Len(client.World()) == 0) {
		time.Sleep(time.Second / 60)
	}
	fmt.Println(ships.Get(client.World(), client.Controlled()))
	// Output: {7} true
}
