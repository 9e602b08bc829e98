package secure

import (
	"crypto/subtle"
	"errors"
	"maps"
	"time"
)

// Pass is a ticket for a seat that is taken already. It has no expiry and is
// never spent: it works until it is revoked.
type Pass struct {
	Ticket Ticket
	id     ticketID
	room   string
}

// Issue returns a new pass. Every one must be revoked in the end.
func (g *Gate) Issue(c Claims) (*Pass, error) {
	// Once revoked, it reads as a ticket that expired long ago.
	ticket := grant{Claims: c, expiry: 1}
	if err := fill(g.rand, ticket.id[:], ticket.psk[:]); err != nil {
		return nil, err
	}
	p := &Pass{Ticket: g.keys.ticket(ticket), id: ticket.id, room: c.Room}
	g.passes[p.id] = p
	return p, nil
}

// Revoke ends a pass. Revoking twice is harmless.
func (g *Gate) Revoke(p *Pass) { delete(g.passes, p.id) }

// RevokeRoom ends all of a room's passes.
func (g *Gate) RevokeRoom(room string) {
	maps.DeleteFunc(g.passes, func(_ ticketID, p *Pass) bool { return p.room == room })
}

// Passes counts those that are not revoked.
func (g *Gate) Passes() int { return len(g.passes) }

// Verdict answers a ticket that came whole, under another transport's encryption.
// A refusal has its number on the wire.
type Verdict byte

// The verdicts.
const (
	Admitted Verdict = 0
	// Later means that the ticket may be tried again in a moment.
	Later Verdict = 0xff
)

// Guest is a connection of another transport. It counts as a session until Release.
type Guest struct {
	Claims Claims
	// Resumes is the pass that it came with, or nil.
	Resumes *Pass
}

// Redeem spends a ticket that was shown as text, under the limits of a handshake.
func (g *Gate) Redeem(now time.Duration, text []byte) (Guest, Verdict) {
	ticket, why := g.read(text)
	if _, spent := g.spent.by[ticket.id]; why == 0 && spent {
		why = reasonSpent
	}
	wait := false
	if why == 0 {
		why, wait = g.judge(now, ticket)
	}
	switch {
	case why != 0:
		g.drops.Refused++
		return Guest{}, Verdict(why)
	case wait:
		return Guest{}, Later
	}
	a := &attempt{ticket: ticket.id, expiry: ticket.expiry, deadline: now + pendingTimeout, pass: g.passes[ticket.id]}
	if a.pass != nil {
		g.pending.add(a)
	}
	g.spend(a)
	g.guests++
	return Guest{ticket.Claims, a.pass}, Admitted
}

// Release says that a guest has gone.
func (g *Gate) Release() { g.guests-- }

func (g *Gate) read(text []byte) (grant, reason) {
	shown, err := ParseTicket(string(text))
	if errors.Is(err, ErrVersion) {
		return grant{}, reasonVersion
	} else if err != nil {
		return grant{}, reasonInvalid
	}
	// The token alone can be copied off a UDP handshake; the psk cannot.
	ticket, ok := g.keys.openToken([]byte(shown.token))
	if !ok || subtle.ConstantTimeCompare(ticket.psk[:], shown.psk[:]) != 1 {
		return grant{}, reasonInvalid
	}
	return ticket, 0
}
