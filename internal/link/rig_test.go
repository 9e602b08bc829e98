package link

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/impair"
)

const (
	ms        = time.Millisecond
	maxPacket = 1024
	overhead  = 48
	maxRate   = 512 << 10
	timeout   = 10 * time.Second
)

var (
	clean   = impair.Conditions{RTT: 60 * ms}
	dreary  = impair.Conditions{RTT: 100 * ms, Jitter: 20 * ms, Loss: 0.15, Burst: 2, Duplicate: 0.1, Reorder: 0.1}
	severed = impair.Conditions{Loss: 1}
	filler  [maxPacket]byte
)

func testConfig(period time.Duration) Config {
	return Config{
		MaxPacket: maxPacket, Overhead: overhead, MaxRate: maxRate,
		Period: period, Timeout: timeout, MaxIncoming: MaxQueuedBytes,
	}
}

type message struct {
	lane Lane
	data []byte
}

func (m message) equal(other message) bool {
	return m.lane == other.lane && bytes.Equal(m.data, other.data)
}

// rig joins two links in virtual time. In every test it checks each verdict
// against what the other end did, and each packet against the size limits.
type rig struct {
	testing.TB
	now  time.Duration
	a, b *end
	wire impair.Queue[delivery]
}

type delivery struct {
	to     *end
	packet []byte
}

// end drives a link as the server does.
type end struct {
	Link
	rig      *rig
	peer     *end
	path     *impair.Path
	packet   Packet
	nextTick time.Duration

	// demand is the bytes of payload that each tick would like to send.
	demand int
	onTick func()
	drop   func(number uint64) bool

	processed []bool // by the peer's packet number
	judged    uint64
	wasFull   bool
	inbox     []message
	// carried sums the bytes that got through, and delays their times on the way.
	carried int
	delays  []time.Duration
}

func newRig(tb testing.TB, c impair.Conditions, seed uint64, period time.Duration) *rig {
	r := &rig{TB: tb}
	r.a = &end{rig: r, path: impair.NewPath(c, 2*seed)}
	r.b = &end{rig: r, path: impair.NewPath(c, 2*seed+1), peer: r.a, nextTick: 7 * ms}
	r.a.peer = r.b
	r.a.Init(testConfig(period), 0)
	r.b.Init(testConfig(min(period, KeepAlive)), 0)
	return r
}

func (r *rig) set(c impair.Conditions) {
	r.a.path.Set(c)
	r.b.path.Set(c)
}

func (r *rig) run(span time.Duration) {
	for until := r.now + span; ; {
		e := r.a
		if r.b.nextTick < e.nextTick {
			e = r.b
		}
		if at, ok := r.wire.Next(); ok && at <= min(e.nextTick, until) {
			r.now = at
			d := r.wire.Pop()
			d.to.Receive(at, d.packet, d.to)
			d.to.Release(at, d.to)
			continue
		}
		if r.now = min(e.nextTick, until); r.now == until {
			return
		}
		e.nextTick += e.config.Period
		e.tick()
	}
}

// await runs until done, and returns how long that took.
func (r *rig) await(what string, limit time.Duration, done func() bool) time.Duration {
	r.Helper()
	start := r.now
	for ; !done(); r.run(5 * ms) {
		if r.now-start > limit {
			r.Fatalf("still waiting for %s after %v", what, limit)
		}
	}
	return r.now - start
}

// settle waits for a verdict on all that has been sent.
func (r *rig) settle(limit time.Duration) {
	r.Helper()
	a, b := r.a.sent, r.b.sent
	r.await("verdicts", limit, func() bool { return r.a.judged >= a && r.b.judged >= b })
}

func (e *end) tick() {
	now := e.rig.now
	if e.Release(now, e); e.onTick != nil {
		e.onTick()
	}
	budget := e.Budget(now)
	if e.Waiting()+e.demand > budget {
		e.WantMore()
	}
	messages := min(budget, e.Waiting())
	payload := min(budget-messages, e.demand)
	for due := e.Idle(now)+e.config.Period/2 >= KeepAlive; due || messages > 0 || payload > 0; due = false {
		used, size := e.emit(messages, payload)
		if messages -= used; used == 0 {
			messages = 0
		}
		payload -= size
	}
}

// emit sends a packet whose payload is a set bit and some filler.
func (e *end) emit(messages, payload int) (used, size int) {
	r, p := e.rig, &e.packet
	e.wasFull = e.wasFull || e.Full()
	used = e.Begin(p, r.now, messages)
	if header := (p.Len() + 7) / 8; used == 0 && header > MaxHeader {
		r.Fatalf("packet %d has a header of %d bytes", p.Number, header)
	}
	p.Bool(true)
	p.Bits(filler[:], max(min(8*payload, p.Room()), 0))
	data := slices.Clone(e.Finish(p, r.now))
	if size = len(data) + overhead; len(data) > maxPacket {
		r.Fatalf("packet %d has %d bytes", p.Number, len(data))
	}
	if e.drop != nil && e.drop(p.Number) {
		return used, size
	}
	arrivals, copies := e.path.Send(r.now, size)
	for _, at := range arrivals[:copies] {
		r.wire.Push(at, delivery{e.peer, data})
	}
	if copies > 0 {
		e.carried += size
		e.delays = append(e.delays, arrivals[0]-r.now)
	}
	return used, size
}

func (e *end) post(lane Lane, data []byte) message {
	e.rig.Helper()
	if _, err := e.Send(e.rig.now, lane, data); err != nil {
		e.rig.Fatal(err)
	}
	return message{lane, data}
}

func (e *end) Verdict(number uint64, delivered bool) {
	if number <= e.judged || number > e.judged+1 && !e.wasFull {
		e.rig.Fatalf("the verdict on %d follows that on %d", number, e.judged)
	}
	e.judged = number
	if processed := number < uint64(len(e.peer.processed)) && e.peer.processed[number]; processed != delivered {
		e.rig.Fatalf("packet %d: delivered is %v, but processed is %v", number, delivered, processed)
	}
}

func (e *end) Message(lane Lane, data []byte) {
	e.inbox = append(e.inbox, message{lane, slices.Clone(data)})
}

func (e *end) Preview(*bits.Reader) {}

func (e *end) Payload(r *bits.Reader) {
	number := e.receipts.newest
	if !r.Bool() || number < uint64(len(e.processed)) || number <= e.peer.judged || number > e.peer.sent {
		e.rig.Fatalf("payload %d is damaged, out of order or after its verdict", number)
	}
	e.processed = append(e.processed, make([]bool, int(number)-len(e.processed))...)
	e.processed = append(e.processed, true)
}

func noise(random *rand.Rand, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }
