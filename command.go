package tickwire

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/schema"
)

const (
	maxCommands = 256
	// maxRelay bounds a relayed command. A player gets none while that much, or
	// a quarter of a second of their budget if that is more, is waiting for them.
	// So no one can crowd out what the server has to tell them.
	maxRelay = 16 << 10
)

// Command is a message of raw bytes under a one-byte id, tied to no entity.
type Command struct {
	game     *Game
	id       uint8
	delivery Delivery
	handle   func(t *Tick, from *Player, data []byte)
	gate     gate
	relay    func(from, to *Player, data []byte) bool
}

// Command declares a command at the lowest free id. The server calls handle
// when a client sends it, with data that is valid during the call. If handle is
// nil, a client that sends it is refused.
func (g *Game) Command(delivery Delivery, handle func(t *Tick, from *Player, data []byte)) *Command {
	return g.addCommand(func() int { return slices.Index(g.commands[:], nil) }, delivery, handle)
}

// CommandAt is Command at a chosen id.
func (g *Game) CommandAt(id uint8, delivery Delivery, handle func(t *Tick, from *Player, data []byte)) *Command {
	return g.addCommand(func() int { return int(id) }, delivery, handle)
}

func (g *Game) addCommand(choose func() int, delivery Delivery, handle func(*Tick, *Player, []byte)) *Command {
	cmd := &Command{game: g, gate: gate{rule: Anyone}, delivery: delivery, handle: handle}
	g.declare(func() error {
		id := choose()
		if id < 0 {
			return fmt.Errorf("the game has more than %d commands; let some share one, or use events", maxCommands)
		}
		if g.commands[id] != nil {
			return fmt.Errorf("the command id %d is taken; choose another, or declare chosen ids first", id)
		}
		cmd.id, g.commands[id], g.schema.CommandLanes[id] = uint8(id), cmd, uint8(delivery)+1
		return checkRange("a command's Delivery", delivery, Unreliable, Ordered)
	})
	return cmd
}

// ID returns the command's id.
func (cmd *Command) ID() uint8 { return cmd.id }

// Delivery returns the command's.
func (cmd *Command) Delivery() Delivery { return cmd.delivery }

// Commands returns the game's by rising id, for a gateway that carries them over another protocol.
func (g *Game) Commands() []*Command {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(g.commands[:]), func(cmd *Command) bool { return cmd == nil })
}

// Limit refuses a player's commands, relayed ones included, beyond count in any
// span of per, on average.
func (cmd *Command) Limit(count int, per time.Duration) { cmd.gate.setLimit(cmd.game, count, per) }

// AllowRelay lets clients send the command to each other through the server,
// which asks allow about each recipient.
func (cmd *Command) AllowRelay(allow func(from, to *Player, data []byte) bool) {
	cmd.game.declare(func() error {
		cmd.relay = allow
		return nil
	})
}

// Send queues the command for the server. It leaves with the next Poll.
func (cmd *Command) Send(c *Client, data []byte) error {
	if len(data) > MaxMessage {
		return ErrTooLarge
	}
	c.outgoing = append(append(c.outgoing[:0], cmd.id), data...)
	return c.post(link.Lane(cmd.delivery), c.outgoing)
}

// Relay queues the command for the player with an id, or with "" for all other
// players. It takes at most 16 KiB. If it cannot go to the one named, or
// someone is too far behind to get it, the client hears through OnRefusal.
func (cmd *Command) Relay(c *Client, to string, data []byte) error {
	if len(data) > maxRelay || len(to) > schema.MaxName {
		return fmt.Errorf("%w, and a relayed command %d", ErrTooLarge, maxRelay)
	}
	cmd.writeRelay(&c.message, to, data)
	return c.post(cmd.delivery.tagged(), c.message.Bytes())
}

func (cmd *Command) writeRelay(w *bits.Writer, player string, data []byte) {
	w.Reset()
	w.Count(messageRelay)
	w.Count(uint32(cmd.id))
	writeTarget(w, Entity{})
	w.Text(player)
	w.Write(0, uint(-w.Len()&7))
	w.Bits(data, 8*len(data))
}

func readRelay(r *bits.Reader) (player string, data []byte) {
	player = r.Text(schema.MaxName)
	return player, r.CutTail(max(r.Left()/8, 0))
}

// SendTo queues the command for a player. It leaves at the end of the tick.
func (cmd *Command) SendTo(p *Player, data []byte) error {
	switch {
	case len(data) > MaxMessage:
		return ErrTooLarge
	case p == nil || p.conn == nil || p.conn.why != nil:
		return ErrNotConnected
	}
	s := p.server
	s.outgoing = append(append(s.outgoing[:0], cmd.id), data...)
	cmd.count(s, len(s.outgoing))
	return p.conn.queue(s.now, link.Lane(cmd.delivery), s.outgoing)
}

// Broadcast queues the command for every player. One who is too far behind to
// take a reliable command is disconnected, so that none misses it unawares.
func (cmd *Command) Broadcast(w *World, data []byte) error {
	if len(data) > MaxMessage {
		return ErrTooLarge
	}
	if !w.IsServer() {
		return errors.New("only the server can broadcast; a client can Relay")
	}
	for _, p := range w.server.everyone {
		if err := cmd.SendTo(p, data); p.conn != nil {
			p.conn.overflowed(cmd.delivery, err)
		}
	}
	return nil
}

// OnReceive sets what a client's Poll calls when the command comes. From is the
// id of the player who relayed it, as the server vouches, or "" for the server
// itself. The data is valid during the call.
func (cmd *Command) OnReceive(c *Client, handle func(from string, data []byte)) {
	if c.handlers.commands == nil {
		c.handlers.commands = map[uint8]func(string, []byte){}
	}
	c.handlers.commands[cmd.id] = handle
}

func (s *server) dispatchCommand(from *connection, lane link.Lane, data []byte) {
	var cmd *Command
	if len(data) > 0 && len(data) <= 1+MaxMessage {
		cmd = s.game.commands[data[0]]
	}
	if cmd == nil || lane != link.Lane(cmd.delivery) {
		s.counts.Malformed++
		return
	}
	err := cmd.gate.pass(from, Entity{})
	if cmd.handle == nil {
		err = errNoHandler
	}
	if err != nil {
		s.refuse(from, cmd.delivery, fmt.Sprint("command ", cmd.id), Entity{}, err)
		return
	}
	cmd.handle(&s.tick, from.player, data[1:])
}

func (cmd *Command) relayFrom(from *connection, r *bits.Reader) error {
	s := from.server
	named, data := readRelay(r)
	if r.Failed() || len(data) > maxRelay {
		return schema.ErrMalformed
	}
	if cmd.relay == nil {
		return errors.New("the game does not relay it")
	}
	if err := cmd.gate.pass(from, Entity{}); err != nil {
		return err
	}
	var message bits.Writer
	cmd.writeRelay(&message, from.player.id, data)
	pass := func(to *Player) (allowed, sent bool) {
		if to == nil || to.conn == nil || !cmd.relay(from.player, to, data) {
			return false, false
		}
		cmd.count(s, len(message.Bytes()))
		return true, to.conn.takesRelays(cmd.delivery) && to.conn.queue(s.now, cmd.delivery.tagged(), message.Bytes()) == nil
	}
	if named != "" {
		if _, sent := pass(s.world.Player(named)); !sent {
			return errors.New("it cannot go to that player")
		}
		return nil
	}
	missed := 0
	for _, to := range s.everyone {
		if to == from.player {
			continue
		}
		if allowed, sent := pass(to); allowed && !sent && to.conn.why == nil {
			missed++
		}
	}
	if missed > 0 {
		return fmt.Errorf("%d players were too far behind to get it", missed)
	}
	return nil
}

func (cmd *Command) count(s *server, bytes int) {
	if s.meter != nil {
		s.meter.message("command", fmt.Sprint("command ", cmd.id), bytes)
	}
}

func (c *connection) takesRelays(delivery Delivery) bool {
	return c.why == nil && !c.crowded && c.link.Backlog(link.Lane(delivery)) < max(maxRelay, c.link.Rate()/4)
}

func (c *Client) receiveCommand(id uint8, from string, data []byte) {
	if handle := c.handlers.commands[id]; handle != nil {
		handle(from, data)
	}
}
