package secure

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"time"
)

// defaultMaxSessions stands in for a zero GateConfig.MaxSessions.
const defaultMaxSessions = 1 << 16

// GateConfig configures a Gate. All but MaxSessions and HasRoom are required.
type GateConfig struct {
	Key  Key
	Rand io.Reader
	// Clock gives the wall time, which is used for tickets only.
	Clock func() time.Time
	// MaxSessions bounds pending and open sessions together; 0 means 65,536.
	MaxSessions int
	// HasRoom, if set, says whether tickets for a room are admitted.
	HasRoom func(room string) bool
}

// Gate is the server's end of every connection. One goroutine at a time may
// use it.
type Gate struct {
	sessions map[uint32]*Session // by connection id, pending ones too
	drops    Drops
	guests   int
	passes   map[ticketID]*Pass

	keys        serverKeys
	rand        io.Reader
	clock       func() time.Time
	created     int64 // Unix nanoseconds
	maxSessions int
	hasRoom     func(string) bool
	prover      prover
	bucket      bucket
	sources     sources
	pending     pendingSet
	spent       spentSet
	reply       [welcomeSize]byte
}

// Result is what one datagram amounts to. The zero Result means nothing to do.
type Result struct {
	// Session is set when Payload is an authentic data packet's, possibly empty.
	Session *Session
	// Opened says that this is the session's first.
	Opened bool
	// Payload lies within the datagram.
	Payload []byte
	// Reply, unless nil, is to be sent to the datagram's source. It is never
	// larger than the datagram, and is valid until the next call.
	Reply []byte
}

// NewGate returns a Gate that admits tickets issued from this instant on. It
// cannot know which earlier ones were spent, so it refuses them as expired.
func NewGate(c GateConfig) (*Gate, error) {
	if c.Clock == nil {
		return nil, errors.New("gate has no clock")
	}
	if c.MaxSessions < 0 {
		return nil, fmt.Errorf("session limit is %d; it must not be negative", c.MaxSessions)
	}
	keys, err := c.Key.expand()
	if err != nil {
		return nil, err
	}
	var secret [keySize]byte
	if err := fill(c.Rand, secret[:]); err != nil {
		return nil, err
	}
	return &Gate{
		sessions:    map[uint32]*Session{},
		passes:      map[ticketID]*Pass{},
		keys:        keys,
		rand:        c.Rand,
		clock:       c.Clock,
		created:     c.Clock().UnixNano(),
		maxSessions: cmp.Or(c.MaxSessions, defaultMaxSessions),
		hasRoom:     c.HasRoom,
		prover:      prover{mac: hmac.New(sha256.New, secret[:])},
		pending:     pendingSet{byTicket: map[ticketID][]*attempt{}},
		spent:       newSpentSet(),
	}, nil
}

// Receive takes one datagram and decrypts it in place. now is monotonic and
// not negative.
func (g *Gate) Receive(now time.Duration, from netip.AddrPort, datagram []byte) Result {
	if len(datagram) > 0 && typeOf(datagram) == typeHandshake {
		return Result{Reply: g.receiveHello(now, from, datagram)}
	}
	if !validSealed(datagram, ClientHeader) || typeOf(datagram) == typeRefusal {
		g.drops.Malformed++
		return Result{}
	}
	s := g.sessions[binary.BigEndian.Uint32(datagram[ServerHeader:])]
	if s == nil {
		g.drops.Forged++
		return Result{}
	}
	payload, newest, ok := s.channel.open(datagram, ClientHeader, &g.drops)
	if !ok {
		return Result{}
	}
	if typeOf(datagram) == typePath {
		g.receiveAnswer(s, from, payload)
		return Result{}
	}
	result := Result{Session: s, Payload: payload}
	if s.attempt != nil {
		if refusal, ok := g.complete(now, s); !ok {
			return Result{Reply: refusal}
		}
		result.Opened = true
	}
	if from != s.addr && newest {
		result.Reply = g.challenge(now, s, from)
	}
	return result
}

// Expire forgets unfinished handshakes and spent tickets whose time is up. Call
// it every tick. Open sessions never expire: they last until Close.
func (g *Gate) Expire(now time.Duration) {
	for range maxExpirePerCall {
		a := g.pending.popExpired(now)
		if a == nil {
			break
		}
		if a.session != nil {
			g.Close(a.session)
		}
	}
	if g.sources.expire(now); len(g.spent.queue) > 0 {
		g.spent.expire(g.clock().UnixNano())
	}
}

// Close forgets a session, whose packets then count as forged. It can still
// seal a last word. Closing twice is harmless.
func (g *Gate) Close(s *Session) {
	if g.sessions[s.channel.id] == s {
		delete(g.sessions, s.channel.id)
	}
}

// Drops returns how many datagrams have been discarded.
func (g *Gate) Drops() Drops { return g.drops }
