package enet_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/godot/enet"
)

func TestManyGoroutinesSendThroughLoss(t *testing.T) {
	const senders, each = 4, 2000
	s := listen(t, enet.Options{Timeout: patience, MaxQueue: 16 << 20, OnMessage: echo(t)})
	relay, echoes := newLossyRelay(t, addrOf(s)), make(chan enet.Message, senders*each)
	p := dial(t, relay.addr, 0, enet.Options{Timeout: patience, MaxQueue: 16 << 20, OnMessage: collect(echoes)})
	var sending sync.WaitGroup
	defer sending.Wait()
	for channel := range uint8(senders) {
		sending.Go(func() {
			for i := range each {
				send(t, p, channel, enet.Reliable, message(i))
			}
		})
	}
	var next [senders]int
	for range senders * each {
		m := receive(t, echoes)
		if !bytes.Equal(m.Data, message(next[m.Channel])) {
			t.Fatalf("echo %d of channel %d is damaged or out of order", next[m.Channel], m.Channel)
		}
		next[m.Channel]++
	}
	if stats := p.Stats(); stats.Resent == 0 || stats.RTT <= 0 {
		t.Errorf("%+v", stats)
	}
	relay.checkLoss(t)
}

func TestIPv6(t *testing.T) {
	s, err := enet.Listen("[::1]:0", enet.Options{OnMessage: func(p *enet.Peer, _ enet.Message) {
		send(t, p, 0, enet.Reliable, []byte(p.Addr().Addr().String()))
	}})
	if err != nil {
		t.Skipf("this machine has no IPv6 loopback: %v", err)
	}
	t.Cleanup(func() { _ = s.Close() })
	answers := make(chan enet.Message, 1)
	send(t, dial(t, addrOf(s), 0, enet.Options{OnMessage: collect(answers)}), 0, enet.Reliable, nil)
	if got := receive(t, answers); string(got.Data) != "::1" {
		t.Errorf("the server saw %s", got.Data)
	}
}

func TestEveryWayOfLeavingIsToldOnceToBothEnds(t *testing.T) {
	for name, c := range map[string]struct {
		leave func(*enet.Server, *enet.Peer)
		data  uint32
	}{
		"Close":        {func(_ *enet.Server, p *enet.Peer) { p.Close(5); p.Close(6) }, 5},
		"Abort":        {func(_ *enet.Server, p *enet.Peer) { p.Abort(7); p.Abort(8) }, 7},
		"Server.Close": {func(s *enet.Server, _ *enet.Peer) { _ = s.Close() }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			joined, ended := make(chan *enet.Peer, 1), make(chan error, 4)
			options := enet.Options{OnDisconnect: func(_ *enet.Peer, err error) { ended <- err }}
			serving := options
			serving.OnConnect = func(p *enet.Peer) { joined <- p }
			s := listen(t, serving)
			client := dial(t, addrOf(s), 0, options)
			p := receive(t, joined)
			c.leave(s, p)
			receive(t, p.Done())
			receive(t, client.Done())
			if p.Err() != nil || !leftWith(client.Err(), c.data) || len(ended) != 2 {
				t.Errorf("%v and %v, in %d calls", p.Err(), client.Err(), len(ended))
			}
			if err := client.Send(0, enet.Reliable, nil); !errors.Is(err, enet.ErrClosed) {
				t.Errorf("a later Send gave %v", err)
			}
		})
	}
}

func TestAStuckClientTimesOutOrIsLeftBehind(t *testing.T) {
	for timeout, want := range map[time.Duration]error{50 * time.Millisecond: enet.ErrTimeout, patience: nil} {
		joined, stuck, release := make(chan *enet.Peer, 1), make(chan struct{}), make(chan struct{})
		s := listen(t, enet.Options{Timeout: timeout, OnConnect: func(p *enet.Peer) {
			send(t, p, 0, enet.Reliable, nil)
			joined <- p
		}})
		dial(t, addrOf(s), 0, enet.Options{OnMessage: func(*enet.Peer, enet.Message) { close(stuck); <-release }})
		p := receive(t, joined)
		if receive(t, stuck); want == nil {
			_ = s.Close()
		}
		if receive(t, p.Done()); !errors.Is(p.Err(), want) {
			t.Errorf("got %v, want %v", p.Err(), want)
		}
		close(release)
	}
}

func TestDialSaysWhyItFailed(t *testing.T) {
	options := enet.Options{OnDisconnect: func(*enet.Peer, error) { t.Error("it was never connected") }}
	refusing := listen(t, enet.Options{Accept: func(netip.AddrPort, uint32) (uint32, bool) { return 3, false }})
	if _, err := enet.Dial(t.Context(), refusing.Addr(), 0, options); !leftWith(err, 3) || !strings.Contains(err.Error(), "refused") {
		t.Errorf("refused: %v", err)
	}
	_, silent := bind(t)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := enet.Dial(ctx, silent.String(), 0, options); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("out of time: %v", err)
	}
	if _, err := enet.Dial(t.Context(), "127.0.0.1", 0, options); err == nil || !strings.Contains(err.Error(), "missing port") {
		t.Errorf("no port: %v", err)
	}
	options.Timeout = 20 * time.Millisecond
	if _, err := enet.Dial(t.Context(), silent.String(), 0, options); !errors.Is(err, enet.ErrTimeout) {
		t.Errorf("no answer: %v", err)
	}
}

func TestDialFailsAtOnceWhereNothingListens(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("not every system reports a closed UDP port")
	}
	// A socket that is connected elsewhere keeps its port ours, but is closed to everyone else.
	joined := make(chan *enet.Peer, 1)
	dial(t, addrOf(listen(t, enet.Options{OnConnect: func(p *enet.Peer) { joined <- p }})), 0, enet.Options{})
	if _, err := enet.Dial(t.Context(), receive(t, joined).Addr().String(), 0, enet.Options{}); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Error(err)
	}
}

func TestListenSaysWhyItFailed(t *testing.T) {
	for want, options := range map[string]enet.Options{
		"Channels is 256": {Channels: 256}, "MaxQueue is -1": {MaxQueue: -1}, "Timeout is 1h": {Timeout: time.Hour},
	} {
		if _, err := enet.Listen("127.0.0.1:0", options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, taken := bind(t)
	if _, err := enet.Listen(taken.String(), enet.Options{}); err == nil || !strings.Contains(err.Error(), taken.String()) {
		t.Errorf("on a taken port: %v", err)
	}
}

// BenchmarkRelay passes reliable messages of 64 bytes from each client to the next over loopback, with
// one under way for each. It counts the work of the sender, the server and the receiver.
func BenchmarkRelay(b *testing.B) {
	for _, count := range []int{1, 500} {
		b.Run(fmt.Sprint(count, " clients"), func(b *testing.B) {
			peers, clients, idle := make([]*enet.Peer, count), make([]*enet.Peer, count), make(chan int, count)
			s := listen(b, enet.Options{
				OnConnect: func(p *enet.Peer) { peers[p.Data()] = p; idle <- int(p.Data()) },
				OnMessage: func(p *enet.Peer, m enet.Message) {
					send(b, peers[(int(p.Data())+1)%count], m.Channel, m.Mode, m.Data)
				},
			})
			for i := range clients {
				clients[i] = dial(b, addrOf(s), uint32(i), enet.Options{OnMessage: func(*enet.Peer, enet.Message) { idle <- i }})
			}
			for len(idle) < count {
				runtime.Gosched()
			}
			data := make([]byte, 64)
			b.ReportAllocs()
			for b.Loop() {
				send(b, clients[<-idle], 0, enet.Reliable, data)
			}
			for range count {
				receive(b, idle)
			}
		})
	}
}
