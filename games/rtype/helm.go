package rtype

import (
	"github.com/tickwire/tickwire"
)

type helm struct{ Counted Totals }

func (g *Game) steer(*tickwire.Tick, tickwire.Entity, Controls) {}
