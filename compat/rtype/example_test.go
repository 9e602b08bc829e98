package rtype_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"

	"github.com/tickwire/tickwire/compat/rtype"
	game "github.com/tickwire/tickwire/games/rtype"
	"github.com/tickwire/tickwire/games/rtype/legacy"
	"github.com/tickwire/tickwire/host"
)

func ExampleDecode() {
	data := rtype.Message{Code: rtype.Scant, ID: 9, Left: 970, Top: 240, Side: 2}.Append(nil, rtype.FromServer)[:18]
	m, n, err := rtype.Decode(data, rtype.FromServer)
	fmt.Println(m.ID, m.Left, m.Top)
	fmt.Printf("%v: at byte %d, %v\n", m.Code, n, err)
	// Output:
	// 9 970 240
	// scant: at byte 16, the message is cut short
}

// A bot joins through a gateway, and wins a duel in which it is alone.
func Example() {
	shooter := game.New(game.Options{})
	server, err := host.Listen(shooter.Game, host.Options{Addr: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = server.Close() }()
	gateway, err := legacy.Listen(server, shooter, rtype.Options{Addr: "127.0.0.1:0"})
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = gateway.Close() }()

	client, err := rtype.Dial(context.Background(), gateway.Addr(), rtype.Multi)
	if err != nil {
		log.Panic(err)
	}
	defer client.Close()
	ending, err := legacy.Bot{Mode: rtype.PvP}.Play(context.Background(), client)
	fmt.Println(ending.Code, err)
	// Output: left-won <nil>
}
