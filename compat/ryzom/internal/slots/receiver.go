package slots

import (
	"errors"
	"math/bits"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

// Receiver is the client's end. The zero value has empty slots, and its reference at the origin.
type Receiver struct {
	// X and Y are the reference: the client's own position, in millimetres.
	X, Y int32

	slots   [None]*replica
	created uint64
}

// replica is the client's knowledge of a slot. It may gather values before it has a sheet.
type replica struct {
	association uint8
	id          uint64
	// position is kept as it came, so that a reference that is set late still corrects it.
	position   ryzomwire.Packed
	placed     bool
	moved      uint32
	properties ryzomwire.Properties
}

// Read applies the records that end a packet. After an error, those before it stand.
func (r *Receiver) Read(from *bitstream.Reader, tick uint32) error {
	err := ryzomwire.ReadRecords(from, nil, func(record ryzomwire.Record) { r.apply(&record, tick) })
	if errors.Is(err, ryzomwire.ErrCutRecord) {
		return nil
	}
	return err
}

func (r *Receiver) apply(record *ryzomwire.Record, tick uint32) {
	if record.Slot == None {
		return
	}
	if r.slots[record.Slot] == nil {
		r.slots[record.Slot] = new(replica)
	}
	s := r.slots[record.Slot]
	hasSheet := record.Has&sheetBit != 0
	// The same sheet again is one that the server took for lost.
	replaced := hasSheet && s.id != 0 && record.Values[ryzomwire.PropSheet] != s.properties.Values[ryzomwire.PropSheet]
	if replaced || record.Association != s.association {
		*s = replica{association: record.Association}
	}
	if hasSheet {
		if s.properties.Alias = record.Alias; s.id == 0 {
			r.created++
			s.id = r.created
		}
	}
	if record.HasPosition {
		s.position, s.placed, s.moved = record.Position, true, tick-uint32(record.Age)
	}
	for rest := record.Has; rest != 0; rest &= rest - 1 {
		p := bits.TrailingZeros32(rest)
		s.properties.Values[p] = record.Values[p]
	}
	if s.properties.Has |= record.Has; record.Has&(1<<ryzomwire.PropTargetList) != 0 {
		s.properties.Targets = record.Targets
	}
}

// Get returns a slot's entity, with an ID that counts creations from 1, and the tick of its
// position. One that has been sent no position, as in slot 0, stands at the reference at tick 0.
func (r *Receiver) Get(n uint8) (e Entity, moved uint32, ok bool) {
	if n == None || r.slots[n] == nil || r.slots[n].id == 0 {
		return Entity{}, 0, false
	}
	s := r.slots[n]
	e = Entity{ID: s.id, Position: ryzomwire.Position{X: r.X, Y: r.Y}, Properties: s.properties}
	if s.placed {
		e.Position = s.position.Unpack(r.X, r.Y)
	}
	return e, s.moved, true
}

// Reset empties the slots and zeroes their counters.
func (r *Receiver) Reset() { clear(r.slots[:]) }
