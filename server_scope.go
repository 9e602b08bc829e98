package tickwire

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/scope"
	"github.com/tickwire/tickwire/internal/warm"
)

const (
	// manyRescoped is the number of entities from which checking every scope
	// costs less than finding out whose they touch.
	manyRescoped = 64
	// ownerWeight multiplies the priority of what a player owns.
	ownerWeight = 8
)

// rescope has an entity placed again at the end of the step.
func (s *server) rescope(index int32) {
	if r := &s.world.records[index]; !r.rescoped {
		r.rescoped = true
		s.rescoped = append(s.rescoped, index)
	}
}

// updatePlacements brings the index up to date, and returns the roots of the
// families concerned. The result is valid until the next rescope.
func (s *server) updatePlacements() []int32 {
	w := s.world
	roots := s.rescoped[:0]
	for _, index := range s.rescoped {
		if w.records[index].rescoped, w.records[index].newborn = false, false; w.ids[index] == vacant {
			continue
		}
		root := w.rootOf(index)
		if s.index.Put(index, scope.Placement{}); root == 0 {
			s.index.Put(0, scope.Placement{Reach: scope.Everywhere})
		} else {
			s.index.Put(root, s.placement(root))
		}
		for sender := range s.source.Watchers(index) {
			sender.Ranker.(*connection).scopeDue = true
		}
		for sender := range s.source.Watchers(root) {
			sender.Ranker.(*connection).scopeDue = true
		}
		if owner := w.records[root].owner; owner != nil && owner.conn != nil {
			owner.conn.scopeDue = true
		}
		roots = append(roots, root)
	}
	s.rescoped = roots[:0]
	return roots
}

func (s *server) placement(root int32) scope.Placement {
	w := s.world
	r := &w.records[root]
	p := scope.Placement{Zone: uint32(r.zone), Radius: float32(r.radius), Judged: r.firstChild != 0 || r.held.firstChild != 0}
	positions := 0
	for _, column := range w.placing {
		if column.row(root) >= 0 {
			positions++
		}
	}
	if p.At, _ = w.position(root); positions > 1 {
		w.problem("two positions", "entity %v has two components with a position field; give it one", w.ids[root])
	}
	switch {
	case r.visibility == OwnerOnly:
	case r.visibility == Always || positions == 0 && r.zone == 0:
		p.Reach = scope.Everywhere
	case positions == 0:
		p.Reach = scope.WholeZone
	default:
		p.Reach = scope.Near
	}
	return p
}

// scopeJob searches for each connection whose scope is due.
type scopeJob struct {
	server *server
	due    []*connection
}

func (s *server) updateScopes(runner driver.Runner) {
	roots, job := s.updatePlacements(), &s.scoping
	s.index.EndTick()
	clear(job.due)
	job.due = job.due[:0]
	turn := int(s.tick.Number % int64(s.game.config.ScopeInterval))
	for _, c := range s.connections {
		if c.playing() && c.needsScope(turn, roots) {
			job.due = append(job.due, c)
		}
	}
	if s.game.filter != nil {
		job.Do(s.now, 0, 0, len(job.due)) // game code stays on one goroutine
	} else {
		runner.Run(job, len(job.due))
	}
	var sum warm.Sum
	for depth := range 3 {
		for _, c := range job.due {
			sum += c.sender.WarmChange(c.change.Enter, c.change.Leave, depth)
			for i := 0; depth == 0 && i < min(len(c.change.Enter), 8); i++ {
				sum += warm.Value(&s.world.records[c.change.Enter[i]])
			}
		}
	}
	sum.Keep()
	for _, c := range job.due {
		c.scopeDue, c.travelled = false, 0
		// The order that they were found in could tell of hidden neighbours.
		slices.Sort(c.change.Enter)
		c.sender.Leave(c.change.Leave)
		for _, index := range c.change.Enter {
			if !c.sender.Add(index, s.world.viewFor(index, c.player), s.modeFor(index, c.player)) {
				s.world.problem("ghosts", "player %q has more than %d entities in scope, and the rest wait for room; "+
					"lower the view radius", c.player.id, ghost.MaxGhosts)
				c.scopeDue = true
				break
			}
		}
	}
}

// needsScope follows the player's viewpoint, and decides whether to search.
func (c *connection) needsScope(turn int, changed []int32) bool {
	p, v, s := c.player, &c.viewer, c.server
	p.follow()
	step := p.eye.Dist(v.At)
	c.travelled, c.border.Travelled = c.travelled+step, c.border.Travelled+step
	if v.At = p.eye; v.Zone != uint32(p.zone) || v.Blind == p.sighted || v.Radius != p.radius || v.Judge == nil {
		*v = scope.Viewer{
			At: p.eye, Zone: uint32(p.zone), Blind: !p.sighted, Judge: c, JudgeAll: s.game.filter != nil,
			Radius: p.radius, Margin: cmp.Or(s.game.config.ViewMargin, p.radius/10),
		}
		c.scopeDue = true
	}
	c.scopeDue = c.scopeDue || len(changed) > manyRescoped
	for i := 0; !c.scopeDue && i < len(changed); i++ {
		// An early search shows in the packets, so what is hidden must not cause one.
		if s.index.Reaches(v, changed[i]) {
			c.border.Forget()
			c.scopeDue = c.admits(changed[i])
		}
	}
	if v.Radius == 0 && !v.JudgeAll {
		return c.scopeDue // where things are makes no difference
	}
	return c.scopeDue || c.turn == turn || v.Radius > 0 && !(c.travelled <= v.Margin)
}

func (j *scopeJob) Do(_ time.Duration, worker, first, end int) {
	s := j.server
	w := s.workers[worker]
	var sum warm.Sum
	for _, c := range j.due[first:end] {
		sum += c.border.Warm() + warm.Slice(c.player.owned[:min(len(c.player.owned), 1)])
	}
	sum.Keep()
	for _, c := range j.due[first:end] {
		w.pinned = w.pinned[:0]
		for _, index := range c.player.owned {
			if s.world.leader(index) == 0 {
				w.pinned = append(w.pinned, index)
			}
		}
		c.viewer.Pinned = w.pinned
		if c.scopeDue {
			c.border.Forget()
			w.search.Diff(s.index, &c.viewer, c.sender.Members(), &c.change)
		} else {
			w.search.Update(s.index, &c.viewer, c.sender.Members(), &c.border, &c.change)
		}
	}
}

func (c *connection) admits(index int32) bool {
	w, filter := c.server.world, c.server.game.filter
	r := &w.records[index]
	return r.owner == c.player || index == 0 || r.visibility != OwnerOnly && (filter == nil || filter(c.player, w.ids[index]))
}

// Family appends what the player may see of an entity and its descendants.
func (c *connection) Family(dst []int32, index int32) []int32 {
	w := c.server.world
	if !c.admits(index) {
		return dst
	}
	dst = append(dst, index)
	for child := w.records[index].firstChild; child != 0; child = w.records[child].nextSibling {
		dst = c.Family(dst, child)
	}
	for held := w.records[index].held.firstChild; held != 0; held = w.records[held].held.nextSibling {
		if w.records[held].parent == 0 && w.leader(held) == index {
			dst = c.Family(dst, held)
		}
	}
	return dst
}

// Rank returns an entity's priority for this player, and how far off it is.
func (c *connection) Rank(index int32) (weight float32, offset geom.Vec3) {
	w := c.server.world
	if weight = float32(w.records[index].priority); w.records[index].owner == c.player {
		weight *= ownerWeight
	}
	if at, placed := c.server.index.Position(w.rootOf(index)); placed && c.player.sighted {
		offset = at.Sub(c.player.eye)
	}
	return weight, offset
}
