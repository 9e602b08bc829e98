package rules

import "github.com/tickwire/tickwire"

const (
	plantTime     = 3 * second
	fuseTime      = 40 * second
	defuseTime    = 10 * second
	kitDefuseTime = 5 * second

	// bombReach is for picking it up and starting to defuse, and defuseReach for going on.
	bombReach, defuseReach = 2, 2.5
)

// handOutBomb takes the terrorists in turn, round by round.
func handOutBomb(all []fighter, round uint8) {
	playing, _ := count(all, Terrorists)
	turn := (int(round) - 1) % playing
	for _, f := range all {
		if f.seat.Side == Terrorists {
			f.body.HasBomb = turn == 0
			turn--
		}
	}
}

func (g *Game) dropBomb(w *tickwire.World, body *Body) {
	if body.HasBomb {
		body.HasBomb = false
		w.Spawn(tickwire.Team(Terrorists), g.Bombs.With(Bomb{Pos: g.groundBelow(w, body.Pos)}))
	}
}

func (g *Game) reaches(f fighter, bomb Bomb, reach float32) bool {
	above := bomb.Pos
	above.Y += grenadeRadius
	return !f.body.Dead && f.body.feet().Dist(bomb.Pos) <= reach && !g.Space.Blocked(f.body.Eye(), above)
}

func (g *Game) pickUpBomb(w *tickwire.World, all []fighter) {
	for e, bomb := range g.Bombs.All(w) {
		for _, f := range all {
			if !bomb.Planted && f.seat.Side == Terrorists && g.reaches(f, bomb, bombReach) {
				f.body.HasBomb = true
				w.Despawn(e)
				break
			}
		}
	}
}

// work carries planting or defusing on for a tick, and reports whether it is done.
func (g *Game) work(t *tickwire.Tick, f fighter, able bool, length int64) bool {
	if !able || !f.gear.Using {
		f.stopWork()
		return false
	}
	if !f.body.Working {
		f.body.Working, f.seat.Work = true, Span{t.Number, t.Number + length}
	}
	g.makeNoise(t.World, f.entity, workNoise)
	return t.Number >= f.seat.Work.Until
}

func (f fighter) stopWork() { f.body.Working, f.seat.Work = false, Span{} }

func (g *Game) plant(t *tickwire.Tick, all []fighter, m *Match) {
	for _, f := range all {
		if !g.work(t, f, f.body.HasBomb && inSite(f.body.feet()), plantTime) {
			continue
		}
		f.stopWork()
		f.body.HasBomb, m.Planted, m.Ends = false, true, t.Number+fuseTime
		t.World.Spawn(g.Bombs.With(Bomb{Pos: g.groundBelow(t.World, f.body.Pos), Planted: true}))
		for _, mate := range all {
			if mate.seat.Side == Terrorists {
				mate.seat.earn(plantReward)
			}
		}
	}
}

// defuse lets one counter-terrorist at a time work, and reports whether they are done.
func (g *Game) defuse(t *tickwire.Tick, all []fighter) bool {
	for _, bomb := range g.Bombs.All(t.World) {
		for _, f := range all {
			if f.body.Working {
				if done := g.work(t, f, g.reaches(f, bomb, defuseReach), 0); f.body.Working {
					return done
				}
			}
		}
		for _, f := range all {
			length := int64(defuseTime)
			if f.seat.Kit {
				length = kitDefuseTime
			}
			able := f.gear.Using && f.seat.Side == CounterTerrorists && g.reaches(f, bomb, bombReach)
			if g.work(t, f, able, length); f.body.Working {
				break
			}
		}
	}
	return false
}
