package console

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/value"
)

func (w *world) checkAlive(r ref) error {
	if !r.global() && !w.Alive(r.entity) {
		return fmt.Errorf("entity %v has been despawned", r.entity)
	}
	return nil
}

// label is how output names an entity, such as: red <ball 12.3>.
func (w *world) label(r ref) string {
	switch kind := w.Kind(r.entity); {
	case r.global():
		return "world"
	case !w.Alive(r.entity):
		return fmt.Sprintf("<despawned %v>", r.entity)
	case kind == "":
		return strings.TrimSpace(fmt.Sprintf("%s <entity %v>", w.Name(r.entity), r.entity))
	default:
		return strings.TrimSpace(fmt.Sprintf("%s <%s %v>", w.Name(r.entity), kind, r.entity))
	}
}

// typeNames has a name for each type in the catalog: "" unless it is of the sort that a ref could have.
func (w *world) typeNames(r ref) []string {
	names := make([]string, len(w.catalog.Types))
	for typ, t := range w.catalog.Types {
		if t.Global == r.global() {
			names[typ] = t.Name
		}
	}
	return names
}

// held returns a copy of each component that an entity has, or of each world-wide value.
func (w *world) held(r ref) (roots []value.Place) {
	for typ, t := range w.catalog.Types {
		if t.Global == r.global() && w.editor.Has(r.entity, typ) {
			roots = append(roots, value.Root(t, w.editor.Get(r.entity, typ)))
		}
	}
	return roots
}

// locate returns a copy of a ref's component, and its place in that.
func (w *world) locate(r ref) (typ int, root, place value.Place, err error) {
	steps := r.steps()
	typ = slices.Index(w.typeNames(r), steps[0])
	if !w.editor.Has(r.entity, typ) {
		return 0, root, place, fmt.Errorf("%s has no %s", w.label(r), steps[0])
	}
	root = value.Root(w.catalog.Types[typ], w.editor.Get(r.entity, typ))
	place = root
	for _, step := range steps[1:] {
		if place, err = descend(place, step); err != nil {
			break
		}
	}
	return typ, root, place, err
}

// descend counts a list's items from 1, as Lua does, and a vector's too.
func descend(p value.Place, key string) (value.Place, error) {
	n, err := strconv.Atoi(key)
	switch p.Sort() {
	case value.Array, value.List:
		if err != nil || n < 1 || n > p.Value.Len() {
			return p, fmt.Errorf("%s has no item %.40s; it has %d, counted from 1", p.Path, key, p.Value.Len())
		}
		item, err := p.Field(strconv.Itoa(n - 1))
		item.Path = fmt.Sprintf("%s[%d]", p.Path, n)
		return item, err
	case value.Vec2, value.Vec3, value.Quat:
		if n >= 1 && n <= len(p.Names()) {
			key = p.Names()[n-1]
		}
	}
	return p.Field(key)
}

// resolve finds the component, or else the field of any, that a key of a whole entity means.
func (w *world) resolve(r ref, key string) (part ref, found bool, err error) {
	types := w.typeNames(r)
	if key != "" && slices.Contains(types, key) {
		return r.down(key), true, nil
	}
	var paths []string
	for _, root := range w.held(r) {
		if len(root.Names()) == 0 {
			continue
		}
		if field, err := root.Field(key); err == nil {
			part, paths = r.down(root.Path).down(key), append(paths, field.Path)
		}
	}
	if len(paths) > 1 {
		return part, false, fmt.Errorf("%s is ambiguous for %s; write %s", key, w.label(r), strings.Join(paths, " or "))
	}
	if typ := value.Match(key, types); paths == nil && typ >= 0 && types[typ] != "" {
		return r.down(types[typ]), true, nil
	}
	return part, paths != nil, nil
}

func (w *world) unknown(r ref, key string) error {
	var known []string
	for _, root := range w.held(r) {
		known = append(append(known, root.Names()...), root.Path)
	}
	if known = append(known, w.methodNames(r)...); !r.global() {
		known = append(known, traitNames...)
	}
	return fmt.Errorf("%s has no field or method %.40q; %s", w.label(r), key, value.Advise(key, present(known)))
}

func present(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (w *world) read(r ref, key string) (any, error) {
	if err := w.checkAlive(r); err != nil {
		return nil, err
	}
	if !r.whole() {
		if entries, ok := w.entries(r); ok && entries[key] == nil {
			return nil, nil
		}
		return w.valueAt(r.down(key))
	}
	methods := w.methodNames(r)
	called := value.Match(key, methods)
	switch part, found, err := w.resolve(r, key); {
	case called >= 0 && methods[called] != "" && (methods[called] == key || !found):
		return method(called), nil
	case err != nil:
		return nil, err
	case found:
		return w.valueAt(part)
	}
	return w.trait(r, key)
}

// entries returns what a ref holds, if that is a map.
func (w *world) entries(r ref) (entries map[string]any, ok bool) {
	if _, _, place, err := w.locate(r); err == nil && place.Sort() == value.Map {
		entries, ok = w.values.Get(place).(map[string]any)
	}
	return entries, ok
}

// valueAt returns a single value, or for one with parts a ref through which they can be written.
func (w *world) valueAt(r ref) (any, error) {
	_, _, place, err := w.locate(r)
	if err != nil {
		return nil, err
	}
	switch place.Sort() {
	case value.Struct, value.Vec2, value.Vec3, value.Quat, value.Color, value.Array, value.List, value.Map:
		return r, nil
	}
	return w.values.Get(place), nil
}

func (w *world) contents(r ref) (any, error) {
	if err := w.checkAlive(r); err != nil {
		return nil, err
	}
	if r.whole() {
		components := map[string]any{}
		for _, root := range w.held(r) {
			components[root.Path] = w.values.Get(root)
		}
		return components, nil
	}
	_, _, place, err := w.locate(r)
	if err != nil {
		return nil, err
	}
	return w.values.Get(place), nil
}

func (w *world) write(r ref, key string, loose any) error {
	if err := w.checkAlive(r); err != nil {
		return err
	}
	if !r.whole() {
		if entries, ok := w.entries(r); ok && loose == nil {
			delete(entries, key)
			return w.store(r, entries)
		}
		return w.store(r.down(key), loose)
	}
	switch part, found, err := w.resolve(r, key); {
	case err != nil:
		return err
	case found:
		return w.store(part, loose)
	}
	return w.setTrait(r, key, loose)
}

// store sets a part. A component is added if it is missing, and removed by nil.
func (w *world) store(r ref, loose any) error {
	typ, root, place, err := w.locate(r)
	if steps := r.steps(); len(steps) == 1 && !r.global() {
		if typ = slices.Index(w.typeNames(r), steps[0]); loose == nil {
			w.editor.Remove(r.entity, typ)
			return nil
		} else if err != nil {
			root = value.Root(w.catalog.Types[typ], zero(w.catalog.Types[typ].GoType))
			place, err = root, nil
		}
	}
	if err == nil {
		err = w.values.Set(place, loose)
	}
	if err != nil {
		return err
	}
	return w.editor.Set(r.entity, typ, root.Value)
}

// entityOf takes an entity, or its name or handle.
func (w *world) entityOf(loose any) (e tickwire.Entity, err error) {
	switch v := loose.(type) {
	case tickwire.Entity:
		return v, w.checkAlive(ref{entity: v})
	case string:
		if e, err = w.values.Find(v); err != nil || e != (tickwire.Entity{}) {
			return e, err
		}
	}
	return e, fmt.Errorf(`an entity is needed here, or its name or handle in quotes, like "12.3"; this is %s`, describe(loose))
}
