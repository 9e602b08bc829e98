package tickwire_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

type Bang struct {
	Mark  uint16
	Power float32 `net:"range=0..8,step=0.5"`
}

// gallery is a yard in which firing is an action.
type gallery struct {
	*yard
	bangs *tw.Actions[Bang]
}

func newGallery(t *testing.T, config tw.Config) *gallery {
	g := &gallery{yard: newYard(t, config)}
	g.bangs = tw.Action[Bang](g.Game)
	g.fireIf(func(*tw.Tick, tw.Entity) bool { return true })
	return g
}

func (g *gallery) fireIf(able func(t *tw.Tick, e tw.Entity) bool) {
	g.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		if in.Fire && able(t, e) {
			g.bangs.Do(t, e, Bang{Mark: in.Mark})
		}
	}
}

// listener has the stages that a client has heard.
type listener struct{ acts []tw.Act[Bang] }

func (g *gallery) listen(s *seat) *listener {
	l := &listener{}
	g.bangs.OnClient(s.Client.Client, func(act tw.Act[Bang]) { l.acts = append(l.acts, act) })
	return l
}

func (l *listener) stages() string {
	var words []string
	for _, act := range l.acts {
		words = append(words, act.Stage.String())
	}
	return strings.Join(words, " ")
}

func (l *listener) count(stage tw.Stage) int { return strings.Count(l.stages(), stage.String()) }

func TestAnActionBeginsAtOnceAndIsThenConfirmed(t *testing.T) {
	eachCadence(t, func(t *testing.T, config tw.Config) {
		g := newGallery(t, config)
		var done int64
		g.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
			if power := float32(1.1); in.Fire {
				if done = t.Number; onServer(t) {
					power = 3
				}
				g.bangs.Do(t, e, Bang{Power: power})
			}
		}
		ann, bob := g.open(lagging), g.enter("bob")
		shooter, witness := g.listen(ann), g.listen(bob)
		ann.fire()
		g.until("the shot", func() bool { return done != 0 })
		act := func(power float32, stage tw.Stage) tw.Act[Bang] {
			return tw.Act[Bang]{ID: 1, Entity: ann.pawn, Tick: done, Value: Bang{Power: power}, Stage: stage}
		}
		equal(t, shooter.acts, []tw.Act[Bang]{act(1, tw.Begun)})
		g.Run(max(3*time.Second, g.ticks(8)))
		equal(t, shooter.acts, []tw.Act[Bang]{act(1, tw.Begun), act(3, tw.Confirmed)})
		equal(t, witness.acts, []tw.Act[Bang]{act(3, tw.Begun), act(3, tw.Confirmed)})
	})
}

func TestAnActionThatTheServerDoesNotDoIsCancelled(t *testing.T) {
	eachCadence(t, func(t *testing.T, config tw.Config) {
		g := newGallery(t, config)
		g.fireIf(func(t *tw.Tick, _ tw.Entity) bool { return !onServer(t) })
		ann, bob := g.open(lagging), g.enter("bob")
		shooter, witness := g.listen(ann), g.listen(bob)
		ann.fire()
		g.Run(500*ms + g.ticks(4+2*config.TickRate/config.SendRate))
		equal(t, shooter.stages(), "begun cancelled")
		equal(t, witness.stages(), "")
	})
}

func TestAnActionThatACorrectionRulesOutOrInIsToldOnce(t *testing.T) {
	for score, want := range map[int32]string{0: "begun cancelled", 1: "begun confirmed"} {
		g := newGallery(t, tw.Config{})
		g.fireIf(func(t *tw.Tick, e tw.Entity) bool { return g.pawnIn(t.World, e).Score == score })
		ann := g.open(lagging)
		heard := g.listen(ann)
		g.upset(ann.pawn)
		ann.fire()
		g.until("the correction", func() bool { return ann.corrections() > 0 })
		equal(t, heard.count(tw.Begun), 1)
		g.Run(time.Second)
		equal(t, heard.stages(), want)
	}
}

func TestAnActionMovedByAQuarterOfASecondIsTheSameAction(t *testing.T) {
	eachOf(t, "%+d ticks", []int32{-20, -16, -3, -1, 1, 3, 16, 20}, func(t *testing.T, shift int32) {
		g := newGallery(t, tw.Config{})
		g.onInput = func(t *tw.Tick, e tw.Entity, _ Stick) { // Score is the tick at which a fuse burns down
			if int64(g.pawnIn(t.World, e).Score) == t.Number {
				g.bangs.Do(t, e, Bang{})
			}
		}
		ann := g.open(tw.Conditions{RTT: 800 * ms})
		heard := g.listen(ann)
		g.pawns.Edit(g.server, ann.pawn).Score = int32(g.nextTick()) + 100
		g.until("the fuse", func() bool { return len(heard.acts) > 0 })
		g.pawns.Edit(g.server, ann.pawn).Score += shift
		g.Run(2 * time.Second)
		if shift >= -16 && shift <= 16 {
			equal(t, heard.acts[len(heard.acts)-1].ID, heard.acts[0].ID)
			equal(t, heard.stages(), "begun confirmed")
		} else {
			equal(t, []int{heard.count(tw.Begun), heard.count(tw.Confirmed), heard.count(tw.Cancelled)}, []int{2, 1, 1})
		}
	})
}

func TestAnActionThatALatePressMovesIsConfirmed(t *testing.T) {
	g := newGallery(t, tw.Config{})
	ann := g.open(lagging)
	heard := g.listen(ann)
	ann.Partition(true)
	ann.fire()
	g.steps(3)
	ann.Partition(false)
	g.Run(time.Second)
	if equal(t, heard.stages(), "begun confirmed"); !t.Failed() {
		between(t, "the ticks that it moved", heard.acts[1].Tick-heard.acts[0].Tick, 1, 4)
	}
}

func TestRapidActionsEachBeginAndEndOnceThroughLossAndReplays(t *testing.T) {
	eachOf(t, "%d sends", []int{64, 10}, func(t *testing.T, sends int) {
		eachOf(t, "every %d ticks", []int64{1, 3, 20}, func(t *testing.T, every int64) {
			g := newGallery(t, tw.Config{SendRate: sends})
			var from int64
			g.OnStep(func(t *tw.Tick) {
				for e := range g.pawns.EditAll(t.World) {
					if n := t.Number - from; from != 0 && n >= 0 && n < 200 && n%every == 0 {
						g.bangs.Do(t, e, Bang{Mark: uint16(n)})
					}
				}
			})
			ann := g.open(awful)
			heard := g.listen(ann)
			from = g.nextTick() + 50
			g.upsetOften(ann.pawn, 5, 6*time.Second)
			told := map[uint16]string{}
			for _, act := range heard.acts {
				told[act.Value.Mark] += act.Stage.String() + " "
			}
			for n := int64(0); n < 200 && !t.Failed(); n += every {
				equal(t, f("%d: %s", n, told[uint16(n)]), f("%d: begun confirmed ", n))
			}
		})
	})
}

func TestActionsBalanceWhateverTheServerDecides(t *testing.T) {
	for seed := range uint64(4) {
		g := newGallery(t, tw.Config{SendRate: 64 >> seed})
		served := 0
		g.fireIf(func(t *tw.Tick, e tw.Entity) bool {
			able := g.pawnIn(t.World, e).Score%2 == 0
			if able && onServer(t) {
				served++
			}
			return able
		})
		ann, bob := g.open(awful), g.enter("bob")
		shooter, witness := g.listen(ann), g.listen(bob)
		random := rand.New(rand.NewPCG(seed, 0))
		for range 600 {
			switch n := random.IntN(100); {
			case n < 20:
				ann.fire()
			case n < 25:
				g.upset(ann.pawn)
			case n < 40:
				ann.Stall(n == 25)
			}
			g.Step()
		}
		ann.Stall(false)
		g.Run(3 * time.Second)
		stages := map[uint64]string{}
		for _, act := range shooter.acts {
			stages[act.ID] += act.Stage.String() + " "
		}
		for id, told := range stages {
			if told != "begun confirmed " && told != "begun cancelled " {
				t.Errorf("action %d was %s", id, told)
			}
		}
		equal(t, shooter.count(tw.Confirmed), served)
		equal(t, shooter.count(tw.Begun), served+shooter.count(tw.Cancelled))
		between(t, "those cancelled", shooter.count(tw.Cancelled), 1, served)
		equal(t, witness.stages(), strings.TrimSpace(strings.Repeat("begun confirmed ", served)))
	}
}

func TestTwoActionsInATickAreTwo(t *testing.T) {
	g := newGallery(t, tw.Config{})
	g.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		for mark := uint16(0); in.Fire && mark < 2; mark++ {
			g.bangs.Do(t, e, Bang{Mark: mark})
		}
	}
	ann := g.open(lagging)
	heard := g.listen(ann)
	ann.fire()
	g.upsetOften(ann.pawn, 1, time.Second)
	equal(t, heard.stages(), "begun begun confirmed confirmed")
}

func TestTheLastActionOfAnEntityIsConfirmed(t *testing.T) {
	eachOf(t, "%d sends", []int{64, 10}, func(t *testing.T, sends int) {
		eachOf(t, "a life of %d", []uint16{1, 3, 30}, func(t *testing.T, life uint16) {
			a := newArmoury(t, tw.Config{SendRate: sends})
			a.life = life
			g := &gallery{a.yard, tw.Action[Bang](a.Game)}
			a.System(tw.OnServer|tw.InPrediction, -1, func(t *tw.Tick) {
				for e, slug := range a.slugs.All(t.World) {
					if slug.Life == 1 {
						g.bangs.Do(t, e, Bang{})
					}
				}
			})
			ann, bob := a.open(lagging), a.enter("bob")
			shooter, witness := g.listen(ann), g.listen(bob)
			for range 6 {
				ann.fire()
				a.steps(65)
			}
			want := strings.TrimSpace(strings.Repeat("begun confirmed ", 6))
			if equal(t, shooter.stages(), want); life == 30 {
				equal(t, witness.stages(), want)
			}
		})
	})
}

func TestActionsReachOnlyThoseWhoSeeTheEntity(t *testing.T) {
	g := newGallery(t, tw.Config{ViewRadius: 50})
	var turrets []tw.Entity
	g.System(tw.OnServer, 0, func(t *tw.Tick) {
		for _, e := range turrets {
			g.bangs.Do(t, e, Bang{})
		}
		turrets = nil
	})
	ann := g.open(lagging)
	heard := g.listen(ann)
	near, far := g.drifter(geom.V2(10, 0), geom.Vec2{}), g.drifter(geom.V2(500, 0), geom.Vec2{})
	g.settle()
	turrets = []tw.Entity{far, near}
	g.Run(time.Second)
	if equal(t, heard.stages(), "begun confirmed"); !t.Failed() {
		equal(t, heard.acts[0].Entity, near)
	}
}

func TestAnActionIsCancelledWhenItsEntityOrTheConnectionIsLost(t *testing.T) {
	for name, lose := range map[string]func(g *gallery, ann *seat){
		"despawned": func(g *gallery, ann *seat) { g.server.Despawn(ann.pawn) },
		"disowned":  func(g *gallery, ann *seat) { g.server.Set(ann.pawn, tw.OwnedBy(nil)) },
		"kicked":    func(_ *gallery, ann *seat) { ann.Kick("") },
		"closed":    func(_ *gallery, ann *seat) { ann.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			g := newGallery(t, tw.Config{})
			ann := g.open(lagging)
			heard := g.listen(ann)
			ann.fire()
			g.steps(2)
			lose(g, ann)
			g.Run(time.Second)
			equal(t, heard.stages(), "begun cancelled")
		})
	}
}

func TestAnActionOutsideAClientsStepIsReported(t *testing.T) {
	g := newGallery(t, tw.Config{})
	var pawn tw.Entity
	g.System(tw.OnClients, 0, func(t *tw.Tick) {
		if t.World.Alive(pawn) {
			g.bangs.Do(t, pawn, Bang{})
		}
	})
	ann := g.open(lagging)
	heard := g.listen(ann)
	pawn = ann.pawn
	g.Run(time.Second)
	g.expectProblem("outside a step")
	equal(t, heard.stages(), "")
}

func TestAnEffectThatSkipsReplaysPlaysOnceInEachTick(t *testing.T) {
	y := newYard(t, tw.Config{})
	var footsteps []int64
	y.onInput = func(t *tw.Tick, _ tw.Entity, _ Stick) {
		if !onServer(t) && !t.Replaying {
			footsteps = append(footsteps, t.Number)
		}
	}
	ann := y.open(awful)
	footsteps = nil
	y.upsetOften(ann.pawn, 3, 2*time.Second)
	between(t, "the footsteps", len(footsteps), 120, 140)
	for i, tick := range footsteps {
		equal(t, tick, footsteps[0]+int64(i))
	}
}

func TestOthersWhoPredictAnEntityHearItsActionsOnce(t *testing.T) {
	g := newGallery(t, tw.Config{Prediction: tw.PredictedByAll})
	tw.Broadcast(g.sticks)
	served := 0
	g.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		if in.Fire || in.Hold && t.Number%20 == 0 {
			if g.bangs.Do(t, e, Bang{}); onServer(t) {
				served++
			}
		}
	}
	ann, bob := g.open(lagging), g.enter("bob")
	witness := g.listen(bob)
	for range 5 {
		ann.fire()
		g.Run(500 * ms)
	}
	equal(t, witness.stages(), strings.TrimSpace(strings.Repeat("begun confirmed ", 5)))
	ann.hold(Stick{Hold: true})
	g.Run(3 * time.Second)
	ann.hold(Stick{})
	g.Run(2 * time.Second)
	equal(t, witness.count(tw.Confirmed), served)
	equal(t, witness.count(tw.Begun), served+witness.count(tw.Cancelled))
	between(t, "those cancelled", witness.count(tw.Cancelled), 0, 1)
}

func TestAnActionIsConfirmedAfterAStallOrAPartition(t *testing.T) {
	eachOf(t, "%v", []time.Duration{200 * ms, 3 * time.Second}, func(t *testing.T, gap time.Duration) {
		g := newGallery(t, tw.Config{})
		ann := g.open(lagging)
		heard := g.listen(ann)
		for _, cut := range []func(bool){ann.Stall, ann.Partition} {
			heard.acts = nil
			ann.fire()
			g.steps(3)
			cut(true)
			g.Run(gap)
			cut(false)
			g.Run(4 * time.Second)
			equal(t, heard.stages(), "begun confirmed")
		}
	})
}
