package godot_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tickwire/tickwire/compat/godot"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A chat server, with a Go client in the place of the game.
func Example() {
	server := godot.NewServer(godot.Options{})
	check(server.Node("Chat",
		godot.Method{Name: "say", AnyPeer: true, Handler: func(call godot.Call, text string) error {
			return server.RPC(godot.Everyone, "Chat", "said", call.Sender, text)
		}},
		godot.Method{Name: "said"},
	))
	check(server.Listen("127.0.0.1:0"))

	heard := make(chan string)
	client := godot.NewClient(godot.ClientOptions{ID: 42})
	check(client.Node("Chat",
		godot.Method{Name: "say"},
		godot.Method{Name: "said", Handler: func(_ godot.Call, who int, text string) { heard <- fmt.Sprint(who, ": ", text) }},
	))
	check(client.Connect(context.Background(), server.Addr()))
	check(client.RPC(godot.ServerID, "Chat", "say", "hello"))
	fmt.Println(<-heard)

	check(client.Close())
	check(server.Close())
	// Output: 42: hello
}

func ExampleServer_Authority() {
	server := godot.NewServer(godot.Options{})
	check(server.Node("Players/{owner}/Input"))
	server.SetAuthority("Ball", 7)
	fmt.Println(server.Authority("Players/42/Input"), server.Authority("Players/42"), server.Authority("Ball/Shadow"))
	check(server.Close())
	// Output: 42 1 7
}
