// Package arena is a game that uses all that a browser's client offers.
package arena

import (
	"errors"
	"net/netip"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/bridge"
	"github.com/tickwire/tickwire/geom"
)

// Pawn is a player's.
type Pawn struct {
	Name   string
	Pos    geom.Vec2 `net:"range=-1024..1024,step=0.125,position,smooth"`
	Secret uint8     `net:"to=owner"`
}

// Mood is written by its owner.
type Mood struct {
	Text string `net:"from=owner"`
}

// Sign takes proposals. It has a field of every kind.
type Sign struct {
	On     bool
	Small  int8
	Huge   uint64
	Debt   int64
	Exact  float64
	Turn   geom.Angle `net:"bits=8"`
	Facing geom.Vec3  `net:"unit"`
	Pose   geom.Quat
	Ink    geom.Color
	Author tickwire.Entity
	Font   tickwire.Const[Font]
	Text   string
	Raw    []byte
	Home   netip.Addr
	Corner [2]geom.Vec2
	Lines  []Line
	Votes  map[string]int16
}

// Line is an item of a slice.
type Line struct{ Words string }

// Font is a constant.
type Font struct{ Size uint8 }

// Score is world-wide.
type Score struct{ Cheers uint16 }

// Move is the input. A pawn walks to a place, a unit in each tick.
type Move struct {
	X    int8
	Jump bool `net:"press"`
}

// Jump is an action.
type Jump struct{ From float32 }

// Cheer is an event that the server passes on.
type Cheer struct{ Text string }

// Sum is a request.
type Sum struct{ Terms []int32 }

// Total is its reply.
type Total struct{ Value int32 }

// Game is the declarations.
type Game struct {
	*tickwire.Game
	Pawns  *tickwire.Store[Pawn]
	Signs  *tickwire.Store[Sign]
	Moves  *tickwire.Input[Move]
	Cheers *tickwire.Events[Cheer]
	Score  *tickwire.Value[Score]
}

// New declares it.
func New(timeout time.Duration) *Game {
	g := &Game{Game: tickwire.NewGame("arena", tickwire.Config{Timeout: timeout, Grace: time.Hour, RequestTimeout: time.Minute})}
	g.Pawns, g.Signs, g.Score = tickwire.Component[Pawn](g.Game), tickwire.Component[Sign](g.Game), tickwire.Global(g.Game, Score{})
	moods, fonts, jumps := tickwire.Component[Mood](g.Game), tickwire.Constants[Font](g.Game), tickwire.Action[Jump](g.Game)
	sign, hat := g.Kind("sign", g.Signs.With(Sign{Facing: geom.Vec3{Z: 1}, Pose: geom.Quat{W: 1}})), g.Kind("hat")
	g.Signs.AllowProposals(tickwire.IfSeen)
	g.OnStart(func(w *tickwire.World) {
		if _, err := fonts.Add(w, "large", Font{24}); err != nil {
			panic(err)
		}
		w.Spawn(sign)
	})
	g.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		p.Control(t.World.Spawn(g.Pawns.With(Pawn{Name: p.ID(), Secret: 7}), moods.With(Mood{})))
		t.World.Spawn(hat, tickwire.ChildOf(p.Controlled()))
	})
	g.Moves = tickwire.OnInput(g.Game, func(t *tickwire.Tick, e tickwire.Entity, in Move) {
		pawn := g.Pawns.Edit(t.World, e)
		if pawn.Pos.X += min(max(float32(in.X)-pawn.Pos.X, -1), 1); in.Jump {
			jumps.Do(t, e, Jump{pawn.Pos.X})
		}
	})
	g.declareMessages()
	return g
}

func (g *Game) declareMessages() {
	g.Cheers = tickwire.Event[Cheer](g.Game, tickwire.Ordered)
	g.Cheers.Allow(tickwire.IfOwner)
	g.Cheers.OnServer(0, func(t *tickwire.Tick, m *tickwire.Message[Cheer]) {
		g.Score.Edit(t.World).Cheers++
		g.Cheers.ToViewers(t.World, m.Target, m.Value)
	})
	tickwire.Request(g.Game, tickwire.Anyone, func(_ *tickwire.Tick, m *tickwire.Message[Sum]) (Total, error) { return add(m.Value) })
	bridge.Export(g.Game, "add", func(_ *tickwire.Client, sum Sum) (Total, error) { return add(sum) })
	bridge.Export(g.Game, "crash", func(*tickwire.Client, struct{}) (struct{}, error) { panic("as asked") })
	var echo *tickwire.Command
	echo = g.Command(tickwire.Ordered, func(_ *tickwire.Tick, from *tickwire.Player, data []byte) { _ = echo.SendTo(from, data) })
	echo.AllowRelay(func(_, _ *tickwire.Player, _ []byte) bool { return true })
}

func add(sum Sum) (total Total, err error) {
	if len(sum.Terms) == 0 {
		return total, errors.New("there is nothing to add")
	}
	for _, term := range sum.Terms {
		total.Value += term
	}
	return total, nil
}
