package enet

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"sync"
	"syscall"
	"time"

	core "github.com/tickwire/tickwire/compat/godot/internal/enetcore"
	"github.com/tickwire/tickwire/internal/mono"
)

// Datagrams for each system call, and the bytes of socket buffer asked for.
const (
	serverBatch, serverBuffer = 64, 4 << 20
	clientBatch, clientBuffer = 8, 1 << 20
)

type datagram struct {
	addr netip.AddrPort
	data []byte
}

// host runs a core on a socket. One goroutine reads, keeps the timers by the read deadline, calls
// back and sends what that gave rise to. A second sends what other goroutines queue, so that they
// make no system call and a burst of theirs is packed.
type host struct {
	options Options
	conn    *net.UDPConn
	socket  *socket

	mu       sync.Mutex
	core     *core.Host
	flushDue bool          // a goroutine is bound to flush
	armed    time.Duration // the read deadline
	closing  bool          // stop when no peer is left

	flushing sync.Mutex // keeps datagrams in order; taken before mu
	outbox   []datagram
	buffers  [][core.MTU]byte

	dialed   *Peer
	joined   chan struct{} // closed when dialed is connected
	ended    []*Peer
	finished bool
	wake     chan struct{}
	stopped  chan struct{}
	closeErr error
}

const unarmed time.Duration = -1

func newHost(conn *net.UDPConn, options Options, resolved core.Config) (*host, error) {
	batch, buffer := clientBatch, clientBuffer
	if resolved.Listening {
		batch, buffer = serverBatch, serverBuffer
	}
	// The BSDs refuse a size above their limit.
	for buffer > 1<<16 && errors.Join(conn.SetReadBuffer(buffer), conn.SetWriteBuffer(buffer)) != nil {
		buffer /= 2
	}
	h := &host{
		options: options, conn: conn, core: core.NewHost(resolved), armed: unarmed,
		buffers: make([][core.MTU]byte, batch), wake: make(chan struct{}, 1), stopped: make(chan struct{}),
	}
	var err error
	if h.socket, err = newSocket(conn, batch, h.step); err != nil {
		return nil, errors.Join(fmt.Errorf("enet: %w", err), conn.Close())
	}
	return h, nil
}

func (h *host) start() {
	go h.read()
	go func() {
		for {
			select {
			case <-h.wake:
				h.flush()
			case <-h.stopped:
				return
			}
		}
	}()
}

func (h *host) read() {
	for h.flush(); !h.finished; {
		switch err := h.socket.serve(); {
		case errors.Is(err, os.ErrDeadlineExceeded):
			h.mu.Lock()
			h.armed = unarmed
			h.mu.Unlock()
			// What waits is read first, lest a stall of our own look like the peer's.
			h.socket.serveWaiting()
		case err != nil:
			h.noteError(err)
		}
	}
	h.closeErr = h.conn.Close()
	close(h.stopped)
}

// noteError counts a socket's error as loss, unless it says that no server is there to dial.
func (h *host) noteError(err error) {
	if h.dialed != nil && !h.dialed.joined && errors.Is(err, syscall.ECONNREFUSED) {
		h.dialed.fail(0, fmt.Errorf("enet: nothing listens on that UDP port: %w", syscall.ECONNREFUSED))
	}
}

// step handles a batch, which may be empty, and reports whether the host has finished.
func (h *host) step(batch []datagram) bool {
	h.mu.Lock()
	now := mono.Now()
	for _, d := range batch {
		h.core.Receive(now, d.addr, d.data)
	}
	h.core.Advance(now)
	events := h.core.Events()
	h.flushDue, h.finished = true, h.closing && h.core.Idle()
	h.mu.Unlock()

	for i := range events {
		h.dispatch(&events[i])
	}
	h.flush()
	for _, p := range h.ended {
		close(p.done)
	}
	h.ended = nil
	return h.finished
}

func (h *host) dispatch(e *core.Event) {
	c := &h.options
	switch e.Kind {
	case core.Received:
		if c.OnMessage != nil {
			c.OnMessage(e.Peer.Owner.(*Peer), Message{e.Channel, Mode(e.Mode), e.Data})
		}
	case core.Requested:
		h.answer(e.Request)
	case core.Connected:
		p := h.dialed
		if p == nil {
			p = h.adopt(e.Peer)
		}
		if p.joined = true; c.OnConnect != nil {
			c.OnConnect(p)
		}
		if p == h.dialed {
			close(h.joined)
		}
	case core.Ended:
		p, err := e.Peer.Owner.(*Peer), exported(e.Err)
		h.mu.Lock()
		p.err = err
		h.mu.Unlock()
		if h.ended = append(h.ended, p); p.joined && c.OnDisconnect != nil {
			c.OnDisconnect(p, err)
		}
	case core.Warned:
		if w, ok := errors.AsType[*core.Warning](e.Err); ok && c.OnWarning != nil {
			c.OnWarning(w.From, w.Err)
		}
	}
}

func (h *host) adopt(peer *core.Peer) *Peer {
	p := &Peer{host: h, core: peer, done: make(chan struct{})}
	peer.Owner = p
	return p
}

func (h *host) answer(r *core.Request) {
	refusal, ok := uint32(0), true
	if h.options.Accept != nil {
		refusal, ok = h.options.Accept(r.From, r.Offer.Data)
	}
	bits := random()
	h.mu.Lock()
	defer h.mu.Unlock()
	if ok {
		h.core.Accept(mono.Now(), r, core.Secret{
			Slot: uint16(bits), Time: uint16(bits >> 16), SessionIn: uint8(bits >> 32), SessionOut: uint8(bits >> 40),
		})
	} else {
		h.core.Refuse(r, refusal)
	}
}

func random() uint64 {
	var b [8]byte
	_, _ = rand.Read(b[:]) // it never fails
	return binary.LittleEndian.Uint64(b[:])
}

// unlockAndFlush releases mu, and sees to it that what was done under it is sent.
func (h *host) unlockAndFlush() {
	due := h.flushDue
	h.flushDue = true
	h.mu.Unlock()
	if !due {
		select {
		case h.wake <- struct{}{}:
		default:
		}
	}
}

// flush sends all that the core has, without holding mu during a system call.
func (h *host) flush() {
	h.flushing.Lock()
	defer h.flushing.Unlock()
	for more := true; more; {
		h.mu.Lock()
		now := mono.Now()
		h.outbox = h.outbox[:0]
		for more && len(h.outbox) < len(h.buffers) {
			data, to := h.core.Poll(now, h.buffers[len(h.outbox)][:])
			if more = data != nil; more {
				h.outbox = append(h.outbox, datagram{to, data})
			}
		}
		if !more {
			h.flushDue = false
			h.arm(now)
		}
		h.mu.Unlock()
		h.socket.write(h.outbox)
	}
}

// arm has the reader wake for the next timer, or at once if it has something to do.
func (h *host) arm(now time.Duration) {
	due := h.core.Deadline()
	if h.core.HasEvents() || h.closing && h.core.Idle() {
		due = 0
	}
	if due == h.armed {
		return
	}
	var deadline time.Time
	if h.armed = due; due != core.Never {
		deadline = time.Now().Add(due - now)
	}
	_ = h.conn.SetReadDeadline(deadline) // it fails only once the socket is closed
}
