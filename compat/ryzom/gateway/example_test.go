package gateway_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/ryzom"
	"github.com/tickwire/tickwire/compat/ryzom/gateway"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/host"
)

type Creature struct {
	Pos     geom.Vec2 `net:"position"` // in metres
	Heading float32
	Species uint32
	Prey    tickwire.Entity
}

type Step struct {
	To      geom.Vec2
	Heading float32
}

// meadow is a game, and its own adapter.
type meadow struct {
	*tickwire.Game
	creatures *tickwire.Store[Creature]
	steps     *tickwire.Requests[Step, struct{}]
}

func newMeadow() *meadow {
	m := &meadow{Game: tickwire.NewGame("meadow", tickwire.Config{ViewRadius: 100})}
	m.creatures = tickwire.Component[Creature](m.Game)
	m.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		p.Control(t.World.Spawn(m.creatures.With(Creature{Pos: geom.V2(4000, -3000), Species: 1})))
	})
	m.steps = tickwire.Request(m.Game, tickwire.IfOwner, func(t *tickwire.Tick, step *tickwire.Message[Step]) (struct{}, error) {
		c := m.creatures.Edit(t.World, step.Target)
		if c == nil || step.Value.To.Sub(c.Pos).Len() > 5 {
			return struct{}{}, errors.New("that is more than a step")
		}
		c.Pos, c.Heading = step.Value.To, step.Value.Heading
		return struct{}{}, nil
	})
	return m
}

func (m *meadow) Describe(s *gateway.Seat, e tickwire.Entity, look *ryzom.Entity) bool {
	c, ok := m.creatures.Get(s.Client.World(), e)
	look.X, look.Y, look.Heading, look.Sheet = int32(1000*c.Pos.X), int32(1000*c.Pos.Y), c.Heading, c.Species
	look.Set(ryzom.PropTarget, uint64(s.Slot(c.Prey)))
	return ok
}

func (m *meadow) Move(s *gateway.Seat, to ryzom.Position, heading float32, done func(error)) error {
	step := Step{To: geom.V2(float32(to.X)/1000, float32(to.Y)/1000), Heading: heading}
	return m.steps.Send(s.Client, s.Client.Controlled(), step, func(_ struct{}, err error) { done(err) })
}

// A Ryzom client enters a small game, learns where it is, and sees what is near.
func Example() {
	game := newMeadow()
	game.OnStart(func(w *tickwire.World) {
		w.Spawn(game.creatures.With(Creature{Pos: geom.V2(4020, -3000), Species: 7}))
	})
	server, err := host.Listen(game.Game, host.Options{Addr: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	messages := schema.SampleMessages()
	front, err := gateway.Listen(server, game, gateway.Options{
		Options: ryzom.Options{Addr: "127.0.0.1:0", Messages: messages, AnyCookie: true},
	})
	if err != nil {
		log.Fatal(err)
	}

	placed, seen := false, make(chan ryzom.Entity, 1)
	client, err := ryzom.Dial(context.Background(), front.Addr(), ryzom.ClientOptions{
		Messages: messages,
		OnMessage: func(c *ryzom.Client, m ryzom.Message) {
			if fields, err := m.Fields(); err == nil && m.Name == "POSITION" { // a tick, x, y, z and a heading
				c.SetReference(fields[1].(int32), fields[2].(int32))
				placed = true
			}
		},
		OnTick: func(c *ryzom.Client) {
			if e, ok := c.Slot(1); ok && placed && len(seen) == 0 {
				seen <- e
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	e := <-seen
	fmt.Println("sheet", e.Sheet, "at", e.X, e.Y)

	if err := errors.Join(client.Close(), front.Close(), server.Close()); err != nil {
		log.Fatal(err)
	}
	// Output: sheet 7 at 4020000 -3000000
}
