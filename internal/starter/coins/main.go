// Coins is a race for a coin, for any number of players.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/starter/coins/screen"
)

func main() {
	addr := flag.String("addr", host.DefaultAddr, "the server's host and port")
	join := flag.Bool("join", false, "join the server instead of hosting it")
	lag := flag.Duration("lag", 0, "added round trip, such as 150ms")
	flag.Parse()
	if !*join {
		server, err := host.Listen(game, host.Options{Addr: *addr})
		check(err)
		defer func() { check(server.Close()) }()
		*addr = server.Addr()
	}
	client, err := tickwire.Dial(context.Background(), game, *addr, tickwire.DialOptions{Conditions: tickwire.Conditions{RTT: *lag}})
	check(err)
	defer client.Close()
	check(screen.Run(*addr, size, func(frame *screen.Frame) error {
		moves.Set(client, Move{X: frame.KeyX, Y: frame.KeyY})
		err := client.Poll()
		for e, runner := range runners.AllAt(client.View()) {
			frame.DrawRunner(runner.Pos, int(runner.Score), e == client.Controlled())
		}
		frame.DrawCoin(coin.At(client.View()).Pos)
		return err
	}))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
