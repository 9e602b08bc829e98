package conn

import (
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

const (
	maxLogins  = 26
	quitPeriod = 100 * time.Millisecond
	idlePeriod = 100 * time.Millisecond
)

// ClientConfig sets up a Client.
type ClientConfig struct {
	Limits
	TicksPerPacket int
	Cookie         ryzomwire.Cookie
	Language       string
	KeepTrying     bool // past the 26th LOGIN, as Khanat does
}

// A ClientApp is what a Client runs in. Slices are valid during the call.
type ClientApp interface {
	Write(datagram []byte)
	Message(data []byte)
	// Digests gives those of each SYNC that has them.
	Digests(msgMD5, databaseMD5 [16]byte)
}

// A TailReader takes the visual records.
type TailReader interface {
	// Read is given the end of each packet that is taken, after its messages.
	Read(r *bitstream.Reader, tick uint32) error
	// Reset empties the slots, when the client starts again after quitting.
	Reset()
}

// Client is the player's side of a connection. An update is Receive for each datagram, then Update.
type Client struct {
	Counters
	config ClientConfig
	app    ClientApp
	tail   TailReader

	state              State
	err                error
	next               uint32 // the number of the next packet out
	sync, syncID, tick uint32
	acked              int32
	window             window
	gates              [channels]int32
	blocks             blocks
	parts              ryzomwire.Parts
	pinger

	timer, lastNormal time.Duration // timer is that of the state
	logins            int
	probes            []uint32
	skipTimer         bool
	quitID, lastCycle uint32
	quitAcked         bool

	in  ryzomwire.ServerPacket
	r   bitstream.Reader
	out bitstream.Writer
}

// NewClient returns a client that is about to log in.
func NewClient(config ClientConfig, app ClientApp, tail TailReader, now time.Duration) *Client {
	if config.Cookie == (ryzomwire.Cookie{}) {
		config.Cookie = ryzomwire.Cookie{Address: ryzomwire.NoUser, Key: ryzomwire.NoUser, User: ryzomwire.NoUser}
	}
	return &Client{config: config, app: app, tail: tail, acked: -1, timer: now, lastNormal: longAgo}
}

// State returns where the client stands.
func (c *Client) State() State { return c.state }

// Err is why the connection ended.
func (c *Client) Err() error { return c.err }

// Tick is the server's, as of its latest SYNC or normal packet.
func (c *Client) Tick() uint32 { return c.tick }

// Pending counts the messages and targets that are not wholly acknowledged.
func (c *Client) Pending() int { return c.blocks.messages }

// Push queues a copy of a message of so many bits, in as few bytes as hold them.
func (c *Client) Push(data []byte, bits int) error {
	return c.blocks.push(data, bits, c.config.Limits, &c.Counters)
}

// Target queues a TARGET_SLOT.
func (c *Client) Target(slot, mode uint8) error {
	a := ryzomwire.Action{Code: ryzomwire.ActionTargetSlot, Slot: slot, Mode: mode}
	return c.blocks.pushAction(a, c.config.Limits, &c.Counters)
}

// Send stamps what is queued with a cycle above any before, and sends a packet if connected.
func (c *Client) Send(cycle uint32, now time.Duration) {
	c.lastCycle = cycle
	if c.blocks.stamp(cycle); c.state == Connected {
		c.sendNormal(now)
	}
}

// Idle sends a packet if the client is connected and has been silent for long.
func (c *Client) Idle(now time.Duration) {
	if c.state == Connected && now-c.lastNormal > idlePeriod {
		c.sendNormal(now)
	}
}

// Pace is Send on a new tick of the server, and otherwise Idle.
func (c *Client) Pace(now time.Duration) {
	if c.state == Connected && c.tick > c.lastCycle {
		c.Send(c.tick, now)
	} else {
		c.Idle(now)
	}
}

// Quit leaves the game, and waits for the server to start again.
func (c *Client) Quit(now time.Duration) {
	if c.state != Disconnected {
		c.state, c.quitAcked = Quit, false
		c.quitID++
		c.sendQuit(now)
	}
}

// Disconnect tells the server, once, and ends the connection.
func (c *Client) Disconnect(reason error) {
	if c.state != Disconnected {
		c.sendSystem(ryzomwire.SystemDisconnection, &ryzomwire.ClientPacket{})
		c.End(reason)
	}
}

// End is Disconnect without a word to the server.
func (c *Client) End(reason error) {
	if c.state != Disconnected {
		c.state, c.err = Disconnected, reason
		c.Undelivered += uint64(c.Pending())
	}
}

// Update checks the timer of the state.
func (c *Client) Update(now time.Duration) {
	skip, waited := c.skipTimer, now-c.timer
	c.skipTimer = false
	switch {
	case c.state == Login && waited > retryPeriod:
		c.timer = now
		c.sendSystem(ryzomwire.SystemLogin, &ryzomwire.ClientPacket{Cookie: c.config.Cookie, Language: []byte(c.config.Language)})
		if c.logins++; c.logins == maxLogins && !c.config.KeepTrying {
			c.Disconnect(ErrNoAnswer)
		}
	case c.state == Synchronize && waited > retryPeriod:
		c.sendAckSync(now)
	case c.state == Probe && !skip && (len(c.probes) > 0 || waited > retryPeriod):
		c.sendSystem(ryzomwire.SystemAckProbe, &ryzomwire.ClientPacket{Probes: c.probes})
		c.timer, c.probes = now, c.probes[:0]
	case c.state == Quit && !c.quitAcked && waited > quitPeriod:
		c.sendQuit(now)
	}
}

// Due is the time after which Update or Pace has something to send, if no datagram comes first.
func (c *Client) Due() (at time.Duration, ok bool) {
	switch {
	case c.state == Connected:
		return c.lastNormal + idlePeriod, true
	case c.state == Probe && len(c.probes) > 0:
		return c.timer, true
	case c.state == Login, c.state == Synchronize, c.state == Probe:
		return c.timer + retryPeriod, true
	default:
		return c.timer + quitPeriod, c.state == Quit && !c.quitAcked
	}
}

func (c *Client) sendQuit(now time.Duration) {
	c.timer = now
	c.sendSystem(ryzomwire.SystemQuit, &ryzomwire.ClientPacket{QuitID: c.quitID})
}

func (c *Client) sendAckSync(now time.Duration) {
	c.timer = now
	c.sendSystem(ryzomwire.SystemAckSync, &ryzomwire.ClientPacket{
		FrontAck: uint32(c.window.last), BackAck: uint32(c.window.back), LongAck: c.window.long, SyncID: c.syncID,
	})
}

func (c *Client) sendSystem(code ryzomwire.SystemCode, p *ryzomwire.ClientPacket) {
	p.Header = ryzomwire.Header{Number: c.next, System: true, Code: code}
	p.Write(&c.out)
	c.flush()
}

func (c *Client) sendNormal(now time.Duration) {
	p := ryzomwire.ClientPacket{Header: ryzomwire.Header{Number: c.next}, Ack: c.window.last, AckBits: c.window.bits}
	p.Write(&c.out)
	c.blocks.write(&c.out, c.next)
	c.lastNormal = now
	c.note(c.next, now)
	c.flush()
}

func (c *Client) flush() {
	c.app.Write(c.out.Bytes())
	c.out.Reset(c.out.Bytes())
	c.next++
}
