package ryzom_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tickwire/tickwire/compat/ryzom"
	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
)

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A server issues a cookie and repeats what is said, and a bot logs in and speaks.
func Example() {
	messages := schema.SampleMessages() // or schema.LoadMessages("msg.xml")

	server, err := ryzom.Listen(ryzom.Options{
		Addr:     "127.0.0.1:0",
		Messages: messages,
		OnMessage: func(p *ryzom.Peer, m ryzom.Message) {
			if fields, err := m.Fields(); err == nil && m.Name == "CHAT:SAY" {
				if p.Send("CHAT:HEARD", 0, fmt.Sprintf("user %d says %s", p.User(), fields[0])) != nil {
					p.Kick(nil)
				}
			}
		},
	})
	must(err)
	cookie, err := server.IssueCookie(42)
	must(err)

	heard := make(chan ryzom.Message, 1)
	bot, err := ryzom.Dial(context.Background(), server.Addr(), ryzom.ClientOptions{
		Cookie:    cookie,
		Messages:  messages,
		OnMessage: func(_ *ryzom.Client, m ryzom.Message) { heard <- m },
	})
	must(err)
	must(bot.Send("CHAT:SAY", "hello"))
	m := <-heard
	fields, err := m.Fields()
	must(err)
	fmt.Println(m.Name, fields)

	must(bot.Close())
	must(server.Close())
	// Output: CHAT:HEARD [0 user 42 says hello]
}

// The server sets a leaf of a player's database, and the client hears of it.
func ExamplePeer_SetValue() {
	messages, database := schema.SampleMessages(), schema.SampleDatabase()
	server, err := ryzom.Listen(ryzom.Options{
		Addr: "127.0.0.1:0", AnyCookie: true, Messages: messages, Database: database,
		OnJoin: func(p *ryzom.Peer) { must(p.SetValue("BAG:3:QUANTITY", 12)) },
	})
	must(err)

	changes := make(chan schema.Change, 1)
	bot, err := ryzom.Dial(context.Background(), server.Addr(), ryzom.ClientOptions{
		Messages: messages, Database: database,
		OnChange: func(_ *ryzom.Client, change schema.Change) { changes <- change },
	})
	must(err)
	fmt.Printf("%+v\n", <-changes)

	must(bot.Close())
	must(server.Close())
	// Output: {Path:BAG:3:QUANTITY Old:0 New:12}
}

// Most of the game's messages have no format, so their bodies are written and read by hand.
func ExampleClient_SendRaw() {
	messages := schema.SampleMessages()
	heard := make(chan string, 1)
	server, err := ryzom.Listen(ryzom.Options{
		Addr: "127.0.0.1:0", AnyCookie: true, Messages: messages,
		OnMessage: func(_ *ryzom.Peer, m ryzom.Message) {
			body := m.Body()
			heard <- fmt.Sprintln(m.Name, body.Bits(3), body.Str(), body.Err())
		},
	})
	must(err)
	bot, err := ryzom.Dial(context.Background(), server.Addr(), ryzom.ClientOptions{})
	must(err)

	var w bitstream.Writer
	must(messages.WriteHeader(&w, "DEBUG:RAW"))
	w.Bits(5, 3)
	w.Str("by hand")
	must(bot.SendRaw(w.Bytes()))
	must(bot.Flush(context.Background()))
	fmt.Print(<-heard)

	must(bot.Close())
	must(server.Close())
	// Output: DEBUG:RAW 5 by hand <nil>
}
