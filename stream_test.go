package tickwire_test

import (
	"slices"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
)

// hose is one way of a stream: it loses nothing, and keeps the order.
type hose struct {
	transport driver.Transport
	now       *time.Duration
	delay     time.Duration
	packets   []hosed
}

type hosed struct {
	due  time.Duration
	data []byte
}

func (h *hose) Medium() driver.Medium { return driver.Medium{Transport: h.transport, MaxPacket: 8000} }
func (*hose) Bytes() (in, out uint64) { return 0, 0 }
func (*hose) Close()                  {}

func (h *hose) Send(_ int, packet []byte) {
	h.packets = append(h.packets, hosed{*h.now + h.delay, slices.Clone(packet)})
}

func (h *hose) flow(receive func(packet []byte)) {
	for ; len(h.packets) > 0 && h.packets[0].due <= *h.now; h.packets = h.packets[1:] {
		receive(h.packets[0].data)
	}
}

// streamed is a server with 100 entities that change in every tick, and a client on a stream.
type streamed struct {
	up, down hose
	now      time.Duration
	stalled  bool
	step     func()
	// behind returns how many ticks old the client's state is.
	behind func() int64
}

func newStreamed(t *testing.T, transport driver.Transport) *streamed {
	r, s := newRig(t, tw.Config{}), &streamed{now: time.Second}
	r.System(tw.OnServer, 0, func(t *tw.Tick) {
		for e, body := range r.bodies.EditAll(t.World) {
			body.Pos.X = t.Rand(e).Float32()
		}
	})
	server, world, err := driver.NewServer(r.Game, driver.ServerOptions{})
	must(t, err)
	r.server = world.(*tw.World)
	for range 100 {
		r.spawn(Body{})
	}
	core, client, err := driver.NewClient(r.Game, driver.ClientOptions{Now: func() time.Duration { return s.now }})
	must(t, err)
	s.up, s.down = hose{transport: transport, now: &s.now}, hose{transport: transport, now: &s.now}
	conn := server.Connect(s.now, driver.Claim{Player: "a"}, &s.down)
	core.Start(&s.up)
	s.step = func() {
		s.now += server.Period()
		s.up.flow(func(packet []byte) { server.Receive(conn, s.now, packet) })
		if server.Tick(s.now, serial{&s.now}); !s.stalled {
			s.down.flow(func(packet []byte) { core.Receive(s.now, packet) })
		}
		must(t, client.(*tw.Client).Poll())
	}
	s.behind = func() int64 { return r.server.ConfirmedTick() - client.(*tw.Client).Stats().Tick }
	s.run(30)
	return s
}

func (s *streamed) run(ticks int) {
	for range ticks {
		s.step()
	}
}

func TestAStalledStreamQueuesLittleState(t *testing.T) {
	stale := map[driver.Transport]int{}
	for _, transport := range []driver.Transport{driver.WebSocket, driver.UDP} {
		s := newStreamed(t, transport)
		s.stalled = true
		s.run(5 * 30)
		for _, p := range s.down.packets {
			if len(p.data) > 100 {
				stale[transport]++
			}
		}
		s.stalled = false
		s.run(2)
		equal(t, s.behind(), 0)
	}
	if stale[driver.WebSocket] > 10 || stale[driver.UDP] < 30 {
		t.Errorf("of 150 ticks, so many were sent into the stall: %v", stale)
	}
}

func TestAStreamThatSlowsDownIsNotTakenForStalled(t *testing.T) {
	s := newStreamed(t, driver.WebSocket)
	s.up.delay, s.down.delay = 400*time.Millisecond, 400*time.Millisecond
	s.run(10 * 30)
	for range 60 {
		if s.run(1); s.behind() > 14 {
			t.Fatalf("the client is %d ticks behind, on a path of 13", s.behind())
		}
	}
}
