package dungeon

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	buildReach = 5
	linkReach  = 8
	// allowance is how many things each player may have placed, and maxFixtures bounds everyone's with the map's.
	allowance   = 8
	maxFixtures = 96
	// breather is the floor that is left between two traps, and between a trap and an altar.
	breather = 1
)

// blueprint is the room that a kind of fixture takes.
type blueprint struct {
	// body is the radius that blocks heroes, and sweep the radius that a trap's parts cover.
	body, sweep float32
	placeable   bool
}

var blueprints = map[string]blueprint{
	blade:    {placeable: true, sweep: 1.5},
	wipeout:  {placeable: true, body: 0.35, sweep: armLength + 0.25},
	launcher: {placeable: true, body: 0.42, sweep: muzzle},
	door:     {placeable: true},
	altar:    {placeable: true, body: 0.45},
	plate:    {placeable: true},
	lever:    {placeable: true},
	chest:    {placeable: true, body: 0.42},
	treasure: {body: 0.8},
}

var (
	errUnknown   = errors.New("no such thing can be placed")
	errAllowance = fmt.Errorf("you have placed %d things: remove one first", allowance)
	errNoFloor   = errors.New("that needs open floor")
	errKeptClear = errors.New("this floor is kept clear")
	errNoArchway = errors.New("a door needs an archway")
	errTaken     = errors.New("something is there already")
	errTrodden   = errors.New("someone is standing there")
	errBlocks    = errors.New("that could block the way")
	errCramped   = errors.New("it needs room to swing")
	errNearTrap  = errors.New("that is too near a trap")
	errNearAltar = errors.New("that is too near an altar")
	errNoLink    = errors.New("it needs a trap or a door of yours nearby to work")
)

// site judges a hero's placements. The server has the last word, and a client runs the same code for its preview.
type site struct {
	*Game
	w     *tickwire.World
	hero  geom.Vec2
	reach float32
	owns  func(tickwire.Entity) bool
}

func (g *Game) siteOf(c *tickwire.Client) site {
	h, _ := g.heroes.Get(c.World(), c.Controlled())
	return site{g, c.World(), h.Pos, buildReach, c.World().Owned}
}

func (s site) check(p Place) error {
	switch {
	case !blueprints[p.Kind].placeable:
		return errUnknown
	case s.placed() >= allowance:
		return errAllowance
	}
	if err := checkGround(p); err != nil {
		return err
	}
	if !s.reaches(s.hero, p.At.centre(), s.reach) {
		return errTooFar
	}
	if err := s.checkNeighbours(p); err != nil {
		return err
	}
	if (p.Kind == plate || p.Kind == lever) && !slices.Contains(s.links(p.At), p.Link) {
		return errNoLink
	}
	return nil
}

func (s site) placed() (count int) {
	for e := range s.fixtures.All(s.w) {
		if s.owns(e) {
			count++
		}
	}
	return count
}

func checkGround(p Place) error {
	switch ground := p.At.ground(); {
	case p.Kind == door && ground == archway:
		return nil
	case p.Kind == door:
		return errNoArchway
	case !p.At.walkable():
		return errNoFloor
	case ground != flagstone && ground != alcove:
		return errKeptClear
	case blueprints[p.Kind].body > 0 && splits(p.At):
		return errBlocks
	}
	for _, d := range sweptTiles(p) {
		if p.At.plus(d).ground() == wall {
			return errCramped
		}
	}
	return nil
}

// sweptTiles returns the offsets that a trap's parts pass over.
func sweptTiles(p Place) (tiles []Tile) {
	switch p.Kind {
	case blade:
		return []Tile{around[2*(p.Turn%2)], around[2*(p.Turn%2)+4]}
	case wipeout:
		for i := range 25 {
			tiles = append(tiles, Tile{i%5 - 2, i/5 - 2})
		}
	}
	return tiles
}

// splits reports whether filling a tile would part the floor beside it. Solid things
// never touch each other, so if none splits its own surroundings, all the floor stays joined.
func splits(at Tile) bool {
	open := func(i int) bool { return at.plus(around[i%8]).walkable() }
	stretches := 0
	for side := 0; side < 8; side += 2 {
		if open(side) && (!open(side+1) || !open(side+2)) {
			stretches++
		}
	}
	return stretches > 1
}

func (s site) checkNeighbours(p Place) error {
	at, plan := p.At.centre(), blueprints[p.Kind]
	for e, f := range s.fixtures.AllAt(s.w.View()) {
		kind := s.w.Kind(e)
		other, gap := blueprints[kind], f.Pos.Dist(at)
		switch {
		case kind == sack:
		case tileAt(f.Pos) == p.At:
			return errTaken
		case plan.body > 0 && other.body > 0 && gap < 1.5:
			return errBlocks
		case (plan.sweep > 0 || p.Kind == altar) && other.sweep > 0 && gap < plan.sweep+other.sweep+breather:
			return errNearTrap
		case plan.sweep > 0 && kind == altar && gap < plan.sweep+breather:
			return errNearAltar
		}
	}
	if plan.body > 0 || p.Kind == door {
		for range s.livingNear(s.w, at, 0.5+heroRadius) {
			return errTrodden
		}
	}
	return nil
}

// links leaves out others' doors, whose passwords a switch would get round.
func (s site) links(at Tile) (targets []tickwire.Entity) {
	gap := func(e tickwire.Entity) float32 {
		f, _ := s.fixtures.Get(s.w, e)
		return f.Pos.Dist(at.centre())
	}
	for e := range s.fixtures.AllAt(s.w.View()) {
		if gap(e) <= linkReach && (s.traps.Has(s.w, e) || s.doors.Has(s.w, e) && s.owns(e)) {
			targets = append(targets, e)
		}
	}
	slices.SortStableFunc(targets, func(a, b tickwire.Entity) int { return cmp.Compare(gap(a), gap(b)) })
	return targets
}
