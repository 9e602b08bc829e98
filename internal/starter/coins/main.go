//go:build !js

// Coins hosts a race for a coin, and the page that plays it.
package main

import (
	"github.com/tickwire/tickwire/app"
	"github.com/tickwire/tickwire/internal/starter/coins/rules"
)

func main() {
	app.Main(app.Game{
		Game:    rules.Game,
		Page:    "page",
		Wasm:    map[string]string{"game.wasm": "."},
		Bot:     rules.Bot,
		Inspect: true,
	})
}
