package ryzomwire

import (
	"errors"
	"maps"
	"slices"
)

// Faults of a part.
var (
	ErrPartIndex    = errors.New("a part's index is not below its count")
	ErrCountChanged = errors.New("the count of parts changed within a message")
	ErrPartsFull    = errors.New("incomplete messages take too much memory")
)

// ActionCost is what each action that is held counts against a bound in bytes, besides its data.
const ActionCost = 64

// Parts joins one sender's multi-part messages. The zero value is empty.
// Its memory follows the parts that came, whatever count they claim.
type Parts struct {
	open map[uint8]*partial
	cost int
}

type partial struct {
	count uint16
	size  int
	parts map[uint16][]byte
}

// Add copies a part. With the last one it returns the message, which is never nil and is the
// caller's to keep. A repeated part is ignored, and one that would take what is held past limit
// bytes is refused. A part whose count differs replaces the message that had its number: the error
// is then ErrCountChanged, and may come with a message.
func (p *Parts) Add(a *Action, limit int) (message []byte, err error) {
	if a.Part >= a.Count {
		return nil, ErrPartIndex
	}
	m := p.open[a.Number]
	if m != nil && m.count != a.Count {
		p.release(a.Number)
		m, err = nil, ErrCountChanged
	}
	if m == nil {
		m = &partial{count: a.Count, parts: map[uint16][]byte{}}
	}
	if _, repeated := m.parts[a.Part]; repeated {
		return nil, nil
	}
	cost := len(a.Data) + ActionCost
	if p.cost+cost > limit {
		return nil, ErrPartsFull
	}
	if p.open == nil {
		p.open = map[uint8]*partial{}
	}
	p.open[a.Number] = m
	p.cost += cost
	m.size += len(a.Data)
	m.parts[a.Part] = slices.Clone(a.Data)
	if len(m.parts) < int(m.count) {
		return nil, err
	}
	message = make([]byte, 0, m.size)
	for i := range m.count {
		message = append(message, m.parts[i]...)
	}
	p.release(a.Number)
	return message, err
}

// Incomplete returns the numbers of the messages that lack parts, in order.
func (p *Parts) Incomplete() []uint8 { return slices.Sorted(maps.Keys(p.open)) }

func (p *Parts) release(number uint8) {
	m := p.open[number]
	p.cost -= m.size + ActionCost*len(m.parts)
	delete(p.open, number)
}
