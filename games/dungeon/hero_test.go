package dungeon

import (
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

func TestWalkingIntoWallsAndFurnitureIsNeverCorrected(t *testing.T) {
	r := start(t, good, 1)
	ann := r.join("ann", spawnTile)
	r.join("bob", Tile{5, 28})
	before := ann.Stats().Corrections
	for i := range 24 {
		ann.push(geom.Angle(2+float32(i)*2.4).Dir(), 900*time.Millisecond)
		if tile := tileAt(ann.pos()); !tile.walkable() {
			t.Fatalf("walked into %v", tile)
		}
	}
	ann.walk(Tile{12, 21})
	ann.walk(Tile{27, 25})
	ann.push(axis(north), 2*time.Second)
	if y := ann.pos().Y; y < 24 || y > 24.1 {
		t.Errorf("stopped at %v, want against the gate", y)
	}
	if n := ann.Stats().Corrections - before; n != 0 {
		t.Errorf("%d corrections", n)
	}
}

func TestEachHitIsPredictedOnceAt200ms(t *testing.T) {
	for name, at := range map[string]Tile{"blade": {27, 19}, "wipe-out": {16, 27}, "fireball": {23, 27}} {
		t.Run(name, func(t *testing.T) {
			r := start(t, slow, 1)
			stages, watched, damage := map[tickwire.Stage]int{}, 0, 0
			ann := r.join("ann", Tile{25, 25}, func(c *tickwire.Client) {
				r.hits.OnClient(c, func(act tickwire.Act[Hit]) {
					if stages[act.Stage]++; act.Stage != tickwire.Begun {
						return
					}
					damage += int(act.Value.Damage)
					if float64(act.Tick) < r.net.Clock() {
						t.Errorf("the hit of tick %d was shown only after the server ran it", act.Tick)
					}
					if gap := drawnGap(r.Game, c); gap > 0.2 {
						t.Errorf("hit by something that was drawn %v away", gap)
					}
				})
			})
			r.join("bob", Tile{26, 24}, func(c *tickwire.Client) {
				r.hits.OnClient(c, func(act tickwire.Act[Hit]) {
					if act.Stage == tickwire.Begun {
						watched++
					}
				})
			})
			ann.jump(Tile{27, 21})
			if name != "blade" {
				ann.jump(Tile{20, 25})
			}
			before := ann.Stats().Corrections
			ann.move = func() geom.Vec2 { return at.centre().Sub(ann.pos()).Scale(2) }
			r.until("three hits", func() bool { return stages[tickwire.Begun] == 3 })
			ann.move = nil
			r.until("the last to be confirmed", func() bool { return stages[tickwire.Confirmed] == 3 && watched == 3 })
			if stages[tickwire.Begun] != 3 || stages[tickwire.Cancelled] != 0 || int(ann.health()) != fullHealth-damage {
				t.Errorf("stages %v, and health %d after %d damage", stages, ann.health(), damage)
			}
			if n := ann.Stats().Corrections - before; n != 0 {
				t.Errorf("%d corrections", n)
			}
		})
	}
}

// drawnGap returns how far a client's hero is from the nearest harmful thing on its screen.
func drawnGap(g *Game, c *tickwire.Client) float32 {
	at, _ := c.World().Position(c.Controlled())
	for gap := float32(0); ; gap += 0.05 {
		for e, collider := range g.space.Colliders.AllAt(c.View()) {
			solid, _ := g.space.Solid(c.View(), e)
			if gap > 5 || collider.Layers == harmful && solid.Overlaps(geom.Solid{Shape: geom.Sphere(heroRadius + gap), At: at}) {
				return gap
			}
		}
	}
}

func TestADodgeOnScreenIsADodge(t *testing.T) {
	r := start(t, slow, 1)
	ann := r.join("ann", Tile{27, 21})
	part := slices.Collect(r.w.Children(r.at(27, 19)))[0]
	// She stands at the end of the swing while the blade that she sees is far off. By then the server's is back.
	struckInThePresent := false
	ann.move = func() geom.Vec2 {
		goal := geom.V2(28.5, 20.2)
		if p, _ := r.parts.At(ann.View(), part); p.Pos.X < -0.2 {
			goal.Y = 19.5
		}
		return goal.Sub(ann.pos()).Scale(3)
	}
	for range 10 * second {
		r.net.Step()
		solid, _ := r.space.Solid(r.w.View(), part)
		at, _ := r.w.Position(ann.hero)
		struckInThePresent = struckInThePresent || solid.Overlaps(geom.Solid{Shape: heroShape, At: at})
	}
	if !struckInThePresent || ann.health() != fullHealth {
		t.Errorf("the server's present blade touched her: %v; health %d", struckInThePresent, ann.health())
	}
}

func TestUnderLossEveryHitIsShownOnce(t *testing.T) {
	r := start(t, bad, 2)
	begun, confirmed, damage := map[uint64]int{}, 0, 0
	ann := r.join("ann", Tile{20, 25}, func(c *tickwire.Client) {
		r.hits.OnClient(c, func(act tickwire.Act[Hit]) {
			switch act.Stage {
			case tickwire.Begun:
				begun[act.ID]++
			case tickwire.Confirmed:
				confirmed, damage = confirmed+1, damage+int(act.Value.Damage)
			}
		})
	})
	ann.move = func() geom.Vec2 { return Tile{23, 27}.centre().Sub(ann.pos()).Scale(2) }
	r.until("eight hits", func() bool { return confirmed == 8 })
	if len(begun) != 8 || int(ann.health()) != fullHealth-damage {
		t.Errorf("shown %v, with health %d after %d damage", begun, ann.health(), damage)
	}
}

func TestTheDeadRiseAtTheirAltar(t *testing.T) {
	r := start(t, bad, 1)
	var heard []Blessing
	ann := r.join("ann", Tile{24, 25})
	r.join("bob", Tile{26, 24}, func(c *tickwire.Client) {
		r.blessings.OnClient(c, 0, func(m *tickwire.Message[Blessing]) { heard = append(heard, m.Value) })
	})
	shrine := ann.place(Place{Kind: altar, At: Tile{25, 26}, Text: "<b>mine</b>"})
	r.must(call(ann, r.using, shrine, Use{}))
	ann.jump(Tile{27, 21})
	ann.move = func() geom.Vec2 { return Tile{27, 19}.centre().Sub(ann.pos()) }
	r.until("her death", func() bool { return ann.health() == 0 })
	ann.move = nil
	r.refused(call(ann, r.placing, none, Place{Kind: chest, At: Tile{26, 21}}), errDead)
	r.until("her to rise", func() bool { return len(heard) == 2 && tileAt(ann.pos()) == Tile{25, 27} })
	if ann.health() != fullHealth || heard[0].Risen || !heard[1].Risen {
		t.Errorf("health %d, and bob heard %v", ann.health(), heard)
	}
}

func TestASilentPlayerIsStillHit(t *testing.T) {
	r := start(t, slow, 1)
	ann := r.join("ann", Tile{20, 25})
	ann.Stall(true)
	r.net.Run(time.Second)
	ann.jump(Tile{23, 27})
	r.until("a hit", func() bool { return ann.health() < fullHealth })
}
