//go:build !js

package tickwire

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/seats"
)

func init() {
	driver.Record = func(world any, tape driver.Tape) (func(), bool, error) { return world.(*World).record(tape) }
	driver.NewReplay = func(game any, start driver.Start, host driver.Host) (driver.Replayer, any, error) {
		s, err := newReplay(game.(*Game), start, host)
		if err != nil {
			return nil, nil, err
		}
		return replayer{s}, s.world, nil
	}
}

func (w *World) record(tape driver.Tape) (stop func(), hosted bool, err error) {
	s := w.server
	switch {
	case s == nil:
		return nil, false, errors.New("only a server's world can be recorded")
	case s.options.Replay:
		return nil, false, driver.ErrReplaying
	case !s.roster.setTape(tape):
		return nil, false, errors.New("the world is being recorded already")
	case s.starting && s.options.FirstTick == 0:
		s.newTaping(tape, nil)
	}
	return func() {
		if s.roster.currentTape() != tape {
			return
		}
		if s.lastOfTape = true; s.taping == nil {
			s.stopTaping()
		}
	}, s.options.Host != nil, nil
}

func newReplay(g *Game, start driver.Start, host driver.Host) (*server, error) {
	options := driver.ServerOptions{
		Room: start.Room, Code: start.Code, Properties: start.Properties, Seats: seats.New(start.Capacity, 0), Host: host,
		Seed: start.Seed, OwnSeed: start.OwnSeed, Replay: true, Problems: driver.Problems{Report: func(error) {}},
	}
	if start.State != nil {
		options.Restore = &driver.Restore{World: start.State.World, Again: start.Again.World}
	}
	s, err := newServer(g, options)
	if err == nil && start.State != nil {
		s.forgetPast()
	}
	return s, err
}

// replayer is a driver.Replayer. Its players have connections that never were.
type replayer struct{ *server }

func (r replayer) Workers() int { return 1 }

func (r replayer) Run(job driver.Job, n int) { job.Do(r.now, 0, 0, n) }

func (r replayer) Play(f *driver.Frame) (err error) {
	s, b := r.server, r.replay
	clear(b.unseen)
	for _, unseen := range f.Unseen {
		b.unseen[unseen] = true
	}
	clear(b.turns)
	for _, turn := range f.Turns {
		if b.turns[turn.Player] = &turn; turn.Input != nil && (s.game.input == nil || len(turn.Input) != len(s.game.input.words().Words)+1) {
			return errors.New("an input is not of the game's type")
		}
	}
	if err := r.apply(f.Before); err != nil {
		return err
	}
	b.step = func() {
		for _, p := range s.everyone {
			r.connect(p)
		}
		err = r.apply(f.During)
	}
	s.Tick(s.now+s.period, r)
	return err
}

// connect has a player be there or not, as they were in this tick.
func (r replayer) connect(p *Player) {
	if c := p.conn; !r.replay.turn(p).Absent {
		c.why, c.seated = nil, true
	} else if c.why == nil {
		c.why = &Disconnect{Reason: TimedOut}
	}
}

func (r replayer) apply(happenings []driver.Happening) error {
	s := r.server
	for _, h := range happenings {
		p := s.seats[h.Player]
		switch {
		case h.What == driver.Touched:
			if h.Is != nil {
				s.become(h.Is)
			}
			s.tidy()
		case h.What == driver.Mailed:
			s.Deliver(h.Text, h.Values)
		case h.What == driver.Seated:
			if p == nil {
				p = s.await(h.Player, h.Flag)
			}
			clear(p.records)
			(*seatOf)(p).Admit(h.Values)
		case p == nil:
			return fmt.Errorf("the player %q is not there", h.Player)
		default:
			r.applyTo(p, h)
		}
	}
	return nil
}

func (r replayer) applyTo(p *Player, h driver.Happening) {
	s := r.server
	switch h.What {
	case driver.Joined:
		p.conn.why, p.conn.seated = nil, true
		s.join(p)
	case driver.Dropped:
		s.tellDrop(p)
	case driver.Left:
		s.absent = slices.DeleteFunc(s.absent, func(other *Player) bool { return other == p })
		s.leave(p, newDisconnect(Reason(h.Number), h.Text))
	case driver.Wrote:
		// A game that has been changed may not have it.
		if index, column := s.world.find(entityFrom(h.Entity)), s.world.wire[h.Number]; index != 0 && column.row(index) >= 0 {
			p.conn.reader = bits.NewReader(h.Data)
			column.(serverColumn).acceptWrite(p.conn, index, &p.conn.reader)
		}
	case driver.Sent:
		r.replay.limited = h.Flag
		s.dispatch(p.conn, link.Lane(h.Number), h.Data)
	case driver.Arrived:
		(*seatOf)(p).Arrive(h.Values, h.Text)
	case driver.Departed:
		(*seatOf)(p).Depart()
	case driver.Remained:
		(*seatOf)(p).Remain(errors.New(h.Text))
	}
}

func (r replayer) Describe(f *driver.Frame) (lines []string) {
	for _, h := range slices.Concat(f.Before, f.During) {
		if text := r.describe(h); text != "" {
			lines = append(lines, printable(text))
		}
	}
	for _, turn := range f.Turns {
		if turn.Input == nil || r.game.input == nil {
			continue
		}
		layout := r.game.schema.Inputs[0]
		value := reflect.New(layout.Type.GoType())
		if r.game.input.words().Unpack(value.UnsafePointer(), turn.Input, nil) == nil {
			lines = append(lines, printable(fmt.Sprintf("%s has the input %+v%s", turn.Player, value.Elem(), lateness(turn.Age, r.period))))
		}
	}
	return lines
}

func lateness(age int, period time.Duration) string {
	if age == 0 {
		return ""
	}
	return fmt.Sprintf(", which is %v old", (time.Duration(age) * period).Round(time.Millisecond))
}

func (r replayer) describe(h driver.Happening) string {
	switch h.What {
	case driver.Joined:
		return h.Player + " connects"
	case driver.Dropped:
		return h.Player + " drops"
	case driver.Left:
		return fmt.Sprintf("%s is gone: %v", h.Player, newDisconnect(Reason(h.Number), h.Text))
	case driver.Wrote:
		return fmt.Sprintf("%s writes %s of entity %v", h.Player, r.game.schema.Components[h.Number].Name, entityFrom(h.Entity))
	case driver.Sent:
		return h.Player + " sends " + r.nameMessage(link.Lane(h.Number), h.Data)
	case driver.Mailed:
		return "mail comes from " + h.Text
	case driver.Arrived:
		return h.Player + " arrives from " + h.Text
	case driver.Departed:
		return h.Player + " departs"
	case driver.Remained:
		return h.Player + " could not move: " + h.Text
	case driver.Touched:
		if h.Data != nil {
			return "the world is changed from outside"
		}
	}
	return ""
}

func (r replayer) nameMessage(lane link.Lane, data []byte) string {
	if lane&link.Tagged == 0 && len(data) > 0 {
		return fmt.Sprint("command ", data[0])
	}
	reader, s := bits.NewReader(data), &r.game.schema
	kind, index := reader.Count(messageKinds-1), int(reader.Count(1<<16))
	about := ""
	if target := readTarget(&reader); target != (Entity{}) {
		about = fmt.Sprint(" about entity ", target)
	}
	switch {
	case kind == messageEvent && index < len(s.Events):
		return "the event " + s.Events[index].Name + about
	case kind == messageRequest && index < len(s.Requests):
		return "the request " + s.Requests[index].Name + about
	case kind == messageProposal && index < len(s.Components):
		return "a proposal for " + s.Components[index].Name + about
	case kind == messageRelay:
		return fmt.Sprint("command ", index, " to be relayed")
	}
	return "a malformed message"
}
