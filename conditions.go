package tickwire

import "time"

// Conditions describes a bad network, for package netsim or for real sockets.
// The zero value is a perfect one.
type Conditions struct {
	// RTT is the round trip, half of it each way.
	RTT time.Duration
	// Jitter varies each way's delay evenly by up to this much, which may reorder packets.
	Jitter time.Duration
	// Loss is the share of packets lost each way, from 0 to 1.
	Loss float64
	// Burst is the mean length of a run of losses. Up to 1, they are independent.
	Burst float64
	// Duplicate is the share of packets that arrive twice.
	Duplicate float64
	// Reorder is the share of packets held back by 10 to 60 ms.
	Reorder float64
	// Bandwidth limits each way to so many bytes a second, behind a queue of a
	// quarter of a second. Zero is no limit.
	Bandwidth int
}
