package slots

// Refresher is set by package ryzom, and gives the gateway Upcoming and Refresh for a peer.
var Refresher any

// minUpcoming is for a packet whose messages left room for few records, since the next may have none.
const minUpcoming = 32

// Upcoming appends the IDs of those whose turn is near: half as many again as the latest packet took.
// It reports false unless at least so many were left waiting, and then everything is worth showing.
func (s *Sender) Upcoming(ids []uint64) (_ []uint64, crowded bool) {
	count := max(3*s.written/2, minUpcoming)
	if s.backlog < count {
		return ids, false
	}
	s.ranking = s.ranking[:0]
	for n := Own + 1; n < len(s.slots); n++ {
		if slot := &s.slots[n]; slot.occupied {
			s.ranking.add(slot.urgency(slot.waited+1), n)
		}
	}
	s.ranking.order()
	for range min(count, len(s.ranking)) {
		ids = append(ids, s.slots[s.ranking.pop()].id)
	}
	return ids, true
}

// Refresh is a Show of some who have slots, which leaves the rest as they are but for those that have gone.
func (s *Sender) Refresh(own *Entity, some []Entity, gone []uint64) {
	if s.slots == nil {
		return
	}
	s.slots[Own].show(own, 0, true)
	for i := range some {
		e := &some[i]
		if distance, inReach := distance(own.Position, e.Position); !inReach {
			s.remove(e.ID)
		} else if n, ok := s.byID[e.ID]; ok {
			s.slots[n].show(e, distance, false)
		}
	}
	for _, id := range gone {
		s.remove(id)
	}
}

func (s *Sender) remove(id uint64) {
	if n, ok := s.byID[id]; ok {
		s.slots[n].vacate()
		delete(s.byID, id)
	}
}
