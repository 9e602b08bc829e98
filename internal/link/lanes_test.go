package link

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/impair"
)

func wantMessages(t *testing.T, got, want []message) {
	t.Helper()
	if !slices.EqualFunc(got, want, message.equal) {
		t.Fatalf("the %d messages received are not the %d expected", len(got), len(want))
	}
}

func onLane(all []message, lane Lane) []message {
	return slices.DeleteFunc(slices.Clone(all), func(m message) bool { return m.lane&^Tagged != lane })
}

func TestEachLaneKeepsItsGuarantee(t *testing.T) {
	lanes := []Lane{Unreliable, Sequenced, Reliable, Ordered, Control, Bulk}
	sizes := []int{4, 4, 9, 15, 16, 17, 255, 256, 257, 271, 512, 1500}
	for seed := range uint64(6) {
		r, random := newRig(t, dreary, seed, 33*ms), seeded(seed)
		var sent []message
		r.a.onTick = func() {
			for range random.IntN(12) {
				lane, data := lanes[random.IntN(len(lanes))], noise(random, sizes[random.IntN(len(sizes))])
				if binary.LittleEndian.PutUint32(data, uint32(len(sent))); lane <= Ordered && random.IntN(2) == 0 {
					lane |= Tagged
				}
				sent = append(sent, r.a.post(lane, data))
			}
		}
		r.run(10 * time.Second)
		r.a.onTick = nil
		r.await("the messages", 10*time.Second, r.a.Drained)

		for _, lane := range lanes {
			got, want := onLane(r.b.inbox, lane), onLane(sent, lane)
			var order []uint32
			for _, m := range got {
				id := binary.LittleEndian.Uint32(m.data)
				if int(id) >= len(sent) || !m.equal(sent[id]) || slices.Contains(order, id) {
					t.Fatalf("seed %d, lane %d: message %d is damaged or repeated", seed, lane, id)
				}
				order = append(order, id)
			}
			if lane != Unreliable && lane != Reliable && !slices.IsSorted(order) {
				t.Errorf("seed %d, lane %d: out of order", seed, lane)
			}
			if (len(got) == len(want)) != lane.reliable() || len(got) < len(want)/2 {
				t.Errorf("seed %d, lane %d: %d of %d arrived", seed, lane, len(got), len(want))
			}
			if lane.numbered() && r.a.Delivered(lane) != uint64(len(want)) || r.a.Backlog(lane) != 0 {
				t.Errorf("seed %d, lane %d: %d delivered, backlog %d", seed, lane, r.a.Delivered(lane), r.a.Backlog(lane))
			}
		}
	}
}

func TestEmptyAndLargeMessagesArriveWhole(t *testing.T) {
	for lane := range Ordered + 1 {
		r, random := newRig(t, clean, 1, 33*ms), seeded(1)
		var sent []message
		for i, size := range []int{0, 0, 1, chunkSize, chunkSize + 1, 2 * chunkSize, 200_000} {
			sent = append(sent, r.a.post(lane|Tagged*Lane(i%2), noise(random, size)))
			r.await("the message", 3*time.Second, func() bool { return len(r.b.inbox) == len(sent) })
		}
		wantMessages(t, r.b.inbox, sent)
	}
}

func TestOnlyUnreliableMessagesOutliveALatePacket(t *testing.T) {
	r := newRig(t, clean, 1, 33*ms)
	r.a.post(Sequenced, []byte("stale"))
	repeated := r.a.post(Reliable, []byte("repeated"))
	salvaged := r.a.post(Unreliable|Tagged, []byte("salvaged"))
	r.a.emit(r.a.Waiting(), 0)
	late := r.wire.Pop()
	r.wire.Push(time.Second, late)
	r.wire.Push(time.Second, late)
	r.run(2 * time.Second)
	wantMessages(t, r.b.inbox, []message{repeated, salvaged})
}

func TestLostChunkHoldsTheWindow(t *testing.T) {
	r := newRig(t, impair.Conditions{RTT: 300 * ms, Loss: 0.2}, 1, 33*ms)
	var sent []message
	for i := range 5 * window {
		sent = append(sent, r.a.post(Ordered, binary.LittleEndian.AppendUint16(nil, uint16(i))))
	}
	r.await("the messages", 30*time.Second, r.a.Drained)
	wantMessages(t, r.b.inbox, sent)
}

func TestLargeMessageBlocksNoOtherLane(t *testing.T) {
	for lane := range Ordered + 1 {
		r := newRig(t, impair.Conditions{RTT: 60 * ms, Bandwidth: 100_000}, 1, 33*ms)
		r.a.post(Reliable, make([]byte, 1<<20))
		sent := 0
		r.a.onTick = func() {
			for range 40 {
				r.a.post(lane, []byte("small talk"))
				sent++
			}
		}
		r.run(4 * time.Second)
		due := sent
		if r.run(200 * ms); len(r.b.inbox) < due {
			t.Errorf("lane %d: %d of %d small messages arrived", lane, len(r.b.inbox), due)
		}
	}
}

func TestStaleUnreliableMessagesAreDropped(t *testing.T) {
	r := newRig(t, clean, 1, time.Second)
	begun := r.a.post(Sequenced, make([]byte, 3*chunkSize))
	r.a.post(Sequenced, make([]byte, 2*chunkSize))
	r.a.emit(1, 0)
	r.a.nextTick = 2 * shelfLife
	r.run(shelfLife + 100*ms)
	fresh := r.a.post(Sequenced, []byte("fresh"))
	r.run(time.Second)
	if wantMessages(t, r.b.inbox, []message{begun, fresh}); !r.a.Drained() {
		t.Errorf("%d bytes still wait", r.a.Waiting())
	}
}

func TestOversizedMessageIsRefusedAlone(t *testing.T) {
	for lane := range Ordered + 1 {
		r := newRig(t, clean, 1, 33*ms)
		r.b.config.MaxIncoming = 1000
		r.a.post(lane, make([]byte, 1001))
		fits := r.a.post(lane, make([]byte, 1000))
		r.run(time.Second)
		if wantMessages(t, r.b.inbox, []message{fits}); r.b.Stats().Malformed == 0 {
			t.Errorf("lane %d: the refusal was not counted", lane)
		}
	}
}

func TestBacklogIsBoundedAndLosesNothing(t *testing.T) {
	for _, size := range []int{0, 100, 100_000} {
		r, data, taken := newRig(t, severed, 1, 33*ms), make([]byte, size), 0
		for ; ; taken++ {
			if _, err := r.a.Send(r.now, Ordered, data); errors.Is(err, ErrBacklog) {
				break
			}
			if taken >= MaxQueuedChunks || (taken+1)*size > MaxQueuedBytes {
				t.Fatalf("the lane took %d messages of %d bytes", taken+1, size)
			}
		}
		if backlog := r.a.Backlog(Ordered); backlog < MaxQueuedBytes-size {
			t.Errorf("a full lane reports a backlog of %d", backlog)
		}
		r.run(2 * stallAfter)
		carried := r.a.Stats().BytesOut
		if r.run(time.Second); r.a.Stats().BytesOut-carried > 100 {
			t.Errorf("%d bytes a second went to a peer that acknowledges nothing", r.a.Stats().BytesOut-carried)
		}
		r.set(clean)
		if r.await("the messages", time.Minute, r.a.Drained); len(r.b.inbox) != taken {
			t.Errorf("%d of %d messages arrived", len(r.b.inbox), taken)
		}
	}
}

func TestMessagesCauseNoEmptyPackets(t *testing.T) {
	r := newRig(t, severed, 1, 33*ms)
	r.a.post(Reliable, []byte("one"))
	r.a.post(Unreliable, []byte("two"))
	if r.a.tick(); r.a.sent != 1 {
		t.Errorf("two small messages took %d packets", r.a.sent)
	}

	// With a lane held by its window, the farewell must not pass for progress.
	for range 3 * window {
		r.a.post(Ordered, nil)
	}
	r.a.Close([]byte{1})
	if r.run(200 * ms); r.a.sent > 20 {
		t.Errorf("closing took %d packets", r.a.sent)
	}
}

func TestSmallMessageHeaderTakesSixteenBits(t *testing.T) {
	for lane := range Ordered + 1 {
		r := newRig(t, clean, 1, 33*ms)
		p := &r.a.packet
		r.a.Begin(p, 0, 0)
		bare := p.Len()
		// None is acknowledged, so each is further ahead than the last.
		for ahead := range 16 {
			r.a.post(lane|Tagged, make([]byte, shortSize-1))
			if r.a.Begin(p, 0, r.a.Waiting()); p.Len()-bare > 16 || r.a.Waiting() > 0 {
				t.Errorf("lane %d, %d in flight: a header of %d bits", lane, ahead, p.Len()-bare)
			}
		}
	}
}

func TestFarewellFitsInEveryPacket(t *testing.T) {
	r := newRig(t, impair.Conditions{RTT: 60 * ms, Loss: 0.3}, 1, 33*ms)
	reason := noise(seeded(1), 2*maxPacket)
	r.a.post(Bulk, make([]byte, 50_000))
	r.a.Close(reason)
	r.a.demand, r.b.demand = 5000, 5000
	r.run(2 * time.Second)
	farewells, processed := onLane(r.b.inbox, Farewell), 0
	for _, yes := range r.b.processed {
		if yes {
			processed++
		}
	}
	if len(farewells) != processed || !bytes.Equal(farewells[0].data, reason[:MaxFarewell]) {
		t.Errorf("%d packets carried %d farewells", processed, len(farewells))
	}
}
