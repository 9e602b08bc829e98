package bot

import (
	"math/rand/v2"

	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/geom"
)

// Times in a round, in seconds.
const (
	// How long a side takes to gather by each route, and for a retake.
	shortGather, longGather, retakeGather = 4.5, 9.5, 3.5
	// patience is how long bots keep to a plan that leads to no bomb. Then they search.
	patience = 45
)

// smoker is the rank of the terrorist who throws smoke. Those before it throw flashbangs.
const smoker = 2

// order is what a bot means to do, when it is not fighting.
type order struct {
	goal, watch geom.Vec2
	use         bool
	// press has it go on through a fight.
	press bool
	// hold is for a post where it waits for the attack.
	hold  bool
	throw *lineup
}

func (p post) order() order { return order{goal: p.at, watch: p.watch} }

// tactics is a bot's progress in the round's plan.
type tactics struct {
	// began is when the freeze ended, and plantedAt when the bot learnt of the plant.
	began, plantedAt float64
	passedVia        bool
	// threat is the site at which enemies were last heard shooting.
	threat *ground
	haunt  geom.Vec2
	// roamUntil is when it gives up on reaching its haunt.
	roamUntil float64
}

// plan returns a number that is the same for a whole side, and new in each round.
func (b *bot) plan() int {
	var dice rand.PCG
	dice.Seed(uint64(b.match.Round)<<16|uint64(b.match.Wins[0])<<8|uint64(b.body.Side), uint64(b.match.Wins[1]))
	dice.Uint64()
	return int(dice.Uint64() >> 40)
}

func (b *bot) decide() order {
	switch phase := b.match.PhaseAt(b.tick); {
	case phase == rules.Freeze:
		b.began = b.seconds(b.match.Ends)
		return order{goal: b.here(), watch: geom.V2(0, b.here().Y)}
	case phase != rules.Active:
		return b.roam()
	case b.body.Side == rules.Terrorists:
		return b.attack()
	case b.match.Planted && b.knowsBomb:
		return b.retake()
	}
	return b.defend()
}

func (b *bot) roam() order {
	if b.now >= b.roamUntil || b.here().Dist(b.haunt) < 1.5 {
		b.haunt, b.roamUntil = haunts[b.random.IntN(len(haunts))], b.now+15
	}
	return order{goal: b.haunt, watch: b.haunt}
}

func (b *bot) attack() order {
	plan, bomb := b.plan(), level(b.bomb.Pos)
	site := &grounds[plan%2]
	switch carrier, carried := b.carrier(); {
	case b.match.Planted && b.knowsBomb:
		return b.guard(bomb)
	case b.knowsBomb && (b.nearestTo(bomb) || b.now > b.began+patience):
		return order{goal: bomb, watch: bomb}
	case b.knowsBomb:
		site = groundAt(bomb)
	case carried && (carrier.X > -1 || abs(carrier.Y) > 8):
		site = groundAt(carrier) // who may be a person with a plan of their own
	}
	// A third of the plans go short, a third long, and a third split.
	style, entry, start := plan/2%3, &site.short, b.began+longGather
	if style == 0 {
		start = b.began + shortGather
	} else if style == 1 || b.rank%2 == 1 {
		entry = &site.long
	}
	if b.rank == plan/6%5 && !b.body.HasBomb && b.now < start+3 {
		// One feints at the other site, to hold its defenders there.
		feint := &groundAt(geom.V2(0, -site.middle.Y)).short
		if b.now < start-1 {
			return feint.gather.order()
		}
		return order{goal: geom.V2(2, -site.plant.Y), watch: geom.V2(8, -site.plant.Y)}
	}
	if b.passedVia = b.passedVia || b.here().Dist(entry.via.at) < 2 || b.now >= start; !b.passedVia {
		return entry.via.order()
	}
	switch {
	case b.now < start+0.6*float64(b.rank): // one by one, or they would be in each other's way
		return b.gather(entry, start)
	case b.body.HasBomb:
		within := b.inSite()
		return order{goal: site.plant, watch: site.retake.gather.watch, use: within, press: within}
	case b.now > b.began+patience:
		return b.roam()
	}
	return site.guards[(b.rank+plan/6)%len(site.guards)].order()
}

// gather waits out of sight. Just before the start, some throw their grenades.
func (b *bot) gather(entry *approach, start float64) order {
	o := entry.gather.order()
	switch left := start - b.now; {
	case b.rank == smoker && b.gear.Smokes > 0:
		if left < 3 && left > 0 {
			o.throw = entry.smoke
		}
	case b.rank < smoker && b.gear.Flashes > 0:
		if left < 2.1 && left > 0 {
			o.throw = entry.flash
		}
	default:
		o.goal = o.goal.Add(o.goal.Sub(o.watch).Normalize().Scale(0.5 + 0.6*float32(b.rank)))
	}
	return o
}

func (b *bot) guard(bomb geom.Vec2) order {
	if b.now < b.forget && b.clue.Dist(bomb) < 2.5 {
		return order{goal: bomb, watch: bomb} // someone is at it
	}
	guards := groundAt(bomb).guards
	return guards[(b.rank+b.plan()/6)%len(guards)].order()
}

func (b *bot) defend() order {
	switch {
	case b.knowsBomb:
		b.threat = groundAt(level(b.bomb.Pos))
	case b.now > b.began+patience:
		return b.roam()
	}
	plan := b.plan()
	site := &grounds[(b.rank+plan)%2]
	if b.threat != nil && b.threat != site && !b.smoked(b.threat) {
		site = b.threat
		if groundAt(b.here()) != site {
			return site.retake.gather.order() // by its own yard, and not the enemy's
		}
		plan += 2 * b.rank // to a post that is likely to be free
	}
	o := site.holds[(b.rank/2+plan/2)%len(site.holds)].order()
	o.hold = true
	return o
}

// alarm notes a sign of enemies, which has defenders rotate if it is at a site.
func (b *bot) alarm(at geom.Vec2) {
	if site := groundAt(at); at.Dist(site.middle) < 8 {
		b.threat = site
	}
}

func (b *bot) retake() order {
	if b.plantedAt == 0 {
		b.plantedAt = b.now
	}
	bomb := level(b.bomb.Pos)
	site, far, left := groundAt(bomb), b.here().Dist(bomb), b.seconds(b.match.Ends-b.tick)
	needed := 10.0
	if b.seat.Kit {
		needed = 5
	}
	// With the match at stake, there is no next round to save a weapon for.
	armed := b.gear.Slots[rules.M4A1.Spec().Slot].Item != 0
	hopeless := armed && b.friends <= 2 && b.foes >= 2*b.friends && int(b.match.Wins[0]) < b.g.Settings.Wins-1
	switch start := b.plantedAt + retakeGather; {
	case b.body.Working:
		return order{goal: b.here(), watch: site.short.gather.watch, use: true}
	case hopeless || left < needed:
		away := groundAt(geom.V2(0, -bomb.Y)).refuge.order()
		away.press = true
		return away
	case b.now < start && b.foes > 0 && b.here().Dist(site.middle) > 5.5:
		if b.smoked(site) {
			return site.short.gather.order() // to come from behind
		}
		return b.gather(&site.retake, start)
	case b.foes > 0 && b.now < start+4 && far > 3:
		return order{goal: bomb, watch: site.middle} // all go in together
	case b.nearestTo(bomb) && !b.mateWorking():
		return order{goal: bomb, watch: bomb, use: far < 1.6 && (!b.fighting() || left < needed+2)}
	}
	return site.guards[b.rank%len(site.guards)].order()
}

// smoked reports whether a cloud shuts the defenders' own door to a site.
func (b *bot) smoked(site *ground) bool {
	for _, cloud := range b.g.Clouds.All(b.c.World()) {
		if level(cloud.Pos).Dist(site.backDoor) < cloudReach {
			return true
		}
	}
	return false
}

func (b *bot) carrier() (at geom.Vec2, carried bool) {
	for _, mate := range b.mates[:b.mateCount] {
		if mate.HasBomb {
			return level(mate.Pos), true
		}
	}
	return b.here(), b.body.HasBomb
}

// nearestTo reports whether a job at a place falls to this bot. It does not count on a person to do it.
func (b *bot) nearestTo(at geom.Vec2) bool {
	for _, mate := range b.mates[:b.mateCount] {
		seat, _ := b.g.Seats.Get(b.c.World(), mate.Seat)
		if seat.Bot == b.seat.Bot && level(mate.Pos).Dist(at) < b.here().Dist(at)-1 {
			return false
		}
	}
	return true
}

func (b *bot) mateWorking() bool {
	for _, mate := range b.mates[:b.mateCount] {
		if mate.Working {
			return true
		}
	}
	return false
}

func (b *bot) inSite() bool {
	at := b.body.Pos
	for _, site := range b.way.Sites {
		if site.Min.X < at.X && at.X < site.Max.X && site.Min.Z < at.Z && at.Z < site.Max.Z {
			return true
		}
	}
	return false
}
