package value

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/schema"
)

// Context is the world whose entities and constants values name.
type Context struct {
	Editor edit.Editor
	// Entity reads a reference. The default is Find.
	Entity func(text string) (tickwire.Entity, error)
	// Refer, if set, has Get give each entity as text. An empty text is none: nil, and no key of a map.
	Refer func(tickwire.Entity) string
}

// Set checks a loose value's type, range, length and references, and stores it.
// A struct takes only the fields named; a collection is replaced, and its items
// start from zero. After an error, which is an *Error, nothing has changed.
func (c Context) Set(p Place, loose any) error {
	trial := p
	trial.Value = copyOf(p.Value)
	if err := c.set(trial, loose, 0); err != nil {
		return err
	}
	if p.Value.Set(trial.Value); p.store != nil {
		p.store()
	}
	return nil
}

// set never writes through a slice or map that was there, so that Set's shallow copy is enough.
func (c Context) set(p Place, loose any, depth int) error {
	if depth > maxDepth {
		return p.errorf("nests more than %d deep", maxDepth)
	}
	switch p.Sort() {
	case Bool:
		return p.setBool(loose)
	case Int:
		return p.setInteger(loose)
	case Float, Angle:
		return p.setFloat(loose)
	case Duration:
		return p.setDuration(loose)
	case String:
		return p.setString(loose)
	case Text, Binary:
		return p.setCodec(loose)
	case Entity:
		return c.setEntity(p, loose)
	case Constant:
		return c.setConstant(p, loose)
	case Vec2, Vec3:
		return c.setVector(p, loose)
	case Quat:
		return c.setQuat(p, loose)
	case Color:
		return c.setColor(p, loose)
	case Bytes:
		return c.setBytes(p, loose, depth)
	case Array, List:
		return c.setItems(p, loose, depth)
	case Map:
		return c.setEntries(p, loose, depth)
	case Struct:
		if fields, ok := loose.(map[string]any); ok || isEmpty(loose) && loose != nil {
			return c.setFields(p, fields, depth)
		}
		return p.refuse(loose, "fields by name; "+Advise("", p.Names()))
	}
	return p.errorf("is a %v, which only the game's code can set", p.Value.Type())
}

// isEmpty is for Lua, which cannot tell an empty list from an empty map.
func isEmpty(loose any) bool {
	list, isList := loose.([]any)
	entries, isMap := loose.(map[string]any)
	return loose == nil || (isList || isMap) && len(list)+len(entries) == 0
}

func (p Place) setBool(loose any) error {
	switch wordOf(loose) {
	case "true", "yes", "on", "1":
		p.Value.SetBool(true)
	case "false", "no", "off", "0":
		p.Value.SetBool(false)
	default:
		return p.refuse(loose, "true or false")
	}
	return nil
}

func (p Place) setString(loose any) error {
	text, ok := textOf(loose)
	if !ok && loose != nil || !utf8.ValidString(text) {
		return p.refuse(loose, "text")
	}
	p.Value.SetString(text)
	return p.checkLength(len(text), "bytes")
}

// checkLength holds what is not replicated to the most that a tag could allow.
func (p Place) checkLength(n int, units string) error {
	most := schema.MaxSize
	if p.Value.Kind() == reflect.Array && p.Sort() == Array {
		most = p.Value.Len()
	} else if p.Type != nil {
		most = p.Type.Len
	}
	if n > most {
		return p.errorf("cannot have %d %s; it takes at most %d", n, units, most)
	}
	return nil
}

func (c Context) setBytes(p Place, loose any, depth int) error {
	if _, isList := loose.([]any); isList || isEmpty(loose) {
		return c.setItems(p, loose, depth)
	}
	data, ok := parseBytes(loose)
	if !ok {
		return p.refuse(loose, "bytes, as base64 or a list of numbers")
	}
	if p.Type != nil && p.Type.Kind == schema.Slice { // each has a range
		items := make([]any, len(data))
		for i, b := range data {
			items[i] = int64(b)
		}
		return c.setItems(p, items, depth)
	}
	if p.Value.SetZero(); len(data) > 0 {
		p.Value.SetBytes(data)
	}
	return p.checkLength(len(data), "bytes")
}

// setItems leaves the rest of an array zero.
func (c Context) setItems(p Place, loose any, depth int) error {
	items, ok := loose.([]any)
	if !ok && !isEmpty(loose) {
		return p.refuse(loose, "a list, like [a, b]")
	}
	if err := p.checkLength(len(items), "items"); err != nil {
		return err
	}
	if p.Value.SetZero(); p.Value.Kind() == reflect.Slice && len(items) > 0 {
		p.Value.Set(reflect.MakeSlice(p.Value.Type(), len(items), len(items)))
	}
	for i, item := range items {
		name := strconv.Itoa(i)
		if err := c.set(p.item(p.Value.Index(i), name), item, depth+1); err != nil {
			return under(name, err)
		}
	}
	return nil
}

func (c Context) setEntries(p Place, loose any, depth int) error {
	entries, ok := loose.(map[string]any)
	if !ok && !isEmpty(loose) {
		return p.refuse(loose, "entries by key, like {a: 1}")
	}
	if err := p.checkLength(len(entries), "entries"); err != nil {
		return err
	}
	t := p.Value.Type()
	if p.Value.SetZero(); len(entries) > 0 {
		p.Value.Set(reflect.MakeMap(t))
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		key, item := p.key(reflect.New(t.Key()).Elem()), p.item(reflect.New(t.Elem()).Elem(), name)
		err := c.set(key, name, depth+1)
		if err == nil && p.Value.MapIndex(key.Value).IsValid() {
			err = p.errorf("has the key %s twice", quote(name))
		}
		if err == nil {
			err = c.set(item, entries[name], depth+1)
		}
		if err != nil {
			return under(name, err)
		}
		p.Value.SetMapIndex(key.Value, item.Value)
	}
	return nil
}

func (c Context) setFields(p Place, fields map[string]any, depth int) error {
	var done []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		field, err := p.Field(name)
		if err == nil && slices.Contains(done, field.Path) {
			err = field.errorf("is given twice")
		}
		if done = append(done, field.Path); err == nil {
			err = c.set(field, fields[name], depth+1)
		}
		if err != nil {
			return under(name, err)
		}
	}
	return nil
}
