package main

import (
	"github.com/tickwire/tickwire/bridge"
	"github.com/tickwire/tickwire/internal/starter/coins/rules"
)

func main() { bridge.Run(rules.Game) }
