package clock

// Cadence says in which ticks the server sends state.
type Cadence struct{ TickRate, SendRate int }

// MaxInterval bounds the ticks between two sends.
const MaxInterval = 16

// Count returns how many ticks up to and including one are sent.
func (c Cadence) Count(tick int64) int64 {
	if c.SendRate == c.TickRate {
		return tick
	}
	return tick * int64(c.SendRate) / int64(c.TickRate)
}

// Sends reports whether a tick is sent.
func (c Cadence) Sends(tick int64) bool { return c.Count(tick) != c.Count(tick-1) }

// Around returns the last tick sent up to and including one, and the first after it.
func (c Cadence) Around(tick int64) (before, after int64) {
	sent := func(n int64) int64 { return (n*int64(c.TickRate) + int64(c.SendRate) - 1) / int64(c.SendRate) }
	return sent(c.Count(tick)), sent(c.Count(tick) + 1)
}

// Interval returns the most ticks from one send to the next.
func (c Cadence) Interval() int { return (c.TickRate + c.SendRate - 1) / c.SendRate }

// History returns the least ticks that each side must remember.
func (c Cadence) History() int { return max(c.TickRate, 4*c.Interval()) }
