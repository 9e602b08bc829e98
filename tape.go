package tickwire

import (
	"slices"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/input"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// checkSeconds is how often a tape gets the whole world, for a replay to compare itself with.
const checkSeconds = 2

// taping notes what comes into a world: not packets, but what the game's code
// gets to hear of them. The methods of a nil one do nothing.
type taping struct {
	server *server
	tape   driver.Tape
	// frame is the tick being noted. The last is held back, so that it can get the world if it proves to be the end.
	frame, last *driver.Frame
	// stepping is set during a tick.
	stepping bool
	// was is the world before outside code touched it, since the last happening.
	was    *driver.State
	turns  map[*Player]int
	unseen map[driver.Unseen]bool
}

func (t *taping) note(h driver.Happening) {
	if t == nil {
		return
	}
	h.Data = slices.Clone(h.Data)
	if t.settle(); t.stepping {
		t.frame.During = append(t.frame.During, h)
	} else {
		t.frame.Before = append(t.frame.Before, h)
	}
}

// carry is note for what comes with values.
func (t *taping) carry(h driver.Happening, values *snapshot.World) {
	if t != nil {
		h.Data = t.tape.Encode(h.What, values)
		t.note(h)
	}
}

// seat is for a player who is about to enter the world, or is in it at the start.
func (t *taping) seat(p *Player) {
	if t != nil {
		t.carry(driver.Happening{What: driver.Seated, Player: p.id, Flag: p.spectator}, p.copyRecords())
	}
}

// limited marks the message that is being handled.
func (t *taping) limited() {
	if t != nil {
		t.frame.During[len(t.frame.During)-1].Flag = true
	}
}

func (t *taping) lacks(p *Player, e Entity) {
	if unseen := (driver.Unseen{Player: p.id, Entity: e.handle()}); !t.unseen[unseen] {
		t.unseen[unseen], t.frame.Unseen = true, append(t.frame.Unseen, unseen)
	}
}

func (s *server) Touch() {
	if t := s.taping; t != nil && t.was == nil {
		t.was = s.state()
	}
}

func (s *server) state() *driver.State {
	return &driver.State{World: s.Snapshot(), Properties: s.options.Properties}
}

// settle notes what outside code has done.
func (t *taping) settle() {
	if was := t.was; was != nil {
		t.was = nil
		t.server.tidy()
		t.frame.Before = append(t.frame.Before, driver.Happening{What: driver.Touched, Was: was, Is: t.server.state()})
	}
}

func (t *taping) beginTick() {
	if t != nil {
		t.settle()
		t.stepping = true
	}
}

// takeTurns notes the connections, once the tick's packets have been read.
func (t *taping) takeTurns() {
	for i := 0; t != nil && i < len(t.server.everyone); i++ {
		p := t.server.everyone[i]
		t.turns[p] = len(t.frame.Turns)
		t.frame.Turns = append(t.frame.Turns, driver.Turn{
			Player: p.id, Absent: !p.Connected(), Unacked: t.server.tick.Number - p.conn.acked(), Lag: p.conn.lag(),
		})
	}
}

// use returns a player's input for this tick.
func (s *server) use(p *Player) (frame input.Frame, age int) {
	if s.replay != nil {
		return s.replay.use(p)
	}
	if frame, age = p.conn.inputs.Use(s.tick.Number); s.taping != nil {
		turn := &s.taping.frame.Turns[s.taping.turns[p]]
		if turn.UsedLag = p.conn.lag(); !p.conn.dismissed() {
			turn.Input, turn.Age = slices.Clone(frame), age
		}
	}
	return frame, age
}

// endTaping is for the end of a tick.
func (s *server) endTaping() {
	if t := s.taping; t != nil {
		closing := s.closed != nil && len(s.connections) == 0
		if t.last == nil || s.tick.Number%int64(checkSeconds*s.game.config.TickRate) == 0 || s.lastOfTape || closing {
			t.frame.After = s.state()
		}
		wanted := t.last == nil || t.tape.Add(t.last)
		t.last, t.frame, t.stepping = t.frame, new(driver.Frame), false
		clear(t.turns)
		if clear(t.unseen); !wanted || s.lastOfTape {
			s.stopTaping()
		}
	} else if tape := s.roster.currentTape(); tape != nil {
		s.startTaping(tape)
	}
}

func (s *server) newTaping(tape driver.Tape, state *driver.State) {
	w, o := s.world, &s.options
	s.taping = &taping{server: s, tape: tape, frame: new(driver.Frame), turns: map[*Player]int{}, unseen: map[driver.Unseen]bool{}}
	w.ordered = !s.starting
	tape.Start(driver.Start{
		Room: o.Room, Code: o.Code, Capacity: o.Seats.Capacity(), Seed: w.seed, OwnSeed: w.ownSeed, Tick: s.tick.Number, State: state, Properties: o.Properties,
	})
}

func (s *server) startTaping(tape driver.Tape) {
	s.tidy()
	s.forgetPast()
	s.newTaping(tape, s.state())
	for _, p := range s.everyone {
		s.taping.seat(p)
	}
}

// stopTaping is for between ticks.
func (s *server) stopTaping() {
	if t := s.taping; t != nil && t.last != nil {
		if t.last.After == nil && t.was == nil && len(t.frame.Before) == 0 {
			t.last.After = s.state()
		}
		t.tape.Add(t.last)
	}
	s.roster.endTape()
	s.taping, s.lastOfTape, s.world.ordered = nil, false, false
}

// forgetPast has views look no further back than a replay can.
func (s *server) forgetPast() {
	for i := range s.world.records {
		s.world.records[i].born, s.world.records[i].since = 1, s.tick.Number-1
	}
}

// tidy puts the lists whose order comes of a world's past into an order that follows from its present.
func (s *server) tidy() {
	w := s.world
	for w.free.Len() > 0 {
		w.free.Pop()
	}
	for _, p := range s.everyone {
		p.owned = p.owned[:0]
	}
	for i := int32(1); int(i) < len(w.ids); i++ {
		r := &w.records[i]
		if w.ids[i] == vacant {
			if r.generation < maxGeneration {
				*w.free.Push() = i
			}
			continue
		}
		for _, tree := range [...]tree{family, estate} {
			above := tree.of(w, i).parent
			tree.link(w, i, 0)
			tree.link(w, i, above)
		}
		if r.owner != nil {
			r.ownedAt, r.owner.owned = int32(len(r.owner.owned)), append(r.owner.owned, i)
		}
	}
}

// playback is what a replay knows of the network in a tick.
type playback struct {
	turns  map[string]*driver.Turn
	unseen map[driver.Unseen]bool
	// limited is that of the message being handled.
	limited bool
	step    func()
}

func (b *playback) turn(p *Player) *driver.Turn {
	if b.turns[p.id] == nil {
		b.turns[p.id] = new(driver.Turn)
	}
	return b.turns[p.id]
}

func (b *playback) use(p *Player) (input.Frame, int) {
	turn := b.turn(p)
	turn.Lag = turn.UsedLag
	return turn.Input, turn.Age
}

// acked returns the newest tick that the client is known to have.
func (c *connection) acked() int64 {
	if s := c.server; s.replay != nil {
		return s.tick.Number - s.replay.turn(c.player).Unacked
	}
	return c.sender.Acked()
}

// lag returns by how many ticks the client's view trails this one.
func (c *connection) lag() float64 {
	s := c.server
	if s.replay != nil {
		return s.replay.turn(c.player).Lag
	}
	lag, known := c.inputs.Lag(s.tick.Number)
	if rtt, _ := c.link.RTT(); !known {
		lag = s.rules.ticks(rtt) + float64(2*s.rules.cadence.Interval())
	}
	return lag
}
