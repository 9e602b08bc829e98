package legacy_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"

	compat "github.com/tickwire/tickwire/compat/rtype"
	"github.com/tickwire/tickwire/games/rtype"
	"github.com/tickwire/tickwire/games/rtype/legacy"
	"github.com/tickwire/tickwire/host"
)

func ExampleListen() {
	game := rtype.New(rtype.Options{})
	server, err := host.Listen(game.Game, host.Options{Addr: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	gateway, err := legacy.Listen(server, game, compat.Options{Addr: "127.0.0.1:0"})
	if err != nil {
		log.Fatal(err)
	}
	player, err := compat.Dial(context.Background(), gateway.Addr(), compat.Multi)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("player", player.Index())
	player.Close()
	fmt.Println(gateway.Close(), server.Close())
	// Output:
	// player 0
	// <nil> <nil>
}
