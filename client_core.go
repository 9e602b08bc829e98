package tickwire

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/link"
)

// maxInbox bounds the bytes of messages that wait for a Poll. Unreliable ones
// may take only half, so that they cannot end the connection.
const maxInbox = 16 << 20

// maxUnread bounds the packets that wait to be decoded.
const maxUnread = 32

// clientCore is a Client as its transport and its link see it. It keeps up
// with the network in the wire form, and never touches the world. Its methods
// run under the client's lock.
type clientCore Client

func (c *clientCore) start(path driver.Path) {
	now := c.now()
	c.open(now, path, link.Config{
		MaxRate: defaultBandwidth, Period: link.KeepAlive, Timeout: defaultTimeout, MaxIncoming: link.MaxQueuedBytes,
		FirstNumber: c.firstNumber,
	})
	c.send(now, true)
}

func (c *clientCore) receive(at time.Duration, packet []byte) {
	// Decoding waits for the next Poll or Upkeep, as the answer would anyway. The
	// ghosts then come into the cache once a frame instead of twice.
	if c.unread.add(at, packet); !c.mayWait || len(c.unread.packets) >= maxUnread {
		c.readPackets()
	}
	c.signal()
}

func (c *clientCore) signal() {
	select {
	case c.ready <- struct{}{}:
	default:
	}
}

func (c *clientCore) readPackets() {
	c.unread.drain(c.read)
	c.mayWait = c.why == nil && c.joined()
}

func (c *clientCore) read(at time.Duration, packet []byte) {
	if c.path == nil || c.released {
		return
	}
	c.receivedAt = at
	c.link.Receive(at, packet, c)
	c.link.Release(at, c)
	// Joining and closing do not wait for a Poll.
	if c.why != nil || !c.joined() {
		c.send(at, true)
	}
}

func (c *clientCore) upkeep() {
	now := c.now()
	c.watch(now)
	c.send(now, c.why != nil)
	c.signal()
}

func (c *clientCore) fail(err error) {
	c.readPackets() // a farewell may be among them
	c.close(c.now(), newDisconnect(reasonForTransport(err), err.Error()))
	c.release()
}

func (c *clientCore) abandon() {
	c.hearFarewell(c.now(), []byte{byte(Left)})
	c.send(c.now(), true)
	c.release()
}

func reasonForTransport(err error) Reason {
	switch {
	case errors.Is(err, driver.ErrIncompatible):
		return Incompatible
	case errors.Is(err, driver.ErrFull):
		return Full
	case errors.Is(err, driver.ErrTimeout):
		return TimedOut
	}
	return Refused
}

func (c *clientCore) joined() bool {
	c.hasJoined = c.hasJoined || c.receiver != nil && c.receiver.Has(worldEntity.id())
	return c.hasJoined
}

func (c *clientCore) watch(now time.Duration) {
	if c.readPackets(); c.path != nil && !c.released {
		c.receivedAt = max(c.receivedAt, now)
		c.link.Release(now, c)
		c.peer.watch(now)
	}
}

func (c *clientCore) release() {
	if !c.released && c.path != nil {
		c.path.Close()
	}
	c.released = true
	c.signal()
}

// send writes packets if due is set, or if messages or a keep-alive call for it.
func (c *clientCore) send(now time.Duration, due bool) {
	if c.path == nil || c.released {
		return
	}
	if c.finished {
		c.release()
		return
	}
	c.mayWait = c.mayWait && c.why == nil
	c.tellCrowding(now)
	c.prepareFarewell(now, c.writes.settled())
	budget := c.link.Budget(now)
	if c.link.Waiting() > budget {
		c.link.WantMore()
	}
	messages := min(budget, c.link.Waiting())
	// Writes go once a tick, or sooner to be ahead of a message.
	writing := (due || messages > 0 || c.link.Idle(now) >= link.KeepAlive) && budget > 0 && c.farewell == 0
	due = due || c.finished || c.link.Idle(now) >= link.KeepAlive
	// Any packet repeats the input, which counts most when ticks are far apart.
	var input *bits.Writer
	if (due || messages > 0) && c.recorder != nil && c.why == nil {
		input = c.recorder.Encode()
	}
	for due || messages > 0 {
		allowance := messages
		if input != nil || writing && c.writes.waiting() {
			allowance = min(messages, 128) // which leaves room for both
		}
		used := c.link.Begin(&c.packet, now, allowance)
		if messages -= used; used == 0 {
			messages = 0
		}
		reserved := 0
		if input != nil && c.packet.Room() >= input.Len()+2 {
			reserved = input.Len()
		}
		wrote := c.writes.write(&c.packet, writing && !c.link.Full(), reserved+2)
		if c.packet.Bool(reserved > 0); reserved > 0 {
			c.packet.Bits(input.Bytes(), reserved)
			c.recorder.Sent(c.packet.Number)
		}
		packet := c.link.Finish(&c.packet, now)
		c.path.Send(0, packet)
		budget -= len(packet)
		input, due = nil, (wrote || used > 0) && writing && c.writes.waiting() && budget > 0
	}
	if c.finished {
		c.release()
	}
}

// tellCrowding has the server hold off other players' commands while the game is
// not polling, or they could fill the inbox and so end the connection.
func (c *clientCore) tellCrowding(now time.Duration) {
	if crowded := c.inbox.size() > maxInbox/8; crowded != c.crowded {
		message := []byte{controlCrowded, 0}
		if crowded {
			message[1] = 1
		}
		if _, err := c.link.Send(now, link.Control, message); err == nil {
			c.crowded = crowded
		}
	}
}

func (c *clientCore) Verdict(number uint64, delivered bool) {
	if c.writes.verdict(number, delivered); c.recorder != nil {
		c.recorder.Verdict(number, delivered)
	}
	c.verdict(number, delivered)
}

func (c *clientCore) abort(reason Reason, detail string) {
	c.close(c.receivedAt, newDisconnect(reason, detail))
}

func (c *clientCore) Message(lane link.Lane, data []byte) {
	switch {
	case lane == link.Farewell:
		c.hearFarewell(c.receivedAt, data)
	case c.why != nil:
	case lane == link.Control:
		c.control(data)
	case lane == link.Bulk && c.receiver != nil:
		r := bits.NewReader(data)
		if c.receiver.ReadBulk(&r); r.Failed() {
			c.abort(ProtocolError, "a large entity could not be decoded")
		}
	case lane&^link.Tagged < link.Reliable && c.inbox.size() > maxInbox/2:
	case c.inbox.size()+c.heldBytes > maxInbox:
		c.abort(Overwhelmed, fmt.Sprintf("over %d bytes of reliable messages were waiting for Poll", maxInbox))
	default:
		c.inbox.add(struct{}{}, lane, data)
	}
}

func (c *clientCore) Payload(r *bits.Reader) {
	if c.receiver == nil || c.why != nil {
		return
	}
	if c.receiver.ReadTick(r) {
		c.readPreface(r)
		c.receiver.Read(r)
	}
	if r.Failed() {
		c.abort(ProtocolError, "a packet's state could not be decoded")
	}
}

// Preview has nothing to take: state needs its order.
func (c *clientCore) Preview(*bits.Reader) {}

func (c *clientCore) control(data []byte) {
	switch {
	case len(data) > 1 && data[0] == controlWelcome && c.receiver == nil:
		c.welcome(data)
	case len(data) > 0 && data[0] == controlConstant && c.receiver != nil && c.constantBytes+len(data) <= maxConstantBytes:
		c.constants = append(c.constants, slices.Clone(data))
		c.constantBytes += len(data)
	default:
		c.abort(ProtocolError, "an unexpected control message")
	}
}
