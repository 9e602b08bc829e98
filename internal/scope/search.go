package scope

import (
	"math"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/queue"
)

// Viewer is a point of view.
type Viewer struct {
	At   geom.Vec3
	Zone uint32
	// An entity enters when its surface is within Radius, and leaves when it
	// is beyond Radius plus Margin. A Radius of zero takes in the whole zone.
	Radius, Margin float32
	// Blind viewers see only what needs no position.
	Blind bool
	// Pinned entities are in reach wherever they are, and always judged. One
	// that the judge refuses still enters if it is in reach and not Judged.
	Pinned []int32
	Judge  Judge
	// JudgeAll passes every entity in reach to the judge.
	JudgeAll bool
}

// Judge has the last word on an entity that is in reach.
type Judge interface {
	// Family appends those of the entity and its descendants that the viewer may see.
	Family(dst []int32, entity int32) []int32
}

// Search is scratch space for one worker. The zero value is ready to use.
type Search struct {
	// marks holds epoch for a member, and epoch+1 once it is seen to stay or enter.
	marks []uint16
	epoch uint16

	viewer    *Viewer
	change    *Change
	kept      int // members seen to stay
	deep      bool
	cells     []*cell
	family    []int32
	positions []int32 // among the members, by entity
	due       []int32
}

// Change is what a viewer's set of members lacks, and what it should lose.
type Change struct {
	// Enter lists entities, and Leave rising positions in the members.
	Enter, Leave []int32
}

// Diff compares a viewer's members with what it should have. It only reads
// the index, so searches may run at the same time.
func (s *Search) Diff(ix *Index, v *Viewer, members []int32, change *Change) {
	s.begin(ix, v, members, change)
	for _, entity := range v.Pinned {
		s.judge(entity)
	}
	s.find(ix)
	for i := 0; s.kept+len(change.Leave) < len(members); i++ {
		if s.marks[members[i]] == s.epoch {
			change.Leave = append(change.Leave, int32(i))
		}
	}
}

func (s *Search) begin(ix *Index, v *Viewer, members []int32, change *Change) {
	s.marks = queue.Extend(s.marks, len(ix.places))
	if s.epoch += 2; s.epoch == 0 {
		clear(s.marks)
		s.epoch = 2
	}
	marks, member := s.marks, s.epoch
	for _, entity := range members {
		marks[entity] = member
	}
	change.Enter, change.Leave = change.Enter[:0], change.Leave[:0]
	s.viewer, s.change, s.kept, s.deep = v, change, 0, ix.deep
}

// consider deals with an entity that is within the margin, or if inner, the radius.
func (s *Search) consider(entity int32, inner bool) {
	judged := entity&judgedBit != 0 || s.viewer.JudgeAll
	entity &^= judgedBit
	switch mark := &s.marks[entity]; {
	case *mark == s.epoch+1 || *mark != s.epoch && !inner:
	case judged:
		s.judge(entity)
	default:
		s.admit(entity)
	}
}

// judge admits what may be seen of a family.
func (s *Search) judge(root int32) {
	if s.marks[root] != s.epoch+1 {
		s.family = s.viewer.Judge.Family(s.family[:0], root)
		for _, entity := range s.family {
			s.admit(entity)
		}
	}
}

func (s *Search) admit(entity int32) {
	if s.marks[entity] == s.epoch {
		s.kept++
	} else {
		s.change.Enter = append(s.change.Enter, entity)
	}
	s.marks[entity] = s.epoch + 1
}

func (s *Search) find(ix *Index) {
	s.takeAll(&ix.everywhere)
	z := ix.zones[s.viewer.Zone]
	if z == nil {
		return
	}
	for class := range z.grids {
		switch g := &z.grids[class]; {
		case len(g.cells) == 0:
		case class == unplaced || s.viewer.Radius == 0:
			s.takeAll(g)
		case !s.viewer.Blind:
			for _, c := range s.cellsNear(g, s.viewer.Radius+s.viewer.Margin, 0) {
				s.scan(c.items)
			}
		}
	}
}

func (s *Search) takeAll(g *grid) {
	for _, c := range g.cells {
		for i := range c.items {
			s.consider(c.items[i].entity, true)
		}
	}
}

// scan branches only for an entity that enters or is judged. No processor could
// predict a branch on distance, or on membership.
func (s *Search) scan(items []item) {
	v, marks, member := s.viewer, s.marks, uint32(s.epoch)
	from, radius, margin := v.At, v.Radius, v.Radius+v.Margin
	var judgeAll, kept uint32
	if v.JudgeAll {
		judgeAll = 1
	}
	for i := range items {
		it := &items[i]
		apart := it.at.Sub(from)
		square := apart.Dot(apart)
		inner, outer := within(square, radius+it.radius), within(square, margin+it.radius)
		mark := &marks[it.entity&^judgedBit]
		isMember := ((uint32(*mark) ^ member) - 1) >> 31
		if inner&^isMember|outer&(uint32(it.entity)/judgedBit|judgeAll) != 0 {
			s.consider(it.entity, inner != 0)
			continue
		}
		kept += outer & isMember
		*mark += uint16(outer & isMember)
	}
	s.kept += int(kept)
}

// within returns 1 if square is a number no greater than the square of limit.
// Floats that are not negative sort as their bits do.
func within(square, limit float32) uint32 {
	return uint32(uint64(int64(math.Float32bits(square))-int64(math.Float32bits(limit*limit))-1) >> 63)
}

// Reaches reports whether an entity is within the viewer's radius and margin.
func (ix *Index) Reaches(v *Viewer, entity int32) bool {
	p := ix.places[entity]
	if p.cell == nil {
		return false
	}
	g, it := p.cell.grid, &p.item
	switch {
	case g.zone == nil:
		return true
	case g.zone.id != v.Zone:
		return false
	case g.perCell == 0 || v.Radius == 0:
		return true
	}
	apart := it.at.Sub(v.At)
	return !v.Blind && within(apart.Dot(apart), v.Radius+v.Margin+it.radius) != 0
}

// Position returns where an entity is, if the index places it.
func (ix *Index) Position(entity int32) (geom.Vec3, bool) {
	if p := ix.places[entity]; p.cell != nil && p.cell.grid.perCell > 0 {
		return p.item.at, true
	}
	return geom.Vec3{}, false
}
