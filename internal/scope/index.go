// Package scope works out which entities each viewer should have.
//
// Entities sit in hashed grids, one for each zone and class of size, so the
// world needs no bounds and a query costs what is near, not what exists.
package scope

import (
	"math"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/queue"
)

// Reach says from where an entity can be seen.
type Reach uint8

// The reaches.
const (
	Nowhere    Reach = iota // only where it is pinned, or through its family
	Near                    // from within a viewer's radius
	WholeZone               // from anywhere in its zone
	Everywhere              // from every zone
)

// Placement is all that the index knows of an entity.
type Placement struct {
	Reach  Reach
	Zone   uint32
	At     geom.Vec3
	Radius float32
	// Judged entities are passed to the viewer's Judge when they are in reach.
	Judged bool
}

const (
	// sizeClasses each have cells four times as wide as the one before.
	sizeClasses = 8
	// unplaced is the class of entities that have no position.
	unplaced = sizeClasses

	coordinateBits = 21
	maxCoordinate  = 1<<(coordinateBits-1) - 1
	judgedBit      = 1 << 30
)

// Index is the set of grids.
type Index struct {
	cellSize   float32
	zones      map[uint32]*zone
	everywhere grid
	places     []place // by entity
	spare      []*cell
	// longestMove has the bits of this tick's longest move, squared.
	longestMove uint32
	mark        mark
	// deep is set once any entity has left the plane.
	deep bool
}

type zone struct {
	id    uint32
	grids [sizeClasses + 1]grid
	count int
}

type grid struct {
	zone    *zone
	perCell float32 // cells in a unit of length; zero for one cell in all
	padding float32 // the largest radius that it has held
	low     [3]int32
	high    [3]int32
	byKey   map[uint64]*cell
	cells   []*cell
}

type cell struct {
	items []item
	// low and high bound the positions that surely belong here.
	low, high geom.Vec3
	key       uint64
	grid      *grid
	at        int // in grid.cells
}

type item struct {
	at     geom.Vec3
	radius float32
	entity int32 // with judgedBit
}

type place struct {
	cell *cell
	at   int32
	// version counts the times that it has been removed or put again.
	version uint32
	// item repeats the cell's, which is then only written as the entity moves.
	item item
}

// NewIndex returns an empty index. Half of the usual view radius is a good cell size.
func NewIndex(cellSize float32) *Index {
	return &Index{cellSize: cellSize, zones: map[uint32]*zone{}}
}

// Put adds an entity, or replaces all that was known of it.
func (ix *Index) Put(entity int32, p Placement) {
	ix.places = queue.Extend(ix.places, int(entity)+1)
	ix.Remove(entity)
	if p.Reach == Nowhere {
		return
	}
	ix.deep = ix.deep || p.At.Z != 0
	it := item{p.At, p.Radius, entity}
	if p.Judged {
		it.entity |= judgedBit
	}
	ix.insert(ix.gridFor(p), it)
}

func (ix *Index) gridFor(p Placement) *grid {
	if p.Reach == Everywhere {
		return &ix.everywhere
	}
	z := ix.zones[p.Zone]
	if z == nil {
		z = &zone{id: p.Zone}
		ix.zones[p.Zone] = z
	}
	z.count++
	if p.Reach == WholeZone {
		z.grids[unplaced].zone = z
		return &z.grids[unplaced]
	}
	class, size := 0, ix.cellSize
	for ; class < sizeClasses-1 && p.Radius > size/4; class++ {
		size *= 4
	}
	g := &z.grids[class]
	g.zone, g.perCell, g.padding = z, 1/size, max(g.padding, p.Radius)
	return g
}

// Move changes the position of an entity, if the index holds it.
func (ix *Index) Move(entity int32, to geom.Vec3) {
	if int(entity) >= len(ix.places) || ix.places[entity].cell == nil {
		return
	}
	p := &ix.places[entity]
	c := p.cell
	if to.Z != 0 {
		ix.deep = true
	}
	step := to.Sub(p.item.at)
	p.item.at, c.items[p.at].at = to, to
	ix.longestMove = max(ix.longestMove, math.Float32bits(step.Dot(step)))
	if to.X >= c.low.X && to.X < c.high.X && to.Y >= c.low.Y && to.Y < c.high.Y && to.Z >= c.low.Z && to.Z < c.high.Z {
		return
	}
	if g, it := c.grid, p.item; key(g.coordinates(to)) != c.key {
		ix.unlink(entity)
		ix.insert(g, it)
	}
}

// Remove forgets an entity.
func (ix *Index) Remove(entity int32) {
	if int(entity) >= len(ix.places) || ix.places[entity].cell == nil {
		return
	}
	z := ix.places[entity].cell.grid.zone
	ix.unlink(entity)
	ix.places[entity].version++
	if z != nil {
		if z.count--; z.count == 0 {
			delete(ix.zones, z.id)
		}
	}
}

func (ix *Index) insert(g *grid, it item) {
	at := g.coordinates(it.at)
	c := g.byKey[key(at)]
	if c == nil {
		c = ix.addCell(g, at)
	}
	p := &ix.places[it.entity&^judgedBit]
	p.cell, p.at, p.item = c, int32(len(c.items)), it
	c.items = append(c.items, it)
}

func (ix *Index) addCell(g *grid, at [3]int32) *cell {
	var c *cell
	if n := len(ix.spare); n > 0 {
		c, ix.spare = ix.spare[n-1], ix.spare[:n-1]
	} else {
		c = &cell{items: make([]item, 0, 4)}
	}
	if len(g.cells) == 0 {
		g.low, g.high = at, at
	}
	if g.byKey == nil {
		g.byKey = map[uint64]*cell{}
	}
	for axis, v := range at {
		g.low[axis], g.high[axis] = min(g.low[axis], v), max(g.high[axis], v)
	}
	c.key, c.grid, c.at = key(at), g, len(g.cells)
	c.low, c.high = geom.Vec3{}, geom.Vec3{}
	if g.perCell > 0 {
		c.low = geom.V3(at[0], at[1], at[2]).Scale(1 / g.perCell)
		c.high = geom.V3(at[0]+1, at[1]+1, at[2]+1).Scale(1 / g.perCell)
	}
	g.byKey[c.key] = c
	g.cells = append(g.cells, c)
	return c
}

func (ix *Index) unlink(entity int32) {
	p := ix.places[entity]
	c, g := p.cell, p.cell.grid
	last := c.items[len(c.items)-1]
	c.items[p.at] = last
	c.items = c.items[:len(c.items)-1]
	ix.places[last.entity&^judgedBit].at = p.at
	ix.places[entity].cell = nil
	if len(c.items) > 0 {
		return
	}
	moved := g.cells[len(g.cells)-1]
	g.cells[c.at], moved.at = moved, c.at
	g.cells = g.cells[:len(g.cells)-1]
	delete(g.byKey, c.key)
	c.grid = nil
	ix.spare = append(ix.spare, c)
}

func (g *grid) coordinates(p geom.Vec3) [3]int32 {
	return [3]int32{coordinate(p.X * g.perCell), coordinate(p.Y * g.perCell), coordinate(p.Z * g.perCell)}
}

// coordinate rounds down. What is too far out, or not a number, lands on the rim.
func coordinate(v float32) int32 {
	if !(v > -maxCoordinate) {
		return -maxCoordinate
	}
	return int32(math.Floor(float64(min(v, maxCoordinate))))
}

func key(at [3]int32) uint64 {
	const mask = 1<<coordinateBits - 1
	return uint64(at[0]&mask) | uint64(at[1]&mask)<<coordinateBits | uint64(at[2]&mask)<<(2*coordinateBits)
}
