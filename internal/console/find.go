package console

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/internal/edit"
)

var conditionNames = []string{"kind", "has", "owner", "zone", "near", "within"}

type condition func(w *world, row edit.Row) bool

func (s *Session) find(l *lua.LState) int {
	var conditions []condition
	query := s.loosen(l, l.Get(1))
	s.with(l, func(w *world) (err error) {
		conditions, err = w.conditions(query)
		return err
	})
	var found []any
	s.scan(l, func(w *world, row edit.Row) {
		if !slices.ContainsFunc(conditions, func(holds condition) bool { return !holds(w, row) }) {
			found = append(found, row.Entity)
		}
	})
	return give(l, s.toLua(l, found))
}

// conditions reads a table of them, or a kind alone.
func (w *world) conditions(query any) (all []condition, err error) {
	fields, ok := query.(map[string]any)
	if !ok && query != nil {
		fields = map[string]any{"kind": query}
	}
	if (fields["near"] == nil) != (fields["within"] == nil) {
		return nil, errors.New("near and within go together, as in find{near = {0, 0}, within = 10}")
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		at, err := choose("condition", key, conditionNames)
		if err != nil {
			return nil, err
		}
		holds, err := w.condition(conditionNames[at], fields[key], fields["within"])
		if err != nil {
			return nil, err
		}
		all = append(all, holds)
	}
	return all, nil
}

func (w *world) condition(name string, loose, within any) (condition, error) {
	switch name {
	case "kind":
		kind, err := w.kind(loose)
		return func(_ *world, row edit.Row) bool { return row.Kind == kind }, err
	case "has":
		typ, err := w.component(loose)
		return func(w *world, row edit.Row) bool { return w.editor.Has(row.Entity, typ) }, err
	case "owner":
		p, err := w.player(loose)
		return func(_ *world, row edit.Row) bool { return row.Owner == p.ID() }, err
	case "zone":
		zone, err := parse[uint32](w, name, loose)
		return func(_ *world, row edit.Row) bool { return row.Zone == zone }, err
	case "near":
		at, err := w.point(name, loose)
		distance, distanceErr := parse[float32](w, "within", within)
		return func(_ *world, row edit.Row) bool { return row.Placed && row.At.Dist(at) <= distance }, cmp.Or(err, distanceErr)
	}
	return func(*world, edit.Row) bool { return true }, nil
}
