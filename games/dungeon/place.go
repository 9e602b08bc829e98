package dungeon

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tickwire/tickwire"
)

// lifetime is how long a placed thing lasts.
const lifetime = 180 * second

var (
	errNotYours   = errors.New("you can remove only what you placed")
	errNoPassword = errors.New("a door needs a password")
	errBadText    = errors.New("the text has characters that cannot be shown")
	errCrowded    = errors.New("the dungeon has all the things that it can hold")
)

// Place asks to build a thing.
type Place struct {
	// Kind is blade, wipeout, launcher, door, altar, plate, lever or chest.
	Kind string `net:"max=16"`
	At   Tile
	// Turn sets a blade's swing, a wipe-out's spin or a launcher's first aim.
	Turn uint8 `net:"range=0..3"`
	// Link is what a plate or lever works.
	Link tickwire.Entity
	// Text is a door's hint or an altar's inscription, which everyone sees.
	Text     string `net:"max=80"`
	Password string `net:"max=32"`
}

// Remove asks to take away what the player has placed.
type Remove struct{}

func (g *Game) place(t *tickwire.Tick, m *tickwire.Message[Place]) error {
	w, p := t.World, m.Value
	h, _ := g.heroes.Get(w, m.From.Controlled())
	s := site{g, w, h.Pos, buildReach + slack, func(e tickwire.Entity) bool { return w.Owner(e) == m.From }}
	switch err := s.check(p); {
	case err != nil:
		return err
	case g.fixtures.Len(w) >= maxFixtures:
		return errCrowded
	case !utf8.ValidString(p.Text) || strings.ContainsFunc(p.Text, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return errBadText
	case p.Kind == door && newPassword(p.Password) == "":
		return errNoPassword
	}

	if p.Kind == door {
		p.Turn = north // where the alcoves are
	}
	e := g.build(w, p.Kind, Fixture{Pos: p.At.centre(), Turn: p.Turn, Maker: h.Name, Expires: t.Number + lifetime})
	w.Set(e, tickwire.OwnedBy(m.From))
	switch p.Kind {
	case door:
		w.Set(e, g.signs.With(Sign{p.Text}), g.passwords.With(newPassword(p.Password)))
	case launcher:
		g.launchers.Edit(w, e).Aim = 6 * p.Turn
	case altar:
		w.Set(e, g.signs.With(Sign{p.Text}))
	case plate, lever:
		w.Set(e, g.switches.With(Switch{Targets: []tickwire.Entity{p.Link}}))
	}
	return nil
}

func (g *Game) remove(t *tickwire.Tick, m *tickwire.Message[Remove]) error {
	if t.World.Owner(m.Target) != m.From {
		return errNotYours
	}
	g.dismantle(t, m.Target)
	return nil
}

// expire clears away what has had its time, and sacks that are empty.
func (g *Game) expire(t *tickwire.Tick) {
	w := t.World
	for e, f := range g.fixtures.All(w) {
		if c, _ := g.chests.Get(w, e); f.Expires != 0 && t.Number >= f.Expires || w.Kind(e) == sack && empty(c.Items[:]) {
			g.dismantle(t, e)
		}
	}
}

func (g *Game) dismantle(t *tickwire.Tick, e tickwire.Entity) {
	w := t.World
	c, _ := g.chests.Get(w, e)
	switch f, _ := g.fixtures.Get(w, e); w.Kind(e) {
	case chest:
		g.spill(t, f.Pos, c.Items[:])
	case sack:
		g.sendHome(w, c.Items[:])
	}
	w.Despawn(e)
}
