package link

import (
	"math"
	"time"
)

const (
	// MinRate is the least that congestion leaves, in bytes a second.
	MinRate     = 4 << 10
	initialRate = 128 << 10

	// A round is the evidence for one adjustment.
	roundSpan    = 200 * time.Millisecond
	roundPackets = 4
	// queueLimit is the delay, beyond the path's own, that counts as congestion.
	queueLimit = 30 * time.Millisecond
	// Radio links drop packets at any rate, so only a loss that is clearly above
	// heavyLoss, over at most lossPackets, counts as congestion.
	heavyLoss   = 0.25
	lossPackets = 128
	// futileRounds without a shorter delay, despite cuts, show that the queue
	// is not ours, or that the path has become longer.
	futileRounds = 4
	// A link that uses less than its budget has caused a queue only if that keeps growing,
	// so many times. One that does not for steadyRounds is a longer path.
	growths, steadyRounds = 2, 8
	// Growth starts again from minGrowth a round after congestion, and speeds
	// up for as long as the path takes it.
	minGrowth, maxGrowth = 0.01, 0.5

	never = time.Duration(math.MaxInt64)
)

// budget is a token bucket whose rate follows what the path delivers. It backs
// off on queueing delay, which a game feels long before the queue overflows.
type budget struct {
	credit     float64
	rate       float64
	refilledAt time.Duration
	period     time.Duration
	maxRate    float64
	limited    bool // demand exceeded the rate in this round

	round   round
	baseRTT time.Duration
	sampled time.Duration // the latest round trip
	// noise is the mean fall from one round trip to the next. Unlike their
	// deviation, it does not rise with a growing queue.
	noise         time.Duration
	lost, counted int

	lastRTT time.Duration // at the end of the round before
	growth  float64
	// queuedRounds counts rounds of delay since the last sign of draining. The
	// rate returns to drainedRate if the delay goes, and to uncutRate if it stays.
	queuedRounds           int
	drainedRate, uncutRate float64
	// plateau is the round trip at which a queue that may not be ours last grew.
	plateau       time.Duration
	grown, steady int
}

// round sums up the packets sent since the last adjustment.
type round struct {
	start                time.Duration
	firstSent, lastSent  time.Duration
	firstAck             time.Duration
	packets, lost, bytes int
	// endRTT is the lesser of the last two, so that one spike does not count.
	leastRTT, endRTT time.Duration
}

func (b *budget) init(config Config, now time.Duration) {
	*b = budget{
		rate: float64(min(initialRate, config.MaxRate)), maxRate: float64(config.MaxRate),
		period: config.Period, refilledAt: now - config.Period, growth: maxGrowth,
		baseRTT: never, round: round{start: now, leastRTT: never},
	}
}

func (b *budget) refill(now time.Duration) int {
	const perNanosecond = 1e-9
	earned := float64(b.rate * float64(max(now-b.refilledAt, 0)) * perNanosecond)
	b.credit = min(b.credit+earned, b.rate*float64(b.period)*(1.5*perNanosecond))
	b.refilledAt = max(b.refilledAt, now)
	return int(b.credit)
}

func (b *budget) sample(sent *sentPacket, rtt time.Duration) {
	b.noise += (max(b.sampled-rtt, 0) - b.noise) / 16
	if r := &b.round; sent.at >= r.start {
		r.leastRTT, r.endRTT = min(r.leastRTT, rtt), min(b.sampled, rtt)
	}
	b.baseRTT, b.sampled = min(b.baseRTT, rtt), rtt
}

func (b *budget) verdict(sent *sentPacket, delivered bool, now time.Duration) {
	r := &b.round
	if sent.at < r.start {
		return
	}
	if r.packets == 0 {
		r.firstSent, r.firstAck = sent.at, now
	}
	r.packets++
	r.lastSent = sent.at
	switch {
	case !delivered:
		r.lost++
	case now > r.firstAck: // the first acknowledgement only starts the clock
		r.bytes += int(sent.size)
	}
}

func (b *budget) adjust(now time.Duration) {
	r := &b.round
	if r.packets < roundPackets || r.lastSent-r.firstSent < roundSpan || r.leastRTT == never {
		return
	}
	delivered := min(b.rate, float64(r.bytes)/max(r.lastSent-r.firstSent, now-r.firstAck).Seconds())
	b.lost, b.counted = b.lost+r.lost, b.counted+r.packets
	lossy := float64(b.lost) > heavyLoss*float64(b.counted)+math.Sqrt(float64(b.counted))
	// A send's packets go at once, so the last waits up to a period behind the
	// rest. That is harmless until the queue overflows.
	limit := b.period
	if r.lost > r.packets/8 {
		limit = min(limit, KeepAlive) / 2
	}
	if lossy || b.counted >= lossPackets {
		b.lost, b.counted = 0, 0
	}
	queued := r.endRTT-b.baseRTT-4*b.noise > max(queueLimit, limit)
	if !queued {
		b.plateau = 0
	}
	switch {
	case queued && !b.limited && b.queuedRounds == 0 && !lossy && !b.keepsGrowing():
	case queued:
		b.plateau = 0
		b.drain(delivered, lossy)
	case lossy:
		// One outage says little about the path.
		b.rate, b.growth, b.queuedRounds = max(delivered, b.rate/4), minGrowth, 0
	case b.queuedRounds > 0:
		b.rate, b.queuedRounds = b.drainedRate, 0
	case b.sampled-r.leastRTT > queueLimit/4+4*b.noise: // a queue may be starting
	case b.limited:
		b.rate += float64(b.rate * b.growth)
		b.growth = min(b.growth*1.3, maxGrowth)
	}
	b.rate = min(max(b.rate, MinRate), b.maxRate)
	b.lastRTT, b.limited = r.endRTT, false
	*r = round{start: now, leastRTT: never}
}

// keepsGrowing watches a delay that the link sends too little to be sure of causing. A busy
// browser or a new route causes one too, and a cut to what is being sent would starve the game.
func (b *budget) keepsGrowing() bool {
	switch rtt := b.round.leastRTT; {
	case b.plateau == 0:
		b.plateau, b.grown, b.steady = b.round.endRTT, 0, 0
	case rtt > b.plateau+queueLimit/2+3*b.noise:
		b.plateau, b.grown, b.steady = rtt, b.grown+1, 0
	case rtt < b.plateau+queueLimit/8+b.noise:
		if b.steady++; b.steady == steadyRounds {
			b.baseRTT, b.plateau = rtt, 0
		}
	}
	return b.grown >= growths
}

// drain answers a round in which packets queued.
func (b *budget) drain(delivered float64, lossy bool) {
	if b.queuedRounds == 0 {
		b.uncutRate = b.rate
	}
	switch rtt := b.round.endRTT; {
	case b.queuedRounds > 0 && rtt < b.lastRTT-queueLimit/4-3*b.noise:
		b.queuedRounds, b.uncutRate = 0, b.drainedRate
	case b.queuedRounds >= futileRounds && !lossy:
		b.baseRTT, b.rate, b.queuedRounds = rtt, b.uncutRate, 0
		return
	case b.queuedRounds%2 == 0 || lossy: // the round after a cut still shows the peak
		b.rate, b.drainedRate, b.growth = 0.8*delivered, 0.95*delivered, minGrowth
	}
	b.queuedRounds++
}
