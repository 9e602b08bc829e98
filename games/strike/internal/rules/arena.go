package rules

import (
	"slices"

	"github.com/tickwire/tickwire/geom"
)

// The arena is a square about the origin, with Y up. The terrorists start in the
// west, at -X. Each site has a short route through the middle and a long one round the edge.
const (
	arenaHalf  = 21
	wallHeight = 3
	// A crate can be jumped on, and no wall can be reached from it.
	crateHeight = 1.1
	// The fence is unseen, and higher than a grenade flies.
	fenceHeight = 30
)

// Material says what a block looks like.
type Material uint8

// The materials.
const (
	Wall Material = iota
	Building
	Crate
	Container
)

// Block is a box that stands on the floor.
type Block struct {
	Min, Max geom.Vec3
	Material Material
}

// Site is a box in which the bomb may be planted.
type Site struct {
	Name     string
	Min, Max geom.Vec3
}

var sites = [...]Site{
	{"A", geom.V3(1, -2, 1), geom.V3(9, 2, 9)},
	{"B", geom.V3(1, -2, -9), geom.V3(9, 2, -1)},
}

func (s Site) holds(at geom.Vec3) bool {
	return s.Min.X <= at.X && at.X <= s.Max.X && s.Min.Y <= at.Y && at.Y <= s.Max.Y && s.Min.Z <= at.Z && at.Z <= s.Max.Z
}

func inSite(at geom.Vec3) bool { return sites[0].holds(at) || sites[1].holds(at) }

// Walls overlap where they meet, so that no line of sight slips through a seam.
var blocks = slices.Concat(
	[]Block{
		block(Wall, -22, -22, -21, 22), block(Wall, 21, -22, 22, 22),
		block(Wall, -8.5, -4.5, -7, 4.5), // screens the terrorists' yard
		block(Wall, -1.5, -2, 0.5, 2),    // between the short doors
		block(Wall, 0, -1, 10, 1),        // between the sites
		block(Wall, 9, -4.5, 10.25, 4.5), // screens the defenders' yard
		block(Crate, -5, -0.75, -3.5, 0.75),
		block(Crate, -18, -1.5, -16.5, 1.5),
		block(Crate, 17, -1.5, 18.5, 1.5),

		block(Container, 3.5, 4.5, 5.25, 6.25), block(Crate, 6.5, 1, 8, 2.5),
		block(Container, 4.25, -5.5, 6, -3.75), block(Crate, 1.25, -8.75, 2.75, -7.25),
		block(Crate, 0, 17, 1.5, 18.5), block(Crate, -11, -18.5, -9.5, -17),
	},
	mirrored(
		block(Wall, -22, 21, 22, 22),
		block(Building, -14, 8, 0, 15), block(Building, -3, 10, 4, 15), // between short and long
		block(Wall, -1.5, 5, 0, 12),                                       // beside the short door
		block(Building, 9, 7.5, 15, 15), block(Building, 7.5, 10, 13, 15), // between long and the back alley
		block(Building, -22, 7, -18, 22), block(Building, 18.5, 7, 22, 22),
		block(Container, -7, 17.75, -4.5, 21.5), block(Container, 10.5, 14.5, 13, 18.25),
	),
)

func block(material Material, x0, z0, x1, z1 float32) Block {
	height := float32(wallHeight)
	if material == Crate {
		height = crateHeight
	}
	return Block{geom.V3(x0, 0, z0), geom.V3(x1, height, z1), material}
}

// mirrored gives site B's half what site A's has.
func mirrored(half ...Block) []Block {
	for _, b := range half {
		b.Min.Z, b.Max.Z = -b.Max.Z, -b.Min.Z
		half = append(half, b)
	}
	return half
}

func solids() []geom.Solid {
	const edge, beyond = arenaHalf, arenaHalf + 4
	all := append(slices.Clone(blocks),
		Block{Min: geom.V3(-beyond, -4, -beyond), Max: geom.V3(beyond, 0, beyond)},
		Block{Min: geom.V3(-beyond, 0, -beyond), Max: geom.V3(-edge, fenceHeight, beyond)},
		Block{Min: geom.V3(edge, 0, -beyond), Max: geom.V3(beyond, fenceHeight, beyond)},
		Block{Min: geom.V3(-beyond, 0, -beyond), Max: geom.V3(beyond, fenceHeight, -edge)},
		Block{Min: geom.V3(-beyond, 0, edge), Max: geom.V3(beyond, fenceHeight, beyond)})
	solids := make([]geom.Solid, len(all))
	for i, b := range all {
		solids[i] = geom.Solid{Shape: geom.Box(b.Max.Sub(b.Min)), At: b.Min.Lerp(b.Max, 0.5)}
	}
	return solids
}

// spawns are the counter-terrorists', and the terrorists' are opposite. There are enough for all to be on one side.
var spawns = [MaxPlayers]geom.Vec2{
	{X: 12}, {X: 11, Y: 2}, {X: 11, Y: -2}, {X: 13, Y: 2}, {X: 13, Y: -2},
	{X: 14}, {X: 15, Y: 2}, {X: 15, Y: -2}, {X: 14, Y: 4}, {X: 14, Y: -4},
}

func spawnPoint(side Side, place int) geom.Vec3 {
	at := spawns[place]
	if side == Terrorists {
		at.X = -at.X
	}
	return geom.V3(at.X, bodyHeight/2+skin, at.Y)
}
