package realtime

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/secure"
)

// maxLocalPackets bounds each queue of a pipe. Beyond it packets are lost, as
// on any network, so that neither side waits for the other.
const maxLocalPackets = 4096

type localPacket struct {
	conn driver.Conn
	at   time.Duration
	data []byte
}

// Pipe is the transport of a client in the server's own process.
type Pipe struct {
	server   *Server
	conn     driver.Conn
	toClient chan localPacket
	up, down atomic.Uint64 // bytes
	finish   sync.Once
	finished chan struct{}
	stopped  chan struct{}
}

// NewPipe returns a pipe, which Join connects.
func (s *Server) NewPipe() *Pipe {
	return &Pipe{
		server: s, toClient: make(chan localPacket, maxLocalPackets),
		finished: make(chan struct{}), stopped: make(chan struct{}),
	}
}

// Join returns once the client's core has joined.
func (p *Pipe) Join(ctx context.Context, core driver.Client, player, room string) error {
	if err := p.server.Do(func() { p.conn = p.server.core.Connect(Now(), player, room, pipeEnd{p, false}) }); err != nil {
		return err
	}
	core.Start(pipeEnd{p, true})
	go p.run(core)
	poll := time.NewTicker(time.Millisecond)
	defer poll.Stop()
	for {
		joined, err := core.Progress()
		if joined {
			return nil
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			core.Abandon()
			p.Wait()
			return err
		}
		<-poll.C
	}
}

func (p *Pipe) run(core driver.Client) {
	defer close(p.stopped)
	upkeep := time.NewTicker(link.KeepAlive / 2)
	defer upkeep.Stop()
	for {
		select {
		case packet := <-p.toClient:
			core.Receive(packet.at, packet.data)
		case <-upkeep.C:
			core.Upkeep()
		case <-p.finished:
			return
		}
	}
}

// Wait blocks until the client's core has closed its path.
func (p *Pipe) Wait() { <-p.stopped }

type pipeEnd struct {
	*Pipe
	client bool
}

// Size is that of UDP, so that the host's game behaves as the guests' does.
func (pipeEnd) Size() (maxPacket, overhead int) { return secure.MaxPayload, 0 }

func (e pipeEnd) Send(_ int, packet []byte) {
	queue, sent := e.toClient, &e.down
	if e.client {
		queue, sent = e.server.local, &e.up
	}
	sent.Add(uint64(len(packet)))
	select {
	case queue <- localPacket{e.conn, Now(), slices.Clone(packet)}:
	default:
	}
}

func (e pipeEnd) Bytes() (in, out uint64) {
	if e.client {
		return e.down.Load(), e.up.Load()
	}
	return e.up.Load(), e.down.Load()
}

func (e pipeEnd) Close() {
	if e.client {
		e.finish.Do(func() { close(e.finished) })
	}
}
