package host_test

import (
	"math/rand/v2"
	"net"
	"slices"
	"sync"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

// recorder relays one client to a server, and keeps what the client sends.
type recorder struct {
	addr string
	mu   sync.Mutex
	sent [][]byte
}

func record(t *testing.T, server net.Addr) *recorder {
	socket := listenUDP(t, "127.0.0.1:0")
	r := &recorder{addr: socket.LocalAddr().String()}
	go func() {
		var client net.Addr
		for buf := make([]byte, 2048); ; {
			n, from, err := socket.ReadFrom(buf)
			if err != nil {
				return
			}
			if from.String() == server.String() {
				_, _ = socket.WriteTo(buf[:n], client)
				continue
			}
			client = from
			_, _ = socket.WriteTo(buf[:n], server)
			r.mu.Lock()
			r.sent = append(r.sent, slices.Clone(buf[:n]))
			r.mu.Unlock()
		}
	}()
	return r
}

func (r *recorder) datagrams() [][]byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sent
}

func TestJunkAndReplaysAreCountedAndHarmless(t *testing.T) {
	t.Parallel()
	key := host.NewKey()
	s := serve(t, host.Options{Key: key})
	server, err := net.ResolveUDPAddr("udp", s.Addr())
	check(t, err)
	relay, stranger := record(t, server), listenUDP(t, "127.0.0.1:0")
	c, err := s.try(relay.addr, tickwire.DialOptions{Ticket: mint(t, key, "ada", "table", patience)})
	check(t, err)
	s.play(c, 1)
	old := relay.datagrams()
	last := old[len(old)-1]
	s.play(c, 2)

	random := rand.NewChaCha8([32]byte{})
	noise := func(n int) []byte {
		b := make([]byte, n)
		_, _ = random.Read(b)
		return b
	}
	for _, test := range []struct {
		name     string
		datagram func(i int) []byte
		counter  func(host.Drops) uint64
	}{
		{"replayed", func(int) []byte { return last }, func(d host.Drops) uint64 { return d.Replayed }},
		{"altered", func(i int) []byte { return append(slices.Clone(last), byte(i)) }, func(d host.Drops) uint64 { return d.Forged + d.Replayed }},
		{"too short", func(i int) []byte { return noise(i % 8) }, func(d host.Drops) uint64 { return d.Malformed }},
		{"too long", func(int) []byte { return noise(1400) }, func(d host.Drops) uint64 { return d.Overflowed }},
		{"random", func(i int) []byte { return noise(40 + 30*i) }, func(d host.Drops) uint64 { return d.Malformed + d.Forged + d.Refused }},
	} {
		const count = 32
		before := test.counter(s.Stats().Dropped)
		for i := range count {
			_, err := stranger.WriteTo(test.datagram(i), server)
			check(t, err)
		}
		eventually(t, "the "+test.name+" ones were counted", func() bool { return test.counter(s.Stats().Dropped) >= before+count })
	}

	// The whole recording holds a handshake, and the input that set the score to 1.
	before := s.Stats()
	for _, datagram := range old {
		_, err := stranger.WriteTo(datagram, server)
		check(t, err)
	}
	eventually(t, "the recording was seen", func() bool { return s.Stats().Dropped.Replayed > before.Dropped.Replayed })
	var pawn Pawn
	check(t, s.Do(func(w *tickwire.World) { _, pawn = s.pawn(w, "ada") }))
	if players := s.Stats().Players; pawn.Score != 2 || players != 1 {
		t.Errorf("there are %d players and the pawn is %+v; want one, with the score 2", players, pawn)
	}
	s.play(c, 3)
}
