package authority

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/godot/netfox"
	"github.com/tickwire/tickwire/compat/godot/variant"
)

// Property is one entry of a synchronizer's list in Godot. Nothing on the wire names it, so only its place counts.
// Its schema is as [netfox.ParseSchema] takes it, with "" for netfox's default. [Attach] returns any mistake in it.
type Property struct {
	name   string
	schema netfox.Schema
	err    error

	// State is read.
	read      func(w *tickwire.World, e tickwire.Entity) any
	perEntity bool
	// Input goes to a field of the controls, or with no index nowhere.
	controls *controls
	index    []int
}

// controls is a game's input, of whatever type.
type controls struct {
	goType reflect.Type
	supply func(c *tickwire.Client, take func(tick int64) (reflect.Value, bool))
}

// Field is state that is a replicated component's field, such as "Pos" or "Stats.Speed".
// It is zero for a peer that the field is hidden from, and for an entity that lacks the component.
func Field[T any](store *tickwire.Store[T], field, schema string) Property {
	p, zero := newProperty(reflect.TypeFor[T](), field, schema)
	if store == nil {
		p.err = errors.New("its store is nil; declare the component first")
	}
	index := p.index
	p.perEntity, p.read = true, func(w *tickwire.World, e tickwire.Entity) any {
		value, _ := store.Get(w, e)
		return reflect.ValueOf(&value).Elem().FieldByIndex(index).Interface()
	}
	return p.checked(zero)
}

// Computed is state that is worked out from a peer's world: a Transform3D from a position and an angle, say, or a
// world-wide value. It is called in every tick, on many goroutines, and must change nothing.
func Computed[V any](read func(w *tickwire.World, e tickwire.Entity) V, schema string) Property {
	p := Property{name: fmt.Sprintf("Computed[%v]", reflect.TypeFor[V]())}
	if p.schema, p.err = netfox.ParseSchema(schema); read == nil {
		p.err = errors.New("its function is nil")
	}
	p.read = func(w *tickwire.World, e tickwire.Entity) any { return read(w, e) }
	if reflect.TypeFor[V]().Kind() == reflect.Interface {
		return p
	}
	return p.checked(reflect.New(reflect.TypeFor[V]()).Elem())
}

// Input is input that goes to a field of the game's. The field "_" takes a property that the server has no use for.
func Input[T any](input *tickwire.Input[T], field, schema string) Property {
	p, zero := newProperty(reflect.TypeFor[T](), field, schema)
	if field == "_" {
		p.schema, p.err = netfox.ParseSchema(schema)
	}
	if input == nil {
		p.err = errors.New("its input is nil; call tickwire.OnInput first")
	}
	p.controls = &controls{reflect.TypeFor[T](), func(c *tickwire.Client, take func(int64) (reflect.Value, bool)) {
		input.Supply(c, func(tick int64) (value T, ok bool) {
			if held, ok := take(tick); ok {
				return reflect.TypeAssert[T](held)
			}
			return value, false
		})
	}}
	if field == "_" {
		return p
	}
	return p.checked(zero)
}

func newProperty(t reflect.Type, field, schema string) (p Property, zero reflect.Value) {
	p.name = t.Name() + "." + field
	var index []int
	for name := range strings.SplitSeq(field, ".") {
		f, err := sentField(t, name)
		if err != nil {
			p.err = err
			return p, zero
		}
		index, t = append(index, f.Index...), f.Type
	}
	p.index = index
	p.schema, p.err = netfox.ParseSchema(schema)
	return p, reflect.New(t).Elem()
}

func sentField(t reflect.Type, name string) (reflect.StructField, error) {
	if t.Kind() != reflect.Struct {
		return reflect.StructField{}, fmt.Errorf("%v has no fields; end the name before .%s", t, name)
	}
	f, ok := t.FieldByName(name)
	if ok && f.IsExported() {
		if f.Tag.Get("net") == "-" {
			return f, errors.New(`it is tagged net:"-", so no client has it; remove the tag`)
		}
		return f, nil
	}
	var names []string
	for _, f := range reflect.VisibleFields(t) {
		if f.IsExported() {
			names = append(names, f.Name)
		}
	}
	return f, fmt.Errorf("%v has no exported field %q; choose from %s", t, name, strings.Join(names, ", "))
}

// checked tries the schema on a settable zero of the property's type, and for input back again.
func (p Property) checked(zero reflect.Value) Property {
	if p.err != nil {
		return p
	}
	data, err := p.schema.Append(nil, zero.Interface())
	if err == nil && p.controls != nil {
		var value any
		if value, _, err = p.schema.Decode(data); err == nil {
			err = variant.Convert(value, zero.Addr().Interface())
		}
	}
	if err != nil {
		p.err = fmt.Errorf("%w; choose a schema for a %v, or turn state into another type with Computed", err, zero.Type())
	}
	return p
}
