package rtype_test

import (
	"slices"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/rtype"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// stage shows a model of the client scenes that a test makes up.
type stage struct {
	*original
	rtype.Scene
	world *tickwire.World
	draw  func(*rtype.Scene, int)
	sent  [][]byte
	lose  bool
}

func newStage(t *testing.T) *stage {
	s := &stage{original: newOriginal(t), Scene: rtype.Scene{Stage: 1}}
	s.world = must(netsim.New(tickwire.NewGame("handles", tickwire.Config{}), netsim.Options{}))(t).World()
	s.draw = rtype.NewPicture(0, func(datagram []byte) {
		if s.sent = append(s.sent, slices.Clone(datagram)); !s.lose {
			s.readUDP(datagram)
		}
	})
	s.add(rtype.Body{Code: rtype.OwnShip, Team: 6})
	return s
}

// add returns the body, until the next.
func (s *stage) add(b rtype.Body) *rtype.Body {
	b.Entity, b.Pos = s.world.Spawn(), geom.V2(815.5, 200)
	b.From = b.Pos
	s.Bodies = append(s.Bodies, b)
	return &s.Bodies[len(s.Bodies)-1]
}

func (s *stage) run(ticks int) {
	for range ticks {
		s.sent = nil
		s.draw(&s.Scene, 1)
		s.frame()
	}
}

func TestDatagramsAreFullAndBeginWithTheOwnShip(t *testing.T) {
	s := newStage(t)
	for range 200 {
		s.add(rtype.Body{Code: rtype.Bink})
	}
	slices.Reverse(s.Bodies)
	for range 40 {
		s.run(1)
		for i, datagram := range s.sent {
			if first := decodeAll(t, datagram, rtype.FromServer)[0]; first.ID != 0 || i < len(s.sent)-1 && len(datagram) < 1024-56 {
				t.Fatalf("datagram %d has %d bytes, and begins with %+v", i, len(datagram), first)
			}
		}
		for _, th := range s.things {
			if th.x != 815.5 {
				t.Fatalf("a spawn has left %+v out of place", th)
			}
		}
	}
	if len(s.things) != 201 || s.newest-s.ticks[7] > 20 {
		t.Errorf("the client has %d things, and a wall's state from tick %d in %d", len(s.things), s.ticks[7], s.newest)
	}
}

func TestIDsAreReusedOnlyOnceTheClientHasForgottenThem(t *testing.T) {
	s := newStage(t)
	for range 100 {
		s.add(rtype.Body{Code: rtype.Bug})
		s.run(3)
		s.Bodies, s.lose = s.Bodies[:1], true
		s.run(2)
		s.lose = false
	}
	// Every removal was lost, so each went by the timeout, unless its id came back too soon.
	if s.run(21); s.highest > 16 || s.timedOut != 100 {
		t.Errorf("ids go up to %d, and %d of 100 timed out", s.highest, s.timedOut)
	}
}

func TestAStallRemovesNothing(t *testing.T) {
	s := newStage(t)
	s.add(rtype.Body{Code: rtype.Missile, Team: 6})
	s.run(1)
	if s.draw(&s.Scene, 100); len(s.things) != 2 {
		t.Errorf("%d things are left", len(s.things))
	}
}

func TestSpawnsWithSideEffectsAreRepeatedSparingly(t *testing.T) {
	s := newStage(t)
	s.add(rtype.Body{Code: rtype.Missile, Team: 6})
	s.add(rtype.Body{Code: rtype.Beam, Team: 7})
	s.add(rtype.Body{Code: rtype.Boss, Team: 7, Health: 50})
	pod := s.add(rtype.Body{Code: rtype.Pod, Team: 5})
	s.run(1)
	pod.Team = 6
	s.run(7)
	early := s.spawns[rtype.Boss]
	s.run(rtype.BossEvery - 2)
	if got := s.spawns; got[rtype.Missile] != 1 || got[rtype.Beam] != 2 || got[rtype.Pod] != 1 || early < 2 || got[rtype.Boss] != early {
		t.Errorf("the spawns are %v, with %d of the boss at the start", got, early)
	}
	pod.Team = 5
	if s.run(1); s.spawns[rtype.Pod] != 2 || s.spawns[rtype.Boss] != early+1 || s.things[10].spawn.Left-155 != 815 {
		t.Errorf("after a drop the spawns are %v, and the boss's is %+v", s.spawns, s.things[10].spawn)
	}
}

func TestABossThatOnlyTheClientHasKilledComesBack(t *testing.T) {
	for _, c := range []struct{ damage, beams, repeats int }{{1, 4, 0}, {1, 5, 1}, {10, 4, 0}} {
		s := newStage(t)
		s.add(rtype.Body{Code: rtype.Boss, Team: 7, Health: 50})
		s.run(10)
		early := s.spawns[rtype.Boss]
		for range c.beams {
			s.add(rtype.Body{Code: rtype.Beam, Team: 6, Strength: 5})
			s.run(1)
			s.Bodies = s.Bodies[:2]
			s.Bodies[1].Health -= int32(c.damage)
			s.run(1)
		}
		if repeats := s.spawns[rtype.Boss] - early; repeats != c.repeats {
			t.Errorf("%+v: %d repeats", c, repeats)
		}
	}
}

func TestAShipThatReturnsAtOnceStays(t *testing.T) {
	s := newStage(t)
	s.run(1)
	s.Bodies = nil
	if s.run(1); s.flying() {
		t.Error("a dead ship is still there")
	}
	s.add(rtype.Body{Code: rtype.OwnShip})
	if s.run(1); !s.flying() {
		t.Error("the new ship went with the old")
	}
}

func TestALostStageIsRepeated(t *testing.T) {
	s := newStage(t)
	s.run(5)
	s.Stage, s.lose = 2, true
	s.run(1)
	s.lose = false
	if s.run(30); s.stage != 2 {
		t.Errorf("the backdrop is that of stage %d", s.stage)
	}
}
