package ryzom

import (
	"cmp"
	"fmt"
	"net/netip"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/internal/conn"
	"github.com/tickwire/tickwire/compat/ryzom/internal/slots"
)

// A Peer is a server's connection to one client.
type Peer struct {
	server   *Server
	addr     netip.AddrPort
	user     uint32
	language string
	loginAt  time.Duration

	// The server's lock guards the rest.
	link     *conn.Server
	visual   slots.Sender
	database *peerDatabase
	joined   bool
	packets  int // in this tick
}

// User is the id in the peer's cookie. No two peers have the same at once.
func (p *Peer) User() uint32 { return p.user }

// Addr is where the peer's datagrams say that they come from.
func (p *Peer) Addr() netip.AddrPort { return p.addr }

// Language is the first 64 bytes of what the peer gave as that, such as "fr".
func (p *Peer) Language() string { return p.language }

// RTT is the latest time from sending a packet to reading its acknowledgement, or zero before the first.
func (p *Peer) RTT() time.Duration {
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	return p.link.Ping()
}

// Unacknowledged counts the messages that the peer has not confirmed. Once it has left, those may be lost.
func (p *Peer) Unacknowledged() int {
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	return p.link.Pending()
}

// Send encodes a message by its format, and queues it on the [Ordinary] level as SendRaw does.
func (p *Peer) Send(name string, values ...any) error {
	messages := p.server.options.Messages
	if messages == nil {
		return errNoMessages
	}
	data, err := messages.Encode(name, values...)
	if err != nil {
		return err
	}
	return p.SendRaw(Ordinary, data)
}

// SendRaw queues a copy of a whole message, with its header, and does not wait.
// When MaxQueue has no room for it, the error is an [ErrLimit] and the connection carries on.
func (p *Peer) SendRaw(level Level, data []byte) error {
	if level > Bulk {
		return fmt.Errorf("there is no level %d: they are 0 to %d", level, Bulk)
	}
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	if err := p.ended(); err != nil {
		return err
	}
	// Split, an urgent message would take a round trip for each 10 bytes.
	return p.link.Push(int(level), data, level == Urgent && len(data) <= conn.MaxWhole)
}

// Kick tells the peer to leave, after the urgent messages that are queued, and forgets it four ticks
// later whether it has heard or not. From now on sends fail, and only OnQuit and OnLeave hear of it.
// OnLeave is given [ErrKicked], joined to the reason unless that is nil. The client is not told why.
func (p *Peer) Kick(reason error) {
	why := ErrKicked
	if reason != nil {
		why = fmt.Errorf("%w: %w", ErrKicked, reason)
	}
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	p.link.Kick(why)
}

func (p *Peer) kicked() bool {
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	return p.link.Kicked()
}

var errLeft = fmt.Errorf("%w: the peer has left", ErrClosed)

// ended says why nothing more can be sent.
func (p *Peer) ended() error {
	if p.link.Kicked() || p.link.State() == conn.Disconnected {
		return cmp.Or(p.link.Err(), errLeft)
	}
	return nil
}
