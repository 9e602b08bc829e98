package app_test

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/app"
	"github.com/tickwire/tickwire/host"
)

// A whole server: matches of four, a page, a flag of its own, and a password.
func ExampleMain() {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	password := flags.String("password", "", "what players must know")
	app.Main(app.Game{
		Game:    tickwire.NewGame("duel", tickwire.Config{}),
		Page:    "page",
		Hosting: host.Hosting{NoMain: true, Created: &host.RoomOptions{Capacity: 4}},
		Flags:   flags,
		Configure: func(options *host.Options) error {
			options.Authenticate = func(r *http.Request) (player string, err error) {
				if r.Header.Get("Authorization") != "Bearer "+*password {
					return "", errors.New("that is not the password")
				}
				return rand.Text(), nil
			}
			return nil
		},
	})
}

func ExampleRun() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	game := app.Game{
		Game: tickwire.NewGame("duel", tickwire.Config{}),
		OnReady: func(server *host.Server) error {
			room := server.Rooms()[0]
			fmt.Println(room.ID, "seats", room.Capacity)
			stop()
			return nil
		},
	}
	args := []string{"duel", "--addr", "127.0.0.1:0", "--capacity", "2", "--log-level", "error"}
	fmt.Println("status", app.Run(ctx, game, args, io.Discard, os.Stderr))
	// Output:
	// duel seats 2
	// status 0
}
