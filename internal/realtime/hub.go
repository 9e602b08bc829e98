// Package realtime runs cores on real sockets and the real clock.
package realtime

import (
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/native"
	"github.com/tickwire/tickwire/internal/poll"
	"github.com/tickwire/tickwire/internal/secure"
	"github.com/tickwire/tickwire/internal/udp"
)

// The socket is drained at each tick, and between ticks only if they are
// over maxDrainGap apart or its buffer might overflow.
const (
	maxDrainGap = 40 * time.Millisecond
	minDrainGap = time.Millisecond
)

// ErrClosed means that the server, or a room, has stopped.
var ErrClosed = errors.New("the server or the room is closed")

// Hub is what rooms share: a UDP socket, and the gate that admits clients on every
// transport. Any room that is about to tick drains the socket and the WebSockets
// into the inboxes of all, so nothing wakes for a packet, and no game code runs
// under the hub's lock.
type Hub struct {
	socket    udp.Socket
	streams   poll.Set
	replies   udp.Writer
	writers   writers
	tickTimes histogram
	closing   chan struct{}
	// drainGap is how long the socket may go unread.
	drainGap atomic.Int64
	guests   sync.WaitGroup
	// ticking counts the rooms that drain.
	ticking atomic.Int32

	// The acceptor's lock guards the rest.
	acceptor native.Acceptor
	rooms    map[string]*Room
	// ending rooms get no new clients, and retired has the counters of those that have ended.
	ending map[*Room]struct{}
	// phase is the share of a period at which the last room ticks.
	phase     float64
	retired   RoomStats
	closed    bool
	drainedAt time.Duration
	conns     map[carrier.Conn]guestPath // nil until it is admitted
	departed  driver.Traffic
}

// NewHub takes charge of a socket, unless it fails. It abandons a room that is stuck for stallLimit, if that is positive.
func NewHub(socket udp.Socket, key secure.Key, stallLimit time.Duration) (*Hub, error) {
	h := &Hub{
		socket: socket, replies: socket.NewWriter(), writers: writers{socket: socket}, closing: make(chan struct{}), drainedAt: mono.Now(),
		rooms: map[string]*Room{}, ending: map[*Room]struct{}{}, conns: map[carrier.Conn]guestPath{},
	}
	gate, err := secure.NewGate(secure.GateConfig{Key: key, Rand: rand.Reader, Clock: time.Now, HasRoom: func(name string) bool { return h.rooms[name] != nil }})
	if err != nil {
		return nil, err
	}
	h.acceptor = native.Acceptor{Gate: gate, Replies: h.replies, Route: func(name string) (native.Room, []native.Outlet) {
		if room := h.rooms[name]; room != nil {
			return &room.inbox, room.outlets
		}
		return nil, nil
	}}
	h.drainGap.Store(int64(maxDrainGap))
	h.guests.Go(func() { h.watch(stallLimit) })
	return h, nil
}

func (h *Hub) openRooms() []*Room {
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	return slices.Collect(maps.Values(h.rooms))
}

// remove turns a room's clients away, old ones too.
func (h *Hub) remove(r *Room) {
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	delete(h.rooms, r.name)
	h.ticking.Store(int32(len(h.rooms)))
	h.ending[r] = struct{}{}
	h.acceptor.Gate.RevokeRoom(r.name)
}

func (h *Hub) retire(r *Room) {
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	delete(h.ending, r)
	h.retired.add(r.lastStats())
}

// drain reads what has arrived. Under a flood it stops at a deadline, so that the tick still runs.
func (h *Hub) drain(deadline time.Duration) {
	// A flood of either kind leaves the other half of the time.
	h.streams.Drain((mono.Now() + deadline) / 2)
	start, count := mono.Now(), 0
	deadline = max(deadline, start+1)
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

// roomGap is how long a room may sleep. A stream tells only when the last of what it holds arrived,
// so it is read often enough to keep a client's packets apart. Several rooms do that between them.
func (h *Hub) roomGap(period time.Duration) time.Duration {
	const several = 3
	if h.streams.Empty() || h.ticking.Load() >= several {
		return h.gap()
	}
	return min(h.gap(), period*5/8)
}

// Close is for when every room has stopped. Call it once.
func (h *Hub) Close() error {
	close(h.closing)
	h.acceptor.Lock()
	h.closed = true
	for conn, path := range h.conns {
		if path != nil {
			path.Close()
		} else {
			h.guests.Go(conn.Abort)
		}
	}
	h.acceptor.Unlock()
	h.guests.Wait()
	return h.socket.Close()
}
