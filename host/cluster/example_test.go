package cluster_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/cluster"
)

// One node carries NATS, and another joins it. They would usually be two processes.
func Example() {
	ctx, game, quiet := context.Background(), tickwire.NewGame("arena", tickwire.Config{}), slog.New(slog.DiscardHandler)
	nats, err := cluster.Embed(ctx, cluster.EmbedOptions{Addr: "127.0.0.1:0"})
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = nats.Close() }()
	first, err := host.Listen(game, host.Options{Addr: "127.0.0.1:0", Node: "first", Cluster: nats.Cluster(), Logger: quiet})
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = first.Close() }()

	joined, err := cluster.Connect(ctx, cluster.Options{URL: nats.URL()})
	if err != nil {
		log.Panic(err)
	}
	second, err := host.Listen(game, host.Options{Addr: "127.0.0.1:0", Node: "second", Cluster: joined, Logger: quiet})
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = second.Close() }()

	client, err := tickwire.Dial(ctx, game, second.Addr(), tickwire.DialOptions{})
	if err != nil {
		log.Panic(err)
	}
	defer client.Close()
	for _, room := range second.Rooms() {
		fmt.Println(room.ID, "is on", room.Node)
	}
	// Output: arena is on first
}
