package webtransport_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	_ "github.com/tickwire/tickwire/webtransport"
)

func Example() {
	game := tickwire.NewGame("empty", tickwire.Config{})
	server, err := host.Listen(game, host.Options{Addr: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	client, err := tickwire.Dial(context.Background(), game, server.Addr(), tickwire.DialOptions{Transport: tickwire.WebTransport})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(client.Stats().Transport)
	client.Close()
	if err := server.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: webtransport
}
