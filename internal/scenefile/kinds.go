package scenefile

import (
	"reflect"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
)

// prototype is an entity as its kind makes it.
type prototype struct {
	traits edit.Traits
	// values is by type, with the zero Value for a component that it lacks.
	values []reflect.Value
}

// defaults is what a game gives things that a scene says nothing of.
type defaults struct {
	scratch edit.Editor
	catalog *edit.Catalog
	kinds   map[string]*prototype
}

func defaultsOf(game *tickwire.Game) (*defaults, error) {
	w, err := edit.Scratch(game)
	if err != nil {
		return nil, err
	}
	return &defaults{edit.Of(w), edit.Of(w).Catalog(), map[string]*prototype{}}, nil
}

// of takes a kind of the game's, or "". Its values include the world-wide ones.
func (d *defaults) of(kind string) *prototype {
	if d.kinds[kind] == nil {
		e, _ := d.scratch.Spawn(kind) // the kind is known, and the world has room
		made := &prototype{traits: d.scratch.Traits(e)}
		for typ := range d.catalog.Types {
			made.values = append(made.values, d.scratch.Get(e, typ))
		}
		d.kinds[kind] = made
		d.scratch.Tick().World.Despawn(e)
	}
	return d.kinds[kind]
}

// start returns a shallow copy of a kind's component, or the zero value if it has none.
func (d *defaults) start(kind string, typ int) reflect.Value {
	v := reflect.New(d.catalog.Types[typ].GoType).Elem()
	if given := d.of(kind).values[typ]; given.IsValid() {
		v.Set(given)
	}
	return v
}

// types returns the names of the components, or of the world-wide values, and their places in the catalogue.
func (d *defaults) types(global bool) (names []string, places []int) {
	for typ, t := range d.catalog.Types {
		if t.Global == global {
			names, places = append(names, t.Name), append(places, typ)
		}
	}
	return names, places
}

// tables spares an editor the copy of a table's names for every constant, and notes that one was asked for.
type tables struct {
	edit.Editor
	names map[string][]string
	asked bool
}

func tablesOf(editor edit.Editor) *tables {
	return &tables{Editor: editor, names: map[string][]string{}}
}

func (t *tables) Constants(table string) []string {
	if _, known := t.names[table]; !known {
		t.names[table] = t.Editor.Constants(table)
	}
	t.asked = true
	return t.names[table]
}
