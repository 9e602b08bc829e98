package gateway

import (
	"math"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/ryzom"
)

const (
	// tolerance is the millimetres by which the game may round a move, and the client not be corrected.
	tolerance = 250
	// correctionGap is the least ticks between corrections. Each takes a round trip, so more would queue.
	correctionGap = 10
)

// Seat is a peer's place in the world. Use it only in an [Adapter] and in the handlers
// of [Options], and not once its peer's OnQuit or OnLeave has returned.
type Seat struct {
	Peer *ryzom.Peer
	// Client is the player's view of the world. The gateway polls and closes it.
	Client *tickwire.Client

	gateway *Gateway
	arrival chan arrival
	release func()
	left    chan struct{}
	// lost is set when the world has refused or dropped the player. The seat lasts until the peer has left.
	lost bool

	// ids numbers the entities that have been shown, and entities is its reverse.
	ids      map[tickwire.Entity]uint64
	entities map[uint64]tickwire.Entity
	lastID   uint64
	// own is how the player's entity last looked.
	own ryzom.Entity
	// gone has those that have left the scope since it was last shown.
	gone []uint64
	// turn spreads the seats' surveys over the ticks.
	turn uint32

	wish            pose
	wishing, moving bool
	// believed is where the peer last said or was told that it is.
	believed ryzom.Position
	told     bool
	toldAt   uint32
}

type arrival struct {
	client *tickwire.Client
	err    error
}

// Slot returns the slot that shows an entity, or [ryzom.NoSlot]. In Describe it is that of the tick before.
func (s *Seat) Slot(e tickwire.Entity) uint8 {
	if id, ok := s.ids[e]; ok {
		return s.Peer.Slot(id)
	}
	return ryzom.NoSlot
}

// Entity returns what a slot shows, or none.
func (s *Seat) Entity(slot uint8) tickwire.Entity {
	id, _ := s.Peer.Shown(slot)
	return s.entities[id]
}

// step runs in each of the front end's ticks. An error ends the seat.
func (s *Seat) step(tick uint32) error {
	if s.Client == nil {
		select {
		case a := <-s.arrival:
			if a.err != nil {
				return a.err
			}
			s.sit(a.client)
		default:
			return nil
		}
	}
	if err := s.Client.Poll(); err != nil {
		return err
	}
	if embodied := s.show(tick); !embodied || s.moving {
		return nil
	}
	if err := s.correct(tick); err != nil || !s.wishing {
		return err
	}
	s.move()
	return s.Client.Poll() // which sends it now
}

func (s *Seat) sit(c *tickwire.Client) {
	s.Client, s.ids, s.entities = c, map[tickwire.Entity]uint64{}, map[uint64]tickwire.Entity{}
	c.SetPrediction(false)
	c.SetInterpolation(false)
	c.World().OnDisappear(func(e tickwire.Entity, _ tickwire.Departure) {
		if id, ok := s.ids[e]; ok {
			s.gone = append(s.gone, id)
			delete(s.entities, id)
			delete(s.ids, e)
		}
	})
	if s.turn = uint32(s.gateway.counts.seated.Add(1)); s.gateway.options.OnSeat != nil {
		s.gateway.options.OnSeat(s)
	}
}

// correct tells the peer where it is: at first, after a refusal, and when the game has moved it.
// Height is not compared, so that a flat game leaves it to the client.
func (s *Seat) correct(tick uint32) error {
	off := math.Hypot(float64(s.own.X)-float64(s.believed.X), float64(s.own.Y)-float64(s.believed.Y))
	if s.told && (off <= tolerance || tick-s.toldAt < correctionGap) {
		return nil
	}
	message, err := s.gateway.dialect.encode(pose{s.own.Position, s.own.Heading}, tick)
	if err != nil {
		return err
	}
	// Urgent is the one level that keeps order. If the queue is full, a later tick tries again.
	if s.Peer.SendRaw(ryzom.Urgent, message) == nil {
		s.believed, s.told, s.toldAt = s.own.Position, true, tick
	}
	return nil
}

func (s *Seat) move() {
	done := func(err error) {
		if s.moving = false; err != nil {
			s.gateway.counts.refusedMoves.Add(1)
		}
	}
	s.gateway.counts.moves.Add(1)
	s.believed, s.wishing, s.moving = s.wish.Position, false, true
	if err := s.gateway.adapter.Move(s, s.wish.Position, s.wish.heading, done); err != nil {
		done(err)
	}
}
