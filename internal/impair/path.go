package impair

import (
	"math/bits"
	"math/rand/v2"
	"time"
)

const (
	minHoldBack = 10 * time.Millisecond
	maxHoldBack = 60 * time.Millisecond

	// The bottleneck refuses a packet once it holds both this much time and this many packets.
	bottleneckTime    = 250 * time.Millisecond
	bottleneckPackets = 4
)

// Path is one direction of a connection. It is not safe for concurrent use.
type Path struct {
	conditions Conditions
	random     rand.PCG

	// The chance that the next packet is lost: now, and after each outcome.
	loss, lossAfterLoss, lossAfterArrival float64

	// When the latest packets leave the bottleneck, newest first.
	departures [bottleneckPackets]time.Duration
}

// NewPath returns a path whose every choice follows from the seed. c should pass Validate.
func NewPath(c Conditions, seed uint64) *Path {
	p := new(Path)
	p.random.Seed(seed, seed*0x9e3779b97f4a7c15+1)
	p.Set(c)
	return p
}

// Set changes the conditions for packets sent from now on.
func (p *Path) Set(c Conditions) {
	p.conditions = c
	p.loss, p.lossAfterLoss, p.lossAfterArrival = c.Loss, c.Loss, c.Loss
	if c.Burst <= 1 || c.Loss <= 0 || c.Loss >= 1 {
		return
	}
	// A two-state chain. Runs are at least one arrival apart, so heavy loss may need longer runs
	// than Burst asks for; the share lost takes precedence.
	lostPerArrival := c.Loss / (1 - c.Loss)
	run := max(c.Burst, lostPerArrival)
	p.lossAfterLoss = 1 - 1/run
	p.lossAfterArrival = lostPerArrival / run
}

// Send returns how many copies arrive (0, 1 or 2) of size bytes sent at now, and when, earliest
// first. Time counts up from zero.
func (p *Path) Send(now time.Duration, size int) (arrivals [2]time.Duration, copies int) {
	departure, ok := p.passBottleneck(now, size)
	if !ok {
		return arrivals, 0
	}
	if p.chance(p.loss) {
		p.loss = p.lossAfterLoss
		return arrivals, 0
	}
	p.loss = p.lossAfterArrival

	arrivals[0] = departure + p.delay()
	if !p.chance(p.conditions.Duplicate) {
		return arrivals, 1
	}
	second := departure + p.delay()
	return [2]time.Duration{min(arrivals[0], second), max(arrivals[0], second)}, 2
}

func (p *Path) passBottleneck(now time.Duration, size int) (departure time.Duration, ok bool) {
	if p.conditions.Bandwidth <= 0 {
		return now, true
	}
	newest, oldest := p.departures[0], p.departures[bottleneckPackets-1]
	if newest-now > bottleneckTime && oldest > now {
		return 0, false
	}
	departure = max(now, newest) + time.Duration(size)*time.Second/time.Duration(p.conditions.Bandwidth)
	copy(p.departures[1:], p.departures[:])
	p.departures[0] = departure
	return departure, true
}

func (p *Path) delay() time.Duration {
	c := &p.conditions
	delay := max(0, c.RTT/2+p.between(-c.Jitter, c.Jitter))
	if p.chance(c.Reorder) {
		delay += p.between(minHoldBack, maxHoldBack)
	}
	return delay
}

func (p *Path) chance(share float64) bool {
	return share > 0 && float64(p.random.Uint64()>>11) < share*(1<<53)
}

func (p *Path) between(low, high time.Duration) time.Duration {
	if high <= low {
		return low
	}
	offset, _ := bits.Mul64(p.random.Uint64(), uint64(high-low)+1)
	return low + time.Duration(offset)
}
