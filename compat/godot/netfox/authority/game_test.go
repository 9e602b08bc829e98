package authority

import (
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

type body struct {
	Pos    geom.Vec2 `net:"position"`
	Jumps  int32
	Secret int32 `net:"to=owner"`
	Label  string
	Brain  int `net:"-"`
}

type keys struct {
	Move geom.Vec2
	Jump bool `net:"press"`
}

type score struct{ Points int32 }

// arena is the game under test. Its input moves a body by just so much, so an input on the wrong tick shows.
type arena struct {
	*tickwire.Game
	bodies   *tickwire.Store[body]
	controls *tickwire.Input[keys]
	score    *tickwire.Value[score]
	chat     *tickwire.Command
}

func newArena() *arena {
	a := &arena{Game: tickwire.NewGame("arena", tickwire.Config{ViewRadius: 1000})}
	a.bodies, a.score = tickwire.Component[body](a.Game), tickwire.Global(a.Game, score{})
	a.controls = tickwire.OnInput(a.Game, func(t *tickwire.Tick, e tickwire.Entity, in keys) {
		b := a.bodies.Edit(t.World, e)
		if b.Pos = b.Pos.Add(in.Move); in.Jump {
			b.Jumps++
		}
	})
	a.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		p.Control(t.World.Spawn(a.bodies.With(body{Secret: 7, Label: p.ID()})))
	})
	a.chat = a.Command(tickwire.Ordered, func(_ *tickwire.Tick, from *tickwire.Player, data []byte) {
		_ = a.chat.SendTo(from, []byte(strings.ToUpper(string(data))))
	})
	a.chat.AllowRelay(func(_, _ *tickwire.Player, data []byte) bool { return string(data) != "rude" })
	return a
}

func (a *arena) options(version string) Options {
	return Options{Version: version, Nodes: []Node{
		{
			Path: "Game/{entity}", For: a.bodies.Has, Scene: "res://body.tscn",
			Rollback: []Property{Field(a.bodies, "Pos", ""), Field(a.bodies, "Jumps", "")},
			Synced:   []Property{Field(a.bodies, "Secret", ""), Field(a.bodies, "Label", "")},
		},
		{
			Path: "Game/{entity}/Input", For: a.bodies.Has,
			Input: []Property{Input(a.controls, "Move", "vec2f32"), Input(a.controls, "_", "uint8"), Input(a.controls, "Jump", "bool8")},
		},
		{Path: "Game", Synced: []Property{Computed(func(w *tickwire.World, _ tickwire.Entity) int32 { return a.score.Get(w).Points }, "")}},
	}}
}
