//go:build !js

package tickwire

import (
	"cmp"
	"fmt"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/link"
)

// These are the simulator's checks of what no game can see.

func init() {
	driver.CheckBooks = func(core driver.Server) error { return core.(*server).checkBooks() }
	driver.CheckAtRest = func(core driver.Server, client any) error { return core.(*server).checkAtRest(client.(*Client)) }
	driver.Pause = func(core driver.Server, clients ...any) {
		core.(*server).paused = true
		for _, c := range clients {
			c.(*Client).paused = true
		}
	}
}

func (s *server) checkBooks() error {
	ghosts, seats, rows := 0, 0, 0
	for _, c := range s.connections {
		ghosts += len(c.sender.Members())
		if c.player != nil && c.player.conn == c && !c.held {
			seats++
		}
		for lane := range link.Farewell {
			if c.link.Backlog(lane) > link.MaxQueuedBytes {
				return fmt.Errorf("lane %d of a connection holds %d bytes", lane, c.link.Backlog(lane))
			}
		}
	}
	for _, p := range s.absent {
		if p.conn.held {
			seats++
		}
	}
	for index, e := range s.store.Entities {
		if s.world.ids[index] == vacant && len(e.Attached) > 0 {
			return fmt.Errorf("the despawned entity %v still has components", entityOf(e.ID))
		}
		if err := s.checkChain(int32(index)); err != nil {
			return err
		}
		rows += len(e.Attached)
	}
	for _, p := range s.everyone {
		for index, overrides := range p.overrides {
			if rows += len(overrides); s.world.ids[index] == vacant || !s.world.records[index].overridden {
				return fmt.Errorf("%q still has their own version of a despawned entity", p.id)
			}
		}
	}
	for _, column := range s.world.wire {
		rows -= column.(serverColumn).rowsInUse()
	}
	switch booked := s.options.Seats.Count(s.now); {
	case ghosts != s.source.Ghosts():
		return fmt.Errorf("connections hold %d ghosts, and the entities list %d", ghosts, s.source.Ghosts())
	case seats != len(s.seats):
		return fmt.Errorf("%d seats are taken, by %d connections", len(s.seats), seats)
	case seats > booked.Players+booked.Spectators:
		return fmt.Errorf("%d seats are taken, and the book has %+v", seats, booked)
	case rows != 0:
		return fmt.Errorf("%d rows of components belong to no one", -rows)
	}
	return nil
}

// checkChain works out an entity's owner and team by walking up its chain.
func (s *server) checkChain(index int32) error {
	w := s.world
	var owner *Player
	var side Team
	for at := index; at != 0 && owner == nil; at = cmp.Or(w.records[at].held.parent, w.records[at].parent) {
		if side, owner = cmp.Or(side, w.records[at].team), w.records[at].player; owner != nil {
			side = cmp.Or(side, owner.team)
		}
	}
	if r := &w.records[index]; w.ids[index] != vacant && (r.owner != owner || r.side != side) {
		return fmt.Errorf("entity %v does not have the owner and team of its chain", w.ids[index])
	}
	return nil
}

func (c *column) rowsInUse() int { return c.rows.InUse() }

func (s *server) checkAtRest(c *Client) error {
	p := s.world.Player(c.PlayerID())
	if p == nil {
		return errNotJoined
	}
	for e := range s.world.Entities() {
		why, inMargin := p.excludes(s.world.find(e))
		if has := c.world.Alive(e); has && why != "" && !inMargin {
			return fmt.Errorf("it has entity %v, though %s", e, why)
		} else if !has && why == "" {
			return fmt.Errorf("it lacks entity %v, which the rules put in its scope", e)
		}
	}
	for _, queued := range []struct {
		what  string
		count int
	}{
		{"removals and bulk statements on the server", p.conn.sender.Unsettled()},
		{"bytes of messages on the server", p.conn.link.Backlog(link.Reliable) + p.conn.link.Backlog(link.Ordered)},
		{"bytes of messages on the client", c.link.Backlog(link.Reliable) + c.link.Backlog(link.Ordered)},
		{"held events", len(c.sorter.held) + len(c.sorter.ahead) + c.heldBytes},
		{"entities about to appear or disappear", len(c.receiver.Dirty) + len(c.replicator.leaving)},
		{"writes and requests", len(c.writes.byKey) + c.requests.pending.Len()},
		{"predictions that differ from the server's state", c.predictor.unsettled()},
		{"parts with a history", s.store.Tracks()},
	} {
		if queued.count != 0 {
			return fmt.Errorf("it keeps %d %s", queued.count, queued.what)
		}
	}
	return nil
}

func (p *predictor) unsettled() (n int) {
	for i := range p.members {
		m := p.members[i]
		if m.pinned = p.tick; !m.ghost || !m.aliveAt(p.tick) {
			n++
		}
		first := difference{tick: never}
		for _, c := range p.columns {
			c.compare(p.world, []*member{&m}, &first)
		}
		if first.tick != never {
			n++
		}
	}
	for _, log := range p.world.client.actions {
		n += log.Len()
	}
	return n
}
