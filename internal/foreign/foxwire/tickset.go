package foxwire

import "math"

// TickSet is the ticks from First to Last in which a RewindableAction happened.
type TickSet struct {
	First, Last uint32
	Active      []uint32
}

// TickSet decodes one.
func (f Format) TickSet(payload []byte) (TickSet, error) {
	r := f.Read(payload)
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
	return set, r.Err
}
