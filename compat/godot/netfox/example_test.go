package netfox_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/compat/godot/netfox"
	"github.com/tickwire/tickwire/geom"
)

func ExampleAttach() {
	server := godot.NewServer(godot.Options{})
	defer func() { _ = server.Close() }()
	fox, err := netfox.Attach(server, netfox.Options{TickRate: 30})
	if err != nil {
		log.Panic(err)
	}
	const chat = 10
	fox.Handle(chat, func(from godot.PeerID, text []byte) {
		_ = fox.Send(godot.Everyone, chat, fmt.Appendf(nil, "%d: %s", from, text), godot.Reliable)
	})
	if err := server.Listen("127.0.0.1:0"); err != nil {
		log.Panic(err)
	}

	// This client stands in for the Godot game, and sends a raw command.
	client, heard := godot.NewClient(godot.ClientOptions{ID: 42}), make(chan []byte, 1)
	defer func() { _ = client.Close() }()
	client.OnBytes(func(_ godot.PeerID, data []byte) { heard <- data })
	if err := client.Connect(context.Background(), server.Addr()); err != nil {
		log.Panic(err)
	}
	_ = client.SendBytes(godot.ServerID, []byte("\x00NF\x0ahello"), godot.Reliable, 0)
	data := <-heard
	fmt.Println(netfox.IsCommandPacket(data), string(data[4:]))
	// Output: true 42: hello
}

func ExampleParseSchema() {
	schema, err := netfox.ParseSchema("array_of(vec2f16, uint8)")
	if err != nil {
		log.Panic(err)
	}
	data, err := schema.Append(nil, []geom.Vec2{{X: 1, Y: 2}})
	fmt.Printf("%x %v\n", data, err)
	// Output: 01003c0040 <nil>
}

func ExampleTickSet() {
	// These bytes are the argument of a RewindableAction's _submit_state.
	var fired netfox.TickSet
	err := fired.UnmarshalBinary([]byte{15, 0, 0, 0, 20, 1, 9})
	fmt.Println(fired.First, fired.Last, fired.Active, err)
	// Output: 15 35 [16 24] <nil>
}
