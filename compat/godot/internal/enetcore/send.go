package enetcore

import (
	"fmt"
	"math"
	"time"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

// sender is a Peer's outgoing half.
type sender struct {
	queue  list // waits for the window: reliable commands, and ordered ones that follow them
	loose  list // the other unreliable commands
	flying list // sent and not acknowledged, by the time of the last transmission

	queued   int // the cost of all three
	inFlight int // the bytes of flying, as they are on the wire
	group    uint16

	serial      uint64
	ackedSerial uint64 // the latest transmission known to have arrived
	lostSerial  uint64 // transmissions up to this one are being repeated
	backoff     uint8
	resent      uint64

	ackedAt           time.Duration
	roundTrip, jitter time.Duration
	measured          bool
	measuredStamp     uint16
}

// Send queues a copy of a message, whole or not at all.
func (p *Peer) Send(channel uint8, mode Mode, data []byte) error {
	config := &p.host.config
	switch {
	case p.state != connected:
		return ErrClosed
	case int(channel) >= p.channelCount:
		return fmt.Errorf("%w: %d, where the connection has %d", ErrChannel, channel, p.channelCount)
	case mode > Unsequenced:
		return fmt.Errorf("enet: mode %d is unknown", mode)
	case len(data) > config.MaxMessage:
		return p.host.tooLarge(uint64(len(data)))
	}
	pieceSize := p.mtu - wire.MaxHeader - wire.Fragment.Size()
	pieces := max(1, (len(data)+pieceSize-1)/pieceSize)
	if p.queued > cost(&wire.Command{}) && p.queued+len(data)+pieces*overhead > config.MaxQueue {
		return ErrQueueFull // but any message may follow a mere PING
	}

	ch := p.channel(channel)
	c := wire.Command{Channel: channel, Payload: data}
	switch {
	case mode == Unsequenced && pieces == 1:
		p.group++
		c.Kind, c.Flags, c.Sub = wire.Unsequenced, wire.NoSequence, p.group
	case mode == Reliable || ch.sentOrdered == math.MaxUint16 || pieces > 1 && !config.UnreliableFragments:
		c.Kind, c.Flags = wire.Reliable, wire.WantsAck
		if pieces > 1 {
			c.Kind, c.Sub = wire.Fragment, ch.sent+1
		}
	default:
		ch.sentOrdered++
		c.Kind, c.Seq, c.Sub = wire.Unreliable, ch.sent, ch.sentOrdered
		if pieces > 1 {
			c.Kind = wire.UnreliableFragment
		}
	}
	if pieces > 1 {
		c.Count, c.Total = uint32(pieces), uint32(len(data))
	}
	for i := range pieces {
		offset := i * pieceSize
		c.Number, c.Offset, c.Payload = uint32(i), uint32(offset), data[offset:min(offset+pieceSize, len(data))]
		p.enqueue(ch, &c)
	}
	if p.host.shed(); p.state == ended {
		return ErrMemory
	}
	return nil
}

func (p *Peer) sendControl(c wire.Command) {
	c.Flags, c.Channel = wire.WantsAck, wire.Control
	p.enqueue(&p.control, &c)
}

func (p *Peer) enqueue(ch *channel, c *wire.Command) {
	k := clonePacket(c)
	p.serial++
	k.serial = p.serial
	if k.Flags&wire.WantsAck != 0 {
		ch.sent, ch.sentOrdered = ch.sent+1, 0
		k.Seq = ch.sent
	}
	if k.Flags&wire.WantsAck != 0 || k.Kind != wire.Unsequenced && ch.unsent > 0 {
		ch.unsent++
		p.queue.push(k)
	} else {
		p.loose.push(k)
	}
	p.queued += cost(c)
	p.host.memory += cost(c)
	p.wake()
}

func (p *Peer) discard(k *packet) {
	p.queued -= cost(&k.Command)
	p.host.memory -= cost(&k.Command)
	k.free()
}

// compose packs one datagram: acknowledgements, then what was lost, then what is new. It gives nil
// if there is nothing to send, and says whether something did not fit.
func (p *Peer) compose(now time.Duration, buffer []byte) (datagram []byte, full bool) {
	if p.state == draining && p.queued == 0 {
		p.state, p.closeBy = leaving, now+farewellWait
		p.sendControl(wire.Command{Kind: wire.Disconnect, Data: p.farewell})
	}
	b, header := buffer[:wire.MaxHeader], p.header()
	for p.acks.len() > 0 && !full {
		if full = len(b)+wire.Ack.Size() > p.mtu; !full {
			c := p.acks.pop().command()
			b = c.Append(b)
		}
	}
	for !full {
		k, from := p.next(now)
		if k == nil {
			break
		}
		if from == &p.flying && now-k.firstAt >= p.host.config.Timeout {
			p.Fail(0, ErrTimeout)
			return nil, false
		}
		if full = len(b)+k.Size() > p.mtu; !full {
			b = k.Append(b)
			header.Timed = header.Timed || k.Flags&wire.WantsAck != 0
			p.markSent(now, k, from)
		}
	}
	if len(b) == wire.MaxHeader {
		return nil, false
	}
	if header.Time = stamp(now); !header.Timed {
		b = b[2:]
	}
	header.Append(b[:0])
	return b, full
}

// next picks the command to send. New ones keep the order of Send unless the window is shut.
func (p *Peer) next(now time.Duration) (k *packet, from *list) {
	if k = p.flying.head; k != nil && p.resendAt(k) <= now {
		return k, &p.flying
	}
	if k = p.queue.head; k != nil && (p.loose.head == nil || k.serial < p.loose.head.serial) && p.windowAdmits(k) {
		return k, &p.queue
	}
	return p.loose.head, &p.loose
}

func (p *Peer) windowAdmits(k *packet) bool {
	return k.Flags&wire.WantsAck == 0 ||
		p.inFlight+k.Size() <= p.window && p.channel(k.Channel).unacked.len() < maxSpan
}

func (p *Peer) markSent(now time.Duration, k *packet, from *list) {
	if from == &p.flying {
		p.noteLoss(now, k)
	}
	from.remove(k)
	if from == &p.queue {
		p.channel(k.Channel).unsent--
	}
	if k.Flags&wire.WantsAck == 0 {
		p.discard(k)
		return
	}
	if from == &p.queue {
		k.firstAt = now
		p.inFlight += k.Size()
		p.channel(k.Channel).unacked.push(k)
	}
	p.serial++
	k.serial, k.sentAt = p.serial, now
	p.flying.push(k)
}

// noteLoss backs off once for all the commands that one silence has made overdue.
func (p *Peer) noteLoss(now time.Duration, k *packet) {
	p.resent++
	if k.serial <= p.lostSerial || k.serial < p.ackedSerial {
		return
	}
	for ; k != nil && p.resendAt(k) <= now; k = k.next {
		p.lostSerial = k.serial
	}
	p.backoff = min(p.backoff+1, 6)
}

func (p *Peer) receiveAck(now time.Duration, c *wire.Command) {
	if c.Channel != wire.Control && int(c.Channel) >= len(p.channels) {
		return
	}
	ch := p.channel(c.Channel)
	if ch.unacked.len() == 0 {
		return
	}
	i := int(c.Sub - (*ch.unacked.at(0)).Seq)
	if i >= ch.unacked.len() || *ch.unacked.at(i) == nil {
		return
	}
	k := *ch.unacked.at(i)
	// The echoed time tells which transmission arrived.
	sample := time.Duration(stamp(now)-c.Time) * time.Millisecond
	if c.Time == stamp(k.sentAt) {
		sample, p.ackedSerial = now-k.sentAt, max(p.ackedSerial, k.serial)
	}
	if sample <= now-k.firstAt+time.Millisecond && (c.Time != p.measuredStamp || !p.measured) {
		p.measure(sample)
		p.measuredStamp = c.Time
	}
	if k.Kind == wire.Disconnect {
		p.end(nil)
		return
	}
	p.retire(now, ch, i)
}

// retire forgets the command at a place in a channel's unacked.
func (p *Peer) retire(now time.Duration, ch *channel, i int) {
	k := *ch.unacked.at(i)
	*ch.unacked.at(i) = nil
	for ch.unacked.len() > 0 && *ch.unacked.at(0) == nil {
		ch.unacked.pop()
	}
	p.flying.remove(k)
	p.inFlight -= k.Size()
	p.discard(k)
	p.ackedAt, p.backoff = now, 0
	p.wake()
}
