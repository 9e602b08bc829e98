package tickwire

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/seats"
)

// A player may resume so often at once, and then once in each gap. Each time costs the whole scope.
const resumeBurst, resumeGap = 4, 2 * time.Second

// seat gives a new connection its player, or says why not.
func (s *server) seat(c *connection, now time.Duration, claim driver.Claim) *Disconnect {
	p, config := s.seats[claim.Player], &s.game.config
	switch {
	case s.closed != nil:
		return s.closed
	case claim.Room != s.options.Room:
		return newDisconnect(Refused, fmt.Sprintf("the ticket is for the room %q, and this is %q", claim.Room, s.options.Room))
	case claim.Resumes != nil && (p == nil || !slices.Contains(p.passes[:], claim.Resumes) || p.conn.why != nil && p.conn.why.Reason != TimedOut):
		return newDisconnect(Refused, "the seat has been given up")
	case claim.Resumes != nil && p.heldUntil != 0 && now > p.heldUntil:
		return newDisconnect(Refused, "the grace has run out")
	case claim.Resumes != nil && !p.resumes.take(now, resumeGap, resumeBurst):
		return newDisconnect(TimedOut, "it has resumed too often")
	case p == nil:
		spectator, err := s.options.Seats.Take(now, claim.Player)
		if errors.Is(err, seats.ErrFull) {
			return newDisconnect(Full, err.Error())
		} else if err != nil {
			return newDisconnect(ServerClosed, err.Error())
		}
		p = s.newPlayer(c, claim.Player, spectator)
	case p.conn.dismissed():
		return p.conn.why
	default:
		_, _ = s.options.Seats.Take(now, p.id) // it spends any reservation, and the seat is theirs whatever it says
		p.conn.close(now, &Disconnect{Reason: Replaced})
		// The client starts with a burst in hand, but no more than that is forgiven.
		c.messages.paidUntil = p.conn.messages.paidUntil - messageBurst*time.Second
	}
	p.conn, c.player, c.sender.Overrides = c, p, p.overrides
	// The pass that was used stays good until the client has shown that it has the new one.
	if p.keepOnly(claim.Resumes); claim.Issue != nil && config.Grace > 0 {
		p.passes = [...]driver.Pass{claim.Issue(), claim.Resumes}
	}
	return nil
}

// keepOnly revokes the player's other passes.
func (p *Player) keepOnly(kept driver.Pass) {
	for i, pass := range p.passes {
		if pass != nil && pass != kept {
			pass.Revoke()
			p.passes[i] = nil
		}
	}
}

func (s *server) Drop(from driver.Conn, at time.Duration, left bool) {
	s.takeArrivals() // a farewell may be among them
	c, why := from.(*connection), &Disconnect{TimedOut, "the connection was cut"}
	if left && !s.game.config.HoldOnUnload {
		why = &Disconnect{Reason: Left}
	}
	c.close(at, why)
	c.finished = true
}

// part holds the seat of a player whose connection has ended, or sees them off.
func (s *server) part(p *Player) {
	if c := p.conn; c.why.Reason != TimedOut || !p.joined || p.passes[0] == nil || s.closed != nil {
		s.leave(p, c.why)
		return
	}
	if p.conn.held = true; p.heldUntil != 0 {
		return // an attempt to resume that fails wins no time
	}
	p.heldUntil, s.absent = s.now+s.game.config.Grace, append(s.absent, p)
	s.tellDrop(p)
}

func (s *server) tellDrop(p *Player) {
	s.taping.note(driver.Happening{What: driver.Dropped, Player: p.id})
	for _, drop := range hooksOf(p, s.game.onDrop) {
		drop(&s.tick, p)
	}
}

// expire gives up a held seat if it is time, and reports whether the player is no longer absent.
func (s *server) expire(p *Player) bool {
	switch c := p.conn; {
	case c == nil || c.playing():
	case !c.held || c.why.Reason == TimedOut && s.now < p.heldUntil && s.closed == nil:
		return false
	case s.closed != nil:
		s.leave(p, s.closed)
	default:
		s.leave(p, c.why)
	}
	p.heldUntil = 0
	return true
}

// Connected reports whether the player is there. It is false while their seat is
// held for them to resume, and once they have left.
func (p *Player) Connected() bool { return p.conn != nil && p.conn.playing() }
