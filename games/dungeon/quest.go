package dungeon

import (
	"errors"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/lobby"
)

// triumphTicks is how long the treasure stays taken.
const triumphTicks = 8 * second

var (
	errUseless = errors.New("nothing happens")
	errFound   = errors.New("the treasure has been found already")
)

// Use asks to pull a lever, pray at an altar or take the treasure.
type Use struct{}

func (g *Game) use(t *tickwire.Tick, m *tickwire.Message[Use]) error {
	switch t.World.Kind(m.Target) {
	case lever:
		if t.World.Owner(m.Target) == nil && g.party.State(t.World).Phase == lobby.Gathering {
			return errGathering
		}
		g.pull(t, m.Target)
	case altar:
		g.pray(t.World, m.From.Controlled(), m.Target)
	case treasure:
		return g.claim(t, m.From.Controlled())
	default:
		return errUseless
	}
	return nil
}

func (g *Game) claim(t *tickwire.Tick, e tickwire.Entity) error {
	q := g.quest.Edit(t.World)
	if q.Finder != "" {
		return errFound
	}
	h, _ := g.heroes.Get(t.World, e)
	q.Finder, q.Renews = h.Name, t.Number+triumphTicks
	return nil
}

// renewQuest starts the next round. A party gathers again. Elsewhere only those in the vault go
// back to the start: the rest play on.
func (g *Game) renewQuest(t *tickwire.Tick) {
	w := t.World
	q := g.quest.Edit(w)
	if q.Finder == "" || t.Number < q.Renews {
		return
	}
	*q = Quest{Round: q.Round + 1}
	g.poseRiddle(w)
	if g.party.State(w).Phase == lobby.Launched {
		g.party.Reopen(t)
		return
	}
	g.restock(w)
	for e, h := range g.heroes.All(w) {
		if tileAt(h.Pos).ground() == vault {
			g.restart(w, e, h)
		}
	}
}

func (g *Game) restart(w *tickwire.World, e tickwire.Entity, h Hero) {
	g.packOf(w, e).Altar = tickwire.Entity{}
	g.revive(w, e, spawnPoint(h.Look))
}

func (g *Game) poseRiddle(w *tickwire.World) {
	r := riddles[(g.quest.Get(w).Round-1)%uint32(len(riddles))]
	for e := range g.doors.All(w) {
		if w.Kind(e) == door && w.Owner(e) == nil {
			w.Set(e, g.signs.With(Sign{r.question}), g.passwords.With(newPassword(r.answer)))
		}
	}
}
