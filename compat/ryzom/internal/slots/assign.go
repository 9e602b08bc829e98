package slots

import (
	"cmp"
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
	rank     float32
}

// Show replaces what the client is to see. Of the others, the nearest 254 within reach get a slot.
func (s *Sender) Show(own *Entity, others []Entity) {
	if s.byID == nil {
		s.byID = map[uint64]uint8{}
	}
	s.showing++
	s.slot(Own).show(own, 0, true)
	chosen := s.nearest(own, others)
	for _, c := range chosen {
		if n, ok := s.byID[c.entity.ID]; ok {
			s.slots[n].shown = s.showing
		}
	}
	for id, n := range s.byID {
		if s.slots[n].shown != s.showing {
			s.slots[n].vacate()
			delete(s.byID, id)
		}
	}
	for _, c := range chosen {
		n, ok := s.byID[c.entity.ID]
		if !ok {
			n = s.free()
			s.byID[c.entity.ID] = n
		}
		s.slots[n].show(c.entity, c.distance, false)
	}
	clear(s.candidates) // they point into the caller's slice
}

// Slot returns the slot that shows an entity, or None.
func (s *Sender) Slot(id uint64) uint8 {
	if own := s.slots[Own]; own != nil && own.occupied && own.entity.ID == id {
		return Own
	}
	if n, ok := s.byID[id]; ok {
		return n
	}
	return None
}

// Shown returns the ID of a slot's entity.
func (s *Sender) Shown(n uint8) (id uint64, ok bool) {
	if n == None || s.slots[n] == nil {
		return 0, false
	}
	return s.slots[n].entity.ID, s.slots[n].occupied
}

func (s *Sender) nearest(own *Entity, others []Entity) []candidate {
	s.candidates = s.candidates[:0]
	for i := range others {
		e := &others[i]
		distance, ok := distance(own.Position, e.Position)
		if !ok || e.ID == own.ID {
			continue
		}
		c := candidate{entity: e, distance: distance, rank: distance}
		if len(others) >= None && s.Slot(e.ID) != None {
			c.rank *= tenure
		}
		s.candidates = append(s.candidates, c)
	}
	if len(s.candidates) < None {
		return s.candidates
	}
	slices.SortFunc(s.candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.entity.ID, b.entity.ID))
	})
	return s.candidates[:None-1]
}

// distance is in metres. A relative position has none, and counts as near.
func distance(from, to ryzomwire.Position) (metres float32, inReach bool) {
	if to.Relative {
		return 0, true
	}
	dx, dy := float64(to.X)-float64(from.X), float64(to.Y)-float64(from.Y)
	return float32(math.Sqrt(dx*dx+dy*dy) / 1000), max(math.Abs(dx), math.Abs(dy)) <= reach
}

// free takes slots in turn, so that a message about a slot seldom meets its next entity.
func (s *Sender) free() uint8 {
	for {
		s.lastTaken = s.lastTaken%(None-1) + 1
		if !s.slot(s.lastTaken).occupied {
			return s.lastTaken
		}
	}
}

func (s *Sender) slot(n uint8) *slot {
	if s.slots[n] == nil {
		s.slots[n] = &slot{number: n}
	}
	return s.slots[n]
}
