package sim

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tickwire/tickwire"
)

// notice is the body of every event. Each delivery needs a type of its own.
type notice struct {
	Tick   int64
	Serial uint32
	About  tickwire.Entity
	Text   []byte `net:"max=2000"`
}

type (
	unreliableNotice notice
	sequencedNotice  notice
	reliableNotice   notice
	orderedNotice    notice
)

type question struct{ Serial uint32 }

// notices is an event of any of those types.
type notices struct {
	reliable bool
	tell     func(w *tickwire.World, e tickwire.Entity, n notice, p *tickwire.Player, random *rand.Rand)
	send     func(c *tickwire.Client, e tickwire.Entity, n notice) error
	listen   func(c *tickwire.Client, handle func(target tickwire.Entity, n notice))
}

func declareNotice[T unreliableNotice | sequencedNotice | reliableNotice | orderedNotice](g *game, delivery tickwire.Delivery) notices {
	event := tickwire.Event[T](g.Game, delivery)
	event.Allow(pick(g.random, tickwire.Anyone, tickwire.IfSeen, tickwire.IfOwner, tickwire.IfWithin(20)))
	event.OnServer(0, func(t *tickwire.Tick, m *tickwire.Message[T]) {
		for _, e := range []tickwire.Entity{m.Target, notice(m.Value).About} {
			if e != (tickwire.Entity{}) && !m.From.Sees(e) {
				g.fail("%q got an event through that names entity %v, which they do not see", m.From.ID(), e)
			}
		}
		if m.Target != (tickwire.Entity{}) {
			g.touch(t, m.Target)
			event.ToViewers(t.World, m.Target, T(notice{Tick: t.Number, Serial: notice(m.Value).Serial}), m.From)
		}
	})
	return notices{
		reliable: delivery >= tickwire.Reliable,
		tell: func(w *tickwire.World, e tickwire.Entity, n notice, p *tickwire.Player, random *rand.Rand) {
			switch random.IntN(6) {
			case 0:
				event.ToOwner(w, e, T(n))
			case 1:
				event.ToPlayers(w, e, T(n), p)
			case 2:
				event.ToAll(w, T(n))
			default:
				event.ToViewers(w, e, T(n))
			}
		},
		send: func(c *tickwire.Client, e tickwire.Entity, n notice) error { return event.Send(c, e, T(n)) },
		listen: func(c *tickwire.Client, handle func(tickwire.Entity, notice)) {
			event.OnClient(c, 0, func(m *tickwire.Message[T]) { handle(m.Target, notice(m.Value)) })
		},
	}
}

func (g *game) declareMessages() {
	g.notices = []notices{
		declareNotice[unreliableNotice](g, tickwire.Unreliable), declareNotice[sequencedNotice](g, tickwire.Sequenced),
		declareNotice[reliableNotice](g, tickwire.Reliable), declareNotice[orderedNotice](g, tickwire.Ordered),
	}
	for delivery := tickwire.Unreliable; delivery <= tickwire.Ordered; delivery++ {
		var cmd *tickwire.Command
		cmd = g.CommandAt(255-uint8(delivery), delivery, func(_ *tickwire.Tick, from *tickwire.Player, data []byte) {
			g.sent(cmd.SendTo(from, data))
		})
		cmd.AllowRelay(func(from, to *tickwire.Player, _ []byte) bool { return from.Team() == to.Team() })
		g.commands = append(g.commands, cmd)
	}
	g.questions = tickwire.Request(g.Game, tickwire.Anyone, func(_ *tickwire.Tick, m *tickwire.Message[question]) (question, error) {
		if m.Value.Serial%5 == 0 {
			return question{}, errors.New("not that one")
		}
		return m.Value, nil
	})
	g.questions.Limit(3, time.Second)
}

// sent accepts the errors that faults cause.
func (g *game) sent(err error) {
	if err != nil && !errors.Is(err, tickwire.ErrNotConnected) {
		g.fail("sending: %w", err)
	}
}

// filler is usually short, and sometimes needs splitting.
func filler(random *rand.Rand) []byte {
	data := make([]byte, pick(random, 0, 0, 1, 5, 5, 5, 20, 20, 20, 20, 40, 252, 253, pick(random, 300, 1900)))
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return slices.Clip(data)
}

func (g *game) tell(t *tickwire.Tick, e tickwire.Entity, p *tickwire.Player) {
	w := t.World
	switch g.random.IntN(10) {
	case 0:
		g.sent(pick(g.random, g.commands...).Broadcast(w, filler(g.random)))
		return
	case 1:
		e = g.spawn(w, t.Number)
	}
	g.touch(t, e)
	pick(g.random, g.notices...).tell(w, e, notice{t.Number, g.random.Uint32(), e, filler(g.random)}, p, g.random)
	if g.random.IntN(8) == 0 {
		w.Despawn(e)
	}
}
