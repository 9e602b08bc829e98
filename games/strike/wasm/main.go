//go:build js

// Command wasm is strike's client for browsers, which its page draws.
package main

import (
	"github.com/tickwire/tickwire/bridge"
	"github.com/tickwire/tickwire/games/strike/internal/rules"
)

func main() { bridge.Run(rules.New().Game) }
