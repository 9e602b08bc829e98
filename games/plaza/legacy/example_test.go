package legacy_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"sync"

	"github.com/tickwire/tickwire/compat/ryzom"
	"github.com/tickwire/tickwire/compat/ryzom/gateway"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
	"github.com/tickwire/tickwire/games/plaza/legacy"
	"github.com/tickwire/tickwire/host"
)

// A Ryzom client enters the plaza, and waits until it sees one of the walkers.
func ExampleNew() {
	game, adapter := legacy.New()
	server, err := host.Listen(game.Game, host.Options{Addr: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	messages := schema.SampleMessages()
	front, err := gateway.Listen(server, adapter, gateway.Options{
		Options: ryzom.Options{Addr: "127.0.0.1:0", Messages: messages, AnyCookie: true},
	})
	if err != nil {
		log.Fatal(err)
	}

	var first sync.Once
	seen := make(chan ryzom.Entity, 1)
	client, err := ryzom.Dial(context.Background(), front.Addr(), ryzom.ClientOptions{
		Messages: messages,
		OnTick: func(c *ryzom.Client) {
			if e, ok := c.Slot(1); ok {
				first.Do(func() { seen <- e })
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("sheet", (<-seen).Sheet)

	if err := errors.Join(client.Close(), front.Close(), server.Close()); err != nil {
		log.Fatal(err)
	}
	// Output: sheet 1
}
