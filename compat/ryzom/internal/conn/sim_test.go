package conn

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/impair"
)

const (
	tickPeriod   = 100 * time.Millisecond
	stepsPerTick = 4
)

// A sim joins the two machines by a bad network, in virtual time.
type sim struct {
	t       testing.TB
	now     time.Duration
	tick    uint32
	config  ServerConfig
	server  *Server
	client  *Client
	reorder Reorder
	up      route
	down    route
	frozen  bool // the server does not tick

	toServer, toClient ledger
	reported           int64
	doubted, offTick   bool // the server has believed a stale answer; the client's latest tick was wrong
	in                 Inbound
}

type route struct {
	path   *impair.Path
	flying impair.Queue[[]byte]
	drop   func(datagram []byte) bool
}

func always([]byte) bool { return true }

func (r *route) send(datagram []byte, now time.Duration) {
	if r.drop == nil || !r.drop(datagram) {
		arrivals, copies := r.path.Send(now, len(datagram))
		for _, at := range arrivals[:copies] {
			r.flying.Push(at, slices.Clone(datagram))
		}
	}
}

func (r *route) arrive(now time.Duration, receive func([]byte)) {
	for at, ok := r.flying.Next(); ok && at <= now; at, ok = r.flying.Next() {
		receive(r.flying.Pop())
	}
}

// A ledger checks that each message comes whole, once, and in order if that is promised.
type ledger struct {
	sent        [][]byte
	ordered     []bool
	got         []bool
	count       int
	lastOrdered int
}

func (l *ledger) compose(size int, ordered bool) []byte {
	id := len(l.sent)
	data := binary.BigEndian.AppendUint32(nil, uint32(id))
	for i := len(data); i < size; i++ {
		data = append(data, byte(id+id>>8+i*7))
	}
	l.sent, l.ordered, l.got = append(l.sent, data), append(l.ordered, ordered), append(l.got, false)
	return data
}

func (l *ledger) receive(t testing.TB, data []byte, spare int) {
	id := int(binary.BigEndian.Uint32(data))
	switch want := l.sent[id]; {
	case len(data) < len(want) || len(data) > len(want)+spare || !slices.Equal(data[:len(want)], want):
		t.Fatalf("message %d is damaged", id)
	case l.got[id]:
		t.Fatalf("message %d came twice", id)
	case l.ordered[id] && id < l.lastOrdered:
		t.Fatalf("message %d came after %d", id, l.lastOrdered)
	case l.ordered[id]:
		l.lastOrdered = id
	}
	l.got[id] = true
	l.count++
}

type simServer struct{ *sim }

func (s simServer) Message(_ uint32, data []byte)           { s.toServer.receive(s.t, data, 1) }
func (simServer) Target(uint32, uint8, uint8)               {}
func (simServer) Write(w *bitstream.Writer, _, tick uint32) { w.U32(tick) }
func (s simServer) Reset()                                  { s.reported = -1 }

func (s simServer) Report(number uint32, _ bool) {
	if int64(number) <= s.reported {
		s.t.Fatalf("packet %d was reported after %d", number, s.reported)
	}
	s.reported = int64(number)
}

type simClient struct{ *sim }

func (c simClient) Write(datagram []byte) { c.up.send(datagram, c.now) }
func (c simClient) Message(data []byte)   { c.toClient.receive(c.t, data, 0) }
func (simClient) Digests(_, _ [16]byte)   {}
func (simClient) Reset()                  {}

// Read finds the server's true tick in the tail of each packet.
func (c simClient) Read(r *bitstream.Reader, tick uint32) error {
	want := r.U32()
	if c.offTick = tick != want; c.offTick && !c.doubted {
		c.t.Fatalf("the client's tick is %d, and the packet's %d", tick, want)
	}
	return nil
}

func newSim(t testing.TB, k int, network impair.Conditions, seed uint64) *sim {
	s := &sim{t: t, tick: 1000, reported: -1, config: ServerConfig{Limits: roomy, TicksPerPacket: k, Timeout: 10 * time.Minute}}
	s.up.path, s.down.path = impair.NewPath(network, 2*seed), impair.NewPath(network, 2*seed+1)
	s.client = NewClient(ClientConfig{Limits: roomy, TicksPerPacket: k, KeepTrying: true}, simClient{s}, simClient{s}, 0)
	s.until("connected", func() bool { return s.client.State() == Connected })
	return s
}

func (s *sim) run(ticks int) {
	for range ticks {
		if s.tick++; !s.frozen {
			s.serverTick()
		}
		for range stepsPerTick {
			s.now += tickPeriod / stepsPerTick
			s.down.arrive(s.now, func(datagram []byte) { s.reorder.Receive(s.client, datagram, s.now) })
			s.reorder.Release(s.client, s.now)
			s.client.Update(s.now)
			s.client.Pace(s.now)
		}
	}
}

func (s *sim) serverTick() {
	if s.server != nil {
		s.server.BeginTick()
	}
	s.up.arrive(s.now, func(datagram []byte) {
		if s.in.Decode(datagram); s.server != nil {
			s.server.Receive(&s.in, s.now)
			s.doubted = s.doubted || s.server.doubt != noDoubt
		} else if s.in.IsLogin() {
			s.server = NewServer(&s.config, simServer{s}, simServer{s}, s.now)
		}
	})
	if s.server != nil {
		var w bitstream.Writer
		if s.server.Restart(); s.server.EndTick(&w, s.tick, s.now) {
			s.down.send(w.Bytes(), s.now)
		}
	}
}

func (s *sim) stall(ticks int) {
	var w bitstream.Writer
	if s.server.Stall(&w) {
		s.down.send(w.Bytes(), s.now)
	}
	s.frozen = true
	s.run(ticks)
	s.frozen = false
}

func (s *sim) until(what string, done func() bool) {
	s.t.Helper()
	for i := 0; !done(); i++ {
		if i == 100_000 {
			s.t.Fatalf("never %s: the client is in %v, and the server in %v", what, s.client.State(), s.server.State())
		}
		s.run(1)
	}
}

func (s *sim) pushDown(level, size int) {
	check(s.t, s.server.Push(level, s.toClient.compose(size, level == 0), false))
}

func (s *sim) pushUp(size int) {
	data := s.toServer.compose(size, true)
	check(s.t, s.client.Push(data, 8*len(data)))
}

// settle waits for every acknowledgement, and requires that so many messages never came.
func (s *sim) settle(lost int) {
	s.t.Helper()
	s.until("acknowledged", func() bool { return s.server.Pending()+s.client.Pending() == 0 })
	s.run(20)
	if s.until("connected", func() bool { return s.client.State() == Connected }); s.offTick {
		s.t.Fatal("the client is left with the wrong tick")
	}
	if down, up := len(s.toClient.sent)-s.toClient.count, len(s.toServer.sent)-s.toServer.count; down != lost || up != 0 {
		s.t.Fatalf("%d messages to the client and %d to the server never came", down, up)
	}
	if q := &s.server.impulses; q.cost != 0 || len(q.holders) != 0 || s.client.blocks.cost != 0 {
		s.t.Fatalf("empty queues cost %d and %d, and hold %d numbers", q.cost, s.client.blocks.cost, len(q.holders))
	}
}

func TestExactlyOnceThroughEveryHazard(t *testing.T) {
	var probes uint64
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			s := newSim(t, 1+int(seed%2), impair.Conditions{
				RTT: time.Duration(random.IntN(900)) * time.Millisecond, Jitter: time.Duration(random.IntN(250)) * time.Millisecond,
				Loss: 0.3 * random.Float64(), Burst: float64(random.IntN(4)), Duplicate: 0.1, Reorder: 0.1,
			}, seed)
			s.reorder.Wait = time.Duration(seed%3) * tickPeriod
			for range 400 {
				s.pushDown(random.IntN(3), 4+random.IntN(1<<random.IntN(8)))
				s.pushDown(1+random.IntN(2), 4+random.IntN(1<<random.IntN(11)))
				s.pushUp(4 + random.IntN(1<<random.IntN(11)))
				switch random.IntN(50) {
				case 0:
					s.stall(21 + random.IntN(30))
				case 1:
					s.up.drop = always
				case 2:
					s.down.drop = always
				case 3, 4:
					s.up.drop, s.down.drop = nil, nil
				}
				s.run(1 + random.IntN(3))
			}
			s.up.drop, s.down.drop = nil, nil
			s.settle(0)
			probes += s.config.Probes
		})
	}
	if probes == 0 {
		t.Error("no run was probed")
	}
}
