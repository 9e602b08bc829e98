package secure

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
)

// eachWay runs a test from client to server and from server to client.
func eachWay(t *testing.T, test func(t *testing.T, w way)) {
	t.Run("to server", func(t *testing.T) {
		r := newRig(t)
		d, s := r.connect()
		test(t, way{ClientHeader, &d.channel, &s.channel, d.Seal, r.gate.Drops, func(b []byte) ([]byte, bool) {
			result := r.gate.Receive(0, home, b)
			return result.Payload, result.Session == s
		}})
	})
	t.Run("to client", func(t *testing.T) {
		d, s := newRig(t).connect()
		test(t, way{ServerHeader, &s.channel, &d.channel, func(buf []byte, n int) int {
			size, _ := s.Seal(buf, n)
			return size
		}, d.Drops, func(b []byte) ([]byte, bool) {
			payload, _, ok := d.Receive(0, b)
			return payload, ok
		}})
	})
}

type way struct {
	header           int
	sender, receiver *channel
	seal             func([]byte, int) int
	drops            func() Drops
	receive          func([]byte) ([]byte, bool)
}

func (w way) packet(payload string) []byte {
	buf := make([]byte, MaxDatagram)
	return buf[:w.seal(buf, copy(buf[w.header:], payload))]
}

func (w way) accepts(datagram []byte) bool {
	_, ok := w.receive(bytes.Clone(datagram))
	return ok
}

func TestPayloadsOfEverySizeArrive(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		for n := range MaxPayload + 1 {
			want := strings.Repeat("x", n)
			datagram := w.packet(want)
			if len(datagram) != w.header+n+TagSize || bytes.Contains(datagram, []byte("xxxxxxxx")) {
				t.Fatalf("%d bytes were sealed as %x", n, datagram)
			}
			if got, ok := w.receive(datagram); !ok || string(got) != want {
				t.Fatalf("%d bytes arrived as %q, %v", n, got, ok)
			}
		}
	})
}

func TestSealRefusesWhatDoesNotFit(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		big := make([]byte, 2*MaxDatagram)
		if w.seal(big, MaxPayload+1) != 0 || w.seal(big, -1) != 0 || w.seal(make([]byte, w.header+TagSize), 1) != 0 {
			t.Fatal("sealed")
		}
	})
	r := newRig(t)
	if len(clientPacket(r.dialer(r.mint()), "early")) != 0 {
		t.Fatal("sealed before Ready")
	}
}

func TestDamagedPacketsAreDroppedAndCounted(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		datagram := w.packet("four")
		bad := [][]byte{append(bytes.Clone(datagram), 0), make([]byte, MaxDatagram+1)}
		for bit := range 8 * len(datagram) {
			bad = append(bad, flip(datagram, bit))
		}
		for n := range datagram {
			bad = append(bad, datagram[:n])
		}
		for _, b := range bad {
			if w.accepts(b) {
				t.Fatalf("accepted %x", b)
			}
		}
		if d := w.drops(); d.total() != uint64(len(bad)) || d.Forged == 0 || d.Malformed == 0 {
			t.Fatalf("drops = %+v after %d bad packets", d, len(bad))
		}
		if !w.accepts(datagram) {
			t.Fatal("the forgeries shut out the original")
		}
	})
}

func TestReplayWindowEdges(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		var packets [replayWindow + 1][]byte
		for i := range packets {
			packets[i] = w.packet("")
		}
		for _, step := range []struct {
			packet int
			want   bool
		}{{replayWindow, true}, {replayWindow, false}, {0, false}, {1, true}, {1, false}, {500, true}} {
			if w.accepts(packets[step.packet]) != step.want {
				t.Fatalf("step %+v failed", step)
			}
		}
		if got := w.drops(); got != (Drops{Replayed: 3}) {
			t.Fatalf("drops = %+v", got)
		}
	})
}

func TestReplayWindowAgreesWithASet(t *testing.T) {
	random := rand.New(seeded(1))
	var w window
	opened, highest := map[int]bool{}, -1
	for range 200_000 {
		reach := []int{4, 4, 4, 100, 100, 1100}[random.IntN(6)]
		counter := max(0, highest+random.IntN(2*reach)-reach)
		want := opened[counter] || highest-counter >= replayWindow
		if w.seen(uint32(counter)) != want {
			t.Fatalf("seen(%d) with highest %d: want %v", counter, highest, want)
		}
		if !want {
			w.mark(uint32(counter))
			opened[counter], highest = true, max(highest, counter)
		}
	}
}

func TestTruncatedCounterWrapsUnderReordering(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		ancient := w.packet("")
		for _, counter := range []uint32{counterSpan / 2, counterSpan - 1, 3 * counterSpan / 2, 2*counterSpan - 1} {
			w.sender.sent = counter - 1
			a, b, c := w.packet(""), w.packet(""), w.packet("")
			if !w.accepts(a) || !w.accepts(c) || !w.accepts(b) || w.accepts(ancient) {
				t.Fatalf("failed around counter %d", counter)
			}
		}
	})
}

func TestKeyIsExhaustedBeforeItsSafeLimit(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		w.sender.sent, w.receiver.window.next = maxPackets-1, maxPackets-1
		if !w.accepts(w.packet("last")) || len(w.packet("")) != 0 || len(w.packet("")) != 0 {
			t.Fatal("want exactly one more packet")
		}
	})
}

func TestDataPathDoesNotAllocate(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		buf := make([]byte, MaxDatagram)
		allocs := testing.AllocsPerRun(100, func() {
			if _, ok := w.receive(buf[:w.seal(buf, 300)]); !ok {
				t.Fatal("dropped")
			}
		})
		if allocs != 0 {
			t.Fatalf("%v allocations for each packet", allocs)
		}
	})
}

func TestClosedSessionIsDeafButCanSayGoodbye(t *testing.T) {
	r := newRig(t)
	d, s := r.connect()
	r.gate.Close(s)
	r.toGate(home, clientPacket(d, ""))
	r.wantDrops(r.gate.Drops(), Drops{Forged: 1})
	if payload, _, _ := d.Receive(0, serverPacket(s, "bye")); string(payload) != "bye" {
		t.Fatalf("payload = %q", payload)
	}
}

func TestSessionsSealInParallel(t *testing.T) {
	r := newRig(t)
	var group sync.WaitGroup
	var jobs []func()
	for range 4 {
		d, s := r.connect()
		jobs = append(jobs, func() {
			for range 500 {
				if _, _, ok := d.Receive(0, serverPacket(s, "state")); !ok {
					t.Error("dropped")
				}
			}
		})
	}
	for _, job := range jobs {
		group.Go(job)
	}
	group.Wait()
}
