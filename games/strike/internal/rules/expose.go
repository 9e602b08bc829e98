package rules

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// From how far things are heard, through walls too.
const (
	footstepNoise = 8
	handlingNoise = 8
	workNoise     = 12
	gunNoise      = 25
)

const (
	// lead is by how many ticks a thing is sent before it could show, so that a lost packet or two go unseen.
	// One of them is for looking only in every other tick.
	lead = 5
	// linger is for how many it is sent afterwards, since a client draws it in the past. It also stops flicker.
	linger = 20
	// touch is the distance within which smoke hides nothing, and bodies may be about to collide.
	touch = 2.5
	// heldOut is how far a body's drawn weapon reaches from its middle.
	heldOut = 0.75

	// A cloud is drawn soft at its edge, and while it grows and fades. The rest hides.
	cloudCore                      = 2.5
	cloudGrowth, cloudFade         = second, 2 * second
	cloudCoreHeight        float32 = cloudHeight - (cloudRadius - cloudCore)
)

func (g *Game) makeNoise(w *tickwire.World, e tickwire.Entity, reach float32) {
	if w.IsServer() {
		if seen := g.exposures.Edit(w, e); seen != nil {
			seen.Noise = max(seen.Noise, reach)
		}
	}
}

// watcher is where a player may be seeing from by the time that they draw this tick.
type watcher struct {
	fighter
	eye  geom.Vec3
	eyes region
}

// lookout is one tick's work of deciding who is sent what.
type lookout struct {
	tick     int64
	watchers []watcher
	sight
}

// expose decides which enemies, grenades and dropped bombs each player is sent.
func (g *Game) expose(t *tickwire.Tick, all []fighter) {
	w := t.World
	var watchers [MaxPlayers]watcher
	var clouds [MaxPlayers]geom.Vec3
	l := lookout{tick: t.Number, watchers: watchers[:0], sight: sight{clouds: clouds[:0]}}
	for _, cloud := range g.Clouds.All(w) {
		if cloud.Lasts.From+cloudGrowth <= t.Number && t.Number < cloud.Lasts.Until-cloudFade {
			l.clouds = append(l.clouds, cloud.Pos)
		}
	}
	for _, f := range all {
		if at := indexOf(all, f.seat.Watching); at >= 0 {
			// A player is drawn ahead of others by their lag. Whom the dead watch is not.
			from, ahead := all[at], float32(lead)
			if !f.body.Dead {
				ahead += float32(float64(t.Number) - f.player.View().Time())
			}
			l.watchers = append(l.watchers, watcher{f, from.body.Eye(), reachOf(from, ahead).grown(0, eyeHeight)})
		}
	}

	for _, f := range all {
		if seen := g.exposures.Edit(w, f.entity); seen != nil {
			l.show(seen, f.seat.Side, f.body.Pos, reachOf(f, lead).grown(heldOut, bodyHeight/2))
		}
	}
	for e, grenade := range g.Grenades.All(w) {
		flight := grenade.Vel.Len()*lead/second + 2*grenadeRadius
		l.show(g.exposureOf(w, e), Side(w.Team(e)), grenade.Pos, regionAt(grenade.Pos).grown(flight, flight))
	}
	for e, bomb := range g.Bombs.All(w) {
		if !bomb.Planted { // or its beeping is heard everywhere
			l.show(g.exposureOf(w, e), Terrorists, bomb.Pos, regionAt(bomb.Pos).grown(bodyRadius, bodyRadius))
		}
	}
}

// blindfold forgets what a seat has been shown, for a holder who may be on another side.
func (g *Game) blindfold(w *tickwire.World, seat uint8) {
	for _, seen := range g.exposures.EditAll(w) {
		seen.Until[seat] = 0
	}
}

func (g *Game) exposureOf(w *tickwire.World, e tickwire.Entity) *exposure {
	if !g.exposures.Has(w, e) {
		g.exposures.Set(w, e, exposure{})
	}
	return g.exposures.Edit(w, e)
}

// show gives a side's thing to those of the other who could see or hear it.
func (l *lookout) show(seen *exposure, side Side, at geom.Vec3, spread region) {
	for i := range l.watchers {
		by := &l.watchers[i]
		until := &seen.Until[by.career.Number]
		// One who has just been shown it need not be asked again for a while.
		if by.seat.Side != side && *until < l.tick+linger && l.perceives(by, at, spread, seen.Noise) {
			*until = l.tick + linger + lead
		}
	}
	seen.Noise = 0
}

func (l *lookout) perceives(by *watcher, at geom.Vec3, spread region, noise float32) bool {
	if by.eye.Dist(at) <= noise {
		return true
	}
	return (l.tick+int64(by.career.Number))%2 == 0 && !l.hides(by.eyes, spread, by.eyes.gap(spread) > touch)
}

// mayHave is the last word on a player's scope.
func (g *Game) mayHave(p *tickwire.Player, e tickwire.Entity) bool {
	w := p.World()
	if p.Spectator() || w.Team(e) == p.Team() {
		return true
	}
	seen, secret := g.exposures.Get(w, e)
	if !secret {
		return !g.Bodies.Has(w, e) // which has not played yet
	}
	c, _ := g.careers.Get(w, p.Controlled())
	return c.Number < MaxPlayers && w.Tick() < seen.Until[c.Number]
}
