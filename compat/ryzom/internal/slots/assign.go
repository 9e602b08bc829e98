package slots

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

const (
	// reach is how far an entity may be on each axis, in millimetres. Positions decode rightly
	// within 524 m of the client's, which is allowed to differ from ours by the rest.
	reach = 500_000
	// tenure shrinks the distance of those who have a slot, so that the last slots do not flicker.
	tenure = 0.9
)

type candidate struct {
	entity   *Entity
	distance float32
	slot     uint8 // or None
}

// Show replaces what the client is to see. Of the others, the nearest 254 within reach get a slot.
func (s *Sender) Show(own *Entity, others []Entity) {
	if s.slots == nil {
		s.slots, s.byID = make([]slot, None), map[uint64]uint8{}
		for n := range s.slots {
			s.slots[n].number = uint8(n)
		}
	}
	s.slots[Own].show(own, 0, true)
	chosen := s.nearest(own, others)
	var kept [None + 1]bool
	for _, c := range chosen {
		kept[c.slot] = true
	}
	for n := Own + 1; n < None; n++ {
		if s.slots[n].occupied && !kept[n] {
			s.remove(s.slots[n].id)
		}
	}
	for _, c := range chosen {
		if c.slot == None {
			c.slot = s.assign(c.entity.ID)
		}
		s.slots[c.slot].show(c.entity, c.distance, false)
	}
	clear(chosen) // they point into the caller's slice
}

// Slot returns the slot that shows an entity, or None.
func (s *Sender) Slot(id uint64) uint8 {
	if own, ok := s.Shown(Own); ok && own == id {
		return Own
	}
	return s.otherSlot(id)
}

func (s *Sender) otherSlot(id uint64) uint8 {
	if n, ok := s.byID[id]; ok {
		return n
	}
	return None
}

// Shown returns the ID of a slot's entity.
func (s *Sender) Shown(n uint8) (id uint64, ok bool) {
	if int(n) >= len(s.slots) {
		return 0, false
	}
	return s.slots[n].id, s.slots[n].occupied
}

func (s *Sender) nearest(own *Entity, others []Entity) []candidate {
	s.candidates = s.candidates[:0]
	for i := range others {
		e := &others[i]
		if distance, ok := distance(own.Position, e.Position); ok && e.ID != own.ID {
			s.candidates = append(s.candidates, candidate{e, distance, s.otherSlot(e.ID)})
		}
	}
	if len(s.candidates) < None {
		return s.candidates
	}
	s.ranking = s.ranking[:0]
	for i, c := range s.candidates {
		if c.slot != None {
			c.distance *= tenure
		}
		s.ranking.add(c.distance, i)
	}
	for s.ranking.order(); len(s.ranking) >= None; {
		s.candidates[s.ranking.pop()].entity = nil
	}
	return slices.DeleteFunc(s.candidates, func(c candidate) bool { return c.entity == nil })
}

// distance is in metres. A relative position has none, and counts as near.
func distance(from, to ryzomwire.Position) (metres float32, inReach bool) {
	if to.Relative {
		return 0, true
	}
	dx, dy := float64(to.X)-float64(from.X), float64(to.Y)-float64(from.Y)
	return float32(math.Sqrt(dx*dx+dy*dy) / 1000), max(math.Abs(dx), math.Abs(dy)) <= reach
}

// assign takes slots in turn, so that a message about a slot seldom meets its next entity.
func (s *Sender) assign(id uint64) uint8 {
	if n := s.otherSlot(id); n != None { // it is in the list twice
		return n
	}
	for {
		if s.lastTaken = s.lastTaken%(None-1) + 1; !s.slots[s.lastTaken].occupied {
			s.byID[id] = s.lastTaken
			return s.lastTaken
		}
	}
}
