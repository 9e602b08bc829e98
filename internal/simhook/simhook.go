// Package simhook opens package netsim to the engine's own tests, without
// adding to what it promises to games.
package simhook

import (
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/secure"
)

// Hooks are the extra options of a network.
type Hooks struct {
	// Unaudited skips the search for changes that went round Edit.
	Unaudited bool
	// Workers run the server's jobs at the same time.
	Workers int
	// FirstTick starts the server's count there.
	FirstTick int64
	// FirstNumber starts each connection's counters there.
	FirstNumber uint64
	// Strict checks each connection's messages, and keeps every problem.
	Strict bool
	// Last runs after the server's systems in every tick.
	Last func()
	// Tap sees each packet for a player before it is encrypted, on any worker.
	Tap func(player string, packet []byte)
}

// Package netsim sets these. Their untyped values are a *tickwire.Game, and
// its own Options and *Network.
var (
	New    func(game, options any, hooks Hooks) (network any, err error)
	Inside func(network any) (driver.Server, *secure.Gate)
)
