package tickwire

import (
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

const (
	// watchSeconds is how long a meter outlasts the last look at it.
	watchSeconds = 5
	// keptReadings is how many ticks' times, and notes for a player, are kept.
	keptReadings = 512
	// countedClients is about how many have their fields counted in one tick.
	countedClients = 16
)

// The phases of a tick, as driver.Phases names them.
const (
	phaseReceive = iota
	phaseMessages
	phaseInput
	phaseSystems
	phaseCommit
	phaseScope
	phaseEvents
	phaseEncode
	phaseSend
)

// meter times a server's ticks and counts its bits. A server has one only while someone
// looks, and the methods of a nil one do nothing.
type meter struct {
	clock       func() time.Duration
	from, until state.Tick
	lapAt       time.Duration
	current     driver.TickTime
	ticks       queue.Ring[driver.TickTime]

	// One in every stride connections is counted in this tick.
	stride  int
	sampled bool
	words   map[*state.Table][]uint64
	// messages is by a Cost that has no Bits, and total has all that packets have held.
	messages map[driver.Cost]uint64
	total    uint64
}

// start begins a phase.
func (m *meter) start() {
	if m != nil {
		m.lapAt = m.clock()
	}
}

// lap ends a phase, and begins the next.
func (m *meter) lap(phase int) {
	if m != nil {
		m.addLap(phase)
	}
}

func (m *meter) addLap(phase int) {
	now := m.clock()
	m.current.Phases[phase] += now - m.lapAt
	m.lapAt = now
}

func (m *meter) counts(c *connection) bool {
	return m != nil && (c.number+int(c.server.tick.Number))%m.stride == 0
}

func (m *meter) message(sort, name string, bytes int) {
	if m != nil {
		m.messages[driver.Cost{Sort: sort, Name: name}] += 8 * uint64(bytes)
	}
}

// endMetering gathers what the workers have counted in a tick.
func (s *server) endMetering() {
	m := s.meter
	for _, w := range s.workers {
		for table, words := range w.tally.Words {
			m.words[table] = queue.Extend(m.words[table], len(words))
			for i, width := range words {
				m.words[table][i] += width * uint64(m.stride)
			}
			clear(words)
		}
		m.total, w.sent = m.total+8*w.sent, 0
	}
	if m.ticks.Len() == keptReadings {
		m.ticks.Pop()
	}
	m.current.Tick, m.sampled = s.tick.Number, m.sampled || m.stride > 1
	*m.ticks.Push(), m.current = m.current, driver.TickTime{}
	if m.pace(s); s.tick.Number >= m.until {
		s.meter = nil
	}
}

func (m *meter) pace(s *server) { m.stride = 1 + len(s.connections)/(countedClients+1) }

// describe returns the sort and the name of a letter.
func (o *outbox) describe(s *server, l *letter) (sort, name string) {
	if l.kind != messageEvent {
		return "reply", "replies and refusals"
	}
	r := bits.NewReader(o.bodies.Bytes()[l.start:])
	return "event", s.game.schema.Events[r.Count(schema.MaxListed)].Name
}
