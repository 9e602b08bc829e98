// Package edit reaches a server's world without its Go types, for scene files, the
// console and the inspector. The world's own methods do the rest.
package edit

import (
	"reflect"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/driver"
)

// Catalog is what a game has declared.
type Catalog = driver.Catalog

// Traits are those that an entity was given.
type Traits = driver.Traits[tickwire.Entity]

// Row is an entity in a list or on a map.
type Row = driver.Row[tickwire.Entity]

// Sight is what the server knows of a client.
type Sight = driver.Sight[tickwire.Entity]

// Readings are a meter's.
type Readings = driver.Readings

// Editor is used as its world is: between ticks, or in a hook. A type is a
// place in Catalog.Types. For one that is Global, the entity is ignored.
type Editor interface {
	Catalog() *Catalog
	Game() *tickwire.Game
	// Tick is for calling a method with.
	Tick() *tickwire.Tick
	// Parse reads what Entity.String wrote. The entity need not be alive.
	Parse(text string) (tickwire.Entity, bool)
	// Scan yields the entities in up to n places from one on, and returns the next place, or zero at the end.
	Scan(from, n int, yield func(Row)) (next int)
	Traits(e tickwire.Entity) Traits

	Has(e tickwire.Entity, typ int) bool
	// Get returns a deep copy that can be set, or the zero Value if there is none.
	Get(e tickwire.Entity, typ int) reflect.Value
	// Set adds or replaces a component. It refuses to change a field tagged once, and checks nothing else.
	Set(e tickwire.Entity, typ int, value reflect.Value) error
	Remove(e tickwire.Entity, typ int) bool
	// Spawn makes an entity of a kind, or with "" of none.
	Spawn(kind string) (tickwire.Entity, error)
	// Hang is ChildOf, or with held HeldBy, that returns its mistakes.
	Hang(e, under tickwire.Entity, held bool) error
	// Place moves an entity to a point in the world, as a teleport, if its field's range allows.
	Place(e tickwire.Entity, at geom.Vec3) error
	// Constants returns the names in a table. A Const is one uint16: its place there plus one.
	Constants(table string) []string

	// Watch has ticks timed and bits counted for the next five seconds, and returns the totals so far.
	Watch(clock func() time.Duration) Readings
	// Follow has a player's events and refusals noted for the next five seconds, and describes their client.
	Follow(p *tickwire.Player) Sight
	// Hidden says why a player is not sent a replicated field, by paths like "Claim.Worth", or the whole of a
	// type by its name. Player.Explain speaks of the entity.
	Hidden(p *tickwire.Player, e tickwire.Entity) map[string]string
}

// Of returns the editor of a server's world, or nil for a client's.
func Of(w *tickwire.World) Editor {
	editor, _ := driver.EditorOf(w).(Editor)
	return editor
}

// CatalogOf ends a game's declarations, and returns them.
func CatalogOf(game *tickwire.Game) (*Catalog, error) { return driver.CatalogOf(game) }

// Scratch returns an empty world that never ticks and has had no OnStart, for trying things out in.
func Scratch(game *tickwire.Game) (*tickwire.World, error) {
	_, world, err := driver.NewServer(game, driver.ServerOptions{Bare: true})
	if err != nil {
		return nil, err
	}
	return world.(*tickwire.World), nil
}
