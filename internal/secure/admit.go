package secure

import (
	"crypto/hmac"
	"encoding/binary"
	"errors"
	"net/netip"
	"time"

	"github.com/flynn/noise"
)

const (
	// cookieEpoch is how often cookies change; one lasts for one to two epochs.
	cookieEpoch = 10 * time.Second
	// maxClockSkew is how far ahead a minting backend's clock may run. Its
	// tickets wait until they are due: one spent before its time of issue could
	// be spent again after a restart.
	maxClockSkew = 5 * time.Second
)

// receiveHello returns the reply to a handshake datagram. Checks run from the
// cheapest up, and nothing is kept until the address and the psk are proven.
func (g *Gate) receiveHello(now time.Duration, from netip.AddrPort, hello []byte) []byte {
	dial, ok := parsePreamble(hello)
	if !ok || hello[0] != kindHello || len(hello) > MaxDatagram {
		g.drops.Malformed++
		return nil
	}
	if hello[versionAt] != Version {
		return g.refuse(dial, reasonVersion)
	}
	if len(hello) < minHello || len(hello) > maxHello {
		g.drops.Malformed++
		return nil
	}
	epoch, cookie := uint64(now/cookieEpoch), hello[preambleSize:helloNoiseAt]
	if !hmac.Equal(cookie, g.cookie(epoch-1, dial, from)) {
		if fresh := g.cookie(epoch, dial, from); !hmac.Equal(cookie, fresh) {
			return append(appendPreamble(g.reply[:0], kindCookie, dial), fresh...)
		}
	}
	if !g.sources.take(now, from) {
		g.drops.Excess++
		return nil
	}
	ticket, ok := g.keys.openToken(helloToken(hello))
	if !ok || !newMACKey(ticket.psk).verify(hello) {
		return g.refuse(dial, reasonInvalid)
	}
	return g.admit(now, from, dial, ticket, hello)
}

func helloToken(hello []byte) []byte { return hello[helloTokenAt : len(hello)-macSize] }

func (g *Gate) cookie(epoch uint64, dial dialID, from netip.AddrPort) []byte {
	return g.prover.proof(kindCookie, epoch, dial, from)[:cookieSize]
}

func (g *Gate) refuse(dial dialID, why reason) []byte {
	g.drops.Refused++
	return append(appendPreamble(g.reply[:0], kindRefusal, dial), byte(why))
}

// admit answers a hello that comes from a ticket's holder.
func (g *Gate) admit(now time.Duration, from netip.AddrPort, dial dialID, ticket grant, hello []byte) []byte {
	if winner, spent := g.spent.by[ticket.id]; spent {
		if winner == dial {
			g.drops.Replayed++
			return nil
		}
		return g.refuse(dial, reasonSpent)
	}
	if a := g.pending.find(ticket.id, dial); a != nil {
		return g.answer(a)
	}
	if why, wait := g.judge(now, ticket); why != 0 {
		return g.refuse(dial, why)
	} else if wait {
		return nil
	}
	a := &attempt{ticket: ticket.id, expiry: ticket.expiry, dial: dial, deadline: now + pendingTimeout, pass: g.passes[ticket.id]}
	if err := g.respond(a, from, ticket, hello); err != nil && !errors.Is(err, ErrTicketInvalid) {
		g.drops.Excess++ // our own randomness failed, so the client may retry
		return nil
	}
	// A failed attempt is kept too, or one ticket could drain the bucket.
	g.pending.add(a)
	return g.answer(a)
}

// judge says why a ticket that is authentic and unspent is refused, or has to wait.
func (g *Gate) judge(now time.Duration, ticket grant) (why reason, wait bool) {
	switch wall := g.clock().UnixNano(); {
	case g.passes[ticket.id] == nil && (ticket.expiry <= max(wall, g.spent.horizon) || ticket.issued < g.created):
		return reasonExpired, false
	case ticket.issued > wall+int64(maxClockSkew):
		return reasonInvalid, false
	case g.hasRoom != nil && !g.hasRoom(ticket.Room):
		return reasonNoRoom, false
	case len(g.sessions)+g.guests >= g.maxSessions:
		return reasonFull, false
	case ticket.issued > wall || !g.pending.hasRoom(ticket.id) || !g.bucket.take(now, handshakeRate, handshakeBurst):
		g.drops.Excess++
		return 0, true
	}
	return 0, false
}

// answer is the same for every copy of a hello.
func (g *Gate) answer(a *attempt) []byte {
	if a.welcome == nil {
		return g.refuse(a.dial, reasonInvalid)
	}
	return append(g.reply[:0], a.welcome...)
}

// respond runs the server's half of Noise, giving a its welcome and session.
func (g *Gate) respond(a *attempt, from netip.AddrPort, ticket grant, hello []byte) error {
	state, err := noise.NewHandshakeState(noiseConfig(g.keys.static, g.rand, ticket.psk[:], hello[:preambleSize], helloToken(hello)))
	if err != nil {
		return err
	}
	if _, _, _, err := state.ReadMessage(nil, hello[helloNoiseAt:helloTokenAt]); err != nil {
		return ErrTicketInvalid
	}
	var random [idSize]byte
	if err := fill(g.rand, random[:]); err != nil {
		return err
	}
	id := binary.BigEndian.Uint32(random[:])
	for g.sessions[id] != nil {
		id++
	}
	welcome := appendPreamble(make([]byte, 0, welcomeSize), kindWelcome, a.dial)
	welcome, fromClient, toClient, err := state.WriteMessage(welcome, binary.BigEndian.AppendUint32(nil, id))
	if err != nil {
		return err
	}
	a.welcome = newMACKey(ticket.psk).sign(welcome)
	a.session = &Session{Claims: ticket.Claims, Resumes: a.pass, addr: from, attempt: a, dial: a.dial, channel: newChannel(id, toClient, fromClient)}
	g.sessions[id] = a.session
	return nil
}

// complete opens a session on its first data packet and spends its ticket. A
// session that lost the race stays until its deadline to repeat the refusal.
func (g *Gate) complete(now time.Duration, s *Session) (refusal []byte, ok bool) {
	a := s.attempt
	if a.lost || now >= a.deadline {
		why := reasonExpired
		if a.lost {
			why = reasonSpent
		}
		g.drops.Refused++
		return s.channel.sealCopy(typeRefusal, g.reply[:], ServerHeader, []byte{byte(why)}), false
	}
	g.spend(a)
	s.attempt, a.session = nil, nil
	return nil, true
}

// spend ends the race for an attempt's ticket. A pass's attempts go on counting
// against it, which is all that limits its rate.
func (g *Gate) spend(a *attempt) {
	if g.pending.settle(a.ticket); a.pass == nil {
		delete(g.pending.byTicket, a.ticket)
		g.spent.add(a.ticket, a.dial, a.expiry)
	}
}
