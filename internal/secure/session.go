package secure

import (
	"crypto/hmac"
	"net/netip"
	"time"
)

const (
	// challengeInterval is the least time between a session's path challenges.
	challengeInterval = 100 * time.Millisecond
	// challengeSize makes a challenge as long as the shortest client packet.
	challengeSize = ClientHeader - ServerHeader
	// maxWrongAnswers pins a session to its address for good. A challenge is
	// short, so a client must not be left to guess its way onto a victim's
	// address; this leaves it one chance in 2^26 for each ticket.
	maxWrongAnswers = 64
)

// Session is the server's end of one connection.
type Session struct {
	// What every packet touches comes first.

	// User is the caller's own.
	User    any
	addr    netip.AddrPort
	attempt *attempt // nil once open
	channel channel

	// Claims come from the client's ticket.
	Claims Claims

	dial          dialID
	moves         uint32 // part of each challenge, so old answers die with a move
	wrongAnswers  int
	nextChallenge time.Duration
}

// Addr returns the address at which the client last proved it can receive.
func (s *Session) Addr() netip.AddrPort { return s.addr }

// Seal encrypts the payload at buf[ServerHeader:ServerHeader+n] in place and
// returns the datagram's length. It returns 0 if the session is exhausted, n
// exceeds MaxPayload, or buf has no capacity for the tag.
//
// Different sessions may be sealed at once, but not during [Gate.Receive].
func (s *Session) Seal(buf []byte, n int) int {
	return s.channel.seal(typeData, buf, ServerHeader, n)
}

// pathProof depends on the address and not on the time, so an answer is good
// however slow the path and however many other addresses are being tried.
func (g *Gate) pathProof(s *Session, addr netip.AddrPort) []byte {
	epoch := uint64(s.channel.id)<<32 | uint64(s.moves)
	return g.prover.proof(byte(typePath), epoch, s.dial, addr)[:challengeSize]
}

func (g *Gate) challenge(now time.Duration, s *Session, to netip.AddrPort) []byte {
	if now < s.nextChallenge || s.wrongAnswers >= maxWrongAnswers {
		return nil
	}
	s.nextChallenge = now + challengeInterval
	return s.channel.sealCopy(typePath, g.reply[:], ServerHeader, g.pathProof(s, to))
}

func (g *Gate) receiveAnswer(s *Session, from netip.AddrPort, answer []byte) {
	switch {
	case from == s.addr:
		g.drops.Replayed++ // an earlier answer has already moved it
	case s.wrongAnswers >= maxWrongAnswers:
		g.drops.Forged++
	case hmac.Equal(answer, g.pathProof(s, from)):
		s.addr = from
		s.moves++
	default:
		s.wrongAnswers++
		g.drops.Forged++
	}
}
