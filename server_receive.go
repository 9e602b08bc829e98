package tickwire

import (
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/warm"
)

// arrivalBatch is how many packets are gathered before they are processed.
const arrivalBatch = 32

// arrivals holds packets for a moment, so that their connections can be
// brought into the cache together.
type arrivals struct {
	from []*connection
	packetQueue
}

func (s *server) Receive(from driver.Conn, at time.Duration, packet []byte) {
	a := &s.arrivals
	a.add(at, packet)
	if a.from = append(a.from, from.(*connection)); len(a.from) == arrivalBatch {
		s.takeArrivals()
	}
}

func (s *server) takeArrivals() {
	a := &s.arrivals
	s.meter.start()
	warmConnections(a.from)
	var sum warm.Sum
	for _, c := range a.from {
		if c.player != nil {
			sum += warm.Value(c.player) + c.inputs.Warm()
		}
	}
	sum.Keep()
	next := 0
	a.drain(func(at time.Duration, packet []byte) {
		a.from[next].receive(at, packet)
		next++
	})
	clear(a.from)
	a.from = a.from[:0]
	s.meter.lap(phaseReceive)
}

func warmConnections(connections []*connection) {
	var sum warm.Sum
	for _, c := range connections {
		sum += warm.Value(c)
	}
	for _, c := range connections {
		sum += c.link.Warm() + c.sender.Warm()
	}
	sum.Keep()
}
