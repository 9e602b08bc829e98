package conn

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
	"github.com/tickwire/tickwire/internal/impair"
)

func perfect(t testing.TB) *sim { return newSim(t, 1, impair.Conditions{}, 0) }

func bytesOf(p interface{ Write(*bitstream.Writer) }) []byte {
	var w bitstream.Writer
	p.Write(&w)
	return w.Bytes()
}

// forge hands the server the client's next packet, with these actions.
func (s *sim) forge(ack int32, actions ...ryzomwire.Action) {
	s.tick++
	s.in.Decode(bytesOf(&ryzomwire.ClientPacket{
		Header: ryzomwire.Header{Number: uint32(s.server.received + 1)}, Ack: ack,
		Blocks: []ryzomwire.Block{{Cycle: s.tick, Actions: actions}},
	}))
	s.server.Receive(&s.in, s.now)
}

func TestAMultiPartNumberWaitsForItsEarlierHolder(t *testing.T) {
	s := perfect(t)
	s.pushDown(0, 7000) // 700 parts, one for each round trip
	for range 300 {
		s.pushDown(2, 200)
	}
	s.settle(0)
	if s.client.Malformed != 0 {
		t.Errorf("the client met %d parts that did not fit", s.client.Malformed)
	}
}

func TestAMultiPartNumberDoesNotWaitForOneThatIsOnlyQueued(t *testing.T) {
	s := perfect(t)
	s.pushDown(2, 100_000)
	for range 256 {
		s.pushDown(2, 200)
	}
	s.pushDown(1, 200) // with the number of the first short one
	if s.run(10); s.toClient.count != 1 {
		t.Errorf("%d came", s.toClient.count)
	}
	s.settle(0)
}

func TestAStaleAckSyncConnectsAndTheTickIsThenPutRight(t *testing.T) {
	for name, wrongID := range map[string]bool{"its sync_id is still right": false, "its sync_id is wrong": true} {
		t.Run(name, func(t *testing.T) {
			s := perfect(t)
			s.pushDown(1, 10)
			s.up.drop = always
			s.stall(0)
			s.until("synchronising", func() bool { return s.client.State() == Synchronize })
			if s.down.drop = always; wrongID {
				s.up.drop = nil
				s.until("connected", func() bool { return s.server.State() == Connected })
				s.up.drop = always
			}

			// The client hears nothing of a second stall, and goes on answering the first SYNC.
			s.stall(25)
			s.run(1)
			s.up.drop = nil
			if s.run(5); s.server.State() != Connected || s.client.syncID != s.server.syncID-1 {
				t.Fatalf("the server is in %v with the id %d, and the client has %d", s.server.State(), s.server.syncID, s.client.syncID)
			}
			s.down.drop = nil
			s.pushDown(1, 10)
			s.pushUp(10)
			if s.run(1); !s.offTick {
				t.Error("the tick was never wrong")
			}
			s.settle(0)
		})
	}
}

func TestAWrongSyncIDConnectsWhateverItAcknowledges(t *testing.T) {
	s := perfect(t)
	s.up.drop = always
	s.stall(0)
	s.run(1)
	for _, c := range []struct {
		id   uint32
		want State
	}{{s.server.syncID, Synchronize}, {77, Connected}} {
		header := ryzomwire.Header{Number: s.client.next, System: true, Code: ryzomwire.SystemAckSync}
		s.in.Decode(bytesOf(&ryzomwire.ClientPacket{Header: header, FrontAck: 1 << 30, SyncID: c.id}))
		if s.server.Receive(&s.in, s.now); s.server.State() != c.want {
			t.Errorf("with the id %d the server is in %v", c.id, s.server.State())
		}
	}
}

func TestAClientsLongestPacketFitsADatagram(t *testing.T) {
	for size := 4; size <= 2*clientPart; size++ {
		var q blocks
		for range blockLimit/(8*size)*3 + 3 {
			check(t, q.push(make([]byte, size), 8*size, roomy, new(Counters)))
		}
		for cycle := range uint32(3) {
			q.stamp(1 + cycle)
		}
		var w bitstream.Writer
		new(ryzomwire.ClientPacket).Write(&w)
		if q.write(&w, 1); len(w.Bytes()) > 960 {
			t.Fatalf("messages of %d bytes make a packet of %d", size, len(w.Bytes()))
		}
	}
}

func TestBatchesInFlightSurviveProbing(t *testing.T) {
	s := perfect(t)
	s.up.drop = always
	for level := range 3 {
		s.pushDown(level, 8)
		s.pushDown(level, 500)
	}
	s.pushUp(600)
	s.until("probed", func() bool { return s.client.State() == Probe })
	if s.toClient.count == 0 || s.server.Pending() != 6 {
		t.Fatalf("%d were taken, and %d are unacknowledged", s.toClient.count, s.server.Pending())
	}
	s.up.drop = nil
	s.settle(0)
}

func TestQuitAbandonsTheQueueAndSparesTheNumbersInUse(t *testing.T) {
	s := perfect(t)
	s.pushDown(2, 400*190)
	s.run(10)
	s.client.Quit(s.now)
	s.run(50)
	if s.server.State() != Limbo || s.config.Undelivered != 1 {
		t.Fatalf("the server is in %v, with %d undelivered", s.server.State(), s.config.Undelivered)
	}
	for range 300 {
		s.pushDown(2, 200)
	}
	s.pushUp(10)
	s.settle(1)
	if s.client.Malformed != 0 {
		t.Errorf("the client met %d parts that did not fit", s.client.Malformed)
	}
}

// The original client may quit with a block that is delivered and unacknowledged.
func TestABlockThatOutlivesAQuitComesOnce(t *testing.T) {
	s := perfect(t)
	s.pushUp(10)
	s.until("sent", func() bool { return len(s.client.blocks.stamped) > 0 })
	s.down.drop = always
	s.run(2)
	if s.toServer.count != 1 || s.client.Pending() != 1 {
		t.Fatalf("%d came, and %d are unacknowledged", s.toServer.count, s.client.Pending())
	}
	s.client.Quit(s.now)
	s.run(2)
	s.down.drop = nil
	s.pushDown(1, 10)
	s.settle(0)
}

func TestAKickReachesAClientInLimbo(t *testing.T) {
	s := newSim(t, 2, impair.Conditions{RTT: 200 * time.Millisecond}, 0)
	s.client.Quit(s.now)
	s.until("in limbo", func() bool { return s.server.State() == Limbo })
	s.server.Kick(ErrKicked)
	s.run(limboKickTicks)
	if !errors.Is(s.client.Err(), ErrKicked) || s.server.State() != Disconnected {
		t.Errorf("the client has %v, and the server is in %v", s.client.Err(), s.server.State())
	}
}

func TestAKickEndsInTheFourthTickUnheard(t *testing.T) {
	s := perfect(t)
	s.down.drop = always
	s.server.Kick(ErrKicked)
	if s.run(3); s.server.State() != Connected {
		t.Fatalf("in %v after three ticks", s.server.State())
	}
	if s.run(1); s.server.State() != Disconnected || !errors.Is(s.server.Err(), ErrKicked) {
		t.Errorf("in %v with %v after four", s.server.State(), s.server.Err())
	}
}

func TestAFullQueueRefusesAndThenRecovers(t *testing.T) {
	s := perfect(t)
	s.config.MaxQueue, s.client.config.MaxQueue = 1000, 1000
	s.up.drop = always
	for range 10 {
		s.pushDown(1, 36)
		s.pushUp(35)
	}
	s.run(20)
	for _, err := range []error{s.server.Push(1, []byte{1}, false), s.client.Push([]byte{1}, 8), s.client.Target(1, 0)} {
		if !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), "MaxQueue") {
			t.Errorf("got %v", err)
		}
	}
	s.up.drop = nil
	s.settle(0)
	s.pushDown(1, 500)
	s.settle(0)
}

func TestAMessageMayNotNeedMorePartsThanACountHolds(t *testing.T) {
	s := perfect(t)
	s.config.MaxQueue = 1 << 30
	if err := s.server.Push(0, make([]byte, 10*maxParts+1), false); !errors.Is(err, ErrLimit) {
		t.Errorf("got %v", err)
	}
}

func TestTheServerDropsWhatTheOriginalAbortsOn(t *testing.T) {
	s := perfect(t)
	s.run(3)
	ack := s.server.lastAck
	for name, forge := range map[string]func(){
		"a long generic":      func() { s.forge(ack, ryzomwire.Action{Code: ryzomwire.ActionGeneric, Data: make([]byte, 513)}) },
		"an unknown action":   func() { s.forge(ack, ryzomwire.Action{Code: 77}) },
		"a part past the end": func() { s.forge(ack, ryzomwire.Action{Code: ryzomwire.ActionMultiPart, Part: 2, Count: 2}) },
		"an ack of the future": func() {
			s.forge(int32(s.server.sent + 1))
		},
	} {
		before := s.config.Malformed
		if forge(); s.config.Malformed != before+1 || s.server.State() != Connected {
			t.Errorf("%s: counted %d, and in %v", name, s.config.Malformed-before, s.server.State())
		}
	}
}

func TestHoardingPartsEndsTheConnection(t *testing.T) {
	s := perfect(t)
	s.config.MaxPartial = 1000
	for part := range uint16(16) {
		s.forge(0, ryzomwire.Action{Code: ryzomwire.ActionMultiPart, Part: part, Count: maxParts})
	}
	if !errors.Is(s.server.Err(), ErrLimit) || !s.server.Kicked() {
		t.Errorf("the server has %v", s.server.Err())
	}

	s = perfect(t)
	s.client.config.MaxPartial = 1000
	s.pushDown(2, 2000)
	if s.run(20); !errors.Is(s.client.Err(), ErrLimit) || s.config.Undelivered != 1 {
		t.Errorf("the client has %v, and %d are undelivered", s.client.Err(), s.config.Undelivered)
	}
}

func TestACutPacketIsNotAcknowledged(t *testing.T) {
	s := perfect(t)
	s.pushDown(1, 100)
	s.down.drop = func(datagram []byte) bool {
		s.client.Receive(datagram[:50], s.now)
		return true
	}
	s.run(1)
	s.down.drop = nil
	if s.settle(0); s.client.Malformed != 1 {
		t.Errorf("counted %d", s.client.Malformed)
	}
}

func TestReorderSavesOvertakenPackets(t *testing.T) {
	late := func(wait time.Duration) uint64 {
		s := newSim(t, 1, impair.Conditions{RTT: 400 * time.Millisecond, Jitter: 150 * time.Millisecond}, 1)
		s.reorder.Wait = wait
		s.run(20)
		before := s.client.Late
		s.run(300)
		return s.client.Late - before
	}
	if without, with := late(0), late(400*time.Millisecond); without == 0 || with != 0 {
		t.Errorf("%d were late without the queue, and %d with it", without, with)
	}
}

func TestReorderGivesUpAGap(t *testing.T) {
	for wait, ticks := range map[time.Duration]int{250 * time.Millisecond: 3, time.Hour: MaxReordered + 1} {
		s := perfect(t)
		s.reorder.Wait, s.down.drop = wait, always
		s.run(1)
		s.down.drop = nil
		held := s.client.Tick()
		if s.run(ticks - 1); s.client.Tick() != held {
			t.Errorf("waiting %v, it gave up early", wait)
		}
		if s.run(1); s.client.Tick() != s.tick {
			t.Errorf("waiting %v, the tick is %d, want %d", wait, s.client.Tick(), s.tick)
		}
	}
}

func TestPingIsTheRoundTripAndTheWaitForATick(t *testing.T) {
	const rtt = 300 * time.Millisecond
	s := newSim(t, 1, impair.Conditions{RTT: rtt}, 0)
	s.run(20)
	for _, ping := range []time.Duration{s.client.Ping(), s.server.Ping()} {
		if ping < rtt || ping > rtt+tickPeriod {
			t.Errorf("got %v", ping)
		}
	}
}
