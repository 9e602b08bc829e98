package secure

import (
	"bytes"
	"crypto/sha256"
	"math/rand/v2"
	"testing"
	"time"
)

// crowd joins many clients at once over a bad network, in steps of one tick.
type crowd struct {
	clients         int
	loss, duplicate float64
	delay, jitter   time.Duration // one way
}

type crowdOutcome struct {
	took        time.Duration
	busiestTick int // key agreements
	transcript  [sha256.Size]byte
}

type flight struct {
	client   int
	toServer bool
	datagram []byte
}

func (c crowd) join(t *testing.T, seed byte) (out crowdOutcome) {
	const tick = 33 * time.Millisecond
	r, random, transcript := newRig(t), rand.New(seeded(seed)), sha256.New()
	arrivals := map[time.Duration][]flight{}
	send := func(client int, toServer bool, datagram []byte) {
		transcript.Write(datagram)
		for again := len(datagram) > 0; again; again = random.Float64() < c.duplicate {
			if random.Float64() >= c.loss {
				at := (r.now + c.delay + time.Duration(random.Int64N(int64(c.jitter)+1))).Truncate(tick) + tick
				arrivals[at] = append(arrivals[at], flight{client, toServer, bytes.Clone(datagram)})
			}
		}
	}
	dialers := make([]*Dialer, c.clients)
	for i := range dialers {
		dialers[i] = r.dialer(r.mint())
	}
	opened, answered := 0, map[int]bool{}
	for ; len(answered) < c.clients; r.advance(tick) {
		if r.now > testTTL {
			t.Fatalf("seed %d: only %d of %d got in", seed, len(answered), c.clients)
		}
		before := len(r.gate.sessions)
		for _, f := range arrivals[r.now] {
			if !f.toServer {
				_, reply, ok := dialers[f.client].Receive(r.now, f.datagram)
				send(f.client, true, reply)
				if ok {
					answered[f.client] = true
				}
				continue
			}
			result := r.toGate(address(f.client), f.datagram)
			send(f.client, false, result.Reply)
			if result.Session != nil {
				send(f.client, false, serverPacket(result.Session, "state"))
			}
			if result.Opened {
				opened++
			}
		}
		out.busiestTick = max(out.busiestTick, len(r.gate.sessions)-before)
		for i, d := range dialers {
			r.wantErr(d, nil)
			send(i, true, d.Handshake(r.now))
			if d.Ready() && !answered[i] {
				send(i, true, clientPacket(d, "input"))
			}
		}
	}
	if drops := r.gate.Drops(); opened != c.clients || len(r.gate.sessions) != opened || drops.Refused+drops.Forged+drops.Malformed != 0 {
		t.Fatalf("seed %d: %d sessions opened for %d clients; drops %+v", seed, opened, c.clients, drops)
	}
	out.took, out.transcript = r.now, [sha256.Size]byte(transcript.Sum(nil))
	return out
}

func TestHandshakeSurvivesBadNetworks(t *testing.T) {
	for name, c := range map[string]crowd{
		"lossy":          {clients: 50, loss: 0.25, duplicate: 0.25, jitter: 300 * time.Millisecond},
		"slow":           {clients: 50, delay: time.Second},
		"slow and lossy": {clients: 50, loss: 0.25, duplicate: 0.25, delay: time.Second, jitter: 500 * time.Millisecond},
	} {
		for seed := range byte(3) {
			if took := c.join(t, seed).took; took > 12*time.Second {
				t.Errorf("%s, seed %d: took %v of virtual time", name, seed, took)
			}
		}
	}
}

func TestCrowdGetsInWithoutStallingATick(t *testing.T) {
	out := crowd{clients: 1000}.join(t, 1)
	t.Logf("%v of virtual time, at most %d key agreements in a tick", out.took, out.busiestTick)
	if out.busiestTick > handshakeBurst || out.took > 4*time.Second || out.took < 1500*time.Millisecond {
		t.Fail()
	}
}

func TestSeededRunRepeatsBitForBit(t *testing.T) {
	c := crowd{clients: 40, loss: 0.25, duplicate: 0.25, jitter: 100 * time.Millisecond}
	if first := c.join(t, 1); first != c.join(t, 1) || first == c.join(t, 2) {
		t.Fatal("the transcript must follow from the seed")
	}
}
