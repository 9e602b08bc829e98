package enet_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/tickwire/tickwire/compat/godot/enet"
)

func Example() {
	server, err := enet.Listen("127.0.0.1:0", enet.Options{
		OnMessage: func(p *enet.Peer, m enet.Message) {
			if err := p.Send(m.Channel, m.Mode, bytes.ToUpper(m.Data)); err != nil {
				p.Abort(0)
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}

	client, err := enet.Dial(context.Background(), server.Addr(), 0, enet.Options{
		OnMessage: func(p *enet.Peer, m enet.Message) {
			fmt.Printf("%s\n", m.Data)
			p.Close(0)
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := client.Send(0, enet.Reliable, []byte("hello")); err != nil {
		log.Fatal(err)
	}
	<-client.Done()
	_ = server.Close()
	// Output: HELLO
}
