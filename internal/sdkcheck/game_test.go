package sdkcheck

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// zoo is a game with one of everything. Its rules are repeated in sdk/js/test/server/rules.ts.
type zoo struct {
	*tickwire.Game
	everythings *tickwire.Store[Everything]
	versions    *tickwire.Store[Version]
	secrets     *tickwire.Store[Secrets]
	huges       *tickwire.Store[Huge]
	places      *tickwire.Store[Place]
	pacers      *tickwire.Store[Pacer]
	tags        *tickwire.Store[Tag]
	ships       *tickwire.Store[Ship]
	balls       *tickwire.Store[Ball]
	cursors     *tickwire.Store[Cursor]
	settings    *tickwire.Store[Settings]
	weather     *tickwire.Value[Weather]
	weapons     *tickwire.Table[Weapon]
	changed     *tickwire.Events[Changed]
	beast       *tickwire.Kind

	// The rest belongs to the one world that is served.
	random         *rand.Rand
	churning       bool
	herd           []tickwire.Entity
	arsenal        []tickwire.Const[Weapon]
	pacer          tickwire.Entity
	seenByInput    map[tickwire.Entity]float64
	rejoins, drops map[string]uint8
	// past has each state of the herd, by "entity version".
	past map[string]any
}

func newZoo(config tickwire.Config) *zoo {
	config.ViewRadius, config.MessageRate = 300, 2000
	config.Timeout, config.RequestTimeout, config.Grace = 2*time.Minute, 2*time.Minute, 5*time.Minute // for a slow machine
	g := tickwire.NewGame("zoo", config)
	z := &zoo{
		Game:        g,
		everythings: tickwire.Component[Everything](g),
		versions:    tickwire.Component[Version](g),
		secrets:     tickwire.Component[Secrets](g),
		huges:       tickwire.Component[Huge](g),
		places:      tickwire.Component[Place](g),
		pacers:      tickwire.Component[Pacer](g),
		tags:        tickwire.Component[Tag](g),
		ships:       tickwire.Component[Ship](g),
		balls:       tickwire.Component[Ball](g),
		cursors:     tickwire.Component[Cursor](g),
		settings:    tickwire.Component[Settings](g),
		weather:     tickwire.Global(g, Weather{Day: 1}),
		weapons:     tickwire.Constants[Weapon](g),
		changed:     tickwire.Event[Changed](g, tickwire.Reliable),
		beast:       g.Kind("beast", tickwire.Unpredicted),
		random:      rand.New(rand.NewPCG(1, 2)),
		seenByInput: map[tickwire.Entity]float64{},
		rejoins:     map[string]uint8{},
		drops:       map[string]uint8{},
		past:        map[string]any{},
	}
	z.declareMessages()
	z.declareAuthority()
	tickwire.OnInput(g, z.drive)
	g.OnStep(z.bounce)
	g.OnStart(z.start)
	g.OnJoin(z.join)
	g.OnRejoin(func(_ *tickwire.Tick, p *tickwire.Player) { z.rejoins[p.ID()]++ })
	g.OnDrop(func(_ *tickwire.Tick, p *tickwire.Player) { z.drops[p.ID()]++ })
	g.System(tickwire.OnServer, 1, z.pace)
	g.System(tickwire.OnServer, 2, z.churn)
	return z
}

func echo[T any](g *tickwire.Game, delivery tickwire.Delivery) {
	events := tickwire.Event[T](g, delivery)
	events.Allow(tickwire.Anyone)
	events.OnServer(0, func(t *tickwire.Tick, m *tickwire.Message[T]) { events.ToPlayers(t.World, m.Target, m.Value, m.From) })
}

func (z *zoo) declareMessages() {
	echo[Unreliable](z.Game, tickwire.Unreliable)
	echo[Sequenced](z.Game, tickwire.Sequenced)
	echo[Reliable](z.Game, tickwire.Reliable)
	echo[Ordered](z.Game, tickwire.Ordered)
	tickwire.Event[Forbidden](z.Game, tickwire.Reliable)

	// A command's id is its lane.
	for _, delivery := range []tickwire.Delivery{tickwire.Unreliable, tickwire.Sequenced, tickwire.Reliable, tickwire.Ordered} {
		var command *tickwire.Command
		command = z.Command(delivery, func(_ *tickwire.Tick, from *tickwire.Player, data []byte) {
			if err := command.SendTo(from, data); err != nil {
				from.Kick(err.Error())
			}
		})
		command.AllowRelay(func(_, _ *tickwire.Player, _ []byte) bool { return true })
	}
	z.CommandAt(255, tickwire.Ordered, func(_ *tickwire.Tick, from *tickwire.Player, data []byte) { from.Kick(string(data)) })

	tickwire.Request(z.Game, tickwire.Anyone, func(_ *tickwire.Tick, m *tickwire.Message[Everything]) (Everything, error) {
		return m.Value, nil
	})
	tickwire.Request(z.Game, tickwire.Anyone, func(_ *tickwire.Tick, m *tickwire.Message[Probe]) (Probed, error) {
		if m.Value.Refuse {
			return Probed{}, errors.New("as you wished")
		}
		inputs := m.From.InputStats()
		seen, _ := z.pacers.At(m.From.View(), z.pacer)
		return Probed{
			OnTime: uint32(inputs.OnTime), Missed: uint32(inputs.Missed), Rejoins: z.rejoins[m.From.ID()],
			Seen: seen.Along, SeenByInput: z.seenByInput[m.From.Controlled()],
		}, nil
	})
}

func (z *zoo) declareAuthority() {
	z.cursors.Validate(func(_ *tickwire.Tick, _ *tickwire.Player, _ tickwire.Entity, _ Cursor, after *Cursor) error {
		after.Note = strings.ReplaceAll(after.Note, "darn", "****")
		return nil
	})
	z.settings.AllowProposals(tickwire.IfSeen)
	z.settings.Validate(func(_ *tickwire.Tick, _ *tickwire.Player, _ tickwire.Entity, _ Settings, after *Settings) error {
		if after.Speed == 13 {
			return errors.New("unlucky")
		}
		return nil
	})
}

func (z *zoo) start(w *tickwire.World) {
	for range 3 {
		z.addWeapon(w)
	}
	z.pacer = w.Spawn(z.pacers.With(Pacer{}))
	w.Spawn(z.settings.With(Settings{Speed: 5, Title: "trap", Maker: 9}))
}

func (z *zoo) join(t *tickwire.Tick, p *tickwire.Player) {
	p.SetTeam(1)
	p.Control(t.World.Spawn(z.ships.With(Ship{Fuel: 100, Ammo: 200}), z.cursors.With(Cursor{Level: 3, Secret: 1}), tickwire.OwnedBy(p)))
}

func (z *zoo) pace(t *tickwire.Tick) {
	*z.pacers.Edit(t.World, z.pacer) = Pacer{Along: float64(t.Number), Tick: uint32(t.Number)}
}

func (z *zoo) drive(t *tickwire.Tick, e tickwire.Entity, in Controls) {
	ship := z.ships.Edit(t.World, e)
	push := 16 * t.Dt
	if in.Boost {
		push *= 2
		ship.Fuel -= t.Dt
	}
	ship.Vel = ship.Vel.Add(in.Move.Scale(push)).Scale(0.96875)
	ship.Pos = ship.Pos.Add(ship.Vel.Scale(t.Dt))
	ship.Heading, ship.Aim = in.Yaw, in.Aim
	ship.Spin = geom.Quat{X: in.Aim.X, Y: in.Aim.Y, Z: in.Aim.Z, W: in.Move.X}
	if ship.Pos.X > 4 {
		ship.Pos.X = 0
		t.World.Teleport(e)
	}
	ship.Pos.Y = min(max(ship.Pos.Y, -20), 20)
	if !in.Fire {
		return
	}
	seen, _ := z.pacers.At(t.ViewOf(e), z.pacer)
	z.seenByInput[e] = seen.Along
	ship.Shots++
	ship.Ammo--
	random := t.Rand(e)
	ship.Luck = uint32(random.IntN(1_000_000)) + uint32(t.Rand(e).Float32()*1024) + uint32(t.Rand(tickwire.Entity{}).Float64()*1024)
	if ship.Shots%6 == 0 {
		ship.Hits, ship.Words, ship.Trail = nil, nil, nil
		return
	}
	if ship.Hits == nil {
		ship.Hits, ship.Words = map[int16]uint8{}, map[string]bool{}
	}
	ship.Hits[int16(random.IntN(1024)-512)]++
	ship.Words[fmt.Sprint(random.IntN(120))] = true
	ship.Trail = append([]uint16{ship.Shots}, ship.Trail[:min(len(ship.Trail), 2)]...)
}

func (z *zoo) bounce(t *tickwire.Tick) {
	rank := uint8(0)
	for _, ball := range z.balls.EditAll(t.World) {
		ball.Speed -= float32(20 * t.Dt)
		ball.Height += float32(ball.Speed * t.Dt)
		if ball.Height <= 0 {
			ball.Height, ball.Speed = 0, 8
		}
		ball.Rank = rank
		rank++
	}
}
