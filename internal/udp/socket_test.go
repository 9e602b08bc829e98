package udp

import (
	"bytes"
	"errors"
	"net"
	"net/netip"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

// echoSeveralBatches checks contents, order and addresses in both directions.
func echoSeveralBatches(t *testing.T, s Socket, client peer) {
	t.Helper()
	const count = 2*batchSize + 5
	size := func(i int) int { return i * MaxDatagram / (count - 1) }
	for i := range count {
		client.send(netip.AddrPortFrom(client.addr.Addr(), s.Addr().Port()), payload(size(i)))
	}
	w := s.NewWriter()
	for i, d := range collect(t, s, count) {
		if d.From != client.addr || !bytes.Equal(d.Data, payload(size(i))) || d.Age < 0 {
			t.Fatalf("datagram %d: %d bytes from %v, aged %v", i, len(d.Data), d.From, d.Age)
		}
		queue(w, d.From, d.Data)
	}
	w.Flush()
	for i := range count {
		client.expect(payload(size(i)))
	}
}

func TestEcho(t *testing.T) {
	for name, addr := range map[string]netip.AddrPort{"IPv4": loopback4, "IPv6": loopback6} {
		t.Run(name, func(t *testing.T) {
			eachKind(t, func(t *testing.T, listen listenFunc) {
				client := newPeer(t, addr)
				s := open(t, listen, addr)
				echoSeveralBatches(t, s, client)
				if batch, more := s.Read(); len(batch) != 0 || more || s.Dropped() != 0 {
					t.Errorf("afterwards: %d datagrams, more = %t, %d dropped", len(batch), more, s.Dropped())
				}
			})
		})
	}
}

func TestWildcardServesBothFamilies(t *testing.T) {
	addrs, err := net.InterfaceAddrs()
	if err != nil {
		t.Fatal(err)
	}
	for _, addr := range addrs {
		if prefix, ok := addr.(*net.IPNet); !ok || !prefix.IP.IsLoopback() {
			t.Skip("binds every interface, so it runs only in a network namespace with loopback alone")
		}
	}
	eachKind(t, func(t *testing.T, listen listenFunc) {
		s := open(t, listen, netip.AddrPortFrom(netip.IPv6Unspecified(), 0))
		echoSeveralBatches(t, s, newPeer(t, loopback4))
		echoSeveralBatches(t, s, newPeer(t, loopback6))
	})
}

func TestAFullBatchOfFullDatagramsSendsItself(t *testing.T) {
	eachKind(t, func(t *testing.T, listen listenFunc) {
		w, client := open(t, listen, loopback4).NewWriter(), newPeer(t, loopback4)
		for range batchSize {
			if b := w.Buffer(); len(b) != MaxDatagram || cap(b) < MaxDatagram+16 {
				t.Fatalf("buffer has length %d and capacity %d", len(b), cap(b))
			}
			queue(w, client.addr, payload(MaxDatagram))
		}
		for range batchSize {
			client.expect(payload(MaxDatagram))
		}
	})
}

func TestOversizeDatagramsAreDroppedAndCounted(t *testing.T) {
	eachKind(t, func(t *testing.T, listen listenFunc) {
		s, client := open(t, listen, loopback4), newPeer(t, loopback4)
		for _, size := range []int{MaxDatagram + 1, 8000, 7} {
			client.send(s.Addr(), payload(size))
		}
		if d := collect(t, s, 1)[0]; len(d.Data) != 7 || s.Dropped() != 2 {
			t.Errorf("read %d bytes and dropped %d datagrams", len(d.Data), s.Dropped())
		}
	})
}

func TestABadDestinationSparesTheRestOfTheBatch(t *testing.T) {
	eachKind(t, func(t *testing.T, listen listenFunc) {
		s, client := open(t, listen, loopback4), newPeer(t, loopback4)
		w := s.NewWriter()
		bad := []netip.AddrPort{loopback4 /* port 0 */, {}, netip.AddrPortFrom(loopback6.Addr(), client.addr.Port()), loopback4}
		for i, to := range bad {
			queue(w, to, payload(99))
			queue(w, client.addr, payload(i))
		}
		w.Queue(client.addr, MaxDatagram+1)
		w.Flush()
		for i := range bad {
			client.expect(payload(i))
		}
		eventually(t, "five drops", func() bool { return s.Dropped() == 5 })
	})
}

func TestAgeIsTheTimeSpentWaiting(t *testing.T) {
	eachKind(t, func(t *testing.T, listen listenFunc) {
		s, client := open(t, listen, loopback4), newPeer(t, loopback4)
		// Linux turns timestamps on a moment after it is asked, so the first try may show no age.
		eventually(t, "an aged datagram", func() bool {
			start := time.Now()
			client.send(s.Addr(), nil)
			time.Sleep(20 * time.Millisecond)
			age := collect(t, s, 1)[0].Age
			return age >= 15*time.Millisecond && age <= time.Since(start)
		})
	})
}

func TestAnUnreadSocketOverflowsAndCounts(t *testing.T) {
	eachKind(t, func(t *testing.T, listen listenFunc) {
		s, client := open(t, listen, loopback4), newPeer(t, loopback4)
		sent := 0
		for ; s.Dropped() == 0; sent++ {
			if sent > 100*s.Capacity() {
				t.Fatalf("%d datagrams wait, with a capacity of %d", sent, s.Capacity())
			}
			client.send(s.Addr(), payload(40))
		}
		if sent < s.Capacity()/2 {
			t.Errorf("full after %d datagrams, with a capacity of %d", sent, s.Capacity())
		}
	})
}

func TestWritersRunConcurrently(t *testing.T) {
	eachKind(t, func(t *testing.T, listen listenFunc) {
		s := open(t, listen, loopback4)
		clients := []peer{newPeer(t, loopback4), newPeer(t, loopback4), newPeer(t, loopback4)}
		var workers sync.WaitGroup
		for id, client := range clients {
			workers.Go(func() {
				w := s.NewWriter()
				for i := range 100 {
					queue(w, client.addr, payload(id+i))
				}
				w.Flush()
			})
		}
		workers.Wait()
		for id, client := range clients {
			for i := range 100 {
				client.expect(payload(id + i))
			}
		}
	})
}

func TestAClosedSocketIsInert(t *testing.T) {
	eachKind(t, func(t *testing.T, listen listenFunc) {
		s, client := open(t, listen, loopback4), newPeer(t, loopback4)
		w := s.NewWriter()
		client.send(s.Addr(), nil)
		if err := s.Close(); err != nil {
			t.Fatal(err)
		}
		open(t, listen, s.Addr()) // takes the port, and probably the descriptor
		queue(w, client.addr, nil)
		w.Flush()
		if batch, more := s.Read(); len(batch) != 0 || more || s.Dropped() != 1 {
			t.Errorf("%d datagrams, more = %t, %d dropped", len(batch), more, s.Dropped())
		}
		if err := s.Close(); !errors.Is(err, net.ErrClosed) {
			t.Errorf("second Close: %v", err)
		}
	})
}

func TestListenSaysWhyItFailed(t *testing.T) {
	eachKind(t, func(t *testing.T, listen listenFunc) {
		taken := open(t, listen, loopback4).Addr()
		if _, err := listen(taken); err == nil || !strings.Contains(err.Error(), taken.String()) {
			t.Errorf("port in use: %v", err)
		}
		if _, err := listen(netip.AddrPort{}); !errors.Is(err, errNoAddress) {
			t.Errorf("no address: %v", err)
		}
	})
}

// loopBatch sends a batch from s to itself and reads it back.
func loopBatch(t testing.TB, s Socket, w Writer, self netip.AddrPort) {
	for range batchSize {
		w.Queue(self, 100)
	}
	deadline := time.Now().Add(patience)
	for read := 0; read < batchSize; runtime.Gosched() {
		batch, _ := s.Read()
		read += len(batch)
		if time.Now().After(deadline) {
			t.Fatalf("read only %d datagrams", read)
		}
	}
}

func TestSocketsDoNotAllocate(t *testing.T) {
	eachKind(t, func(t *testing.T, listen listenFunc) {
		s := open(t, listen, loopback4)
		w, self := s.NewWriter(), s.Addr()
		loopBatch(t, s, w, self)
		// The average rounds down, which hides buffers that are still growing.
		if allocs := testing.AllocsPerRun(50, func() { loopBatch(t, s, w, self) }); allocs != 0 {
			t.Errorf("%v allocations a batch", allocs)
		}
	})
}

func BenchmarkSendAndReceive(b *testing.B) {
	for name, listen := range map[string]listenFunc{"native": Listen, "portable": ListenPortable} {
		b.Run(name, func(b *testing.B) {
			s := open(b, listen, loopback4)
			w, self := s.NewWriter(), s.Addr()
			for b.Loop() {
				loopBatch(b, s, w, self)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*batchSize), "ns/datagram")
		})
	}
}
