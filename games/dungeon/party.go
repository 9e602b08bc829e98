package dungeon

import (
	"errors"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/lobby"
)

var errGathering = errors.New("the gate stays shut until the party sets out")

// declareParty gives a lobby to each room that is created with the property "party". Its heroes
// have the run of the workshop until they set out. Other rooms are drop-in.
func (g *Game) declareParty() {
	g.party = lobby.New(g.Game, lobby.Options{
		In: func(room *tickwire.Room) bool { return room.Property("party") != "" },
		Name: func(p *tickwire.Player) string {
			h, _ := g.heroes.Get(p.World(), p.Controlled())
			return h.Name
		},
		OnLaunch: g.muster,
		OnReopen: g.muster,
	})
}

// muster brings everyone back to the start, behind a shut gate, with the items where they began.
func (g *Game) muster(t *tickwire.Tick) {
	w := t.World
	for e, s := range g.switches.EditAll(w) {
		if w.Owner(e) == nil {
			s.On, s.Until = false, 0
		}
	}
	g.restock(w)
	for e, h := range g.heroes.All(w) {
		g.restart(w, e, h)
	}
}
