package dungeon

import (
	"errors"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	itemCount = 12
	potion    = 1
	// sackTicks is how long a dropped sack lies before its items go home.
	sackTicks = 45 * second
)

// stock is the kinds of item that the map's first two chests start with.
var stock = [][]uint8{{potion, potion, potion, 2, 3, 4, 5, 6}, {potion, potion, 2, 4}}

var (
	errNoChest    = errors.New("that is not a chest")
	errGone       = errors.New("someone else was quicker")
	errPackFull   = errors.New("your pack is full")
	errNotCarried = errors.New("you do not carry that")
	errNoPotion   = errors.New("that is not for drinking")
	errUnhurt     = errors.New("you are not hurt")
)

// Take asks for an item in a chest or sack. It names the item, not the slot, which may hold another by now.
type Take struct {
	ID uint8 `net:"range=1..12"`
}

// Stow asks to put an item in a chest.
type Stow Take

// Drink asks to drink a potion, whose bottle goes back to a chest, full.
type Drink Take

// packOf gives a hero who has no pack a new one. For a hero who is gone, it is a pack in no world.
func (g *Game) packOf(w *tickwire.World, hero tickwire.Entity) *Pack {
	for e := range w.Held(hero) {
		if p := g.packs.Edit(w, e); p != nil {
			return p
		}
	}
	if !w.Alive(hero) {
		return &Pack{}
	}
	return g.packs.Edit(w, w.Spawn(g.kinds[pack], tickwire.HeldBy(hero)))
}

// slot returns the place of an item, or with 0 an empty one, or nil.
func slot(items []Item, id uint8) *Item {
	if i := slices.IndexFunc(items, func(item Item) bool { return item.ID == id }); i >= 0 {
		return &items[i]
	}
	return nil
}

// swap is the only way that an item moves, so none is lost or doubled. Only an edited chest can lack room.
func swap(a, b *Item) {
	if a != nil && b != nil {
		*a, *b = *b, *a
	}
}

// pour moves all items into a chest. It goes by ID, so the order in a pack stays private.
func pour(items []Item, into *Chest) {
	for id := range uint8(itemCount) {
		swap(slot(items, id+1), slot(into.Items[:], 0))
	}
}

func empty(items []Item) bool {
	return !slices.ContainsFunc(items, func(item Item) bool { return item.ID != 0 })
}

func (g *Game) take(t *tickwire.Tick, m *tickwire.Message[Take]) error {
	w := t.World
	c := g.chests.Edit(w, m.Target)
	if c == nil {
		return errNoChest
	}
	item, free := slot(c.Items[:], m.Value.ID), slot(g.packOf(w, m.From.Controlled()).Items[:], 0)
	switch {
	case item == nil:
		return errGone
	case free == nil:
		return errPackFull
	}
	swap(item, free)
	return nil
}

func (g *Game) stow(t *tickwire.Tick, m *tickwire.Message[Stow]) error {
	w := t.World
	if w.Kind(m.Target) != chest || !g.chests.Has(w, m.Target) {
		return errNoChest
	}
	item := slot(g.packOf(w, m.From.Controlled()).Items[:], m.Value.ID)
	if item == nil {
		return errNotCarried
	}
	swap(item, slot(g.chests.Edit(w, m.Target).Items[:], 0))
	return nil
}

func (g *Game) drink(t *tickwire.Tick, m *tickwire.Message[Drink]) error {
	w, e := t.World, m.From.Controlled()
	item, v := slot(g.packOf(w, e).Items[:], m.Value.ID), g.vitals.Edit(w, e)
	switch {
	case item == nil:
		return errNotCarried
	case item.Kind != potion:
		return errNoPotion
	case v.Health == fullHealth:
		return errUnhurt
	}
	v.Health = fullHealth
	swap(item, slot(g.homes(w)[0].Items[:], 0))
	return nil
}

// spill leaves items on the floor, in a sack.
func (g *Game) spill(t *tickwire.Tick, at geom.Vec2, items []Item) {
	if !empty(items) {
		pour(items, g.chests.Edit(t.World, g.build(t.World, sack, Fixture{Pos: at, Expires: t.Number + sackTicks})))
	}
}

// sendHome moves items to the sanctuary's chest.
func (g *Game) sendHome(w *tickwire.World, items []Item) { pour(items, g.homes(w)[0]) }

// homes returns the map's chests, the sanctuary's first. In a map with none, what goes home is gone.
func (g *Game) homes(w *tickwire.World) (homes []*Chest) {
	for e := range g.chests.AllAt(w.View()) {
		if w.Kind(e) == chest && w.Owner(e) == nil {
			homes = append(homes, g.chests.Edit(w, e))
		}
	}
	if len(homes) == 0 {
		return []*Chest{{}}
	}
	return homes
}

// restock puts every item where it began.
func (g *Game) restock(w *tickwire.World) {
	for _, p := range g.packs.EditAll(w) {
		clear(p.Items[:])
	}
	for _, c := range g.chests.EditAll(w) {
		clear(c.Items[:])
	}
	var id uint8
	homes := g.homes(w)
	for i, kinds := range stock {
		for _, kind := range kinds {
			id++
			*slot(homes[i%len(homes)].Items[:], 0) = Item{id, kind}
		}
	}
}
