package realtime

import (
	"errors"
	"time"

	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/secure"
)

const (
	// pause is how long a guest waits for a turn at the gate.
	pause = 20 * time.Millisecond
	// byteTime paces the reading of a guest, so that a second brings at most what an inbox keeps for one.
	byteTime = time.Second / maxPortBytes
)

// Serve runs a connection of another transport until it ends. It calls admitted
// once the ticket has proved good.
func (h *Hub) Serve(conn carrier.ServerConn, conditions impair.Conditions, admitted func()) {
	defer conn.Abort()
	if !h.arrive(conn) {
		return
	}
	defer h.depart(conn)
	deadline := mono.Now() + carrier.HelloTimeout
	timeout := time.AfterFunc(carrier.HelloTimeout, conn.Abort)
	defer timeout.Stop()
	ticket, err := conn.Hello()
	if err != nil {
		return
	}
	guest, verdict := h.redeem(ticket)
	for ; verdict == secure.Later; guest, verdict = h.redeem(ticket) {
		if time.Sleep(pause); mono.Now() > deadline || h.isClosed() {
			return
		}
	}
	if verdict != secure.Admitted {
		if conn.Answer(byte(verdict)) == nil {
			conn.Close()
		}
		return
	}
	defer h.release()
	if conn.Answer(byte(verdict)) == nil && timeout.Stop() {
		admitted()
		h.play(conn, guest, conditions)
	}
}

// guestPath is what the hub needs of a guest's path.
type guestPath interface {
	driver.Path
	Traffic() driver.Traffic
}

func (h *Hub) play(conn carrier.Conn, guest secure.Guest, conditions impair.Conditions) {
	if stream, ok := conn.(pollable); ok && conditions == (impair.Conditions{}) {
		path := newPolledPath(stream)
		if h.streams.Add(stream.Raw(), path, func() { path.inbox, path.port = h.seat(conn, guest, path) }) {
			err := path.wait(h)
			path.inbox.drop(path.port, mono.Now(), errors.Is(err, carrier.ErrLeft))
			return
		}
	}
	path := carrier.NewPath(conn, conditions)
	inbox, port := h.seat(conn, guest, path)
	var pace pace
	path.Run(func(packet []byte) {
		now := mono.Now()
		inbox.post(port, now, packet)
		if resume := pace.charge(now, len(packet)); resume > now {
			time.Sleep(resume - now + pause)
		}
	}, func(err error) { inbox.drop(port, mono.Now(), errors.Is(err, carrier.ErrLeft)) })
}

// seat tells a guest's room of it.
func (h *Hub) seat(conn carrier.Conn, guest secure.Guest, path guestPath) (*inbox, *port) {
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	room, inbox := h.rooms[guest.Claims.Room], &inbox{closed: true}
	if h.conns[conn] = path; room != nil {
		inbox = &room.inbox
	} else {
		path.Close()
	}
	return inbox, inbox.open(mono.Now(), h.acceptor.Claim(guest.Claims, guest.Resumes), path)
}

// pace slows a flood in the cheapest way: by not reading.
type pace struct{ paidUntil time.Duration }

// charge counts a packet, and returns when the next may be read.
func (p *pace) charge(now time.Duration, size int) (resume time.Duration) {
	p.paidUntil = max(p.paidUntil, now) + time.Duration(size+packetCost)*byteTime
	return p.paidUntil - time.Second
}

func (h *Hub) arrive(conn carrier.Conn) bool {
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	if h.closed {
		return false
	}
	h.conns[conn] = nil
	h.guests.Add(1)
	return true
}

func (h *Hub) depart(conn carrier.Conn) {
	defer h.guests.Done()
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	if path := h.conns[conn]; path != nil {
		h.departed.Add(path.Traffic())
	}
	delete(h.conns, conn)
}

func (h *Hub) redeem(ticket []byte) (secure.Guest, secure.Verdict) {
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	if h.closed {
		return secure.Guest{}, secure.Later
	}
	return h.acceptor.Gate.Redeem(mono.Now(), ticket)
}

func (h *Hub) isClosed() bool {
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	return h.closed
}

func (h *Hub) release() {
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	h.acceptor.Gate.Release()
}
