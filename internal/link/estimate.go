package link

import "time"

// estimate smooths the round trip and the loss, with TCP's weights for the first.
type estimate struct {
	rtt, jitter time.Duration
	loss        float64
	sampled     bool
}

func (e *estimate) sample(rtt time.Duration) {
	if !e.sampled {
		e.rtt, e.sampled = rtt, true
	}
	e.jitter += ((rtt - e.rtt).Abs() - e.jitter) / 4
	e.rtt += (rtt - e.rtt) / 8
}

func (e *estimate) verdict(delivered bool) {
	const weight = 1.0 / 128
	// Flushing to zero keeps a clean link out of slow subnormal arithmetic.
	if e.loss -= float64(e.loss * weight); e.loss < 1e-6 {
		e.loss = 0
	}
	if !delivered {
		e.loss += weight
	}
}
