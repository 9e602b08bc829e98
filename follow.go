package tickwire

import (
	"slices"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/state"
)

// follower notes what becomes of one player's events and messages, while someone looks.
type follower struct {
	player *Player
	until  state.Tick
	notes  queue.Ring[driver.Note[Entity]]
}

func (f *follower) note(n driver.Note[Entity]) {
	if f.notes.Len() == keptReadings {
		f.notes.Pop()
	}
	n.Tick = f.player.server.tick.Number
	*f.notes.Push() = n
}

func (s *server) noteRefusal(p *Player, what string, target Entity, why string) {
	for _, f := range s.followers {
		if f.player == p {
			f.note(driver.Note[Entity]{Sort: "refusal", Name: what, Target: target, Why: why})
		}
	}
}

// noteLetter is for one that has been addressed, and is about to be sent.
func (o *outbox) noteLetter(s *server, l *letter) {
	for i := 0; l.kind == messageEvent && i < len(s.followers); i++ {
		f := s.followers[i]
		n := driver.Note[Entity]{Sort: "event", Target: l.target}
		_, n.Name = o.describe(s, l)
		n.Sent, n.Why = o.fate(l, f.player)
		f.note(n)
	}
}

func (o *outbox) fate(l *letter, p *Player) (sent bool, why string) {
	recipients := o.recipients[l.first:l.end]
	switch at := slices.IndexFunc(recipients, func(to recipient) bool { return to.conn == p.conn }); {
	case p.conn == nil || p.conn.why != nil:
		return false, "the player was not connected"
	case at < 0 && !l.viewers:
		return false, "the game sent it only to other players"
	case at < 0 && slices.Contains(l.to, p.conn):
		return false, "the game sent it to all viewers except this player"
	case at < 0:
		return false, "it was for those who have its target: " + p.Explain(l.target)
	case p.conn.link.Backlog(link.Lane(l.delivery)) > p.conn.link.Rate()/2 && l.delivery < Reliable:
		return false, "over budget: more waits than can go in the half second that an unreliable event may wait"
	case recipients[at].slot == noSlot && l.target != Entity{}:
		return true, "sent without its target, which the player does not have"
	case l.delivery < Reliable:
		return true, "sent once, so the network may lose it"
	}
	return true, "sent until it arrives"
}

func (f *follower) lapsed() bool { return f.player.server.tick.Number >= f.until }
