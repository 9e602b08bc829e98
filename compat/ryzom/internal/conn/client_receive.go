package conn

import (
	"errors"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

// maxProbes bounds the values that wait for one ACK_PROBE. Past it the oldest goes.
const maxProbes = 256

// window is what a client remembers of the packets that came.
type window struct {
	last, back int32
	lastTaken  bool
	bits       uint32
	long       ryzomwire.LongAck
}

// add records a packet, unless it is late.
func (w *window) add(number int32, taken bool) bool {
	if number <= w.last {
		return false
	}
	ahead := uint32(number - w.last)
	if w.bits <<= ahead; w.lastTaken {
		w.bits |= 1 << (ahead - 1)
	}
	for back := range min(ahead, ryzomwire.LongAckWindow) {
		w.long.Set(uint32(number)-back, back == 0 && taken)
	}
	w.last, w.lastTaken, w.back = number, taken, max(w.back, number-ryzomwire.LongAckWindow+1)
	return true
}

// Receive handles a datagram from the server.
func (c *Client) Receive(datagram []byte, now time.Duration) {
	if c.state == Disconnected {
		return
	}
	p := &c.in
	c.r.Reset(datagram)
	if err := p.Decode(&c.r, nil); err != nil {
		// Otherwise it must go unrecorded, or its batches would be acknowledged and lost.
		if c.Malformed++; !errors.Is(err, ryzomwire.ErrUnknownSystem) {
			return
		}
	}
	taken := !p.System && (c.state == Synchronize || c.state == Connected)
	if c.state != Quit && !c.window.add(int32(p.Number), taken) {
		c.Late++
		return
	}
	switch {
	case taken:
		c.take(p, now)
	case p.Is(ryzomwire.SystemServerDown):
		c.Disconnect(ErrServerDown)
	case p.Is(ryzomwire.SystemSync):
		c.synchronize(p, now)
	case c.state == Quit:
		c.quitAcked = c.quitAcked || p.Is(ryzomwire.SystemAckQuit)
	case p.Is(ryzomwire.SystemProbe):
		c.probe(p.Probe, now)
	case p.Is(ryzomwire.SystemStalled):
		c.state = Stalled
	case !p.System && c.state == Probe:
		c.timer = now
	}
}

func (c *Client) synchronize(p *ryzomwire.ServerPacket, now time.Duration) {
	if c.state == Quit {
		c.next, c.acked, c.window = 0, -1, window{}
		c.tail.Reset()
	}
	c.state, c.sync, c.syncID = Synchronize, p.Sync, p.SyncID
	c.setTick(p.Number)
	if !p.NoDigests {
		c.app.Digests(p.MsgMD5, p.DatabaseMD5)
	}
	c.sendAckSync(now)
}

func (c *Client) setTick(number uint32) { c.tick = c.sync + uint32(c.config.TicksPerPacket)*number }

func (c *Client) probe(value uint32, now time.Duration) {
	if c.state != Probe {
		c.Probes++
		c.skipTimer = c.state == Stalled
	}
	if len(c.probes) == maxProbes {
		c.Malformed++
		c.probes = slices.Delete(c.probes, 0, 1)
	}
	c.state, c.timer, c.probes = Probe, now, append(c.probes, value)
}

func (c *Client) take(p *ryzomwire.ServerPacket, now time.Duration) {
	if c.state == Synchronize {
		c.state = Connected
		for i := range c.gates {
			c.gates[i] = -1
		}
	}
	if p.Ack > c.acked && uint32(p.Ack) < c.next {
		c.acked = p.Ack
		c.measure(uint32(p.Ack), c.next-1, now)
	}
	c.blocks.acknowledge(p.Ack)
	c.setTick(p.Number)
	kicked := false
	for level, batch := range p.Levels {
		// A server that has seen the gate's packet has seen the batch acknowledged, so this is a new one.
		gate := &c.gates[ryzomwire.Channel(level, p.Number)]
		if len(batch) == 0 || p.Ack < *gate {
			continue
		}
		*gate = int32(c.next)
		for i := range batch {
			kicked = kicked || batch[i].Code == ryzomwire.ActionDisconnection
			data, ok, err := c.config.message(&c.parts, &batch[i], &c.Counters)
			if err != nil {
				c.Disconnect(err)
				return
			}
			if ok {
				c.app.Message(data)
			}
		}
	}
	if c.tail.Read(&c.r, c.tick) != nil {
		c.Malformed++
	}
	if kicked {
		c.Disconnect(ErrKicked)
	}
}
