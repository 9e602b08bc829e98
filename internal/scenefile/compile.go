package scenefile

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/value"
)

type compiler struct {
	*reader
	*defaults
	// keys has entityKeys and then the components' names, which are at components in the catalogue.
	keys       []string
	components []int
	// pending has, for each entity, the members that wait until every name is known.
	pending [][]keyed
}

type keyed struct {
	// which is its place in the compiler's keys.
	which int
	member
}

// Compile checks a file against a game, and so ends that game's declarations.
// The names of constants are left for each world to check.
func (f *File) Compile(game *tickwire.Game) (*Plan, error) { return f.compile(game, nil) }

// compile takes the one world that the plan is for, or nil.
func (f *File) compile(game *tickwire.Game, world edit.Editor) (*Plan, error) {
	d, err := defaultsOf(game)
	if err != nil {
		return nil, err
	}
	plan := &Plan{file: f.name, labels: map[string]int{}, open: world != nil}
	if world == nil {
		world = d.scratch
	}
	c := compiler{reader: newReader(plan, world), defaults: d}
	c.keys, c.components = d.types(false)
	c.keys, c.noConstants = slices.Concat(entityKeys, c.keys), !plan.open
	if c.checkHeading(f.root); !c.failed() {
		c.readScene(f.root)
	}
	if err := c.err(); err != nil {
		return nil, err
	}
	return plan, nil
}

// checkHeading comes first, since nothing else makes sense in another version or for another game.
func (c *compiler) checkHeading(root *yaml.Node) {
	versioned := false
	for _, m := range (&report{}).members(root, "") {
		switch value.Fold(m.key.Value) {
		case "version":
			versioned = true
			if n, _ := strconv.ParseFloat(strings.TrimSpace(c.word(m)), 64); n != version {
				c.add(m.key, "the scene is of version %.48q, and this build reads only version %d", m.value.Value, version)
			}
		case "game":
			if game := c.word(m); value.Fold(game) != value.Fold(c.catalog.Game) {
				c.add(m.key, "the scene is for the game %.48q, not for %q", game, c.catalog.Game)
			}
		}
	}
	if !versioned {
		c.add(root, "the scene has no version; start it with version: %d", version)
	}
}

func (c *compiler) readScene(root *yaml.Node) {
	var world *yaml.Node
	keys := []string{"version", "game", "world", "entities", "templates"}
	c.each(root, "a scene", keys, func(key int, m member) {
		switch keys[key] {
		case "world":
			world = m.value
		case "entities":
			c.list(m, 0)
		}
	})
	if world != nil {
		names, places := c.types(true)
		c.each(world, "the world", names, func(at int, m member) {
			c.read(value.Root(c.catalog.Types[places[at]], c.start("", places[at])), m)
			c.plan.globals = append(c.plan.globals, part{typ: places[at], late: m})
		})
	}
	for i := 0; i < len(c.pending) && !c.full(); i++ {
		c.fill(&c.plan.entities[i], c.pending[i])
	}
	c.sort()
}

// sort orders the entities from the top down, and finds those that are under themselves.
func (c *compiler) sort() {
	const visiting = -1
	entities := c.plan.entities
	generations := make([]int, len(entities))
	var visit func(place, below int)
	visit = func(place, below int) {
		generation := 1
		generations[place] = visiting
		for _, above := range entities[place].above {
			if above.place == 0 {
				continue
			}
			if generations[above.place-1] == 0 && below < maxLineage {
				visit(above.place-1, below+1)
			}
			switch theirs := generations[above.place-1]; theirs {
			case visiting:
				c.addAt(above.line, "this entity would be under itself, by way of the one on line %d", entities[above.place-1].line)
			case 0, maxLineage:
				c.addAt(above.line, "a chain of parents and holders may have at most %d entities", maxLineage)
			default:
				generation = max(generation, theirs+1)
			}
		}
		generations[place], c.plan.order = generation, append(c.plan.order, place)
	}
	for place := range entities {
		if generations[place] == 0 {
			visit(place, 1)
		}
	}
}
