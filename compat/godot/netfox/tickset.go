package netfox

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

// TickSet is what the owner of a RewindableAction sends, as the argument of that node's RPC _submit_state:
// the ticks from First to Last in which the action happened. It covers at most 256.
type TickSet struct {
	First, Last uint32
	Active      []uint32
}

// MarshalBinary encodes the set.
func (s TickSet) MarshalBinary() ([]byte, error) {
	if s.Last < s.First || s.Last-s.First > math.MaxUint8 {
		return nil, fmt.Errorf("a tick set covers 1 to 256 ticks, and not %d to %d", s.First, s.Last)
	}
	data := append(binary.LittleEndian.AppendUint32(nil, s.First), byte(s.Last-s.First))
	for _, tick := range s.Active {
		if tick < s.First || tick > s.Last {
			return nil, fmt.Errorf("the active tick %d is outside %d to %d", tick, s.First, s.Last)
		}
		data = append(data, byte(tick-s.First))
	}
	return data, nil
}

// UnmarshalBinary decodes a set.
func (s *TickSet) UnmarshalBinary(data []byte) error {
	r := foxwire.Format{}.Read(data)
	first, span := r.Uint("first tick", 4), r.Uint("span", 1)
	if first+span > math.MaxUint32 {
		r.Fail(4, "the last tick is beyond 32 bits")
	}
	set := TickSet{First: uint32(first), Last: uint32(first + span)}
	for r.More() {
		offset := r.Uint("active tick", 1)
		if offset > span {
			r.Fail(r.Offset()-1, "the active tick %d is after the last, %d", first+offset, set.Last)
		}
		set.Active = append(set.Active, uint32(first+offset))
	}
	if r.Err != nil {
		return fmt.Errorf("bad tick set: %w", r.Err)
	}
	*s = set
	return nil
}
