package conn

import (
	"slices"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

const (
	blockLimit  = 3840 // bits, of a block and roughly of a packet
	clientWhole = 221  // the longest message that is not split
	clientPart  = 220
)

// blocks is the reliable stream from client to server.
type blocks struct {
	stamped    []block
	open       []ryzomwire.Action
	cost       int
	messages   int
	nextNumber uint8
}

type block struct {
	ryzomwire.Block
	first uint32 // the first packet that held it, or 0
}

func (q *blocks) push(data []byte, bits int, limits Limits, counters *Counters) error {
	if len(data) <= clientWhole {
		// As in the stock client, a message of whole bytes gains one.
		padded := make([]byte, bits/8+1)
		copy(padded, data)
		return q.pushAction(ryzomwire.Action{Code: ryzomwire.ActionGeneric, Data: padded}, limits, counters)
	}
	count := partsOf(len(data), clientPart)
	cost, err := limits.admit(q.cost, len(data), count, counters)
	if err != nil {
		return err
	}
	a := ryzomwire.Action{Code: ryzomwire.ActionMultiPart, Number: q.nextNumber, Count: uint16(count)}
	for a.Data = range slices.Chunk(slices.Clone(data), clientPart) {
		q.open = append(q.open, a)
		a.Part++
	}
	q.nextNumber++
	q.cost += cost
	q.messages++
	return nil
}

func (q *blocks) pushAction(a ryzomwire.Action, limits Limits, counters *Counters) error {
	cost, err := limits.admit(q.cost, len(a.Data), 1, counters)
	if err == nil {
		q.open = append(q.open, a)
		q.cost += cost
		q.messages++
	}
	return err
}

// stamp closes as much of the open block as fits. That is never over 200 actions.
func (q *blocks) stamp(cycle uint32) {
	n := 0
	for bits := ryzomwire.BlockBits; n < len(q.open); n++ {
		if bits += q.open[n].Bits(); bits >= blockLimit {
			break
		}
	}
	if n > 0 {
		q.stamped = append(q.stamped, block{Block: ryzomwire.Block{Cycle: cycle, Actions: slices.Clone(q.open[:n])}})
		q.open = dropFirst(q.open, n)
	}
}

func (q *blocks) write(w *bitstream.Writer, number uint32) {
	for i := 0; i < len(q.stamped) && w.Len() <= blockLimit; i++ {
		b := &q.stamped[i]
		if b.Write(w); b.first == 0 {
			b.first = number
		}
	}
}

func (q *blocks) acknowledge(ack int32) {
	n := 0
	for _, b := range q.stamped {
		if b.first == 0 || int32(b.first) > ack {
			break
		}
		n++
		for i := range b.Actions {
			a := &b.Actions[i]
			if q.cost -= len(a.Data) + ryzomwire.ActionCost; a.Code != ryzomwire.ActionMultiPart || a.Part == a.Count-1 {
				q.messages--
			}
		}
	}
	q.stamped = dropFirst(q.stamped, n)
}
