//go:build !js

package dungeon

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickwire/tickwire"
)

// maxTargets is what a Switch holds.
const maxTargets = 4

func (g *Game) declareMethods() {
	g.vitals.Method("heal", "Gives a hero full health, or raises them where they fell.", func(t *tickwire.Tick, e tickwire.Entity) {
		h, _ := g.heroes.Get(t.World, e)
		g.revive(t.World, e, h.Pos)
	})
	g.doors.Method("open", `Holds a door or gate open for a time, as in vaultDoor:open("10s").`, func(t *tickwire.Tick, e tickwire.Entity, span time.Duration) {
		g.latches.Set(t.World, e, latch{t.Number + int64(span.Seconds()*second)})
	})
	g.switches.Method("pull", "Works a lever or a plate, as if a hero had pulled it.", g.pull)
	g.switches.Method("wire", "Has a lever or a plate also work a door, a gate or a trap.", g.wire)
	g.launchers.Method("fire", "Shoots one fireball now.", func(t *tickwire.Tick, e tickwire.Entity) { g.fire(t.World, e) })
	g.Method("restock", "Puts every item back in the chest where it began.", func(t *tickwire.Tick) { g.restock(t.World) })
	g.Method("muster", "Sends every hero back to the start, shuts the gates and restocks the chests.", g.muster)
}

func (g *Game) wire(t *tickwire.Tick, e, target tickwire.Entity) error {
	switch s := g.switches.Edit(t.World, e); {
	case !g.doors.Has(t.World, target) && !g.traps.Has(t.World, target):
		return errors.New("a switch works only a door, a gate or a trap")
	case !slices.Contains(s.Targets, target):
		if s.Targets = slices.DeleteFunc(s.Targets, func(old tickwire.Entity) bool { return !t.World.Alive(old) }); len(s.Targets) == maxTargets {
			return fmt.Errorf("a switch works at most %d things", maxTargets)
		}
		s.Targets = append(s.Targets, target)
	}
	return nil
}
