// Package link turns a stream of unreliable packets into a connection: exact
// verdicts, round-trip and loss estimates, a send budget, and message lanes.
// It is the same over every transport, and has no socket, clock or goroutine.
//
// A packet is
//
//	number, acknowledgement, chunk headers, payload, padding, chunk bodies
//
// The payload belongs to the caller. Nothing is retransmitted as it was sent.
// Instead each packet gets one verdict, in send order, and "lost" means that
// the peer will never process its payload. docs/wire.md has the bits.
package link

import (
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/warm"
)

const (
	// MaxHeader bounds the bytes that the number and acknowledgement take.
	MaxHeader = 320
	// KeepAlive is the longest that a link should go without sending.
	KeepAlive = 100 * time.Millisecond

	// maxInFlight bounds the packets that await a verdict.
	maxInFlight = 1024
	// maxUnacknowledged keeps 16-bit packet numbers unambiguous. A peer that
	// talks but leaves this many unacknowledged has timed out.
	maxUnacknowledged = 1 << 14
	// stallAfter is how much longer than two round trips a packet may await
	// its verdict before the link sends only keep-alives.
	stallAfter = time.Second
	// A stream loses nothing, so what is sent into a stall only delays what is newer.
	streamStallAfter = 250 * time.Millisecond
)

// Handler takes what a link receives.
type Handler interface {
	// Verdict says whether the peer processed one of our packets.
	Verdict(number uint64, delivered bool)
	// Message delivers a whole message, which is valid during the call.
	Message(lane Lane, data []byte)
	// Payload delivers the rest of a packet, after its messages.
	Payload(r *bits.Reader)
	// Preview shows the payload of a packet that has come out of turn, for what
	// needs no order. Payload may follow later, or never.
	Preview(r *bits.Reader)
}

// Config sets a link's limits.
type Config struct {
	// MaxPacket is the transport's packet size, and Overhead what the layers
	// below add to each packet, both in bytes.
	MaxPacket, Overhead int
	// Stream says that the transport delivers every packet, in order.
	Stream bool
	// MaxRate caps the bytes sent in a second.
	MaxRate int
	// Period is the usual time between sends.
	Period time.Duration
	// Timeout is how long the peer may stay silent.
	Timeout time.Duration
	// MaxIncoming bounds the size of a received message.
	MaxIncoming int
	// FirstNumber starts the counts of packets and chunks there, to try their
	// wrap. Both ends need the same, and on a real wire it is zero.
	FirstNumber uint64
}

// Stats counts a link's traffic.
type Stats struct {
	PacketsOut, PacketsIn, Lost uint64
	BytesOut, BytesIn           uint64
	Malformed, Late             uint64
}

// Link is one end of a connection.
type Link struct {
	config Config
	stats  Stats

	sent, resolved  uint64 // the newest packet sent, and with a verdict
	inFlight        queue.Ring[sentPacket]
	sentAt, heardAt time.Duration
	arrivedAt       time.Duration
	receipts        receipts
	estimate        estimate
	budget          budget
	reorder         reorder
	reader          bits.Reader
	parsed          parsed
	lanes           lanes
}

type sentPacket struct {
	number uint64
	at     time.Duration
	size   int32
	chunks int32 // reliable chunks that it carried
}

// Init readies a zero link.
func (l *Link) Init(config Config, now time.Duration) {
	l.config, l.heardAt, l.sentAt = config, now, now-KeepAlive
	l.sent, l.resolved, l.receipts.newest, l.lanes.first = config.FirstNumber, config.FirstNumber, config.FirstNumber, config.FirstNumber
	l.reorder.patience = maxPatience
	l.budget.init(config, now)
}

// SetTimeout replaces Config.Timeout.
func (l *Link) SetTimeout(timeout time.Duration) { l.config.Timeout = timeout }

// Warm reads what an ordinary packet needs beyond the Link itself.
func (l *Link) Warm() warm.Sum { return l.inFlight.Warm(1) }

// Stats returns the counters.
func (l *Link) Stats() Stats { return l.stats }

// RTT returns the smoothed round trip and its mean deviation.
func (l *Link) RTT() (mean, jitter time.Duration) { return l.estimate.rtt, l.estimate.jitter }

// Loss returns the recent share of our packets that did not arrive.
func (l *Link) Loss() float64 { return l.estimate.loss }

// Rate returns the bytes a second that the budget allows.
func (l *Link) Rate() int { return int(l.budget.rate) }

// Silence returns how long the peer has not been heard.
func (l *Link) Silence(now time.Duration) time.Duration { return now - l.heardAt }

// Arrived returns when the packet being processed did.
func (l *Link) Arrived() time.Duration { return l.arrivedAt }

// Idle returns how long nothing has been sent.
func (l *Link) Idle(now time.Duration) time.Duration { return now - l.sentAt }

// TimedOut reports whether the peer has gone silent or stopped acknowledging.
func (l *Link) TimedOut(now time.Duration) bool {
	return l.Silence(now) > l.config.Timeout || l.sent-l.resolved >= maxUnacknowledged ||
		l.inFlight.Len() > 0 && now-l.inFlight.At(0).at > l.config.Timeout+stallAfter
}

// Budget returns how many bytes may be sent now. At zero, only keep-alives go.
func (l *Link) Budget(now time.Duration) int {
	credit := l.budget.refill(now)
	patience := stallAfter + 2*l.estimate.rtt
	if l.config.Stream {
		patience = streamStallAfter + l.estimate.rtt
	}
	if l.Full() || l.inFlight.Len() > 0 && now-l.inFlight.At(0).at > patience+l.config.Period {
		return 0
	}
	return max(credit, 0)
}

// Full reports that further packets get no verdict, so must carry nothing.
func (l *Link) Full() bool { return l.inFlight.Len() >= maxInFlight }

// WantMore says that the budget held something back, so it is worth raising.
func (l *Link) WantMore() { l.budget.limited = true }

// Packet is scratch space in which to build packets. One serves many links.
type Packet struct {
	bits.Writer
	// Number identifies the packet in its verdict.
	Number uint64
	bodies []byte
	limit  int
}

// Room returns how many more bits fit.
func (p *Packet) Room() int { return 8*(p.limit-len(p.bodies)) - p.Len() }

// Begin starts a packet with about messageBytes of queued messages, and
// returns how many it took, as Waiting counts them. The caller writes the
// payload, for which at least one byte is left, and calls Finish.
func (l *Link) Begin(p *Packet, now time.Duration, messageBytes int) int {
	l.sent++
	p.Reset()
	p.Number, p.bodies, p.limit = l.sent, p.bodies[:0], l.config.MaxPacket
	p.Write(l.sent&0xffff, 16)
	l.receipts.write(&p.Writer, now)

	used, chunks := 0, 0
	if messageBytes > 0 && l.lanes.waiting > 0 && !l.Full() {
		used, chunks = l.lanes.write(p, now, messageBytes)
	}
	if l.lanes.farewell != nil {
		l.lanes.writeFarewell(p)
	}
	p.Bool(false)
	if !l.Full() {
		*l.inFlight.Push() = sentPacket{number: l.sent, at: now, chunks: int32(chunks)}
	}
	return used
}

// LastWord returns the nth packet after the last, with nothing in it but a farewell.
// It is for a link that sends no more, and reads nothing that receiving writes.
func (l *Link) LastWord(n uint64, reason []byte) []byte {
	var p Packet
	p.Write((l.sent+n)&0xffff, 16)
	p.Write(holdUnknown<<16, 24)
	p.Bool(false)
	chunkHeader{lane: Farewell, last: true, size: len(reason)}.write(&p, reason)
	p.Write(0, 2) // no more chunks, and no state
	p.Write(0, uint(-p.Len()&7))
	p.Bits(p.bodies, 8*len(p.bodies))
	return p.Bytes()
}

// Finish returns the packet's bytes, which are valid until p is used again.
func (l *Link) Finish(p *Packet, now time.Duration) []byte {
	if len(p.bodies) > 0 {
		p.Write(0, uint(-p.Len()&7))
		p.Bits(p.bodies, 8*len(p.bodies))
	}
	data := p.Bytes()
	size := len(data) + l.config.Overhead
	if last := l.inFlight.At(l.inFlight.Len() - 1); last.number == p.Number {
		last.size = int32(size)
	}
	l.budget.credit -= float64(size)
	l.sentAt = now
	l.stats.PacketsOut++
	l.stats.BytesOut += uint64(len(data))
	return data
}
