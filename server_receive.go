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
	at   [arrivalBatch]time.Duration
	end  [arrivalBatch]int
	data []byte
}

func (s *server) Receive(from driver.Conn, at time.Duration, packet []byte) {
	a := &s.arrivals
	a.data = append(a.data, packet...)
	a.at[len(a.from)], a.end[len(a.from)] = at, len(a.data)
	if a.from = append(a.from, from.(*connection)); len(a.from) == arrivalBatch {
		s.takeArrivals()
	}
}

func (s *server) takeArrivals() {
	a := &s.arrivals
	warmConnections(a.from)
	var sum warm.Sum
	for _, c := range a.from {
		if c.player != nil {
			sum += warm.Value(c.player)
		}
	}
	sum.Keep()
	start := 0
	for i, c := range a.from {
		c.receive(a.at[i], a.data[start:a.end[i]])
		start = a.end[i]
	}
	clear(a.from)
	a.from, a.data = a.from[:0], a.data[:0]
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
