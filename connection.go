package tickwire

import (
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/input"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/scope"
)

const (
	// A client may send a packet every packetSpacing, and maxPacketBurst at once.
	packetSpacing  = time.Millisecond
	maxPacketBurst = 512
)

// connection is the server's end of a client.
type connection struct {
	server *server
	player *Player // nil if refused
	// greeted is set once the client has accepted the schema, and seated once
	// the game has been told.
	greeted, seated bool
	// scopeDue says that more than positions has changed since the last search.
	scopeDue   bool
	travelled  float32 // by the viewpoint, since the last search
	border     scope.Border
	turn       int // of the ticks in a scope interval
	packets    bucket
	receivedAt time.Duration
	constants  int    // how many are queued
	events     uint64 // reliable ones about an entity
	messages   bucket
	overdrawn  int    // bytes that messages have taken beyond their share
	controls   uint64 // messages queued on the control lane
	viewer     scope.Viewer
	sender     ghost.Sender
	inputs     input.Buffer
	peer

	openedAt time.Duration
	number   int // among those that the server has had
	// held says that it has dropped, and stands in for its absent player.
	held   bool
	change scope.Change
	reader bits.Reader // of the message being handled
	// messageView is the time of that message's view, or zero.
	messageView float64
	checks      schema.Guard
	// addressed and addressedSlot are the outbox's scratch.
	addressed     uint64
	addressedSlot int32
}

func (s *server) Connect(now time.Duration, claim driver.Claim, path driver.Path) driver.Conn {
	s.takeArrivals() // an old connection's last words come before its replacement
	var study driver.Study
	if s.options.Study != nil {
		study = s.options.Study(path)
	}
	c := s.newConnection(now, path, study)
	s.connections = append(s.connections, c)
	s.roster.add(c)
	if why := s.seat(c, now, claim); why != nil {
		c.close(now, why)
	} else {
		c.welcome(now)
	}
	return c
}

func (s *server) newConnection(now time.Duration, path driver.Path, study driver.Study) *connection {
	config := &s.game.config
	c := &connection{server: s, openedAt: now, number: s.opened, scopeDue: true, turn: s.opened % config.ScopeInterval}
	s.opened++
	c.tracer, c.events = study.Tracer, study.FirstNumber
	c.open(now, path, link.Config{
		MaxRate: config.Bandwidth, Period: max(s.period*time.Duration(s.rules.cadence.Interval()), study.Burst), Timeout: config.Timeout,
		MaxIncoming: MaxMessage + maxEnvelope, FirstNumber: study.FirstNumber,
	})
	c.sender.Init(s.source, &c.link, path.Medium().MaxPacket, c)
	if c.sender.Predicting = s.foreseen; s.game.input != nil {
		c.inputs.Init(s.game.input.words(), config.TickRate, s.store.Ring)
	}
	return c
}

// playing reports whether the connection has a scope.
func (c *connection) playing() bool { return c.why == nil && c.seated }

// dismissed reports whether the server has put the player out.
func (c *connection) dismissed() bool {
	return c.why != nil && (c.why.Reason == Kicked || c.why.Reason == Banned || c.why.Reason == Moved || c.why.Reason == Ended)
}

// watch also ends a connection that holds a seat but never accepts the schema.
func (c *connection) watch(now time.Duration) {
	if c.peer.watch(now); !c.greeted && now-c.openedAt > 3*c.server.game.config.Timeout {
		c.close(now, newDisconnect(TimedOut, "the client never finished joining"))
	}
}

func (c *connection) receive(at time.Duration, packet []byte) {
	if c.finished {
		return
	}
	if !c.packets.take(at, packetSpacing, maxPacketBurst) {
		c.server.counts.Excess++
		return
	}
	c.receivedAt = at
	c.link.Receive(at, packet, c)
}

func (c *connection) Verdict(number uint64, delivered bool) {
	c.sender.Verdict(number, delivered)
	c.verdict(number, delivered)
}

func (c *connection) Message(lane link.Lane, data []byte) {
	switch {
	case !hasServer: // a browser's build links this, since a client has the same method
	case lane == link.Farewell:
		switch decodeDisconnect(data).Reason {
		case TimedOut, Incompatible, Overwhelmed, ProtocolError:
		default: // a client cannot claim to have been kicked, say
			data = []byte{byte(Left)}
		}
		c.hearFarewell(c.receivedAt, data)
	case c.why != nil:
	case lane == link.Control && len(data) == 1 && data[0] == controlReady:
		c.greeted = true
	case lane == link.Control && len(data) == 2 && data[0] == controlCrowded:
		c.crowded = data[1] != 0
	case lane&^link.Tagged <= link.Ordered:
		c.greeted = true // it may have overtaken the message that says so
		c.admit(lane, data)
	default:
		c.server.counts.Malformed++
	}
}

// admit holds a client to its message rate. An honest one holds itself to it,
// so the allowance here only adds what the network can bunch together.
func (c *connection) admit(lane link.Lane, data []byte) {
	s, config := c.server, &c.server.game.config
	burst := config.MessageRate * int(messageBurst+config.Timeout/time.Second+2)
	if c.messages.take(c.receivedAt, time.Second/time.Duration(config.MessageRate), burst) {
		s.inbox.add(c, lane, data)
	} else if s.counts.Excess++; lane&^link.Tagged >= link.Reliable {
		c.close(c.receivedAt, newDisconnect(Flooding, fmt.Sprintf("over %d messages a second", config.MessageRate)))
	}
}

func (c *connection) Payload(r *bits.Reader) {
	s := c.server
	if !hasServer || !c.playing() {
		return
	}
	// Input comes last, so that a bad one spoils nothing else.
	s.writes.read(c, r)
	if c.readInput(r, c.link.Arrived()); r.Failed() {
		s.counts.Malformed++
	}
}

// Preview takes the input out of a packet that has come out of turn, as it cannot wait.
func (c *connection) Preview(r *bits.Reader) {
	if hasServer && c.playing() {
		c.server.writes.skip(r)
		c.readInput(r, c.receivedAt)
	}
}

func (c *connection) readInput(r *bits.Reader, arrived time.Duration) {
	switch s := c.server; {
	case !r.Bool():
	case s.game.input == nil:
		r.Fail()
	default:
		c.inputs.Read(r, s.tick.Number, s.due, arrived)
	}
}

// guard returns the checks for one message from this client.
func (c *connection) guard() *schema.Guard {
	if c.checks.Unseen = false; c.checks.Sees == nil {
		c.checks.Sees = func(index, generation uint32) bool { return c.sees(Entity{index, generation}) }
	}
	return &c.checks
}

func (c *connection) sees(e Entity) bool {
	index := c.server.world.find(e)
	if index == 0 {
		return false
	}
	if b := c.server.replay; b != nil {
		return !b.unseen[driver.Unseen{Player: c.player.id, Entity: e.handle()}]
	}
	_, held := c.sender.Slot(index)
	if !held && c.server.taping != nil {
		c.server.taping.lacks(c.player, e)
	}
	return held
}

// queue has no link to hand a message to in a replay.
func (c *connection) queue(now time.Duration, lane link.Lane, data []byte) error {
	if c.server.replay != nil {
		return nil
	}
	return c.peer.queue(now, lane, data)
}
