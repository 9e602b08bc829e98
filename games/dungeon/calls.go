package dungeon

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/bridge"
)

// Layout is what the page needs to draw the map and to offer what is in reach.
type Layout struct {
	// Rows has a character for each tile.
	Rows                 []string
	UseReach, BuildReach float32
	// Allowance is how many things a player may have placed.
	Allowance uint8
	// DoorTicks is how long a door takes to open or shut.
	DoorTicks uint8
}

// Verdict is why the server would refuse a placement, as far as a client can tell.
type Verdict struct {
	Refusal string
}

// Links is what a plate or lever on a tile could work, nearest first.
type Links struct {
	Targets []tickwire.Entity
}

// declareCalls offers the page the rules that it should not write a second time.
func (g *Game) declareCalls() {
	bridge.Export(g.Game, "layout", func(*tickwire.Client, struct{}) (Layout, error) {
		return Layout{floor, useReach, buildReach, allowance, doorTicks}, nil
	})
	bridge.Export(g.Game, "check", func(c *tickwire.Client, p Place) (verdict Verdict, _ error) {
		if refusal := g.siteOf(c).check(p); refusal != nil {
			verdict.Refusal = refusal.Error()
		}
		return verdict, nil
	})
	bridge.Export(g.Game, "links", func(c *tickwire.Client, at Tile) (Links, error) {
		return Links{g.siteOf(c).links(at)}, nil
	})
}
