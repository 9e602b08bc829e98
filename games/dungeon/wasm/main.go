//go:build js

// Command wasm is the dungeon's client for browsers, which its page draws.
package main

import (
	"github.com/tickwire/tickwire/bridge"
	"github.com/tickwire/tickwire/games/dungeon"
)

func main() { bridge.Run(dungeon.New().Game) }
