package ryzom_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom"
)

// A server of your own shows an entity, and a bot reads it.
func ExamplePeer_Show() {
	server, err := ryzom.Listen(ryzom.Options{Addr: "127.0.0.1:0", AnyCookie: true, OnJoin: func(p *ryzom.Peer) {
		hero := ryzom.Entity{ID: 1, Sheet: 10}
		wolf := ryzom.Entity{ID: 2, Sheet: 20, Position: ryzom.Position{X: 8000, Y: -4000}}
		wolf.Set(ryzom.PropBars, 100)
		p.Show(hero, []ryzom.Entity{wolf}) // and again from OnTick, when things change
	}})
	if err != nil {
		log.Fatal(err)
	}
	seen := make(chan ryzom.Entity, 1)
	bot, err := ryzom.Dial(context.Background(), server.Addr(), ryzom.ClientOptions{OnTick: func(c *ryzom.Client) {
		for slot, e := range c.Slots() {
			if slot != 0 && len(seen) == 0 {
				seen <- e
			}
		}
	}})
	if err != nil {
		log.Fatal(err)
	}
	wolf := <-seen
	bars, _ := wolf.Get(ryzom.PropBars)
	fmt.Println("sheet", wolf.Sheet, "at", wolf.X, wolf.Y, "with bars", bars)
	if err := errors.Join(bot.Close(), server.Close()); err != nil {
		log.Fatal(err)
	}
	// Output: sheet 20 at 8000 -4000 with bars 100
}

func TestEveryFieldOfAnEntityArrives(t *testing.T) {
	t.Parallel()
	want := ryzom.Entity{
		ID: 77, Position: ryzom.Position{X: 9_000_016, Y: -7_000_000, Z: 640}, Heading: -2.5,
		Sheet: 1 << 31, Row: 1<<20 - 1, Alias: 5, Targets: "\x01\x09",
	}
	want.Set(ryzom.PropAppearanceA, 1<<63|1)
	want.Set(ryzom.PropOwnerPeople, 0xff)
	slots := make(chan uint8, 1)
	server, err := ryzom.Listen(ryzom.Options{Addr: "127.0.0.1:0", AnyCookie: true, OnJoin: func(p *ryzom.Peer) {
		p.Show(ryzom.Entity{ID: 1, Position: want.Position}, []ryzom.Entity{want})
		if id, ok := p.Shown(p.Slot(77)); id != 77 || !ok || p.Slot(1) != 0 || p.Slot(2) != ryzom.NoSlot {
			t.Errorf("the slots are %d, %d and %d", p.Slot(77), p.Slot(1), p.Slot(2))
		}
		slots <- p.Slot(77)
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = server.Close() }()
	client, err := ryzom.Dial(t.Context(), server.Addr(), ryzom.ClientOptions{KeepTrying: true})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = client.Close() }()
	client.SetReference(9_100_000, -7_100_000)
	slot := <-slots
	got, ok := client.Slot(slot)
	for deadline := time.Now().Add(time.Minute); !ok && time.Now().Before(deadline); got, ok = client.Slot(slot) {
		time.Sleep(10 * time.Millisecond)
	}
	if people, _ := got.Get(ryzom.PropOwnerPeople); people != 7 || got.Moved == 0 || got.Moved > client.Tick() {
		t.Errorf("it has the people %d, and moved in tick %d", people, got.Moved)
	}
	if got.ID, got.Moved = want.ID, 0; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAnEntityHasOnlyThePropertiesWithConstants(t *testing.T) {
	for _, p := range []ryzom.Property{0, 3, 4, 16, 17, 28, 255} {
		var e ryzom.Entity
		func() {
			defer func() { _ = recover() }()
			e.Set(p, 1)
			t.Errorf("%v was set", p)
		}()
		if _, ok := e.Get(p); ok {
			t.Errorf("it has %v", p)
		}
	}
}
