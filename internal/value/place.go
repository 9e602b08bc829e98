// Package value turns what people write into Go values and back, in one way
// for scene files, the console and the inspector.
//
// A loose value is nil, a bool, int64, uint64, float64, json.Number, string,
// []any or map[string]any, or a tickwire.Entity.
package value

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/schema"
)

// Place is a Go value, or a part of one.
type Place struct {
	Value reflect.Value
	// Type is nil for what is not replicated.
	Type *schema.Type
	Path string

	// store is set within a map's entry, which is edited as a copy.
	store func()
}

// Root returns the place of a whole component or world-wide value.
func Root(t driver.Type, v reflect.Value) Place {
	p := Bare(t.Name, v)
	if t.Layout != nil {
		p.Type = t.Layout.Type
	}
	return p
}

// Bare returns the place of a value that has no tags, such as a method's argument.
func Bare(name string, v reflect.Value) Place { return Place{Value: addressable(v), Path: name} }

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	return copyOf(v)
}

// copyOf makes a shallow copy that can be set.
func copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// Sort says what the place holds.
func (p Place) Sort() Sort { return shapeOf(p.Value.Type()).sort }

// Names returns the fields of a struct, vector, rotation or colour that can be edited, as declared.
// The caller must not change them.
func (p Place) Names() []string { return shapeOf(p.Value.Type()).names }

// Field returns a struct's field or a vector's axis, in any letter case; a list's
// item, counted from 0; or a map's entry, which Set adds if it is missing.
func (p Place) Field(name string) (Place, error) {
	switch s := shapeOf(p.Value.Type()); {
	case s.sort == Array || s.sort == List:
		i, err := strconv.Atoi(name)
		if err != nil || i < 0 || i >= p.Value.Len() {
			return Place{}, p.errorf("has no item %s; it has %d, counted from 0", quote(name), p.Value.Len())
		}
		return p.item(p.Value.Index(i), name), nil
	case s.sort == Map:
		return p.entry(name)
	case len(s.names) == 0 && s.sort != Struct:
		return Place{}, p.errorf("is a single value, with no field %s", quote(name))
	}
	if field, ok := p.find(name); ok {
		return field, nil
	}
	if p.Value.FieldByNameFunc(func(other string) bool { return other == name }).IsValid() {
		return Place{}, p.errorf("has a field %s, but only the game's code can reach it", name)
	}
	return Place{}, p.errorf("has no field %s; %s", quote(name), Advise(name, p.reachable()))
}

// find also looks among the fields of embedded structs.
func (p Place) find(name string) (Place, bool) {
	s := shapeOf(p.Value.Type())
	if i := Match(name, s.names); i >= 0 {
		return p.member(s, i), true
	}
	for _, i := range s.embedded {
		if field, ok := p.member(s, i).find(name); ok {
			return field, true
		}
	}
	return Place{}, false
}

func (p Place) reachable() []string {
	s := shapeOf(p.Value.Type())
	names := append([]string(nil), s.names...)
	for _, i := range s.embedded {
		names = append(names, p.member(s, i).reachable()...)
	}
	return names
}

func (p Place) member(s *shape, i int) Place {
	v := addressable(p.Value).Field(s.indices[i])
	if !v.CanSet() { // an embedded struct of an unexported type
		v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	field := Place{Value: v, Path: p.Path + "." + s.names[i], store: p.store}
	if sent := sentField(p.Type, s.names[i]); sent != nil {
		field.Type = sent.Type
	}
	return field
}

func sentField(t *schema.Type, name string) *schema.Field {
	for i := 0; t != nil && i < len(t.Fields); i++ {
		if t.Fields[i].Name == name {
			return &t.Fields[i]
		}
	}
	return nil
}

// item returns the place of v as an item of a collection.
func (p Place) item(v reflect.Value, name string) Place {
	item := Place{Value: v, Path: p.Path + "." + name, store: p.store}
	if p.Type != nil {
		item.Type = p.Type.Elem
	}
	return item
}

// key returns the place of v as a map's key.
func (p Place) key(v reflect.Value) Place {
	key := Place{Value: v, Path: "a key of " + p.Path}
	if p.Type != nil {
		key.Type = p.Type.Key
	}
	return key
}

func (p Place) entry(name string) (Place, error) {
	key, err := p.keyNamed(name)
	if err != nil {
		return Place{}, err
	}
	v := reflect.New(p.Value.Type().Elem()).Elem()
	if old := p.Value.MapIndex(key); old.IsValid() {
		v.Set(old)
	} else if err := p.checkLength(p.Value.Len()+1, "entries"); err != nil {
		return Place{}, err
	}
	entry := p.item(v, name)
	entry.store = func() {
		if p.Value.IsNil() {
			p.Value.Set(reflect.MakeMap(p.Value.Type()))
		}
		if p.Value.SetMapIndex(key, v); p.store != nil {
			p.store()
		}
	}
	return entry, nil
}

// keyNamed has no world to ask, so it knows only the entities that are keys already.
func (p Place) keyNamed(name string) (reflect.Value, error) {
	key := p.key(reflect.New(p.Value.Type().Key()).Elem())
	if sort := key.Sort(); sort != Entity && sort != Constant {
		return key.Value, Context{}.set(key, name, 0)
	}
	for known := range p.Value.Seq() {
		if key.Sort() == Entity && entityIn(known).String() == name {
			return known, nil
		}
	}
	return reflect.Value{}, p.errorf("has no entry %s that can be set alone; set the whole map", quote(name))
}

// Error says what is wrong with a value.
type Error struct {
	// Path names the field, as in Body.Pos.X.
	Path string
	// Keys leads to the mistake in the loose value that was given: keys as they were written, and indices.
	Keys []string
	// Problem is a sentence without its subject, which is Path.
	Problem string
}

func (e *Error) Error() string { return strings.TrimSpace(e.Path + " " + e.Problem) }

func (p Place) errorf(format string, args ...any) error {
	return &Error{Path: p.Path, Problem: fmt.Sprintf(format, args...)}
}

// refuse says what was given and what is allowed.
func (p Place) refuse(loose any, allowed string) error {
	return p.errorf("cannot be %s; it takes %s", show(loose), allowed)
}

// under notes the key below which an error was found.
func under(key string, err error) error {
	if e, ok := err.(*Error); ok { //nolint:errorlint // never wrapped here
		e.Keys = append([]string{key}, e.Keys...)
	}
	return err
}

func quote(text string) string {
	const most = 48
	if len(text) > most {
		return strconv.Quote(strings.ToValidUTF8(text[:most], "")) + "…"
	}
	return strconv.Quote(text)
}

func show(loose any) string {
	switch v := loose.(type) {
	case nil:
		return "empty"
	case []any:
		return fmt.Sprintf("a list of %d", len(v))
	case map[string]any:
		return "a set of fields"
	}
	text := fmt.Sprint(loose)
	if _, isText := loose.(string); len(text) > 48 || isText && !isNumber(text) {
		return quote(text)
	}
	return text
}
