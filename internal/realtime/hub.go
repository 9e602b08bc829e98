// Package realtime runs cores on real sockets and the real clock.
package realtime

import (
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/native"
	"github.com/tickwire/tickwire/internal/secure"
	"github.com/tickwire/tickwire/internal/udp"
)

// The socket is drained at each tick, and between ticks only if they are
// over maxDrainGap apart or its buffer might overflow.
const (
	maxDrainGap = 40 * time.Millisecond
	minDrainGap = time.Millisecond
)

// ErrClosed means that the server has stopped.
var ErrClosed = errors.New("the server is closed")

// Hub is what rooms share: a UDP socket, and the gate that admits clients on every
// transport. It has no goroutine. Any room that is about to tick drains the socket
// into the inboxes of all, so nothing wakes for a datagram, and no game code runs
// under the hub's lock.
type Hub struct {
	socket  udp.Socket
	replies udp.Writer
	// drainGap is how long the socket may go unread.
	drainGap atomic.Int64
	guests   sync.WaitGroup

	// The acceptor's lock guards the rest.
	acceptor  native.Acceptor
	rooms     []*Room
	closed    bool
	drainedAt time.Duration
	conns     map[carrier.Conn]*carrier.Path // nil until it is admitted
	departed  driver.Traffic
}

// NewHub takes charge of a socket, unless it fails.
func NewHub(socket udp.Socket, key secure.Key) (*Hub, error) {
	gate, err := secure.NewGate(secure.GateConfig{Key: key, Rand: rand.Reader, Clock: time.Now})
	if err != nil {
		return nil, err
	}
	h := &Hub{socket: socket, replies: socket.NewWriter(), drainedAt: mono.Now(), conns: map[carrier.Conn]*carrier.Path{}}
	h.acceptor = native.Acceptor{Gate: gate, Replies: h.replies, Route: func(name string) (native.Room, []native.Outlet) {
		room := h.route(name)
		return &room.inbox, room.outlets
	}}
	h.drainGap.Store(int64(maxDrainGap))
	return h, nil
}

// route leaves a ticket for no room to the first, whose core tells the client so.
func (h *Hub) route(name string) *Room {
	return h.rooms[max(slices.IndexFunc(h.rooms, func(r *Room) bool { return r.name == name }), 0)]
}

// drain reads what has arrived. Under a flood it stops at a deadline, so that the tick still runs.
func (h *Hub) drain(deadline time.Duration) {
	start, count := mono.Now(), 0
	for now, more := start, true; more && now < deadline; {
		h.acceptor.Lock()
		var batch []udp.Datagram
		batch, more = h.socket.Read()
		now = mono.Now()
		for i := range batch {
			h.acceptor.Receive(max(now-batch[i].Age, 0), batch[i].From, batch[i].Data)
		}
		count += len(batch)
		h.acceptor.Unlock()
	}
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	h.replies.Flush()
	h.acceptor.Gate.Expire(start)
	// Aim to find the buffer a quarter full, and relax slowly after a burst.
	wanted, gap := max(start-h.drainedAt, minDrainGap)*time.Duration(h.socket.Capacity())/time.Duration(4*count+1), h.gap()
	h.drainGap.Store(int64(min(max(wanted, minDrainGap), gap+gap/8, maxDrainGap)))
	h.drainedAt = start
}

func (h *Hub) gap() time.Duration { return time.Duration(h.drainGap.Load()) }

// HubStats counts what all transports have done.
type HubStats struct {
	driver.Traffic
	Drops      secure.Drops
	Overflowed uint64
}

// Stats returns the counters, also after Close.
func (h *Hub) Stats() HubStats {
	stats := HubStats{Traffic: h.acceptor.Traffic(), Overflowed: h.socket.Dropped()}
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	stats.Drops = h.acceptor.Gate.Drops()
	stats.Add(h.departed)
	for _, path := range h.conns {
		if path != nil {
			stats.Add(path.Traffic())
		}
	}
	return stats
}

// Close has every room tell its clients, and then stops. Call it once.
func (h *Hub) Close() (err error) {
	h.acceptor.Lock()
	h.closed = true
	h.acceptor.Unlock()
	for _, room := range h.rooms {
		err = errors.Join(err, room.shutDown())
	}
	for _, room := range h.rooms {
		room.wait()
	}
	h.acceptor.Lock()
	for conn, path := range h.conns {
		if path != nil {
			path.Close()
		} else {
			h.guests.Go(conn.Abort)
		}
	}
	h.acceptor.Unlock()
	h.guests.Wait()
	return errors.Join(err, h.socket.Close())
}
