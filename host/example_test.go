package host_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

func ExampleListen() {
	type Sign struct {
		Text string `net:"max=32"`
	}
	game := tickwire.NewGame("lobby", tickwire.Config{})
	signs := tickwire.Component[Sign](game)
	game.OnStart(func(w *tickwire.World) { w.Spawn(signs.With(Sign{"Welcome"})) })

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
	for client.Poll() == nil && signs.Len(client.World()) == 0 {
		time.Sleep(time.Second / 60)
	}
	for _, sign := range signs.All(client.World()) {
		fmt.Println(sign.Text)
	}
	// Output: Welcome
}

// A backend that shares the server's key decides who may play.
func ExampleKey_Ticket() {
	game, key := tickwire.NewGame("lobby", tickwire.Config{}), host.NewKey()
	server, err := host.Listen(game, host.Options{Addr: "127.0.0.1:0", Key: key})
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = server.Close() }()

	ticket, err := key.Ticket("ada", game.Name(), time.Minute)
	if err != nil {
		log.Panic(err)
	}
	for range 2 {
		client, err := tickwire.Dial(context.Background(), game, server.Addr(), tickwire.DialOptions{Ticket: ticket})
		if why, ok := errors.AsType[*tickwire.Disconnect](err); ok {
			fmt.Println(why)
		} else if err == nil {
			fmt.Println(client.PlayerID(), "joined")
			client.Close()
		}
	}
	// Output:
	// ada joined
	// refused: ticket has already been used
}

// Without a backend, the server itself can check who asks for a ticket.
func ExampleOptions_authenticate() {
	game, logins := tickwire.NewGame("lobby", tickwire.Config{}), map[string]string{"Bearer 8c1f27": "ada"}
	server, err := host.Listen(game, host.Options{
		Addr: "127.0.0.1:0",
		Authenticate: func(r *http.Request) (string, error) {
			if player, ok := logins[r.Header.Get("Authorization")]; ok {
				return player, nil
			}
			return "", errors.New("log in first")
		},
	})
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = server.Close() }()

	client, err := tickwire.Dial(context.Background(), game, server.Addr(), tickwire.DialOptions{Token: "8c1f27"})
	if err != nil {
		log.Panic(err)
	}
	defer client.Close()
	fmt.Println(client.PlayerID())
	// Output: ada
}

// A player hosts the game and plays in it.
func ExampleServer_Join() {
	server, err := host.Listen(tickwire.NewGame("lobby", tickwire.Config{}), host.Options{Addr: "127.0.0.1:0"})
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = server.Close() }()

	client, err := server.Join(context.Background(), "ada")
	if err != nil {
		log.Panic(err)
	}
	defer client.Close()
	err = server.Do(func(w *tickwire.World) {
		for p := range w.Players() {
			fmt.Println(p.ID(), "is playing")
		}
	})
	if err != nil {
		log.Panic(err)
	}
	// Output: ada is playing
}
