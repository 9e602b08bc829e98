package authority

import "math"

// All in seconds.
const (
	// frame is how long a Godot game may take to notice that a tick is due.
	frame = 0.02
	// spare is how early the latest inputs should come.
	spare = 0.02
	// unknownTrip is assumed until there is a measure, and maxLead bounds the worst link's lead.
	unknownTrip = 0.1
	maxLead     = 1.0
	// netfox takes about settle to follow a change in the time that it is told. Inputs are then watched for a while.
	settle, watch = 3.0, 2.0
	// easing is the share of real time by which the due clock may fall back.
	easing = 0.02
)

// pacer decides what time one peer is told.
//
// netfox's own server rolls back for late input, so its clients do not run ahead. A room does not, so each peer is
// told a time that leads the moment at which its input is due by the trip that the input has to make.
type pacer struct {
	rate    float64 // ticks a second
	running bool
	// offset is from local time to the due clock, as of observedAt. Both it and lead are in ticks.
	offset, observedAt float64
	lead               float64

	// least has the two smallest margins, in ticks, of the inputs that have come since watchFrom.
	watchFrom float64
	least     [2]float64
	samples   int
}

// observe takes the tick whose input the room's client is asking for. A peer follows slowly, so dips are not passed on.
func (p *pacer) observe(now, due float64) {
	offset := due - now*p.rate
	eased := p.offset - easing*(now-p.observedAt)*p.rate
	if p.running && offset > eased-p.rate/2 {
		offset = max(offset, eased)
	}
	p.running, p.offset, p.observedAt = true, offset, now
}

// due returns the clock at whose whole numbers each tick's input must be here.
func (p *pacer) due(now float64) float64 { return now*p.rate + p.offset }

// time returns what the peer's clock should read, in seconds.
func (p *pacer) time(now float64) float64 { return (p.due(now) + p.lead) / p.rate }

// start returns the first time to tell a peer. That takes it as it is on arrival, so it includes the way there.
func (p *pacer) start(now, roundTrip float64) float64 {
	if roundTrip == 0 {
		roundTrip = unknownTrip
	}
	p.guess(roundTrip)
	p.rewatch(now + settle)
	return p.time(now) + min(roundTrip/2, maxLead)
}

// confirm takes how long the peer took to answer the first time, which counts where the transport has no measure.
func (p *pacer) confirm(answer, roundTrip float64) {
	if roundTrip == 0 {
		p.guess(answer)
	}
}

// guess allows one tick since a peer runs a tick at any time within it, and one for a lost input to come with the next.
func (p *pacer) guess(roundTrip float64) { p.setLead(2 + (roundTrip/2+frame+spare)*p.rate) }

func (p *pacer) setLead(ticks float64) { p.lead = min(max(ticks, 0), 2+maxLead*p.rate) }

func (p *pacer) rewatch(from float64) {
	p.watchFrom, p.samples, p.least = from, 0, [2]float64{math.Inf(1), math.Inf(1)}
}

// arrived takes the first copy of a tick's input, in time or not.
func (p *pacer) arrived(now float64, tick int64) {
	if now < p.watchFrom {
		return
	}
	margin := float64(tick) - p.due(now)
	p.least = [2]float64{min(margin, p.least[0]), min(max(margin, p.least[0]), p.least[1])}
	if p.samples++; now < p.watchFrom+watch || p.samples < 4 {
		return
	}
	// One straggler is let go. The lead rises at once, and falls by halves once it has a tick in hand.
	switch excess := p.least[1] - spare*p.rate; {
	case excess < 0:
		p.setLead(p.lead - excess)
		p.rewatch(now + settle)
	case excess > 1.5:
		p.setLead(p.lead - (excess-1)/2)
		p.rewatch(now + settle)
	default:
		p.rewatch(now)
	}
}
