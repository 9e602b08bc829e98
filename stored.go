package tickwire

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// storedType is a type that leaves the world by its name: a saved component, a record or mail.
type storedType struct {
	name   string
	goType reflect.Type
	// unshare makes a plain copy deep in all its fields, and may be nil.
	unshare func(unsafe.Pointer)
	// store is set for a component.
	store  *store
	global bool
}

// addStored adds a type to one of a game's lists.
func addStored(list *[]storedType, t reflect.Type, store *store) error {
	name := schema.TypeName(t)
	repeated := slices.ContainsFunc(*list, func(other storedType) bool { return other.name == name })
	*list = append(*list, storedType{name: name, goType: t, unshare: schema.Unsharer(t), store: store})
	switch {
	case t.PkgPath() == "":
		return fmt.Errorf("%v has no name of its own to be stored by; declare a type for it", t)
	case repeated:
		return fmt.Errorf("%s is declared twice; keep the first result, or rename one of the types", name)
	}
	return nil
}

// deepen makes the items of a slice share nothing with what they were copied from.
func (t *storedType) deepen(values any) any {
	if t.unshare != nil {
		items := reflect.ValueOf(values)
		for i := range items.Len() {
			t.unshare(items.Index(i).Addr().UnsafePointer())
		}
	}
	return values
}

// loose returns a column with a copy of what a pointer points to.
func (t *storedType) loose(value any) snapshot.Column {
	values := reflect.MakeSlice(reflect.SliceOf(t.goType), 1, 1)
	values.Index(0).Set(reflect.ValueOf(value).Elem())
	return snapshot.Column{Name: t.name, Rows: []int32{snapshot.Global}, Values: t.deepen(values.Interface())}
}

// eachLoose yields a pointer to each loose value of a listed type, and that type's place.
func eachLoose(list []storedType, from *snapshot.World, yield func(index int, value any)) {
	for _, c := range from.Columns {
		if index := placeOf(list, c.Name); index >= 0 && len(c.Rows) == 1 {
			yield(index, reflect.ValueOf(c.Values).Index(0).Addr().Interface())
		}
	}
}

func placeOf(list []storedType, name string) int {
	return slices.IndexFunc(list, func(t storedType) bool { return t.name == name })
}

// Saved declares a component that is not replicated, as with [Local], but is
// saved with the world and moves with its owner, as replicated ones do. That is so
// for its exported fields, unless they are tagged save:"-".
func Saved[T any](g *Game) *Store[T] {
	s := Local[T](g)
	if hasServer {
		s.base.save()
	}
	return s
}

//go:noinline
func (s *store) save() {
	s.game.declare(func() error { return addStored(&s.game.saved, s.goType, s) })
}

// OnRestore adds a function that is called in place of OnStart, when a world has been
// made from a save. It is the place to rebuild [Local] components. The players are
// there, and not connected until they rejoin. [Table.Add] replaces a saved constant of the same name.
func (g *Game) OnRestore(restore func(w *World)) { addServerHook(g, &g.onRestore, restore) }

// Stored is something that an earlier build of the game has stored: an entity, the
// world-wide values, a constant, a player's records, or mail.
type Stored struct {
	// Kind is an entity's, or "".
	Kind string
	// Values has the structs by their types' names, as [Fields] describes them, but
	// that those of package geom are Fields too. A migration may also put in
	// values of the fields' own types.
	Values map[string]Fields
}

// Migrate adds a step that brings stored things up to date, after a rename or a
// change of type. What is stored knows how many steps the game had, and gets only
// the later ones, in order. So add each at the end, and never remove one.
//
// A step runs on any goroutine, and must change nothing but its argument.
func (g *Game) Migrate(step func(s *Stored) error) { addServerHook(g, &g.migrations, step) }
