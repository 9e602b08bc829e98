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
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/secure"
)

// maxLocalPackets bounds what waits for a pipe's client. Beyond it packets are lost,
// as on any network, so that the tick never waits.
const maxLocalPackets = 4096

type localPacket struct {
	at   time.Duration
	data []byte
}

// Pipe is the transport of a client in the server's own process.
type Pipe struct {
	room     *Room
	port     *port
	toClient chan localPacket
	up, down atomic.Uint64 // bytes
	finish   sync.Once
	finished chan struct{}
	stopped  chan struct{}
}

// NewPipe returns a pipe, which Join connects.
func (r *Room) NewPipe() *Pipe {
	return &Pipe{
		room: r, toClient: make(chan localPacket, maxLocalPackets),
		finished: make(chan struct{}), stopped: make(chan struct{}),
	}
}

// Join returns once the client's core has joined.
func (p *Pipe) Join(ctx context.Context, core driver.Client, player string) error {
	if err := p.room.Do(ctx, func() {
		p.port = &port{conn: p.room.core.Connect(mono.Now(), driver.Claim{Player: player, Room: p.room.name}, pipeEnd{p, false})}
	}); err != nil {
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

// Medium has the size of UDP, so that the host's game behaves as the guests' does.
func (pipeEnd) Medium() driver.Medium {
	return driver.Medium{Transport: driver.InProcess, MaxPacket: secure.MaxPayload}
}

func (e pipeEnd) Send(_ int, packet []byte) {
	if e.client {
		e.up.Add(uint64(len(packet)))
		e.room.inbox.post(e.port, mono.Now(), packet)
		return
	}
	e.down.Add(uint64(len(packet)))
	select {
	case e.toClient <- localPacket{mono.Now(), slices.Clone(packet)}:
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
