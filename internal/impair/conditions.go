// Package impair decides what a bad network does to each packet. It has no socket, clock or
// goroutine, so the in-memory simulator and real sockets share it, and a seed replays a run.
package impair

import (
	"fmt"
	"time"
)

const (
	maxDelay = time.Minute
	maxBurst = 1_000_000
)

// Conditions describes a network. The zero value is a perfect one.
type Conditions struct {
	RTT       time.Duration // half each way
	Jitter    time.Duration // each way, even in ±Jitter; delay never below 0; may reorder
	Loss      float64       // long-run share lost, each way
	Burst     float64       // mean length of a run of losses; <=1 means independent
	Duplicate float64       // share of packets that arrive twice
	Reorder   float64       // share of packets held back by 10 to 60 ms, so that later ones pass
	Bandwidth int           // bytes a second each way, 0 = unlimited; drop-tail queue of about 250 ms
}

// Validate names the first field that is out of range.
func (c Conditions) Validate() error {
	for _, err := range []error{
		checkRange("RTT", c.RTT, maxDelay),
		checkRange("Jitter", c.Jitter, maxDelay),
		checkRange("Loss", c.Loss, 1),
		checkRange("Burst", c.Burst, maxBurst),
		checkRange("Duplicate", c.Duplicate, 1),
		checkRange("Reorder", c.Reorder, 1),
	} {
		if err != nil {
			return err
		}
	}
	if c.Bandwidth < 0 {
		return fmt.Errorf("network conditions: Bandwidth is %d, must be 0 (unlimited) or more bytes a second", c.Bandwidth)
	}
	return nil
}

func checkRange[T time.Duration | float64](field string, value, limit T) error {
	if value >= 0 && value <= limit { // false for NaN
		return nil
	}
	return fmt.Errorf("network conditions: %s is %v, must be from 0 to %v", field, value, limit)
}
