package wirecheck

import (
	"math"
	"math/bits"
	"slices"
	"time"
)

// batch is how many ticks' inputs are made at once, so that most are only ever sent as codes.
const batch = 3

type input struct {
	value fields
	lag   int
	sent  float64 // the local time of its first packet
	known int     // the newest state by then
}

// A clock makes inputs, and times them by the server's reports alone.
type clock struct {
	tickRate, sendRate int
	start              time.Time
	leads              []float64 // how far the server's clock was ahead of the local one, when inputs arrived
	lastAgo            float64
	margin             float64
	source             func(tick int) (value fields, lag int)
	made               map[int]input
	newest             int
	carried            map[int]int // the newest input in each packet
}

func (c *clock) interval() int { return (c.tickRate + c.sendRate - 1) / c.sendRate }

func (c *clock) isSent(tick int) bool {
	return tick*c.sendRate/c.tickRate > (tick-1)*c.sendRate/c.tickRate
}

func (c *clock) local() float64 { return time.Since(c.start).Seconds() * float64(c.tickRate) }

// control starts the inputs, with a clock so far behind that the server rejects them.
func (c *client) control(source func(tick int) (fields, int)) {
	c.source, c.margin, c.newest = source, 1, c.tick-c.ring
	c.leads = []float64{float64(c.newest) - c.local()}
}

func (c *client) report(tick int, arrived float64) {
	in, ok := c.made[tick]
	expect(ok, "a report of tick %d, which had no input", tick)
	// If reports are read rightly, the lead does not depend on how long ago the arrival was.
	lead, ago := arrived-in.sent, float64(c.tick)-arrived
	if math.Abs(lead-c.leads[len(c.leads)-1]) < 0.15 && math.Abs(ago-c.lastAgo) > 0.5 && arrived > float64(in.known) {
		c.seen["report that agrees with the last"]++
	}
	c.leads, c.lastAgo = append(c.leads[max(len(c.leads)-4, 0):], lead), ago
}

func (c *client) putInput(s *stream) {
	for c.source != nil && (float64(c.newest) < c.local()+slices.Max(c.leads)+c.margin || c.newest%batch != 0) {
		c.newest++
		value, lag := c.source(c.newest)
		c.made[c.newest] = input{value, lag, c.local(), c.tick}
	}
	delivered := c.carried[c.delivered]
	c.carried[c.link.sent] = c.newest
	later, ok := c.made[c.newest]
	if s.putBit(ok && c.newest > delivered); !ok || c.newest <= delivered {
		return
	}
	l := c.lists[inputs][0]
	s.put(c.newest, 16).putValue(l, later.value).put(later.lag, 16)
	for tick := c.newest - 1; tick >= c.newest-31 && (delivered == 0 || tick > delivered) && c.made[tick].value != nil; tick-- {
		in, codes, differs := c.made[tick], new(stream), false
		for _, p := range l.parts {
			for _, i := range p.leaves {
				t := l.leaves[i]
				value, predicted := t.word(in.value[t.name]), t.word(later.value[t.name])
				differs = differs || value != predicted
				codes.putCode(t.words[0], value, predicted)
			}
		}
		if s.put(1, 1).putBit(differs); differs {
			for i := range codes.at {
				s.put(int(codes.data[i/8]>>(i%8)), 1)
			}
		}
		s.putCode(word{16, deltaLast}, in.lag, later.lag)
		later = in
	}
	s.put(0, 1)
}

func (s *stream) putCode(w word, value, predicted int) {
	miss := signed(value-predicted, w.bits)
	if z := miss<<1 ^ miss>>63; bits.Len(uint(z+1))-1 < w.escape() {
		s.putCount(z)
	} else {
		s.put(0, w.escape()).put(value, w.bits)
	}
}
