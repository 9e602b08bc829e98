package ryzom

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/internal/conn"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
	"github.com/tickwire/tickwire/internal/udp"
)

func TestAPanicKicksOnlyItsPeer(t *testing.T) {
	var reason error
	heard := 0
	r := newRig(t, Options{
		AnyCookie: true,
		OnMessage: func(_ *Peer, m Message) { heard += 1 / int(m.Data[0]) },
		OnLeave:   func(_ *Peer, err error) { reason = err },
	})
	bad, _ := r.join()
	good, _ := r.join()
	check(t, errors.Join(bad.Push([]byte{0}, 8), bad.Push([]byte{1}, 8), good.Push([]byte{1}, 8)))
	r.step(6)
	if heard != 1 || good.Err() != nil || !errors.Is(bad.Err(), ErrKicked) || r.Stats().Panics != 1 {
		t.Errorf("heard %d; the good one has %v, and the bad %v", heard, good.Err(), bad.Err())
	}
	if !errors.Is(reason, ErrKicked) || !strings.Contains(reason.Error(), "divide by zero") {
		t.Errorf("the reason is %v", reason)
	}
}

func TestAFloodNeitherStopsTheTickNorStarvesOthers(t *testing.T) {
	heard := 0
	r := newRig(t, Options{AnyCookie: true, OnTarget: func(_ *Peer, target Target) { heard += int(target.Slot) }})
	loud, _ := r.join()
	calm, _ := r.join()
	check(t, calm.Target(5, 1))
	r.step(1)
	r.waiting = append(r.waiting, udp.Datagram{From: loud.addr, Data: []byte{1}}, udp.Datagram{From: netip.AddrPort{}})
	r.flood = true
	r.step(1)
	if s := r.Stats(); heard != 5 || calm.Tick() != r.Tick() || s.Flooded == 0 || s.Strangers == 0 || s.Malformed == 0 {
		t.Errorf("heard %d, at tick %d of %d: %+v", heard, calm.Tick(), r.Tick(), s)
	}
}

func TestASlowHandlerStallsClientsAndTheyRecover(t *testing.T) {
	var r *rig
	slow := false
	r = newRig(t, Options{AnyCookie: true, OnTick: func(*Server) {
		for i := 0; slow && i < 125; i++ {
			r.checkStall()
			r.stepPlayers()
		}
	}})
	p, peer := r.join()
	check(t, peer.SendRaw(Ordinary, []byte("waits")))
	before := r.Stats().DatagramsOut
	slow = true
	r.step(1)
	if s := r.Stats(); p.State() != conn.Stalled || s.Stalls != 1 || s.DatagramsOut-before != 11 {
		t.Fatalf("in %v, after %d datagrams: %+v", p.State(), s.DatagramsOut-before, s)
	}
	slow = false
	if r.step(30); p.State() != conn.Connected || p.Tick() != r.Tick() || len(p.messages) != 1 {
		t.Errorf("in %v at tick %d of %d, with %q", p.State(), p.Tick(), r.Tick(), p.messages)
	}
}

func TestAPeerThatNeverAcknowledgesLosesNothingUnseen(t *testing.T) {
	var reason error
	r := newRig(t, Options{AnyCookie: true, MaxQueue: 1000, OnLeave: func(_ *Peer, err error) { reason = err }})
	p, peer := r.join()
	p.mute = true
	for range 10 {
		check(t, peer.SendRaw(Bulk, make([]byte, 36)))
	}
	if err := peer.SendRaw(Urgent, nil); !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), "MaxQueue") {
		t.Errorf("got %v", err)
	}
	r.step(102)
	if s := r.Stats(); !errors.Is(reason, ErrTimeout) || peer.Unacknowledged() != 10 || s.Undelivered != 10 || s.QueueFull != 1 {
		t.Errorf("left with %v: %+v", reason, s)
	}
	if err := peer.SendRaw(Urgent, nil); !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestAnUrgentMessageGoesWhole(t *testing.T) {
	r := newRig(t, Options{AnyCookie: true})
	p, peer := r.join()
	check(t, peer.SendRaw(Urgent, make([]byte, conn.MaxWhole)))
	if r.step(1); len(p.messages) != 1 {
		t.Error("it did not come in one packet")
	}
	if peer.SendRaw(Bulk+1, nil) == nil || !errors.Is(peer.Send("POSITION"), errNoMessages) || !errors.Is(peer.SetValue("A", 1), errNoDatabase) {
		t.Error("a mistake went unreported")
	}
}

func TestTheDatabaseWaitsForRoomInTheQueue(t *testing.T) {
	messages, database := schema.SampleMessages(), schema.SampleDatabase()
	r := newRig(t, Options{AnyCookie: true, Messages: messages, Database: database, MaxQueue: 200})
	p, peer := r.join()
	p.mute = true
	for n := range int64(20) {
		check(t, peer.SetValue("WORLD:PLAYERS", n+1))
		r.step(1)
	}
	p.mute = false
	r.step(20)
	var names []string
	values := database.NewValues()
	for _, data := range p.messages {
		m, err := messages.Decode(data)
		check(t, err)
		_, err = values.Apply(m)
		check(t, err)
		names = append(names, m.Name)
	}
	got, _ := values.Get("WORLD:PLAYERS")
	if own, _ := peer.Value("WORLD:PLAYERS"); got != 20 || own != 20 || fmt.Sprint(names) != "[DB_INIT:PLR DB_UPD_PLR DB_UPD_PLR DB_UPD_PLR]" {
		t.Errorf("got %d from %v", got, names)
	}
}

func TestADatabaseThatCanNeverFitKicksItsPeer(t *testing.T) {
	r := newRig(t, Options{AnyCookie: true, Messages: schema.SampleMessages(), Database: schema.SampleDatabase(), MaxQueue: 10})
	p, peer := r.join()
	check(t, peer.SetValue("CLUB:FUNDS", 1))
	if r.step(2); !errors.Is(p.Err(), ErrKicked) || !errors.Is(peer.SetValue("CLUB:FUNDS", 2), ErrLimit) {
		t.Errorf("the client has %v", p.Err())
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for name, options := range map[string]Options{
		"TicksPerPacket": {TicksPerPacket: 3},
		"TickPeriod":     {TickPeriod: time.Minute},
		"VisualBudget":   {VisualBudget: 5000},
		"MaxQueue":       {MaxQueue: -1},
		"Database":       {Database: schema.SampleDatabase()},
		"missing port":   {Addr: "127.0.0.1"},
	} {
		if _, err := Listen(options); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// busyRig has peers that each send a message in every tick, and are sent one.
func busyRig(t testing.TB, peers int) (r *rig, stepPlayers func()) {
	body := make([]byte, 21)
	r = newRig(t, Options{AnyCookie: true, OnMessage: func(p *Peer, m Message) {
		if err := p.SendRaw(Ordinary, m.Data); err != nil {
			t.Error(err)
		}
	}})
	for range peers {
		r.dial("127.0.0.1", "")
	}
	if r.step(8); r.Stats().Peers != peers {
		t.Fatalf("%d joined", r.Stats().Peers)
	}
	return r, func() {
		for _, p := range r.order {
			p.messages = p.messages[:0]
			check(t, p.Push(body, 8*len(body)-2))
		}
		r.stepPlayers()
	}
}

func TestEachPeerIsAnsweredInTheTickThatHearsIt(t *testing.T) {
	r, stepPlayers := busyRig(t, 20)
	for range 10 {
		r.runTick()
		stepPlayers()
	}
	for _, p := range r.order {
		if len(p.messages) != 1 || p.Pending() != 1 {
			t.Fatalf("%v got %d, and waits for %d", p.addr, len(p.messages), p.Pending())
		}
	}
}

// BenchmarkTick is the server's work for 500 clients without the system's: it reads a packet with
// a 21-byte message from each, runs the handler, and builds a packet with the echo.
func BenchmarkTick(b *testing.B) {
	r, stepPlayers := busyRig(b, 500)
	b.ReportAllocs()
	for b.Loop() {
		r.runTick()
		b.StopTimer()
		stepPlayers()
		b.StartTimer()
	}
}
