package scenefile

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/value"
)

// fields is a loose map that keeps its order.
type fields []field

type field struct {
	key   string
	value any
}

// looseOf returns what reading a written value would give.
func looseOf(written any) any {
	switch v := written.(type) {
	case fields:
		entries := make(map[string]any, len(v))
		for _, f := range v {
			entries[f.key] = looseOf(f.value)
		}
		return entries
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = looseOf(item)
		}
		return items
	}
	return written
}

// differ works out what to write of the components of one kind.
type differ struct {
	*formatter
	kind string
}

// between returns what turns one value into another, and whether anything is needed.
func (d differ) between(start, end value.Place) (written any, differs bool) {
	if end.Sort() != value.Struct {
		written = d.whole(end)
		return written, !reflect.DeepEqual(written, d.whole(start))
	}
	changed := fields{}
	for _, name := range end.Names() {
		from, _ := start.Field(name)
		to, _ := end.Field(name)
		if equal(from.Value, to.Value) || d.omissions.omitsPath(d.kind, to.Path) || unsaved(end.Value.Type(), name) {
			continue
		}
		if inner, differs := d.between(from, to); differs {
			changed = append(changed, field{name, inner})
		}
	}
	return changed, len(changed) > 0
}

// equal is a shortcut: what it tells apart may yet be written alike.
func equal(a, b reflect.Value) bool { return a.Comparable() && a.Equal(b) }

func unsaved(t reflect.Type, name string) bool {
	f, _ := t.FieldByName(name)
	return f.Tag.Get("save") == "-"
}

// whole writes a value that replaces what was there.
func (d differ) whole(p value.Place) any {
	if strings.Count(p.Path, ".") > maxNesting/2 { // it contains itself, and so fails its check
		return nil
	}
	switch sort := p.Sort(); {
	case sort == value.Struct:
		written, _ := d.between(value.Bare(p.Path, reflect.Zero(p.Value.Type())), p)
		return written
	case sort == value.Array || sort == value.List:
		length := p.Value.Len()
		for sort == value.Array && length > 0 && p.Value.Index(length-1).IsZero() {
			length--
		}
		items := make([]any, length)
		for i := range items {
			item, _ := p.Field(strconv.Itoa(i))
			items[i] = d.whole(item)
		}
		return items
	case sort == value.Map:
		return d.entries(p)
	case sort == value.Color:
		text := d.context.Get(p).(string)
		return strings.TrimSuffix(text, "ff")
	case sort == value.Angle, sort == value.Float && p.Type != nil && p.Type.Kind == schema.Angle:
		return d.angle(p)
	}
	return d.context.Get(p)
}

// entries puts numbers in their order, and entities in the world's.
func (d differ) entries(p value.Place) fields {
	keys := p.Value.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		switch {
		case a.CanInt():
			return cmp.Compare(a.Int(), b.Int())
		case a.CanUint():
			return cmp.Compare(a.Uint(), b.Uint())
		}
		return cmp.Or(cmp.Compare(d.rank(a), d.rank(b)), cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
	})
	entries := fields{}
	for _, key := range keys {
		if name, ok := d.context.Key(value.Place{Value: key}); ok {
			item := value.Bare(p.Path+".*", p.Value.MapIndex(key))
			if p.Type != nil {
				item.Type = p.Type.Elem
			}
			entries = append(entries, field{name, d.whole(item)})
		}
	}
	return entries
}

// rank is an entity's place in the file, and zero for anything else.
func (d differ) rank(key reflect.Value) int {
	if p := (value.Place{Value: key}); p.Sort() == value.Entity {
		if l := d.listed[value.Context{}.Get(p).(tickwire.Entity)]; l != nil {
			return l.rank
		}
	}
	return 0
}

// angle writes degrees where a round number of them reads back the same.
func (d differ) angle(p value.Place) any {
	radians := p.Value.Float()
	degrees := value.FormatFloat(math.Round(radians*1800/math.Pi)/10) + "deg"
	back := value.Place{Value: reflect.New(p.Value.Type()).Elem(), Type: p.Type}
	if radians != 0 && math.Abs(radians) < 100 && d.context.Set(back, degrees) == nil && back.Value.Float() == radians {
		return degrees
	}
	return d.context.Get(p)
}
