package dungeon

import (
	"math"

	"github.com/tickwire/tickwire/geom"
)

// The tiles of the floor plan. Besides these, T is a wall with a torch.
const (
	wall      = '#'
	lava      = '~'
	flagstone = '.'
	threshold = ':' // nothing may be built here
	hallowed  = ',' // nor here, and nothing harms
	vault     = '$' // as hallowed
	archway   = 'A' // takes a door
	alcove    = '_' // leads nowhere, so may be shut off
)

var floor = []string{
	"##################################",
	"###T###T#####T###T####T###T#######",
	"#..............,,,##.......~~~~~~#",
	"#..............,,,##........~~~~~#",
	"#.................::..........~~~#",
	"T.................::...........~~#",
	"#.................::...........~~#",
	"#.................##...........~~#",
	"#.................##~~~........~~#",
	"##:::###############~~~~~......~~#",
	"##...####T###T###T########...#####",
	"##...###$$$$$$$$$$$#######...T####",
	"#T...###$$$$$$$$$$$#######...#####",
	"##...###$$$$$$$$$$$#######...#####",
	"##...###$$$$$$$$$$$######T...#####",
	"##...##T###T:::T###T######...#####",
	"#T...............,,,,#####...#####",
	"##...............,,,,#####...T####",
	"##...............,,,,#####...#####",
	"##########################...#####",
	"##########################...#####",
	"###########___#___#___####...#####",
	"###########___#___#___####...#####",
	"##T####T####A#T#A#T#A####T:::T#T##",
	"#,,,,,,,,#.......................#",
	"#,,,,,,,,#.......................#",
	"#,,,,,,,,T.......................#",
	"#,,,,,,,,:.......................#",
	"#,,,,,,,,:.......................#",
	"T,,,,,,,,:.....................~~#",
	"#,,,,,,,,#....................~~~#",
	"#,,,,,,,,#..................~~~~~#",
	"##################################",
}

// Tile is a square of the floor plan.
type Tile struct {
	X, Y int `net:"range=0..39"`
}

var (
	spawnTile = Tile{6, 28}
	// around goes round a tile from the east. Its even entries share a side with that.
	around = [8]Tile{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}
)

func tileAt(p geom.Vec2) Tile {
	return Tile{int(math.Floor(float64(p.X))), int(math.Floor(float64(p.Y)))}
}

func (t Tile) centre() geom.Vec2 { return geom.V2(float32(t.X)+0.5, float32(t.Y)+0.5) }
func (t Tile) plus(d Tile) Tile  { return Tile{t.X + d.X, t.Y + d.Y} }

func (t Tile) ground() byte {
	if t.Y < 0 || t.Y >= len(floor) || t.X < 0 || t.X >= len(floor[t.Y]) || floor[t.Y][t.X] == 'T' {
		return wall
	}
	return floor[t.Y][t.X]
}

func (t Tile) walkable() bool { return t.ground() != wall && t.ground() != lava }
func (t Tile) safe() bool     { return t.ground() == hallowed || t.ground() == vault }

// walls returns a box for each run of tiles in a row that cannot be walked on.
func walls() (solids []geom.Solid) {
	for y, row := range floor {
		for x := 0; x < len(row); x++ {
			from := x
			for x < len(row) && !(Tile{x, y}).walkable() {
				x++
			}
			if x > from {
				solids = append(solids, geom.Solid{
					Shape: geom.Box(geom.V3(x-from, 1, 0)),
					At:    geom.V3(float32(from+x)/2, float32(y)+0.5, 0),
				})
			}
		}
	}
	return solids
}
