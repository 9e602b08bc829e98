package realtime

import (
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
)

const (
	// A connection may have so much waiting for its room, with each packet counted as
	// packetCost more than its size. That is a second of the most that an honest one sends.
	maxPortBytes = 640 << 10
	packetCost   = 128
	// maxInboxBytes bounds all of a room's, if it stalls.
	maxInboxBytes = 64 << 20
	// keptBytes is the largest buffer that is used again.
	keptBytes = 4 << 20
)

// inbox carries what transports receive to a room's goroutine.
type inbox struct {
	mu      sync.Mutex
	filling mail
	// round counts the times that it has been emptied.
	round   uint64
	dropped uint64
	closed  bool

	emptying mail
}

type mail struct {
	letters []letter
	data    []byte
}

type letter struct {
	port *port
	at   time.Duration
	end  int32
	kind letterKind
}

type letterKind uint8

const (
	received letterKind = iota
	opened
	cut
	left
)

// port is one connection, as its transport knows it.
type port struct {
	conn driver.Conn
	// waiting is its share of the inbox in a round.
	round   uint64
	waiting int

	claim driver.Claim
	path  driver.Path
}

func (b *inbox) open(at time.Duration, claim driver.Claim, path driver.Path) *port {
	p := &port{claim: claim, path: path}
	b.note(p, at, opened)
	return p
}

func (b *inbox) drop(p *port, at time.Duration, hasLeft bool) {
	if hasLeft {
		b.note(p, at, left)
	} else {
		b.note(p, at, cut)
	}
}

func (b *inbox) note(p *port, at time.Duration, kind letterKind) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.closed {
		b.filling.letters = append(b.filling.letters, letter{p, at, int32(len(b.filling.data)), kind})
	}
}

// post copies a packet, if there is room for it.
func (b *inbox) post(p *port, at time.Duration, packet []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	m := &b.filling
	if p.round != b.round {
		p.round, p.waiting = b.round, 0
	}
	if b.closed || p.waiting > maxPortBytes || len(m.data)+packetCost*len(m.letters) > maxInboxBytes {
		b.dropped++
		return
	}
	p.waiting += len(packet) + packetCost
	m.data = append(m.data, packet...)
	m.letters = append(m.letters, letter{p, at, int32(len(m.data)), received})
}

func (b *inbox) Connect(at time.Duration, claim driver.Claim, path driver.Path) driver.Conn {
	return b.open(at, claim, path)
}

func (b *inbox) Receive(from driver.Conn, at time.Duration, packet []byte) {
	b.post(from.(*port), at, packet)
}

// deliver empties it into a core, and returns how many packets have ever found no room.
func (b *inbox) deliver(core driver.Server) (dropped uint64) {
	b.mu.Lock()
	b.filling, b.emptying, dropped = b.emptying, b.filling, b.dropped
	b.round++
	b.mu.Unlock()
	m, start := &b.emptying, int32(0)
	for _, l := range m.letters {
		switch p := l.port; l.kind {
		case received:
			core.Receive(p.conn, l.at, m.data[start:l.end])
		case opened:
			p.conn = core.Connect(l.at, p.claim, p.path)
		default:
			core.Drop(p.conn, l.at, l.kind == left)
		}
		start = l.end
	}
	clear(m.letters)
	if m.letters, m.data = m.letters[:0], m.data[:0]; cap(m.data) > keptBytes {
		*m = mail{}
	}
	return dropped
}

// close ends the connections that the core has yet to hear of, and takes no more.
func (b *inbox) close() {
	b.mu.Lock()
	unread := b.filling.letters
	b.filling, b.closed = mail{}, true
	b.mu.Unlock()
	for _, l := range unread {
		if l.kind == opened {
			l.port.path.Close()
		}
	}
}
