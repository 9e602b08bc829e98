package tickwire

import (
	"math"
	"slices"
	"unsafe"
)

// Played reads the inputs that are broadcast.
type Played[T any] struct {
	input *Input[T]
	store *Store[played[T]]
}

// played is the last input that has come for a controlled entity, and its age in ticks.
type played[T any] struct {
	Input T
	Age   uint8 `net:"delta=linear"`
}

// broadcaster is a Played. Through it, a game that broadcasts nothing is spared the code of a component.
type broadcaster[T any] interface {
	// turns returns the players in the order in which their inputs run.
	turns(s *server) []*Player
	record(w *World, e Entity, input T, age int)
	withdraw(p *Player)
	predict(c *Client, t *Tick)
}

// Broadcast sends each input on to all who see the entity that it drove. Those
// who predict that entity, being [PredictedByAll], then run the handler for it
// too, guessing at the inputs that are still to come.
func Broadcast[T any](in *Input[T]) *Played[T] {
	if b, known := in.played.(*Played[T]); known {
		return b
	}
	tags := Tags{}
	for _, t := range in.tags {
		for path, tag := range t {
			tags["Input."+path] = tag
		}
	}
	b := &Played[T]{input: in}
	if in.game.Err() == nil {
		b.store, in.played = declareComponent[played[T]](in.game, tags), b
		b.store.base.unpredicted = true
	}
	return b
}

// Of returns the last input that has driven an entity.
func (b *Played[T]) Of(w *World, e Entity) (input T, ok bool) {
	last, ok := b.store.Get(w, e)
	return last.Input, ok
}

// turns is the order of clients that run the handler for several entities.
func (b *Played[T]) turns(s *server) []*Player {
	s.turns = append(s.turns[:0], s.players...)
	slices.SortStableFunc(s.turns, func(a, b *Player) int { return a.controlled.Compare(b.controlled) })
	for _, p := range s.turns {
		if p.played != p.Controlled() {
			b.input.withdraw(p)
		}
	}
	return s.turns
}

func (b *Played[T]) record(w *World, e Entity, input T, age int) {
	b.store.Set(w, e, played[T]{input, uint8(min(age, math.MaxUint8))})
}

func (b *Played[T]) withdraw(p *Player) { b.store.Remove(p.server.world, p.played) }

func (b *Played[T]) predict(c *Client, t *Tick) {
	w, p, in := c.world, &c.predictor, b.input
	others := b.store.base.in(w)
	p.order.each(w, p.isMember, func(index int32) bool {
		if row := others.row(index); w.ids[index] == w.controlled {
			in.predictOwn(c, t)
		} else if row >= 0 {
			last, value := (*played[T])(others.at(row)), in.scratch(w)
			age := int(last.Age) + int(max(t.Number-p.memberOf(index).heard, 0))
			if in.guess == nil && last.Age == 0 {
				age = min(age, 1) // its input is not missing, only unheard of
			}
			if *value = last.Input; age > 0 {
				in.flat.Release(unsafe.Pointer(value))
			}
			in.apply(t, w.ids[index], value, age)
		}
		return true
	})
}
