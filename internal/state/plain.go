package state

import (
	"unsafe"

	"github.com/tickwire/tickwire/internal/bits"
)

// Plain is a short cut to an entity whose public deltas are those of one row of
// words, as most movers' are. It holds until the entity's shape next changes.
type Plain struct {
	table  *Table
	row    int32
	shaped Tick
}

// Plain returns an entity's short cut, which gives no deltas unless it is plain.
func (s *Store) Plain(e *Entity) Plain {
	for i := 0; i < len(e.Attached) && e.partsIn(Public) == 1; i++ {
		for _, t := range s.Tables[e.Attached[i].Component] {
			if !t.Part.Once && Public.Sees(t.Part.Audience) && t.width > 0 {
				return Plain{t, e.Attached[i].Row, e.Shaped}
			}
		}
	}
	return Plain{shaped: e.Shaped}
}

// Found reports whether it has come from [Store.Plain].
func (p *Plain) Found() bool { return p.shaped != 0 }

// PlainDeltas is WriteDelta for many entities at once. It gives each its delta above a byte of
// width, with a set bit in front. It leaves alone those that are not plain, have not
// changed, or have a miss or a delta that is too long, and returns how many it has done.
func PlainDeltas(plain []Plain, base *Baseline, out []uint64) (done int) {
	out = out[:len(plain)]
	for i := 0; i < len(plain); {
		t, end := plain[i].table, i+1
		for end < len(plain) && plain[end].table == t {
			end++
		}
		if t != nil && t.words.stride > 0 {
			done += t.plainDeltas(plain[i:end], base, out[i:end])
		}
		i = end
	}
	return done
}

func (t *Table) plainDeltas(plain []Plain, base *Baseline, out []uint64) (done int) {
	newer := t.words.past[(int(base.newer)&(t.ring-1))*t.words.stride:]
	older := t.words.past[(int(base.older)&(t.ring-1))*t.words.stride:]
	for i := range out {
		p := &plain[i]
		if h := &t.rows[p.row]; p.shaped <= base.older && h.changed > base.newer && h.track != 0 {
			at := int(h.track-1) * t.width
			if r := shortDelta(t.coders, &t.words.now[int(p.row)*t.width], &newer[at], &older[at], base.slope); r != 0 {
				out[i] = r
				done++
			}
		}
	}
	return done
}

// shortDelta takes the first of each row's words, so that its loop fits the registers.
func shortDelta(coders []coder, now, newer, older *uint32, slope int64) uint64 {
	nth := func(first *uint32, n int) uint32 { return *(*uint32)(unsafe.Add(unsafe.Pointer(first), 4*n)) }
	// Going backwards, each code goes in at the bottom. The sum's low byte is that of the widths.
	var codes uint64
	var sum uint32
	for i := len(coders) - 1; i >= 0; i-- {
		c := &coders[i]
		entry := c.small(c.miss(nth(now, i), nth(newer, i), nth(older, i), slope))
		if entry == 0 {
			return 0
		}
		codes = codes<<(entry&63) | uint64(entry>>8)
		sum += entry
	}
	if width := uint8(sum) + 1; width <= bits.MaxWidth {
		return (codes<<1|1)<<8 | uint64(width)
	}
	return 0
}
