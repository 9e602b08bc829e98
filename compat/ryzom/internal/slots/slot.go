package slots

import (
	"math/bits"

	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

// In a mask of properties the position takes bit 0, which the tree does not use.
const (
	positionBit = 1 << 0
	sheetBit    = 1 << ryzomwire.PropSheet
	// withheldFromOwn is what the original server never tells a client about its own character.
	withheldFromOwn = positionBit | 1<<ryzomwire.PropOrientation | 1<<ryzomwire.PropBars
)

// maxUnconfirmed is how far a counter may run ahead of the client's, and still differ from it in two bits.
const maxUnconfirmed = 3

// creation is how far the record with an entity's sheet has got. It carries all of the
// entity, and nothing follows until it is known to have arrived. So the sheet always comes first.
type creation uint8

const (
	unsent creation = iota
	inFlight
	established
)

// slot is the server's knowledge of one. Every packet looks at all of them, so the bulky values lie apart.
type slot struct {
	id     uint64
	values *ryzomwire.Properties
	// counter is the association, not wrapped. The client's lies between confirmed and counter.
	counter, confirmed uint64

	// carried is all that the entity has, and due what the client may lack.
	carried, due uint32
	// changed is the tick of the latest change, which the next packet supplies while it is undated.
	changed uint32
	// waited counts the packets since it was last sent, or shown with nothing to send.
	waited   uint32
	distance float32
	packed   ryzomwire.Packed

	number               uint8
	creation             creation
	occupied, removalDue bool
	undated              bool
	// exposed is set once the client may have the entity.
	exposed bool
}

func (s *slot) show(e *Entity, distance float32, own bool) {
	if s.values == nil {
		s.values = new(ryzomwire.Properties)
	}
	was := s.values
	if s.occupied && (s.id != e.ID || was.Values[ryzomwire.PropSheet] != e.Values[ryzomwire.PropSheet] || was.Alias != e.Alias) {
		s.vacate()
	}
	has := e.Has | positionBit | sheetBit
	if own {
		has &^= withheldFromOwn
	}
	changes := has &^ s.carried
	s.carried |= has
	if packed := e.Position.Pack(); packed != s.packed {
		s.packed, changes = packed, changes|positionBit
	}
	for rest := s.carried &^ positionBit; rest != 0; rest &= rest - 1 {
		p := ryzomwire.Property(bits.TrailingZeros32(rest))
		value := e.Values[p]
		if has&(1<<p) == 0 {
			value = absent(p)
		}
		if value != was.Values[p] {
			was.Values[p], changes = value, changes|1<<p
		}
	}
	if e.Targets != was.Targets {
		changes |= 1 << ryzomwire.PropTargetList
	}
	s.id, was.Alias, was.Targets = e.ID, e.Alias, e.Targets
	s.occupied, s.distance = true, distance
	if changes &= s.carried; changes != 0 {
		s.due, s.undated = s.due|changes, true
	}
	if s.sendable() == 0 {
		s.waited = 0
	}
}

// absent stands in for a property that an entity no longer has, since the protocol cannot take one away.
func absent(p ryzomwire.Property) uint64 {
	if p == ryzomwire.PropTarget || p == ryzomwire.PropMount || p == ryzomwire.PropRider {
		return None
	}
	return 0
}

func (s *slot) vacate() {
	if s.exposed {
		s.counter++
		s.removalDue = true
	}
	*s.values = ryzomwire.Properties{}
	*s = slot{number: s.number, values: s.values, counter: s.counter, confirmed: s.confirmed, removalDue: s.removalDue}
}

// sendable returns what a record may carry now.
func (s *slot) sendable() uint32 {
	switch {
	case s.creation == established:
		return s.due
	case s.creation == unsent && s.counter-s.confirmed < maxUnconfirmed: // which leaves a step for its removal
		return s.carried
	}
	return 0
}

func (s *slot) record(r *ryzomwire.Record, mask, tick uint32) {
	*r = ryzomwire.Record{Slot: s.number, Association: uint8(s.counter & 3)}
	if mask == 0 {
		return
	}
	r.Properties = *s.values
	r.Has, r.HasPosition, r.Position = mask&^positionBit, mask&positionBit != 0, s.packed
	r.Age = uint8(min(tick-s.changed, ryzomwire.MaxAge))
	r.HasAge = r.Age > 0
}

// sent notes a record, which with an empty mask is a removal.
func (s *slot) sent(mask uint32) {
	if s.removalDue = false; mask == 0 {
		return
	}
	if s.due, s.waited = 0, 0; mask&sheetBit != 0 {
		s.creation, s.exposed = inFlight, true
	}
}

func (s *slot) delivered(counter uint64, mask uint32) {
	s.confirmed = max(s.confirmed, counter)
	if counter != s.counter {
		return
	}
	if s.removalDue = false; mask&sheetBit != 0 {
		s.creation = established
	}
}

// lost does not mean that the client lacks the record: only that nothing says it has it.
func (s *slot) lost(counter uint64, mask uint32) {
	if counter != s.counter {
		return
	}
	s.removalDue = s.confirmed != s.counter
	if s.due |= mask; mask&sheetBit != 0 {
		s.creation = unsent
	}
}
