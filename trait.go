package tickwire

import (
	"errors"
	"fmt"
	"slices"
)

// Trait is something to give an entity, in [World.Spawn], [World.Set] or
// [Game.Kind]: a component from [Store.With], a [Kind], [ChildOf], [OwnedBy],
// [HeldBy], or a [Name], [Team], [Zone], [Radius], [Visibility] or [Priority].
type Trait interface {
	apply(w *World, index int32)
}

type traitFunc func(w *World, index int32)

func (f traitFunc) apply(w *World, index int32) { f(w, index) }

// Kind is a named set of default traits. Clients learn each entity's kind.
type Kind struct {
	number uint16
	traits []Trait
}

// Kind declares a kind of entity. It may build on another by naming it as a trait.
func (g *Game) Kind(name string, defaults ...Trait) *Kind {
	kind := &Kind{traits: slices.Clone(defaults)}
	g.declare(func() error {
		var repeated error
		if slices.Contains(g.schema.Kinds, name) {
			repeated = fmt.Errorf("the kind %q is declared twice; rename one", name)
		}
		g.kinds, g.schema.Kinds = append(g.kinds, kind), append(g.schema.Kinds, name)
		kind.number = uint16(len(g.kinds))
		return errors.Join(repeated, checkName("a kind", name))
	})
	return kind
}

func (k *Kind) apply(w *World, index int32) {
	if w.game == nil || int(k.number) > len(w.game.kinds) || w.game.kinds[k.number-1] != k {
		panic("tickwire: the kind was declared for another Game than this world's")
	}
	for _, t := range k.traits {
		t.apply(w, index)
	}
}

// Zone is a sealed space: a player sees only what is in the zone of their
// viewpoint. Entities start in zone 0, and children are in their parent's. An
// entity with no position is seen from all of its zone, and in zone 0 from every zone.
type Zone uint32

func (z Zone) apply(w *World, index int32) { setScopeTrait(w, index, &w.records[index].zone, z) }

// Radius is an entity's size. It is in scope when any of that is within view.
type Radius float32

func (r Radius) apply(w *World, index int32) {
	if err := checkRange("a Radius", r, 0, maxLength); err != nil {
		w.problem("radius", "%w", err)
		return
	}
	setScopeTrait(w, index, &w.records[index].radius, r)
}

// Visibility says who has an entity in scope. Its owner is not held to it.
type Visibility uint8

const (
	// Nearby is the default: for players whose view reaches the entity.
	Nearby Visibility = iota
	// Always is for all players, wherever they are. A child still needs its parent.
	Always
	// OwnerOnly is for no one else.
	OwnerOnly
)

func (v Visibility) apply(w *World, index int32) {
	setScopeTrait(w, index, &w.records[index].visibility, v)
}

func setScopeTrait[T comparable](w *World, index int32, field *T, value T) {
	if *field != value && w.mayChange(index, "A Zone, Radius or Visibility") {
		if *field = value; w.IsServer() {
			w.server.rescope(index)
		}
	}
}

// Priority weighs an entity's updates when a client's budget is short. It
// multiplies with nearness and waiting time. The default is 1, and it is kept
// from 1/16 to 16 so that nothing starves.
type Priority float32

const maxPriority = 16

func (p Priority) apply(w *World, index int32) {
	if !(p > 1.0/maxPriority) {
		p = 1.0 / maxPriority
	}
	w.records[index].priority = min(p, maxPriority)
}

// Zone returns the zone that an entity is in, on the server.
func (w *World) Zone(e Entity) Zone { return w.records[w.rootOf(w.find(e))].zone }

// Rescope has the game's [Game.Filter] asked about an entity again in this tick.
func (w *World) Rescope(e Entity) {
	if index := w.find(e); index != 0 && w.IsServer() {
		w.server.rescope(index)
	}
}
