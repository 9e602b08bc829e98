package rtype

import (
	"cmp"
	"net/netip"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/foreign/rtypehook"
)

const (
	MaxLobbyBytes = maxLobbyBytes
	MaxOwed       = maxOwed
	KeyBurst      = keyBurst
	BossEvery     = bossEvery
)

type Field = rtypehook.Field

var Fields = fields

// Session is a seated player without sockets, for tests in virtual time.
type Session struct{ *session }

func NewSession(c *tickwire.Client, p Pilot, peer netip.Addr, former netip.AddrPort, send func([]byte, netip.AddrPort)) Session {
	return Session{newSession(c, p, &keyboard{peer: peer, former: former}, 6084, send)}
}

func (s Session) Hear(from netip.AddrPort, data []byte) { s.keys.hear(from, data) }
func (s Session) Wish(mode Code)                        { s.wish(mode) }
func (s Session) Steer()                                { s.steer() }

// Step returns what is due over TCP.
func (s Session) Step() []byte {
	stream := s.step(nil)
	if s.ending != nil {
		s.farewell()
	}
	return stream
}

// NewPicture returns a function that sends a scene, for the player with an index.
func NewPicture(index int32, send func([]byte)) func(scene *Scene, ticks int) {
	return (&picture{packer: packer{send: send}, index: index}).draw
}

// ReadRequests returns the answers to hellos, and then the launches, that some reads of a stream hold.
func ReadRequests(reads ...[]byte) (codes []Code) {
	var r requests
	next := r.hello
	for _, data := range reads {
		r.add(data)
		for code, ok := next(); ok; code, ok = next() {
			if codes = append(codes, code); code == Solo || code == Multi {
				next = r.launch
			}
		}
	}
	return codes
}

// Timeouts replace the gateway's, where they are not zero.
type Timeouts struct{ Idle, Partial, Claim time.Duration }

func (t Timeouts) Listen(s *host.Server, g *tickwire.Game, p func(*tickwire.Client) Pilot) (*Gateway, error) {
	d := defaultTimeouts
	d.idle, d.partial, d.claim = cmp.Or(t.Idle, d.idle), cmp.Or(t.Partial, d.partial), cmp.Or(t.Claim, d.claim)
	return listen(s, g, p, Options{Addr: "127.0.0.1:0"}, d)
}
