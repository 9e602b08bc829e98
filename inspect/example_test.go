package inspect_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/tickwire/tickwire/games/squiggle"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/inspect"
)

func ExampleAttach() {
	server, err := host.Listen(squiggle.New().Game, host.Options{Addr: "127.0.0.1:0", AdminToken: "a-long-secret"})
	if err != nil {
		log.Fatal(err)
	}
	inspector := inspect.Attach(server, inspect.Options{Scenes: "levels", Replays: "replays"})

	// Open the whole link in a browser. A real server would now wait for server.Done().
	fmt.Println(strings.TrimPrefix(inspector.LoginURL(), server.URL()))

	inspector.Close()
	if err := server.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: inspect/#token=a-long-secret
}
