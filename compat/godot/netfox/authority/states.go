package authority

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

// netfox acknowledges nothing, so a change is sent repeats times, and each node whole once in every refresh sends.
const (
	repeats = 6
	refresh = 24
)

// A node's two lists of state.
const (
	rollback = iota
	synchronized
)

// sending is what a peer has been sent of a node.
type sending struct {
	id   uint64 // as the peer has offered
	tick int64
	// sends counts the ticks that the node has had news in. Until newUntil it goes whole, and by its path.
	sends, newUntil, phase int
	values                 [2][]sentValue
}

type sentValue struct {
	bytes     []byte
	changedAt int
}

func newSending(n *node, serial int) sending {
	s := sending{newUntil: refresh, phase: serial % refresh}
	for list, properties := range n.state {
		s.values[list] = make([]sentValue, len(properties))
	}
	return s
}

// batch is the frames that go under one command and tick.
type batch struct {
	list int
	diff bool
	foxwire.Snapshot
}

// collect queues a node's state, which is that of the end of a tick, and so to netfox the start of the next.
func (m *mirror) collect(s *shown, tick int64, predicted bool) {
	if tick <= s.tick {
		return
	}
	s.tick = tick
	s.sends++
	for list := range s.state {
		changed, err := m.sample(s, list)
		if err != nil {
			m.link.warn("could not send a node's state", fmt.Errorf("%s: %w", s.path, err))
			continue
		}
		// A peer lays a diff over what it has, and for a node that it predicts that may be its own mistake.
		isNew := s.sends <= s.newUntil
		whole := isNew || (s.sends+s.phase)%refresh == 0 || predicted && list == rollback
		if len(s.state[list]) == 0 || !whole && !changed {
			continue
		}
		frame := foxwire.Frame{Ref: foxwire.Ref{ID: s.id}}
		if isNew || s.id == 0 {
			frame.Ref = foxwire.Ref{Path: s.path}
		}
		// A node that the peer may lack would void the rest of a diff. Old versions expect one packet for a tick.
		diff := !whole && s.id != 0 && !m.format.Unsplit
		if diff {
			frame.Mask = foxwire.NewMask(nil, len(s.state[list]))
		}
		for i, value := range s.values[list] {
			if diff && s.sends-value.changedAt >= repeats {
				continue
			}
			if frame.Values = append(frame.Values, value.bytes...); diff {
				frame.Mask.Set(i)
			}
		}
		m.queue(list, diff, uint32(tick+1), frame)
	}
}

// sample encodes a list's values, and reports whether any has changed lately.
func (m *mirror) sample(s *shown, list int) (changed bool, err error) {
	for i, p := range s.state[list] {
		if m.scratch, err = p.schema.Append(m.scratch[:0], p.read(m.client.World(), s.entity)); err != nil {
			return false, fmt.Errorf("%s: %w", p.name, err)
		}
		value := &s.values[list][i]
		if !bytes.Equal(value.bytes, m.scratch) {
			value.bytes, value.changedAt = append(value.bytes[:0], m.scratch...), s.sends
		}
		changed = changed || s.sends-value.changedAt < repeats
	}
	return changed, nil
}

func (m *mirror) queue(list int, diff bool, tick uint32, frame foxwire.Frame) {
	i := slices.IndexFunc(m.batches, func(b batch) bool { return b.list == list && b.diff == diff && b.Tick == tick })
	if i < 0 {
		i, m.batches = len(m.batches), append(m.batches, batch{list, diff, foxwire.Snapshot{Tick: tick}})
	}
	m.batches[i].Frames = append(m.batches[i].Frames, frame)
}

func (m *mirror) flush() {
	slices.SortStableFunc(m.batches, func(a, b batch) int { return cmp.Compare(a.Tick, b.Tick) })
	for _, b := range m.batches {
		id, diffID, mode := m.ids.FullState, m.ids.DiffState, godot.Unreliable
		if b.list == synchronized {
			id, diffID, mode = m.ids.FullSync, m.ids.DiffSync, godot.UnreliableOrdered
		}
		if b.diff {
			id = diffID
		}
		m.format.Split(b.Snapshot, func(part []byte) { m.link.command(id, part, mode) })
	}
	clear(m.batches)
	m.batches = m.batches[:0]
}
