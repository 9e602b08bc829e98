package realtime

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/poll"
)

// pollable is a connection that the rooms can read and write themselves.
type pollable interface {
	carrier.Conn
	Raw() *poll.Conn
	ReadFrame(buffer []byte) (message []byte, whole bool, err error)
}

// polledPath is the path of a pollable connection. Its goroutine only waits for the end.
type polledPath struct {
	conn                                     pollable
	inbox                                    *inbox
	port                                     *port
	pace                                     pace
	packetsIn, bytesIn, packetsOut, bytesOut atomic.Uint64

	ended   chan error
	failed  bool
	close   sync.Once
	closing chan struct{}
}

func newPolledPath(conn pollable) *polledPath {
	return &polledPath{conn: conn, ended: make(chan error, 1), closing: make(chan struct{})}
}

func (p *polledPath) Readable(at time.Duration, scratch []byte) (resume time.Duration) {
	for !p.failed {
		packet, whole, err := p.conn.ReadFrame(scratch)
		if errors.Is(err, poll.ErrDrained) {
			break
		}
		if resume = p.pace.charge(at, len(packet)); whole {
			p.packetsIn.Add(1)
			p.bytesIn.Add(uint64(len(packet)))
			p.inbox.post(p.port, at, packet)
		}
		if p.failed = err != nil; p.failed {
			p.ended <- err
		}
	}
	return resume
}

// wait returns why the connection has ended, once it is out of the set.
func (p *polledPath) wait(h *Hub) error {
	defer h.streams.Remove(p.conn.Raw())
	select {
	case err := <-p.ended:
		return err
	case <-p.closing:
	}
	p.conn.Close()
	for deadline := mono.Now() + carrier.ClosePatience; mono.Now() < deadline; {
		select {
		case err := <-p.ended:
			return err
		case <-time.After(pause):
		}
		// While a room is left to read the client's answer, this would only keep it from the set.
		if h.ticking.Load() == 0 {
			h.streams.Drain(mono.Now() + pause)
		}
	}
	return nil
}

func (p *polledPath) Medium() driver.Medium { return p.conn.Medium() }

func (p *polledPath) Send(_ int, packet []byte) {
	// The reader finds out why it has failed.
	if p.conn.Write(packet) == nil {
		p.packetsOut.Add(1)
		p.bytesOut.Add(uint64(len(packet)))
	}
}

func (p *polledPath) Bytes() (in, out uint64) { return p.bytesIn.Load(), p.bytesOut.Load() }

func (p *polledPath) Traffic() driver.Traffic {
	return driver.Traffic{PacketsIn: p.packetsIn.Load(), BytesIn: p.bytesIn.Load(), PacketsOut: p.packetsOut.Load(), BytesOut: p.bytesOut.Load()}
}

func (p *polledPath) Close() { p.close.Do(func() { close(p.closing) }) }
