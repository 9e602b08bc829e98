package rtype_test

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/compat/rtype"
	game "github.com/tickwire/tickwire/games/rtype"
)

// unseen counts the server's bodies that a client does not have in their place, but for shots that are spawned once.
func unseen(r *rig, p *player) (n int) {
	for _, b := range r.game.Bodies.All(p.client.World()) {
		found := b.Kind == game.Missile || b.Kind == game.Beam
		for _, th := range p.things {
			found = found || th.x == b.Pos.X && th.y == b.Pos.Y
		}
		if !found {
			n++
		}
	}
	return n
}

func TestTheClientHasTheServersFieldInEveryTick(t *testing.T) {
	r := newRig(t, game.Options{}, 2)
	r.launch(rtype.Classic)
	p, tick := r.players[0], 0
	for ; p.ending.Code == 0 && tick < 60*second; tick++ {
		if bodies := r.game.Bodies.Len(p.client.World()); len(p.things) != bodies || unseen(r, p) > 0 {
			t.Fatalf("in tick %d the client has %d things of %d, and lacks %d", tick, len(p.things), bodies, unseen(r, p))
		}
		if tick%8 == 0 && tick < 10*second {
			p.press(rtype.Fire, rtype.Fire)
		}
		r.step()
	}
	m := r.game.Match.Get(r.network.World())
	if p.ending.Code != rtype.Lost || p.ending.Score != int32(m.Final) || m.Final == 0 {
		t.Errorf("the ending is %+v, at a score of %d", p.ending, m.Final)
	}
	if p.timedOut > 0 || p.highest >= int32(m.Spawned) {
		t.Errorf("%d things lingered until the timeout, and ids go up to %d for %d spawns", p.timedOut, p.highest, m.Spawned)
	}
	if p.datagrams > 3*tick {
		t.Errorf("%d ticks took %d datagrams", tick, p.datagrams)
	}
}

func TestTheFieldRecoversFromLoss(t *testing.T) {
	r := newRig(t, game.Options{}, 1)
	p, random := r.players[0], rand.New(rand.NewPCG(1, 2))
	p.loses = func() bool { return true }
	p.Wish(rtype.Classic)
	r.run(2*second, nil)
	p.loses = func() bool { return random.IntN(4) == 0 }
	if ticks := r.until("a ship", p.flying); ticks > second {
		t.Errorf("the ship took %d ticks", ticks)
	}

	p.loses = func() bool { return true }
	r.run(25, nil)
	p.loses = nil
	if r.step(); !p.flying() || p.timedOut == 0 {
		t.Errorf("a gap removed %d things, and flying is %v", p.timedOut, p.flying())
	}
	if r.run(32, nil); unseen(r, p) > 0 || len(p.things) < 10 {
		t.Errorf("half a second after the gap, the client has %d things and lacks %d", len(p.things), unseen(r, p))
	}

	delete(p.things, p.index) // as if it had died in the client's own simulation
	if ticks := r.until("the ship", p.flying); ticks > 16 {
		t.Errorf("the ship was away for %d ticks", ticks)
	}
}

func TestALostClaimHangsNoOne(t *testing.T) {
	for _, late := range []rtype.Code{rtype.Claim, rtype.Down} {
		r := newRig(t, game.Options{}, 2)
		unlucky := r.players[1]
		unlucky.losesClaim = true
		if ticks := r.launch(rtype.Classic); ticks > 6*second || unlucky.datagrams > 0 {
			t.Errorf("the start took %d ticks, and %d datagrams went to no known address", ticks, unlucky.datagrams)
		}
		r.run(second, nil)
		unlucky.press(late)
		if r.run(2, nil); !unlucky.flying() || unseen(r, unlucky) > 0 {
			t.Errorf("after a late %v, flying is %v and %d bodies are lacking", late, unlucky.flying(), unseen(r, unlucky))
		}
	}
}

func TestNoOneTakesAnothersShip(t *testing.T) {
	r := newRig(t, game.Options{}, 1)
	former, neighbour := netip.AddrPortFrom(home, 7), r.players[0]
	p, stranger := r.join(former), netip.MustParseAddrPort("192.0.2.2:50001")
	p.losesClaim = true
	p.Hear(neighbour.addr, header(rtype.Claim, 0)) // before the launch
	p.Hear(neighbour.addr, header(rtype.Claim, 1))
	neighbour.Wish(rtype.PvP)
	r.until("the launch", func() bool { return p.launched })
	p.Hear(stranger, header(rtype.Claim, 1))
	p.Hear(neighbour.addr, header(rtype.Claim, 0))
	p.Hear(former, header(rtype.Up, 1))
	neighbour.Hear(neighbour.addr, header(rtype.Claim, 1))
	p.press(rtype.Claim)
	r.until("a ship", p.flying)

	y := p.own.y
	r.run(20, func() {
		for _, from := range []netip.AddrPort{stranger, neighbour.addr, former} {
			p.Hear(from, header(rtype.Claim, 1))
			p.Hear(from, header(rtype.Down, 1))
		}
		neighbour.Hear(neighbour.addr, header(rtype.Down, 1)) // as with the original, this moves the sender's own
	})
	if p.own.y != y || neighbour.own.y <= 180 {
		t.Errorf("the ship went from %v to %v, and the neighbour's to %v", y, p.own.y, neighbour.own.y)
	}
}

func TestEachKeyIsOneStepAndAFloodIsNoFaster(t *testing.T) {
	for _, rules := range []game.Options{{}, {Original: true}} {
		for _, c := range []struct {
			name                  string
			ticks, each, wantMost int
		}{
			{"one", 1, 1, 1},
			{"held", 60, 2, 120},
			{"a burst", 1, 30, 30},
			{"a flood", 40, 300, 2*39 + rtype.MaxOwed},
		} {
			r := newRig(t, rules, 2)
			r.launch(rtype.PvP)
			p := r.players[0]
			x, ticks := p.own.x, 0
			r.run(c.ticks+30, func() {
				if steps := (p.own.x - x) / keyStep; steps > float32(2*ticks+rtype.KeyBurst)+0.1 {
					t.Fatalf("%s: %v steps in %d ticks", c.name, steps, ticks)
				}
				if ticks++; ticks <= c.ticks {
					p.press(slices.Repeat([]rtype.Code{rtype.Right}, c.each)...)
				}
			})
			steps := (p.own.x - x) / keyStep
			if flood := c.each > rtype.MaxOwed; !flood && !near(steps, float32(c.wantMost)) || steps > float32(c.wantMost+rtype.KeyBurst) {
				t.Errorf("%+v, %s: %v steps, want %d", rules, c.name, steps, c.wantMost)
			}
		}
	}
}

func TestOnlyTheFirstMessageOfADatagramCounts(t *testing.T) {
	r := newRig(t, game.Options{}, 2)
	r.launch(rtype.PvP)
	p := r.players[0]
	x := p.own.x
	p.Hear(p.addr, slices.Repeat(header(rtype.Right, 0), 3))
	p.Hear(p.addr, header(rtype.Right, 5))
	p.Hear(p.addr, header(rtype.Right, 0)[:7])
	if r.run(10, nil); !near(p.own.x, x+keyStep) {
		t.Errorf("the ship went from %v to %v", x, p.own.x)
	}
}

func TestAChargeSurvivesJitter(t *testing.T) {
	r := newRig(t, game.Options{}, 2)
	r.launch(rtype.PvP)
	p, tick := r.players[0], 0
	r.run(70, func() {
		tick++
		p.press(slices.Repeat([]rtype.Code{rtype.Fire}, []int{0, 4, 2}[tick%3])...)
	})
	r.run(10, nil)
	if beam := p.things[8]; p.spawns[rtype.Missile] != 0 || p.spawns[rtype.Beam] != 1 || beam.spawn.Strength != 2 {
		t.Errorf("the shots are %v, and the first is %+v", p.spawns, beam)
	}
}

func TestTheLobbyIsSilentOnceDatagramsFlow(t *testing.T) {
	r := newRig(t, game.Options{}, 3)
	leaver, slow, p := r.players[0], r.players[1], r.players[2]
	slow.losesClaim = true
	p.Wish(rtype.Classic)
	r.until("the launch", func() bool { return p.launched })
	r.run(2, nil)
	told, slowTold := len(p.lobby), len(slow.lobby)
	leaver.client.Close()
	r.players = r.players[1:]
	slow.Wish(rtype.PvP)
	r.run(10, nil)
	slow.press(rtype.Claim)
	r.until("the ships", func() bool { return p.flying() && slow.flying() })
	if len(p.lobby) != told || len(slow.lobby) != slowTold+1 {
		t.Errorf("after the launch came %v, and for one who had no datagrams %v", p.lobby[told:], slow.lobby[slowTold:])
	}
	if p.own.spawn.ID != 2 || p.own.spawn.Team != 7 || len(p.things) != 2 {
		t.Errorf("the ship is %+v, among %d", p.own.spawn, len(p.things))
	}
}

func TestPvPAloneEndsAtOnce(t *testing.T) {
	r := newRig(t, game.Options{Original: true}, 1)
	p := r.players[0]
	p.Wish(rtype.PvP)
	if r.until("the ending", func() bool { return p.ending.Code != 0 }); p.ending.Code != rtype.LeftWon || !p.flying() {
		t.Errorf("the ending is %v, and flying is %v", p.ending.Code, p.flying())
	}
}
