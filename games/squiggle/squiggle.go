// Package squiggle is a field of translucent balls with wavy outlines, after the
// object in Torque's tutorial. Two teams paint them by walking into them, and
// each knows things about its own balls that the other is never sent.
//
// Z is up, and the ground is at zero.
package squiggle

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/internal/spotlight"
	"github.com/tickwire/tickwire/geom"
)

// The teams.
const (
	redTeam  tickwire.Team = 1
	blueTeam tickwire.Team = 2
)

// Transform places a ball. Unturned, its outline stands in the plane of X and Z.
type Transform struct {
	Pos   geom.Vec3 `net:"range=-80..80/-80..80/0..8,bits=16,position,smooth"`
	Rot   geom.Quat `net:"bits=12,rotation,smooth"`
	Scale geom.Vec3 `net:"range=0.5..4,step=0.05,smooth"`
}

// Ball is how a ball looks. At t seconds on the server's clock, its outline is
//
//	r = 1 + Amp1·sin(2πt·Freq1 + θ·Repeats1) + Amp2·sin(2πt·Freq2 + θ·Repeats2)
type Ball struct {
	// FaceCamera turns the outline to each viewer, in place of the Transform's Rot.
	FaceCamera bool
	Fill       geom.Color
	Outline    geom.Color
	Vertices   uint16  `net:"range=3..256"`
	Amp1       float32 `net:"range=0..1,step=0.01"`
	Freq1      float32 `net:"range=-4..4,step=0.1"`
	Repeats1   uint8   `net:"range=0..32"`
	Amp2       float32 `net:"range=0..1,step=0.01"`
	Freq2      float32 `net:"range=-4..4,step=0.1"`
	Repeats2   uint8   `net:"range=0..32"`
}

// Claim says whose a ball is. Only that team learns what it is worth, and who painted it.
type Claim struct {
	Team    tickwire.Team `net:"range=1..2"`
	Worth   uint8         `net:"to=team,range=0..9"`
	Painter string        `net:"to=team"`
}

// Tally adds up a team's claims.
type Tally struct {
	Team  tickwire.Team `net:"once,range=1..2"`
	Balls uint16
	Worth uint16 `net:"to=team"`
}

// Avatar is where a player is. Their client predicts it.
type Avatar struct {
	Pos     geom.Vec2  `net:"range=-80..80,bits=16,position,smooth"`
	Heading geom.Angle `net:"bits=8,smooth"`
}

// Member is who an avatar is. Only their team learns the name.
type Member struct {
	Team tickwire.Team `net:"range=1..2"`
	Name string        `net:"to=team"`
}

// Field gives clients the measures that they draw and predict by.
type Field struct {
	// Edge is how far the ground goes from the origin, and Reach how near a player must be to edit a ball.
	Edge, ViewRadius, Reach, RunSpeed float32
}

// Move is a player's input. Beyond a length of 1 it goes no faster.
type Move struct {
	Dir geom.Vec2 `net:"range=-1..1,bits=6"`
}

// ChangeTeam asks to join the other team.
type ChangeTeam struct{}

// Splash tells those who see a ball that it has just been painted.
type Splash struct{}

const (
	edge       = 80
	viewRadius = 42
	reach      = 8
	runSpeed   = 11
)

// Game is squiggle's declarations.
type Game struct {
	*tickwire.Game
	transforms  *tickwire.Store[Transform]
	balls       *tickwire.Store[Ball]
	claims      *tickwire.Store[Claim]
	tallies     *tickwire.Store[Tally]
	avatars     *tickwire.Store[Avatar]
	members     *tickwire.Store[Member]
	moves       *tickwire.Input[Move]
	teamChanges *tickwire.Requests[ChangeTeam, struct{}]
	splashes    *tickwire.Events[Splash]

	orbits        *tickwire.Store[orbit]
	tumbles       *tickwire.Store[tumble]
	contacts      *tickwire.Store[contact]
	avatar, tally *tickwire.Kind
}

// New declares the game.
func New() *Game {
	g := &Game{Game: tickwire.NewGame("squiggle", tickwire.Config{ViewRadius: viewRadius})}
	measures := Field{Edge: edge, ViewRadius: viewRadius, Reach: reach, RunSpeed: runSpeed}
	field := tickwire.Global(g.Game, measures)
	g.transforms = tickwire.Component[Transform](g.Game)
	g.balls = tickwire.Component[Ball](g.Game)
	g.claims = tickwire.Component[Claim](g.Game)
	g.tallies = tickwire.Component[Tally](g.Game)
	g.avatars = tickwire.Component[Avatar](g.Game)
	g.members = tickwire.Component[Member](g.Game)
	g.orbits = tickwire.Saved[orbit](g.Game)
	g.tumbles = tickwire.Saved[tumble](g.Game)
	g.contacts = tickwire.Saved[contact](g.Game)

	g.Kind("ball", g.balls.With(plainBall), g.transforms.With(standing), g.claims.With(Claim{Team: redTeam}))
	g.avatar = g.Kind("avatar", g.avatars.With(Avatar{}), g.members.With(Member{Team: redTeam}), g.contacts.With(contact{}))
	g.tally = g.Kind("tally", tickwire.Always)

	g.moves = tickwire.OnInput(g.Game, g.move)
	g.teamChanges = tickwire.Request(g.Game, tickwire.Anyone, g.changeTeam)
	g.splashes = tickwire.Event[Splash](g.Game, tickwire.Unreliable)
	g.balls.AllowProposals(tickwire.IfWithin(reach))
	g.balls.Validate(checkBall)
	g.transforms.AllowProposals(tickwire.IfWithin(reach))
	g.transforms.Validate(checkTransform)

	spotlight.Add(g.Game, geom.V2(0, -6))
	g.declareLevel()
	g.declareMethods()
	g.OnRestore(func(w *tickwire.World) { *field.Edit(w) = measures }) // those in the save may be another build's
	g.OnJoin(g.join)
	g.System(tickwire.OnServer, 0, g.reseat)
	g.System(tickwire.OnServer, 0, g.animate)
	g.System(tickwire.OnServer, 1, g.paintTouched)
	g.System(tickwire.OnServer, 2, g.appraise)
	return g
}
