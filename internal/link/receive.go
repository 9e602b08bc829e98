package link

import (
	"encoding/binary"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
)

// parsed is a packet's header. It is read whole before any of it is acted on,
// so that a malformed packet changes nothing.
type parsed struct {
	ack    acknowledgement
	chunks []chunkHeader
	bodies []byte
}

// Receive takes a packet that arrived at the given time. One that is ahead of
// its turn is held, so call Release after each batch.
func (l *Link) Receive(at time.Duration, packet []byte, h Handler) {
	if len(packet) < 2 || len(packet) > l.config.MaxPacket {
		l.stats.Malformed++
		return
	}
	l.stats.PacketsIn++
	l.stats.BytesIn += uint64(len(packet))
	ahead := int16(binary.LittleEndian.Uint16(packet) - uint16(l.receipts.newest))
	number := l.receipts.newest + uint64(ahead)
	switch {
	case ahead == 1:
		if l.process(number, at, packet, h); len(l.reorder.held) == 0 {
			return
		}
		l.reorder.needed = true
	case ahead > 1:
		if l.reorder.hold(number, at, packet); l.parse(packet) {
			h.Preview(&l.reader)
		}
	default:
		l.receiveLate(uint(-int(ahead)), at, packet, h)
		return
	}
	for len(l.reorder.held) > 0 &&
		(l.reorder.held[0].number <= l.receipts.newest+1 || len(l.reorder.held) > maxHeld) {
		l.processHeld(h)
	}
}

// Release stops waiting for missing packets that have had their chance.
func (l *Link) Release(now time.Duration, h Handler) {
	for len(l.reorder.held) > 0 {
		if first := &l.reorder.held[0]; first.number > l.receipts.newest+1 && now-first.at < l.reorder.patience {
			return
		}
		l.processHeld(h)
	}
}

func (l *Link) processHeld(h Handler) {
	first := l.reorder.take()
	if first.number > l.receipts.newest+1 {
		l.reorder.gaveUp(first.at)
	}
	if first.number > l.receipts.newest {
		l.process(first.number, first.at, first.data, h)
	}
}

func (l *Link) parse(packet []byte) bool {
	l.reader = bits.NewReader(packet)
	l.reader.Skip(16)
	l.parsed.ack.read(&l.reader, l.sent)
	l.parsed.readChunks(&l.reader)
	return !l.reader.Failed()
}

func (l *Link) process(number uint64, at time.Duration, packet []byte, h Handler) {
	if !l.parse(packet) {
		l.stats.Malformed++
		return
	}
	l.heardAt, l.arrivedAt = max(l.heardAt, at), at
	l.resolve(&l.parsed.ack, at, h)
	if !l.receipts.record(number, at, &l.parsed.ack, l.sent) {
		return
	}
	bodies := l.parsed.bodies
	for _, header := range l.parsed.chunks {
		if !l.lanes.receive(header, bodies[:header.size], l.config.MaxIncoming, h) {
			l.stats.Malformed++
		}
		bodies = bodies[header.size:]
	}
	h.Payload(&l.reader)
}

// receiveLate salvages what promises no order.
func (l *Link) receiveLate(behind uint, at time.Duration, packet []byte, h Handler) {
	l.stats.Late++
	if !l.receipts.firstSight(behind) || !l.parse(packet) {
		return
	}
	l.reorder.sawLate(at)
	bodies := l.parsed.bodies
	for _, header := range l.parsed.chunks {
		if header.lane == Unreliable && !header.split {
			h.Message(Unreliable|header.tag, bodies[:header.size])
		}
		bodies = bodies[header.size:]
	}
	h.Preview(&l.reader)
}

// resolve gives a verdict to each packet that ack covers for the first time.
func (l *Link) resolve(ack *acknowledgement, at time.Duration, h Handler) {
	l.resolved = max(l.resolved, ack.newest)
	l.receipts.forget(ack.newest)
	gaps := ack.gaps
	for l.inFlight.Len() > 0 && l.inFlight.At(0).number <= ack.newest {
		sent := *l.inFlight.Pop()
		for len(gaps) > 0 && gaps[len(gaps)-1].last < sent.number {
			gaps = gaps[:len(gaps)-1]
		}
		delivered := len(gaps) == 0 || sent.number < gaps[len(gaps)-1].first
		if !delivered {
			l.stats.Lost++
		}
		if sent.number == ack.newest && ack.held >= 0 {
			rtt := max(at-sent.at-ack.held, 0)
			l.estimate.sample(rtt)
			l.budget.sample(&sent, rtt)
		}
		l.estimate.verdict(delivered)
		l.budget.verdict(&sent, delivered, at)
		for range sent.chunks {
			l.lanes.verdict(delivered)
		}
		h.Verdict(sent.number, delivered)
	}
	l.budget.adjust(at)
}
