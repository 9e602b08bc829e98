package dissect

import (
	"bytes"
	"container/list"
	"hash/maphash"
	"iter"
	"time"
)

const (
	// maxMemory bounds all that is kept between packets. Past it, what was used longest ago is forgotten.
	maxMemory = 32 << 20
	// maxMessage bounds what is joined from parts, and a WebSocket frame.
	maxMessage = 1 << 20
	// entryCost is what an entry takes, besides the bytes that it is said to hold.
	entryCost = 400
)

// memory is the one table of conversations, paths, parts and streams. A nil one keeps nothing.
type memory struct {
	entries     map[any]*list.Element
	byUse       list.List // of *entry, least recent first
	size, limit int
	forgotten   int
}

type entry struct {
	key, value any
	size       int
}

func newMemory(limit int) *memory { return &memory{entries: map[any]*list.Element{}, limit: limit} }

func recall[T any](m *memory, key any) (value T, ok bool) {
	if m == nil {
		return value, false
	}
	e, ok := m.entries[key]
	if !ok {
		return value, false
	}
	m.byUse.MoveToBack(e)
	return e.Value.(*entry).value.(T), true
}

// state returns what is kept under a key, which is a zero T at first.
func state[T any](m *memory, key any, size int) *T {
	value, ok := recall[*T](m, key)
	if !ok {
		value = new(T)
		m.keep(key, value, size)
	}
	return value
}

func (m *memory) keep(key, value any, size int) {
	if m == nil {
		return
	}
	m.drop(key)
	m.entries[key] = m.byUse.PushBack(&entry{key, value, size + entryCost})
	for m.size += size + entryCost; m.size > m.limit; m.forgotten++ {
		m.drop(m.byUse.Front().Value.(*entry).key)
	}
}

func (m *memory) drop(key any) {
	if m == nil {
		return
	}
	if e, ok := m.entries[key]; ok {
		m.size -= m.byUse.Remove(e).(*entry).size
		delete(m.entries, key)
	}
}

func (m *memory) values() iter.Seq[any] {
	return func(yield func(any) bool) {
		for e := m.byUse.Front(); e != nil && yield(e.Value.(*entry).value); {
			e = e.Next()
		}
	}
}

func (m *memory) unfinished() (n int) {
	for value := range m.values() {
		switch value.(type) {
		case *pieces, *ryzomParts:
			n++
		}
	}
	return n
}

// pieces are those of one message, by their number or offset.
type pieces struct {
	at   map[int][]byte
	size int
	// count and total are what the message claims, as far as that is known.
	count, total int
	began        time.Time // for IP's fragments
}

// pieceCost is what a piece takes, besides its bytes.
const pieceCost = 96

// add ignores a second piece for a place.
func (p *pieces) add(place int, data []byte) {
	if p.at == nil {
		p.at = map[int][]byte{}
	}
	if _, has := p.at[place]; !has {
		p.at[place] = bytes.Clone(data)
		p.size += len(data)
	}
}

// inOrder joins pieces that are numbered from 0.
func (p *pieces) inOrder() []byte {
	whole := make([]byte, 0, p.size)
	for i := range len(p.at) {
		whole = append(whole, p.at[i]...)
	}
	return whole
}

func (p *pieces) cost() int { return p.size + pieceCost*len(p.at) }

// repeatWindow is how many packets or commands back a repeat is noticed.
const repeatWindow = 256

// history is what one end sent lately.
type history struct {
	seed maphash.Seed
	sent []sighting
	next int
}

type sighting struct {
	hash   uint64
	packet int
}

// repeats returns the number of an earlier packet in which this end sent the same bytes, or 0.
func (v *visit) repeats(data []byte) int {
	h := state[history](v.memory, v.own("history", 0), 16*repeatWindow)
	if h.sent == nil {
		h.seed = maphash.MakeSeed()
	}
	now := sighting{maphash.Bytes(h.seed, data), v.packet.number}
	for _, earlier := range h.sent {
		if earlier.hash == now.hash {
			return earlier.packet
		}
	}
	if len(h.sent) < repeatWindow {
		h.sent = append(h.sent, now)
	} else {
		h.sent[h.next], h.next = now, (h.next+1)%repeatWindow
	}
	return 0
}
