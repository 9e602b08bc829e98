package squiggle

import (
	"errors"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// The bounds of a fill's opacity: no player can make a ball vanish, or hide what is behind it.
const faintest, densest = 40, 200

// join puts a player on the smaller team, beside the last to arrive, south of the ball in the middle.
func (g *Game) join(t *tickwire.Tick, p *tickwire.Player) {
	members := map[tickwire.Team]int{}
	for _, member := range g.members.All(t.World) {
		members[member.Team]++
	}
	team := redTeam
	if members[blueTeam] < members[redTeam] {
		team = blueTeam
	}
	at := geom.V2(0, -6).Rotate(geom.Angle(g.members.Len(t.World)%5-2) * 0.4)
	p.Control(t.World.Spawn(g.avatar, g.avatars.With(Avatar{Pos: at, Heading: geom.V2(0, -1).Angle()})))
	g.enlist(p, team)
}

// reseat gives a new avatar to a player whose own has been deleted in the inspector.
func (g *Game) reseat(t *tickwire.Tick) {
	for p := range t.World.Players() {
		if p.Controlled() == (tickwire.Entity{}) {
			g.join(t, p)
		}
	}
}

func (g *Game) changeTeam(_ *tickwire.Tick, m *tickwire.Message[ChangeTeam]) (struct{}, error) {
	g.enlist(m.From, redTeam+blueTeam-m.From.Team())
	return struct{}{}, nil
}

func (g *Game) enlist(p *tickwire.Player, team tickwire.Team) {
	p.SetTeam(team)
	g.members.Set(p.World(), p.Controlled(), Member{Team: team, Name: p.ID()})
}

// move has a twin in games/site/page/kit/run.ts, which must come to the same result.
func (g *Game) move(t *tickwire.Tick, e tickwire.Entity, in Move) {
	avatar := g.avatars.Edit(t.World, e)
	if avatar == nil || in.Dir == (geom.Vec2{}) {
		return
	}
	to := avatar.Pos.Add(in.Dir.Scale(runSpeed * t.Dt / max(1, in.Dir.Len())))
	avatar.Pos = onGround(to)
	avatar.Heading = in.Dir.Angle()
}

func checkBall(_ *tickwire.Tick, _ *tickwire.Player, _ tickwire.Entity, _ Ball, after *Ball) error {
	if after.Amp1+after.Amp2 > 1.001 {
		return errors.New("the amplitudes may add up to 1 at most")
	}
	after.Fill.A = min(max(after.Fill.A, faintest), densest)
	return nil
}

// checkTransform lets a player lift, turn and stretch a ball, but not carry it off.
func checkTransform(_ *tickwire.Tick, _ *tickwire.Player, _ tickwire.Entity, before Transform, after *Transform) error {
	after.Pos = geom.V3(before.Pos.X, before.Pos.Y, min(after.Pos.Z, highest))
	return nil
}
