package tickwire_test

import (
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
)

type anyPass struct{ _ byte }

func (*anyPass) Text() string { return "pass" }
func (*anyPass) Revoke()      {}

func TestAPageThatUnloadsLeavesOrIsHeld(t *testing.T) {
	for hold, want := range map[bool][]string{
		false: {"a joined", "a left", "a joined"},
		true:  {"a joined", "a dropped", "a rejoined"},
	} {
		r, now := newRig(t, tw.Config{HoldOnUnload: hold}).tellsDrops(), time.Second
		server, _, err := driver.NewServer(r.Game, driver.ServerOptions{})
		must(t, err)
		load := func() driver.Conn {
			core, _, err := driver.NewClient(r.Game, driver.ClientOptions{Now: func() time.Duration { return now }})
			must(t, err)
			up, down := hose{transport: driver.WebSocket, now: &now}, hose{transport: driver.WebSocket, now: &now}
			conn := server.Connect(now, driver.Claim{Player: "a", Issue: func() driver.Pass { return new(anyPass) }}, &down)
			core.Start(&up)
			for range 30 {
				now += server.Period()
				core.Upkeep()
				up.flow(func(packet []byte) { server.Receive(conn, now, packet) })
				server.Tick(now, serial{&now})
				down.flow(func(packet []byte) { core.Receive(now, packet) })
			}
			return conn
		}
		server.Drop(load(), now, true)
		server.Tick(now, serial{&now})
		load()
		equal(t, r.story, want)
	}
}
