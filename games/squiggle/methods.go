package squiggle

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

var errNoTeam = errors.New("the teams are 1, which is red, and 2, which is blue")

func (g *Game) declareMethods() {
	g.balls.Method("setFaceCamera", "Turns the outline to each viewer, or with false leaves it to the ball's own rotation.",
		func(t *tickwire.Tick, e tickwire.Entity, faces bool) { g.balls.Edit(t.World, e).FaceCamera = faces })
	g.balls.Method("paint", "Gives the ball to team 1 (red) or 2 (blue), with a splash and one of that team's colours.", g.paintFor)
	g.balls.Method("spin", "Has the ball tumble about an axis, at radians a second, as in ball:spin({0, 0, 1}, 2). A speed of 0 stops it.", g.spin)
	g.balls.Method("circle", "Has the ball circle the place where it is, at a radius and radians a second. A speed of 0 stops it.", g.circle)
	g.Method("paintAll", "Gives every ball to team 1 (red) or 2 (blue).", func(t *tickwire.Tick, team tickwire.Team) error {
		for e := range g.balls.All(t.World) {
			if err := g.paintFor(t, e, team); err != nil {
				return err
			}
		}
		return nil
	})
	g.Method("score", "Says how many balls each team has.", func(t *tickwire.Tick) string {
		return fmt.Sprintf("red %d, blue %d", g.count(t.World, redTeam).Balls, g.count(t.World, blueTeam).Balls)
	})
}

func (g *Game) paintFor(t *tickwire.Tick, e tickwire.Entity, team tickwire.Team) error {
	if paints[team] == nil {
		return errNoTeam
	}
	g.paint(t, e, Member{Team: team})
	return nil
}

func (g *Game) spin(t *tickwire.Tick, e tickwire.Entity, axis geom.Vec3, speed float32) {
	if g.tumbles.Remove(t.World, e); speed != 0 {
		g.tumbles.Set(t.World, e, tumble{axis, speed})
		g.balls.Edit(t.World, e).FaceCamera = false // or no one would see it turn
	}
}

func (g *Game) circle(t *tickwire.Tick, e tickwire.Entity, radius, speed float32) {
	if g.orbits.Remove(t.World, e); speed != 0 {
		place, _ := g.transforms.Get(t.World, e)
		g.orbits.Set(t.World, e, orbit{Centre: place.Pos.XY(), Radius: radius, Speed: speed})
	}
}
