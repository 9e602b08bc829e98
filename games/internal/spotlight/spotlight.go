// Package spotlight has a sample's spectators follow one player, and tells their pages who that is.
package spotlight

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// Spotlight is where spectators see from.
type Spotlight struct {
	// On is the entity of the earliest player who is there. With none, they see from Home.
	On   tickwire.Entity
	Home geom.Vec2
}

// Add declares a game's Spotlight.
func Add(g *tickwire.Game, home geom.Vec2) {
	spotlight := tickwire.Global(g, Spotlight{Home: home})
	g.System(tickwire.OnServer, 0, func(t *tickwire.Tick) {
		for spectator := range t.World.Spectators() {
			on := firstPresent(t.World)
			if spotlight.Edit(t.World).On = on; on != (tickwire.Entity{}) {
				spectator.LookFrom(on)
			} else {
				spectator.LookAt(home.Vec3(), 0)
			}
		}
	})
}

func firstPresent(w *tickwire.World) tickwire.Entity {
	for p := range w.Players() {
		if p.Connected() {
			return p.Controlled()
		}
	}
	return tickwire.Entity{}
}
