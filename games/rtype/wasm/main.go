//go:build js

// Command wasm is the shooter's client for browsers, which its page draws.
package main

import (
	"github.com/tickwire/tickwire/bridge"
	"github.com/tickwire/tickwire/games/rtype"
)

func main() { bridge.Run(rtype.New(rtype.Options{}).Game) }
