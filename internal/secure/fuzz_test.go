package secure

import (
	"bytes"
	"errors"
	"slices"
	"testing"
)

// scene is the same on every call, so genuine datagrams can seed the fuzzers.
type scene struct {
	*rig
	waiting, open      *Dialer
	session            *Session
	toServer, toClient [][]byte
}

func newScene(tb testing.TB) scene {
	s := scene{rig: newRig(tb)}
	s.open, s.session = s.connect()
	s.waiting = s.dialer(s.mint())
	first := bytes.Clone(s.waiting.Handshake(0))
	cookie := s.toGate(home, first).Reply
	hello := s.toDialer(s.waiting, cookie)
	challenge := s.toGate(away, clientPacket(s.open, "")).Reply
	s.toServer = [][]byte{nil, first, hello, s.toDialer(s.open, challenge), clientPacket(s.open, "genuine")}
	s.toClient = [][]byte{
		nil, cookie, challenge, s.toGate(home, hello).Reply,
		bytes.Clone(s.gate.refuse(s.waiting.dial, reasonFull)), serverPacket(s.session, "genuine"),
	}
	return s
}

func among(genuine [][]byte, datagram []byte) bool {
	return slices.ContainsFunc(genuine, func(b []byte) bool { return bytes.Equal(b, datagram) })
}

func FuzzGateReceive(f *testing.F) {
	for _, datagram := range newScene(f).toServer {
		f.Add(datagram)
	}
	f.Fuzz(func(t *testing.T, datagram []byte) {
		s := newScene(t)
		for _, from := range []int{0, 1} {
			drops := s.gate.Drops().total()
			result := s.toGate(address(from), datagram)
			if among(s.toServer, datagram) {
				continue
			}
			if result.Session != nil || s.session.Addr() != home || len(s.gate.sessions) != 2 {
				t.Fatalf("a forgery had an effect: %+v", result)
			}
			if result.Reply == nil && s.gate.Drops().total() != drops+1 {
				t.Fatal("dropped without being counted")
			}
		}
	})
}

func FuzzDialerReceive(f *testing.F) {
	for _, datagram := range newScene(f).toClient {
		f.Add(datagram)
	}
	f.Fuzz(func(t *testing.T, datagram []byte) {
		s := newScene(t)
		for _, d := range []*Dialer{s.waiting, s.open} {
			_, reply, ok := d.Receive(0, bytes.Clone(datagram))
			if (ok || reply != nil || s.waiting.Ready()) && !among(s.toClient, datagram) {
				t.Fatal("a forgery was accepted")
			}
		}
		s.wantErr(s.open, nil)
		if !bytes.Contains(datagram, s.waiting.dial[:]) {
			s.wantErr(s.waiting, nil)
		}
	})
}

func FuzzParseTicket(f *testing.F) {
	f.Add("")
	f.Add(newRig(f).mint().String())
	f.Fuzz(func(t *testing.T, text string) {
		ticket, err := ParseTicket(text)
		if err != nil {
			if !errors.Is(err, ErrTicketInvalid) && !errors.Is(err, ErrVersion) {
				t.Fatalf("unclassified error %v", err)
			}
			return
		}
		if again, err := ParseTicket(ticket.String()); err != nil || again != ticket {
			t.Fatalf("the ticket changed on its way through text: %v", err)
		}
		if d, err := NewDialer(ticket, seeded(1)); err == nil {
			if n := len(d.Handshake(0)); n < minHello || n > maxHello {
				t.Fatalf("hello of %d bytes", n)
			}
		}
	})
}
