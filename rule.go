package tickwire

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/schema"
)

// Rule says whether a player may address an entity, or refuses with an error
// that they are shown. It is asked only about an entity in the player's scope,
// or about none.
type Rule func(from *Player, target Entity) error

// Anyone is the Rule for a message that needs no target.
func Anyone(*Player, Entity) error { return nil }

// IfSeen is the Rule that any entity in the player's scope will do.
func IfSeen(_ *Player, target Entity) error {
	if target == (Entity{}) {
		return errors.New("it needs a target")
	}
	return nil
}

// IfOwner is the Rule that the player owns the target.
func IfOwner(from *Player, target Entity) error {
	if from.World().Owner(target) != from {
		return errors.New("only its owner may")
	}
	return nil
}

// IfWithin returns the Rule that the target is within a distance of the entity
// that the player controls, and in the same zone.
func IfWithin(distance float32) Rule {
	return func(from *Player, target Entity) error {
		w, self := from.World(), from.Controlled()
		here, placed := w.Position(self)
		there, found := w.Position(target)
		if !placed || !found || w.Zone(self) != w.Zone(target) || !(here.Dist(there) <= distance) {
			return errors.New("it is too far away")
		}
		return nil
	}
}

// Refusal is the server's no to an event, request, proposal or relayed command.
type Refusal struct {
	// What names the type of event or request, the component, or the command.
	What   string
	Target Entity
	// Why is the text of the rule's or handler's error, as one printable line.
	Why string
}

func (r *Refusal) Error() string { return fmt.Sprintf("the server refused %s: %s", r.What, r.Why) }

// maxRefusal bounds the bytes of a refusal's text.
const maxRefusal = 512

// The same words serve for what is hidden, gone or never was, so that a
// refusal is no way to probe the world.
var (
	errUnseenTarget = errors.New("its target is not in scope")
	errUnseenField  = errors.New("it names an entity that is not in scope")
)

var errNoHandler = errors.New("the server has no handler for it")

func refusalText(err error) string {
	text := err.Error()
	return strings.ToValidUTF8(text[:min(len(text), maxRefusal)], "")
}

// gate is what a client's message of one type must pass.
type gate struct {
	rule Rule
	// limit is its place in Player.limits, plus one.
	limit int
	gap   time.Duration
	burst int
}

func (g *gate) setLimit(game *Game, count int, per time.Duration) {
	game.declare(func() error {
		if count < 1 || per <= 0 {
			return fmt.Errorf("a Limit of %d in %v allows nothing; make both positive", count, per)
		}
		game.limits++
		g.limit, g.gap, g.burst = game.limits, per/time.Duration(count), count
		return nil
	})
}

func (g *gate) pass(from *connection, target Entity) error {
	p := from.player
	if g.limit != 0 && p.limits == nil {
		p.limits = make([]bucket, p.server.game.limits)
	}
	switch {
	case g.rule == nil:
		return errors.New("clients may not send it")
	case p.spectator && !p.server.game.config.SpectatorsSend:
		return errSpectator
	case g.limit != 0 && g.exceeded(p):
		p.server.counts.Excess++
		p.server.taping.limited()
		return errors.New("it was sent too often")
	case target != Entity{} && !from.sees(target):
		return errUnseenTarget
	}
	return g.rule(p, target)
}

func (g *gate) exceeded(p *Player) bool {
	if b := p.server.replay; b != nil {
		return b.limited
	}
	return !p.limits[g.limit-1].take(p.server.now, g.gap, g.burst)
}

// checked runs a decoding of what a client sent, under the connection's guard.
func (c *connection) checked(decode func(*schema.Guard) error) error {
	guard := c.guard()
	if err := decode(guard); err != nil {
		if errors.Is(err, schema.ErrMalformed) {
			c.server.counts.Malformed++
		}
		return err
	}
	if guard.Unseen {
		return errUnseenField
	}
	return nil
}

// refuse tells a client of an error, if there is one, in a message with no reply.
func (s *server) refuse(to *connection, delivery Delivery, what string, target Entity, err error) {
	if err == nil {
		return
	}
	s.counts.Refused++
	s.noteRefusal(to.player, what, target, err.Error())
	s.outbox.add(s, letter{kind: messageRefusal, delivery: delivery, to: []*connection{to}}, func(w *bits.Writer) {
		w.Text(what)
		writeTarget(w, target)
		w.Text(refusalText(err))
	})
}

// OnRefusal sets what Poll calls when the server has refused an event, a command
// or a proposal with no done function. Without it, refusals are reported as problems.
func (c *Client) OnRefusal(refused func(r *Refusal)) { c.handlers.refusal = refused }

func (c *Client) receiveRefusal(r *bits.Reader) {
	refusal := &Refusal{What: printable(r.Text(schema.MaxName)), Target: readTarget(r), Why: printable(r.Text(maxRefusal))}
	if !r.Failed() {
		c.refused(refusal)
	}
}

func (c *Client) refused(refusal *Refusal) {
	if c.handlers.refusal != nil {
		c.handlers.refusal(refusal)
	} else if len(c.world.reported) < schema.MaxListed { // the names are the server's to choose
		c.world.problem("refused "+refusal.What, "%w", refusal)
	}
}
