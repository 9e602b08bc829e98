// Command wasm is the arena's Go client.
package main

import (
	"github.com/tickwire/tickwire/bridge"
	"github.com/tickwire/tickwire/internal/browsertest/arena"
)

func main() { bridge.Run(arena.New(0).Game) }
