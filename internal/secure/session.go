package secure

import (
	"crypto/hmac"
	"net/netip"
	"sync"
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
	User any
	// sealing guards the address, and the channel's sending half.
	sealing sync.Mutex
	addr    netip.AddrPort
	attempt *attempt // nil once open
	channel channel

	// Claims come from the client's ticket.
	Claims Claims
	// Resumes is that ticket, if it is a pass.
	Resumes *Pass

	dial          dialID
	moves         uint32 // part of each challenge, so old answers die with a move
	wrongAnswers  int
	nextChallenge time.Duration
}

// Addr returns the address at which the client last proved it can receive.
func (s *Session) Addr() netip.AddrPort {
	s.sealing.Lock()
	defer s.sealing.Unlock()
	return s.addr
}

// Seal encrypts the payload at buf[ServerHeader:ServerHeader+n] in place and
// returns the datagram's length and where it goes. The length is 0 if the session
// is exhausted, n exceeds MaxPayload, or buf has no capacity for the tag.
//
// Any goroutine may call it, also during [Gate.Receive].
func (s *Session) Seal(buf []byte, n int) (size int, to netip.AddrPort) {
	s.sealing.Lock()
	size, to = s.channel.seal(typeData, buf, ServerHeader, n), s.addr
	s.sealing.Unlock()
	return size, to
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
	s.sealing.Lock()
	defer s.sealing.Unlock()
	return s.channel.sealCopy(typePath, g.reply[:], ServerHeader, g.pathProof(s, to))
}

func (g *Gate) receiveAnswer(s *Session, from netip.AddrPort, answer []byte) {
	switch {
	case from == s.addr:
		g.drops.Replayed++ // an earlier answer has already moved it
	case s.wrongAnswers >= maxWrongAnswers:
		g.drops.Forged++
	case hmac.Equal(answer, g.pathProof(s, from)):
		s.sealing.Lock()
		s.addr = from
		s.sealing.Unlock()
		s.moves++
	default:
		s.wrongAnswers++
		g.drops.Forged++
	}
}
