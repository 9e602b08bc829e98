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
	set, err := foxwire.Format{}.TickSet(data)
	if err != nil {
		return fmt.Errorf("bad tick set: %w", err)
	}
	*s = TickSet(set)
	return nil
}
