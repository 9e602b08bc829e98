package sim

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tickwire/tickwire"
)

// player plays one client, and checks what it is shown.
type player struct {
	*game
	client *tickwire.Client
	world  *tickwire.World
	random *rand.Rand
	// early has the entities whose state was older than an event about them.
	// That is right only for one that is about to disappear.
	early map[tickwire.Entity]bool
}

func (g *game) play(c *tickwire.Client, random *rand.Rand) func() {
	p := &player{g, c, c.World(), random, map[tickwire.Entity]bool{}}
	w := p.world
	w.OnAppear(p.checkWhole)
	w.OnDisappear(func(e tickwire.Entity, _ tickwire.Departure) {
		delete(p.early, e)
		for child := range w.Children(e) {
			if w.Role(child) != tickwire.LocalOnly {
				g.fail("entity %v disappeared before its child %v", e, child)
			}
		}
	})
	g.stamps.OnChange(w, func(e tickwire.Entity, before, after stamp) {
		if p.checkWhole(e); after.Tick < before.Tick {
			g.fail("entity %v went back from tick %d to %d", e, before.Tick, after.Tick)
		}
		if p.early[e] {
			g.fail("a reliable event about entity %v came before its state", e)
		}
	})
	for _, events := range g.notices {
		events.listen(c, func(target tickwire.Entity, n notice) {
			if s, here := g.stamps.Get(w, target); here && events.reliable && s.Tick < n.Tick {
				p.early[target] = true
			} else if !here && !events.reliable && target != (tickwire.Entity{}) {
				g.fail("an unreliable event came for entity %v, which is not here", target)
			}
		})
	}
	ahead := g.predict(c, random)
	return func() {
		p.frame()
		ahead.frame()
	}
}

func (p *player) checkWhole(e tickwire.Entity) {
	w := p.world
	if w.Kind(e) == "bullet" {
		if !p.bullets.Has(w, e) {
			p.fail("the bullet %v appeared without its state", e)
		}
		return
	}
	s, _ := p.stamps.Get(w, e)
	if echo, _ := p.echoes.Get(w, e); s.Tick == 0 || echo.Tick != s.Tick || p.weather.Get(w).Day == 0 {
		p.fail("entity %v is torn or incomplete: ticks %d and %d", e, s.Tick, echo.Tick)
	}
	if v, _ := p.scalars.Get(w, e); v.Recipe != (tickwire.Const[recipe]{}) {
		if _, known := p.recipes.Get(w, v.Recipe); !known {
			p.fail("entity %v names a constant that has not come", e)
		}
	}
}

func (p *player) frame() {
	w, random := p.world, p.random
	// Sorting keeps the choice apart from the order in which entities arrived.
	var seen []tickwire.Entity
	act := random.IntN(16)
	if act < 8 {
		for e := range p.stamps.All(w) {
			if act >= 2 || w.Owned(e) {
				seen = append(seen, e)
			}
		}
		slices.SortFunc(seen, tickwire.Entity.Compare)
	}
	switch e := pick(random, seen...); act {
	case 0, 1:
		if wish := p.wishes.Edit(w, e); wish != nil {
			wish.Aim, wish.Volume, wish.Motto = wish.Aim+0.1, uint8(random.Uint32()), pick(random, wish.Motto, text(random))
			wish.Foe = pick(random, seen...)
		}
	case 2:
		p.sent(pick(random, p.notices...).send(p.client, e, notice{Serial: random.Uint32(), About: pick(random, p.entities...), Text: filler(random)}))
	case 3:
		p.ask(e)
	case 4:
		if p.dials.Has(w, e) {
			p.sent(p.dials.Propose(p.client, e, func(d *dials) { p.scramble(d, random) }, nil))
		}
	case 5:
		if w.Alive(e) && w.Len() < 2*p.stamps.Len(w) {
			w.Spawn(tickwire.ChildOf(e))
		}
	case 8:
		p.sent(pick(random, p.commands...).Send(p.client, filler(random)))
	case 9:
		p.sent(pick(random, p.commands...).Relay(p.client, pick(random, "", fmt.Sprint("player", random.IntN(4))), filler(random)))
	}
}

func (p *player) ask(e tickwire.Entity) {
	asked, answered := question{p.random.Uint32()}, false
	p.sent(p.questions.Send(p.client, e, asked, func(reply question, err error) {
		_, refused := errors.AsType[*tickwire.Refusal](err)
		_, ended := errors.AsType[*tickwire.Disconnect](err)
		if answered || !refused && !ended && !errors.Is(err, tickwire.ErrNoReply) && (reply != asked || asked.Serial%5 == 0) {
			p.fail("request %d got %v and %v, or was answered twice", asked.Serial, reply, err)
		}
		answered = true
	}))
}
