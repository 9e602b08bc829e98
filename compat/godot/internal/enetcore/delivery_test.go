package enetcore

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

// sent is what a test remembers of a message.
type sent struct {
	channel uint8
	mode    Mode
	size    int
}

// checkDelivery holds what arrived to the promises of the modes, and returns the share of the
// unreliable messages that did.
func checkDelivery(t *testing.T, log []sent, got []Event) float64 {
	t.Helper()
	arrived, last := make([]bool, len(log)), map[uint8]int{}
	for _, m := range got {
		number := int(binary.BigEndian.Uint32(m.Data))
		s := log[number]
		if arrived[number] || m.Channel != s.channel || !bytes.Equal(m.Data, numbered(number, s.size)) {
			t.Fatalf("message %d, %+v, is repeated or damaged", number, s)
		}
		if arrived[number] = true; s.mode != Unsequenced {
			if number < last[s.channel] {
				t.Fatalf("message %d, %+v, came after %d", number, s, last[s.channel])
			}
			last[s.channel] = number
		}
	}
	var unreliable, survivors float64
	for number, s := range log {
		if s.mode != Reliable {
			if unreliable++; arrived[number] {
				survivors++
			}
		} else if !arrived[number] {
			t.Fatalf("message %d, %+v, was lost", number, s)
		}
	}
	return survivors / unreliable
}

// nearWrap moves the counters of one direction on, as if much had been sent.
func nearWrap(from, to *Peer, channels uint8) {
	const start = math.MaxUint16 - 50
	for id := range channels {
		from.channel(id).sent, to.channel(id).taken, to.channel(id).delivered = start, start, start
	}
	from.group, to.groups.newest, from.control.sent = start, start, math.MaxUint16
}

func skipUnderRace(t *testing.T) {
	t.Helper()
	if raceDetector {
		t.Skip("this is slow under the race detector, and has no goroutines")
	}
}

func TestPromisesHoldOnBadNetworks(t *testing.T) {
	skipUnderRace(t)
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			config := testConfig()
			config.UnreliableFragments, config.Timeout = seed%3 != 0, time.Minute
			n := newNetwork(t, seed, config)
			perfect := seed%10 == 0
			if !perfect {
				n.loss, n.duplication = n.random.Float64()*0.3, n.random.Float64()*0.2
				n.jitter = time.Duration(n.random.Int64N(int64(60 * ms)))
			}
			n.connect()
			n.await("quiet", func() bool { return n.client.peer.quiet() })
			ends := []*end{n.client, n.server}
			nearWrap(n.client.peer, n.server.peer, 3)
			nearWrap(n.server.peer, n.client.peer, 3)
			var logs [2][]sent
			for range 2000 {
				s := sent{uint8(n.random.IntN(3)), Mode(n.random.IntN(3)), 4 + n.random.IntN(60)}
				if n.random.IntN(12) == 0 {
					s.size = []int{1372, 1373, 2744, 2745, 20000}[n.random.IntN(5)]
				}
				side := n.random.IntN(2)
				n.send(ends[side].peer, s.channel, s.mode, numbered(len(logs[side]), s.size))
				if logs[side] = append(logs[side], s); n.random.IntN(4) == 0 {
					n.run(time.Duration(n.random.Int64N(int64(40 * ms))))
					audit(t, n.server.Host)
				}
			}
			n.await("end of the queues", func() bool { return n.client.peer.queued+n.server.peer.queued == 0 })
			n.run(time.Second)
			for side, e := range ends {
				share := checkDelivery(t, logs[1-side], e.messages)
				if share < 0.4 || perfect && (share < 1 || e.peer.resent > 0) || len(e.endings)+len(e.warnings) > 0 {
					t.Errorf("%.2f of the unreliable arrived, %d resent; %v, %v", share, e.peer.resent, e.endings, e.warnings)
				}
				if audit(t, e.Host); len(e.peer.early)+len(e.peer.waiting) > 0 {
					t.Errorf("%d and %d are still held", len(e.peer.early), len(e.peer.waiting))
				}
			}
		})
	}
}

func TestEveryCounterGoesRightRound(t *testing.T) {
	skipUnderRace(t)
	n := connectedNetwork(t, testConfig())
	n.loss, n.duplication, n.jitter = 0.02, 0.05, 3*ms
	var log []sent
	for i := range 70000 {
		for mode := range Unsequenced + 1 {
			n.send(n.client.peer, uint8(mode), mode, numbered(len(log), 4))
			log = append(log, sent{uint8(mode), mode, 4})
		}
		if i%20 == 0 {
			n.run(20 * ms) // 70 s in all, so the clock goes round too
		}
	}
	n.run(5 * time.Second)
	if share := checkDelivery(t, log, n.server.messages); share < 0.96 {
		t.Errorf("only %.3f of the unreliable arrived", share)
	}
	var promoted []uint32
	for _, m := range n.server.messages {
		if m.Channel == uint8(Ordered) && m.Mode == Reliable {
			promoted = append(promoted, binary.BigEndian.Uint32(m.Data)/3)
		}
	}
	if !slices.Equal(promoted, []uint32{math.MaxUint16}) {
		t.Errorf("the ordered messages that went reliably are %v", promoted)
	}
	if s := n.client.peer.Stats(); s.RTT < 10*ms || s.RTT > 16*ms || s.Jitter <= 0 || s.Jitter > 3*ms {
		t.Errorf("%+v, on a round trip of 10 to 16 ms", s)
	}
}

func TestReliableWindow(t *testing.T) {
	for _, taken := range []uint16{5, 15*blockSize + 5} {
		block := taken - 5
		for seq, want := range map[uint16]string{
			taken - 1: "repeat", taken: "repeat", taken + 2: "held", block + 7*blockSize - 1: "held",
			block + 7*blockSize: "ignored", block + 9*blockSize - 1: "ignored", block + 9*blockSize: "repeat",
		} {
			n := connectedNetwork(t, testConfig())
			n.server.peer.channel(0).taken = taken
			got := "ignored"
			if len(n.inject(reliable(0, seq, nil))) > 0 {
				got = []string{"repeat", "held"}[len(n.server.peer.early)]
			}
			if got != want || len(n.server.messages) > 0 {
				t.Errorf("%d after %d is %s, want %s", seq, taken, got, want)
			}
		}
	}
}

func TestOrderedMessagesWaitForTheReliableOneBeforeThem(t *testing.T) {
	n := connectedNetwork(t, testConfig())
	ordered := func(seq, sub uint16, text string) wire.Command {
		return wire.Command{Kind: wire.Unreliable, Seq: seq, Sub: sub, Payload: []byte(text)}
	}
	n.inject(ordered(2, 1, "f"), ordered(1, 2, "d"), ordered(1, 1, "c"), ordered(1, 2, "again"), reliable(0, 2, []byte("e")),
		ordered(0, 2, "a"), ordered(0, 1, "overtaken"), reliable(0, 1, []byte("b")), ordered(1, 3, "late"))
	if got := n.server.texts(); !slices.Equal(got, []string{"a", "b", "c", "d", "e", "f"}) {
		t.Errorf("got %q", got)
	}
}

func TestGroupWindow(t *testing.T) {
	var w groupWindow
	for _, step := range []struct {
		group uint16
		fresh bool
	}{
		{1, true}, {1, false}, {1024, true}, {1, false}, {2, true}, {1026, true}, {1025, true}, {2, false},
		{1026 + 32768, false}, {30000, true}, {60000, true}, {3, true}, {65535, true}, {65535, false},
	} {
		if w.admit(step.group) != step.fresh {
			t.Fatalf("want %+v", step)
		}
	}
}

func TestWhatIsSentTogetherSharesADatagramWithTheAck(t *testing.T) {
	n := connectedNetwork(t, testConfig())
	n.server.Receive(n.now, clientAddr, n.forge(reliable(0, 1, nil)))
	for mode := range Unsequenced + 1 {
		n.send(n.server.peer, 0, mode, nil)
	}
	var kinds []wire.Kind
	for _, c := range decode(t, n.server.poll(n.now)[0].data) {
		kinds = append(kinds, c.Kind)
	}
	if !slices.Equal(kinds, []wire.Kind{wire.Ack, wire.Reliable, wire.Unreliable, wire.Unsequenced}) {
		t.Errorf("the first datagram has %v", kinds)
	}
}

func TestALossIsMendedWithinTwoRoundTripsWhenTrafficFollows(t *testing.T) {
	n := connectedNetwork(t, testConfig())
	n.send(n.client.peer, 0, Reliable, []byte("lost"))
	n.client.poll(n.now)
	n.send(n.client.peer, 0, Reliable, []byte("next"))
	took := n.await("message", func() bool { return len(n.server.messages) == 2 })
	if took > 4*n.delay+timerGrain || n.client.peer.resent != 1 {
		t.Errorf("it took %v and %d resends", took, n.client.peer.resent)
	}
}

// relay has a server pass on one message from each client, and settles the acknowledgements.
type relay struct {
	now     time.Duration
	server  *end
	clients []*end
	peers   []*Peer
	buffer  [MTU]byte
	arrived int
}

func newRelay(clients int) *relay {
	config := testConfig()
	config.MaxPeers = clients
	r := &relay{server: newEnd(serverAddr, config)}
	for i := range clients {
		c := newEnd(strangerAddr(i), config)
		c.Connect(serverAddr, 0, 1, 0)
		for range 3 {
			for _, pair := range [][2]*end{{c, r.server}, {r.server, c}} {
				for _, f := range pair[0].poll(0) {
					pair[1].Receive(0, f.from, f.data)
					pair[1].handle(0)
				}
			}
		}
		r.clients, r.peers = append(r.clients, c), append(r.peers, r.server.peer)
		r.server.peer.Owner = (i + 1) % clients
	}
	return r
}

func (r *relay) fromClient(c *end) {
	for data, _ := c.Poll(r.now, r.buffer[:]); data != nil; data, _ = c.Poll(r.now, r.buffer[:]) {
		r.server.Receive(r.now, c.addr, data)
		for _, e := range r.server.Events() {
			_ = r.peers[e.Peer.Owner.(int)].Send(e.Channel, e.Mode, e.Data) // arrived shows a failure
		}
	}
}

func (r *relay) pass(from int, mode Mode, message []byte) {
	r.now += 66 * time.Microsecond
	_ = r.clients[from].peer.Send(0, mode, message)
	r.fromClient(r.clients[from])
	for data, to := r.server.Poll(r.now, r.buffer[:]); data != nil; data, to = r.server.Poll(r.now, r.buffer[:]) {
		c := r.clients[to.Port()-firstStranger]
		c.Receive(r.now, serverAddr, data)
		r.arrived += len(c.Events())
		r.fromClient(c)
	}
}

func TestTheSteadyPathDoesNotAllocate(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector makes pools forget")
	}
	r, passes := newRelay(2), 0
	messages := [][]byte{make([]byte, 64), make([]byte, 5000)}
	allocs := testing.AllocsPerRun(200, func() {
		for mode := range Unsequenced + 1 {
			for from, message := range messages {
				r.pass(from, mode, message)
				passes++
			}
		}
	})
	if allocs != 0 || r.arrived != passes {
		t.Errorf("%v allocations; %d of %d arrived", allocs, r.arrived, passes)
	}
}

// BenchmarkRelay counts the work of the sender, the server and the receiver.
func BenchmarkRelay(b *testing.B) {
	for mode, name := range []string{"reliable", "ordered", "unsequenced"} {
		b.Run(name, func(b *testing.B) {
			r, message, passes := newRelay(500), make([]byte, 64), 0
			b.ReportAllocs()
			for ; b.Loop(); passes++ {
				r.pass(passes%len(r.clients), Mode(mode), message)
			}
			if r.arrived != passes {
				b.Errorf("%d of %d arrived", r.arrived, passes)
			}
		})
	}
}

// 500 clients that each send one peer 30 messages a second, at a round trip of 40 ms.
func TestManySmallMessagesKeepUp(t *testing.T) {
	n := newNetwork(t, 1, testConfig())
	n.delay = 20 * ms
	n.connect()
	const rounds, each = 100, 150
	for range rounds {
		for i := range each {
			n.send(n.server.peer, 0, Reliable, numbered(i, 70))
		}
		n.run(10 * ms)
	}
	if n.run(n.delay); len(n.client.messages) != rounds*each {
		t.Fatalf("%d of %d have come", len(n.client.messages), rounds*each)
	}
}
