package squiggle

import (
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	// An avatar touches balls as a sphere of this radius that rests on the ground.
	avatarRadius = 0.8
	// largest is the most that a Transform's Scale holds.
	largest = 4
)

// contact holds the balls that an avatar is in, so that it paints each once on the way through.
type contact struct{ Balls []tickwire.Entity }

var paints = map[tickwire.Team][]geom.Color{
	redTeam:  {{R: 255, G: 56, B: 88}, {R: 255, G: 92, B: 84}, {R: 255, G: 64, B: 168}, {R: 255, G: 132, B: 140}},
	blueTeam: {{R: 48, G: 132, B: 255}, {R: 24, G: 200, B: 255}, {R: 104, G: 108, B: 255}, {R: 32, G: 232, B: 216}},
}

func (g *Game) paintTouched(t *tickwire.Tick) {
	w := t.World
	for e, was := range g.contacts.EditAll(w) {
		avatar, _ := g.avatars.Get(w, e)
		member, _ := g.members.Get(w, e)
		at := geom.V3(avatar.Pos.X, avatar.Pos.Y, avatarRadius)
		var touched []tickwire.Entity
		for ball := range w.View().Near(at, avatarRadius+largest) {
			place, ok := g.transforms.Get(w, ball)
			if !ok || place.Pos.Dist(at) > avatarRadius+max(place.Scale.X, place.Scale.Z) {
				continue
			}
			touched = append(touched, ball)
			if !slices.Contains(was.Balls, ball) {
				g.paint(t, ball, member)
			}
		}
		was.Balls = touched
	}
}

// paint gives a ball another of a team's colours. It loses its worth, which the other team knew.
func (g *Game) paint(t *tickwire.Tick, e tickwire.Entity, by Member) {
	w := t.World
	ball := g.balls.Edit(w, e)
	if ball == nil || paints[by.Team] == nil {
		return
	}
	others := slices.DeleteFunc(slices.Clone(paints[by.Team]), func(c geom.Color) bool {
		c.A = ball.Fill.A
		return c == ball.Fill
	})
	c := others[t.Rand(e).IntN(len(others))]
	ball.Fill = geom.Color{R: c.R, G: c.G, B: c.B, A: ball.Fill.A}
	ball.Outline = geom.Color{R: 128 + c.R/2, G: 128 + c.G/2, B: 128 + c.B/2, A: 255}
	w.Set(e, by.Team, g.claims.With(Claim{Team: by.Team, Painter: by.Name}))
	g.splashes.ToViewers(w, e, Splash{})
}

// appraise gives each new or newly painted ball a worth, and adds up the teams' claims.
func (g *Game) appraise(t *tickwire.Tick) {
	w := t.World
	for e, claim := range g.claims.All(w) {
		if claim.Worth == 0 {
			g.claims.Edit(w, e).Worth = 1 + uint8(t.Rand(e).IntN(9))
		}
		if w.Team(e) != claim.Team { // the level or the inspector has set the claim
			w.Set(e, claim.Team)
		}
	}
	for _, team := range [...]tickwire.Team{redTeam, blueTeam} {
		g.tallies.Set(w, g.tallyOf(w, team), g.count(w, team))
	}
}

// tallyOf spawns a team's tally if it has none.
func (g *Game) tallyOf(w *tickwire.World, team tickwire.Team) tickwire.Entity {
	for e, tally := range g.tallies.All(w) {
		if tally.Team == team {
			return e
		}
	}
	return w.Spawn(g.tally, team)
}

func (g *Game) count(w *tickwire.World, team tickwire.Team) Tally {
	tally := Tally{Team: team}
	for _, claim := range g.claims.All(w) {
		if claim.Team == team {
			tally.Balls++
			tally.Worth += uint16(claim.Worth)
		}
	}
	return tally
}
