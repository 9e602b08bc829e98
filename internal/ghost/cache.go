package ghost

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/state"
)

// record says where an encoded record is. Its low byte is either a width, with
// that many bits above it, or one of the marks below.
type record uint64

const (
	unencoded  record = 0
	inArena    record = 0x80 + iota // then 16 bits of width, and a byte offset
	inScratch                       // likewise, in the worker's own buffer
	unchanged                       // nothing to send
	individual                      // look at the ghost itself
	deferred                        // changed, but not sent in this tick
)

func (r record) mark() record   { return r & 0xff }
func (r record) isInline() bool { return uint8(r)-1 < bits.MaxWidth }
func (r record) offset() int    { return int(r >> 24) }

func (r record) width() int {
	if r.isInline() {
		return int(uint8(r))
	}
	return int(uint16(r >> 8))
}

func stored(where record, offset, width int) record {
	return where | record(width)<<8 | record(offset)<<24
}

func inline(data []byte, width int) record {
	return record(binary.LittleEndian.Uint64(data[:8])&(1<<width-1)<<8) | record(width)
}

// span is a baseline as the wire names it: how many ticks back its newer tick
// lies, and how many more its older one. Zero is no baseline.
type span struct{ age, gap uint8 }

const (
	// maxLanes bounds the baselines whose deltas are shared in one tick.
	maxLanes = 48
	// maxArena bounds the bytes of shared deltas too long to fit in a record.
	maxArena = 16 << 20
	// maxShared is the widest delta that is kept there.
	maxShared = 1<<16 - 1
)

// cache holds this tick's deltas: a lane for each baseline and view, and in it a record
// for each awake entity. Lanes in demand are filled ahead, in one run along
// memory. Workers fill the others as they go, without locks. Two that race store
// the same bits, so the output never depends on who came first.
type cache struct {
	spans   [maxLanes]atomic.Uint32
	records []uint64
	stride  int
	used    int // of each lane
	arena   []byte
	wanted  atomic.Int64 // bytes of arena
}

func (c *cache) reset(awake int) {
	if awake > c.stride {
		c.stride = awake + awake/2
		c.records, c.used = make([]uint64, maxLanes*c.stride), 0
	}
	for i := 0; i < maxLanes && c.spans[i].Swap(0) != 0; i++ {
		clear(c.records[i*c.stride:][:c.used])
	}
	c.used = awake
	if wanted := int(c.wanted.Swap(0)); wanted > len(c.arena) && len(c.arena) < maxArena {
		c.arena = make([]byte, min(2*wanted, maxArena))
	}
}

// lane returns a baseline's records, or nil if it has none and may not claim any.
func (c *cache) lane(s span, view state.View, claim bool) []uint64 {
	key := uint32(view)<<16 | uint32(s.age)<<8 | uint32(s.gap)
	for i := range c.spans {
		if c.spans[i].Load() == 0 {
			if !claim {
				return nil
			}
			c.spans[i].CompareAndSwap(0, key)
		}
		if c.spans[i].Load() == key {
			return c.records[i*c.stride:][:c.stride]
		}
	}
	return nil
}

// keep copies a long delta into the arena, if there is room.
func (c *cache) keep(data []byte, width int) record {
	end := int(c.wanted.Add(int64(len(data))))
	if end > len(c.arena) {
		return unencoded
	}
	copy(c.arena[end-len(data):], data)
	return stored(inArena, end-len(data), width)
}
