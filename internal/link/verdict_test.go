package link

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/impair"
)

// The rig checks every verdict, so these tests only have to provoke them.

func TestVerdictsStayExactOnABadNetwork(t *testing.T) {
	for seed := range uint64(8) {
		r := newRig(t, dreary, seed, 33*ms)
		r.a.demand, r.b.demand = 3000, 20
		r.run(20 * time.Second)
		r.settle(2 * time.Second)
		if a, b := r.a.Stats(), r.b.Stats(); a.Lost == 0 || b.Late == 0 || a.Malformed+b.Malformed > 0 {
			t.Errorf("seed %d: want losses, late packets and nothing malformed, got %+v and %+v", seed, a, b)
		}
	}
}

func TestNumbersWrap(t *testing.T) {
	r := newRig(t, dreary, 1, 10*ms)
	var sent []message
	r.a.onTick = func() {
		for range 8 {
			n := len(sent)
			sent = append(sent, r.a.post(Ordered, []byte{byte(n), byte(n >> 8), byte(n >> 16)}))
			r.a.emit(r.a.Waiting(), 0)
			r.b.emit(0, 0)
		}
	}
	r.await("the wrap", 5*time.Minute, func() bool { return len(sent) > 1<<16+2000 })
	r.a.onTick = nil
	r.await("the messages", 20*time.Second, r.a.Drained)
	r.settle(2 * time.Second)
	wantMessages(t, r.b.inbox, sent)
}

func TestMoreGapsThanOneAcknowledgementReports(t *testing.T) {
	for _, bothWays := range []bool{false, true} {
		for seed := range uint64(20) {
			r := newRig(t, impair.Conditions{RTT: 200 * ms, Loss: 0.4}, seed, 33*ms)
			for range 1 + seed%3 {
				for range 500 {
					if r.a.emit(0, 0); bothWays {
						r.b.emit(0, 0)
					}
				}
				r.run(160 * ms)
				if gaps := r.b.receipts.gaps.Len(); r.now < 200*ms && gaps < maxGaps-1 {
					t.Fatalf("only %d gaps", gaps)
				}
			}
			r.settle(5 * time.Second)
			r.set(clean)
			r.a.post(Reliable, []byte("still there"))
			r.await("a message", 2*time.Second, r.a.Drained)
		}
	}
}

func TestLostLastPacketIsFoundByKeepAlives(t *testing.T) {
	r := newRig(t, clean, 1, 33*ms)
	r.run(time.Second)
	last := r.a.sent + 1
	r.a.drop = func(number uint64) bool { return number == last }
	r.a.post(Reliable, []byte("last word"))
	r.a.emit(r.a.Waiting(), 0)
	r.await("the verdict", 2*KeepAlive+2*clean.RTT+maxPatience, func() bool { return r.a.judged >= last })
	r.await("the repeat", 2*clean.RTT, func() bool { return len(r.b.inbox) == 1 })
}

func TestJitterWithinABurstIsNotLoss(t *testing.T) {
	for _, burst := range []int{4, 16, 100} {
		r := newRig(t, impair.Conditions{RTT: 60 * ms, Jitter: 15 * ms}, 1, 100*ms)
		// The very first burst counts too: it is the one that a player joins with.
		for _, ticks := range []int{1, 50} {
			for range ticks {
				for range burst {
					r.a.emit(0, 0)
				}
				r.run(100 * ms)
			}
			r.settle(time.Second)
			if s := r.a.Stats(); s.Lost > s.PacketsOut/50 {
				t.Errorf("bursts of %d: %d of %d packets counted as lost", burst, s.Lost, s.PacketsOut)
			}
		}
	}
}

func TestPatienceFollowsThePath(t *testing.T) {
	r := newRig(t, impair.Conditions{RTT: 60 * ms, Loss: 0.1}, 1, 33*ms)
	r.a.demand = 8000
	r.run(time.Second)
	for range 500 {
		if r.run(5 * ms); len(r.b.reorder.held) > 0 {
			t.Fatal("a packet was held on a path that keeps order")
		}
	}
	r.set(impair.Conditions{RTT: 60 * ms, Jitter: 15 * ms})
	r.run(2 * time.Second)
	before := r.a.Stats().Lost
	r.run(5 * time.Second)
	if lost := r.a.Stats().Lost - before; lost > 10 {
		t.Errorf("%d packets counted as lost once jitter had begun", lost)
	}
}

func TestHeaderFitsWithTheWidestHonestGaps(t *testing.T) {
	r := newRig(t, clean, 1, 33*ms)
	// Runs of 128 are the longest that fill every gap within maxUnacknowledged.
	r.a.drop = func(number uint64) bool { return number/128%2 == 0 }
	r.b.drop = func(uint64) bool { return true }
	for range maxUnacknowledged - 1 {
		r.a.emit(0, 0)
	}
	r.run(200 * ms)
	if _, size := r.b.emit(0, 0); size-overhead < MaxHeader*3/4 {
		t.Errorf("a header of %d bytes does not try the limit", size-overhead)
	}
}

func TestEstimatesFollowThePath(t *testing.T) {
	// The peer answers only with keep-alives, whose wait must not count.
	r := newRig(t, impair.Conditions{RTT: 80 * ms}, 1, 33*ms)
	r.a.demand = 3000
	r.run(5 * time.Second)
	if rtt, jitter := r.a.RTT(); (rtt-80*ms).Abs() > ms || jitter > ms || r.a.Loss() != 0 {
		t.Errorf("clean path: round trip %v ± %v, loss %v", rtt, jitter, r.a.Loss())
	}
	r.set(impair.Conditions{RTT: 200 * ms, Jitter: 10 * ms, Loss: 0.1})
	r.run(20 * time.Second)
	rtt, jitter := r.a.RTT()
	if loss := r.a.Loss(); (rtt-200*ms).Abs() > 10*ms || jitter < 2*ms || jitter > 15*ms || loss < 0.05 || loss > 0.16 {
		t.Errorf("poor path: round trip %v ± %v, loss %v", rtt, jitter, loss)
	}
}

func TestTimeOuts(t *testing.T) {
	always := func(uint64) bool { return true }
	for name, cut := range map[string]func(*rig){
		"silent peer": func(r *rig) { r.b.drop = always },
		"deaf peer":   func(r *rig) { r.a.drop = always },
	} {
		r := newRig(t, clean, 1, 33*ms)
		if r.run(3 * timeout); r.a.TimedOut(r.now) {
			t.Fatal("an idle link timed out")
		}
		cut(r)
		took := r.await("the time-out", timeout+stallAfter+2*KeepAlive, func() bool { return r.a.TimedOut(r.now) })
		if took < timeout-2*KeepAlive {
			t.Errorf("%s: timed out after only %v", name, took)
		}
	}
}

func TestTimesOutBeforeNumbersBecomeAmbiguous(t *testing.T) {
	r := newRig(t, severed, 1, 33*ms)
	for !r.a.TimedOut(0) {
		if r.a.emit(0, 0); r.a.sent == 1<<15 {
			t.Fatal("no time-out")
		}
	}
	if n := r.a.inFlight.Len(); n > maxInFlight || r.a.Budget(time.Second) != 0 {
		t.Errorf("%d packets in flight, and a budget of %d", n, r.a.Budget(time.Second))
	}
}
