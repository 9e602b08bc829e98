package dungeon

import (
	"math/rand/v2"

	"github.com/tickwire/tickwire"
)

// errandTicks is how long a bot tries to get somewhere.
const errandTicks = 12 * second

// botPlans are off the way to the gate, and the launcher fires over the lava.
var botPlans = []Place{
	{Kind: altar, At: Tile{20, 30}, Text: "Built by a bot"},
	{Kind: blade, At: Tile{26, 30}},
	{Kind: chest, At: Tile{25, 28}},
	{Kind: launcher, At: Tile{28, 29}, Turn: east},
}

// bot potters about the sanctuary and the workshop.
type bot struct {
	*Game
	c      *tickwire.Client
	random *rand.Rand

	// Once within near of the goal, the bot calls arrive and rests.
	goal   Tile
	near   float32
	way    route
	arrive func()
	// The errand begins at tick starts, and is given up at ends.
	starts, ends float64
}

// Bot returns a function that plays one frame for a client. The bot wanders, prays, borrows
// an item from a chest, and builds one thing at a time at the side of the workshop, which it
// then tries out. It leaves the quest and other players' things alone.
func (g *Game) Bot(c *tickwire.Client, seed uint64) (frame func()) {
	b := &bot{Game: g, c: c, random: rand.New(rand.NewPCG(seed, 3))}
	return b.frame
}

func (b *bot) frame() {
	h, ok := b.heroes.Get(b.c.World(), b.c.Controlled())
	now := b.c.Clock().Predicted
	var in Controls
	switch {
	case !ok || now < b.starts:
	case now >= b.ends:
		b.chooseErrand()
		b.way, b.ends = b.routeTo(b.c.World(), b.goal), now+errandTicks
	case b.reaches(h.Pos, b.goal.centre(), b.near):
		b.arrive()
		b.starts, b.ends = now+second*(1+2*b.random.Float64()), 0
	default:
		in.Move = b.way.heading(h.Pos).Scale(0.7)
	}
	b.Controls.Set(b.c, in)
}

func (b *bot) chooseErrand() {
	b.goal, b.near, b.arrive = Tile{2 + b.random.IntN(19), 24 + b.random.IntN(3)}, 1.5, func() {}
	switch b.random.IntN(6) {
	case 0:
		b.visit(b.mapsOwn(altar), func(e tickwire.Entity) { ask(b.using, b.c, e, Use{}) })
	case 1:
		b.visit(b.mapsOwn(chest), b.borrow)
	case 2, 3:
		if !b.visit(b.c.World().Owned, b.tinker) {
			b.planBuilding()
		}
	}
}

// mapsOwn matches a kind of fixture in the sanctuary.
func (b *bot) mapsOwn(kind string) func(tickwire.Entity) bool {
	return func(e tickwire.Entity) bool {
		f, _ := b.fixtures.Get(b.c.World(), e)
		return b.c.World().Kind(e) == kind && f.Maker == "" && f.Pos.Dist(spawnTile.centre()) < 6
	}
}

// visit heads for the first fixture that matches, if there is one.
func (b *bot) visit(matches func(tickwire.Entity) bool, then func(tickwire.Entity)) bool {
	for e, f := range b.fixtures.AllAt(b.c.World().View()) {
		if matches(e) {
			b.goal, b.arrive = tileAt(f.Pos), func() { then(e) }
			return true
		}
	}
	return false
}

// borrow puts back what the bot carries, or else takes a valuable from a chest that has plenty.
func (b *bot) borrow(e tickwire.Entity) {
	w := b.c.World()
	for _, p := range b.packs.All(w) {
		for _, item := range p.Items {
			if item.ID != 0 {
				ask(b.stowing, b.c, e, Stow{item.ID})
				return
			}
		}
	}
	c, _ := b.chests.Get(w, e)
	var valuables []uint8
	for _, item := range c.Items {
		if item.Kind > potion {
			valuables = append(valuables, item.ID)
		}
	}
	if len(valuables) > 3 {
		ask(b.taking, b.c, e, Take{valuables[b.random.IntN(len(valuables))]})
	}
}

func (b *bot) planBuilding() {
	p := botPlans[b.random.IntN(len(botPlans))]
	b.goal, b.near = p.At.plus(Tile{0, -2}), 0.8
	b.arrive = func() {
		if b.siteOf(b.c).check(p) == nil {
			ask(b.placing, b.c, tickwire.Entity{}, p)
		}
	}
}

// tinker uses what the bot has built, or removes it.
func (b *bot) tinker(e tickwire.Entity) {
	switch kind, keep := b.c.World().Kind(e), b.random.IntN(2) == 0; {
	case keep && kind == launcher:
		_ = b.launchers.Propose(b.c, e, func(l *Launcher) { l.Period = uint8(15 + b.random.IntN(25)) }, func(error) {})
	case keep && kind == altar:
		ask(b.using, b.c, e, Use{})
	default:
		ask(b.removing, b.c, e, Remove{})
	}
}

// ask sends a request. A bot shrugs off a refusal, and its Poll reports a lost connection.
func ask[T any](request *tickwire.Requests[T, struct{}], c *tickwire.Client, target tickwire.Entity, value T) {
	_ = request.Send(c, target, value, func(struct{}, error) {})
}
