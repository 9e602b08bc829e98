package tickwire

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/schema"
)

const (
	// maxConstants bounds one table, and maxConstantBytes all of a world's.
	maxConstants     = 1<<schema.ConstBits - 1
	maxConstantBytes = 64 << 20
)

// Const names an entry of a [Table]. As a component's field it costs two bytes,
// once. The zero Const is none.
type Const[T any] struct{ id uint16 }

type constant interface{ tableName() string }

func (Const[T]) tableName() string { return schema.TypeName(reflect.TypeFor[T]()) }

// Table reaches shared data that never changes, such as weapons' statistics.
// Each entry is sent to each client once, before any state that could name it.
type Table[T any] struct {
	index  int
	layout *schema.Layout
}

// constantTable is a Table of any type.
type constantTable interface {
	decode(r *bits.Reader) (any, error)
	// addStored takes the value in a slice.
	addStored(w *World, name string, value any) error
}

// constantList is a table's entries in one world. An entry's id is its place plus one.
type constantList struct {
	names  []string
	values []any // *T, or on a generic client a bits.Reader at the value
	ids    map[string]uint16
	// sent has each one's place among the server's messages.
	sent []int
}

// Constants declares a table. Its fields take the same tags as a component's.
func Constants[T any](g *Game, tags ...Tags) *Table[T] {
	t := &Table[T]{}
	g.declare(func() (err error) {
		t.index, g.tables = len(g.tables), append(g.tables, t)
		t.layout, err = compile[T](&g.schema.Tables, tags)
		return errors.Join(err, checkPublic(t.layout))
	})
	return t
}

// checkPublic refuses options that only a component or an input can honour.
func checkPublic(layout *schema.Layout) error {
	return errors.Join(checkDirections(layout), checkNoPress(layout))
}

func checkNoPress(layout *schema.Layout) error {
	if path := layout.Pressed(); path != "" {
		return fmt.Errorf("%s: press works only in an input; remove it", path)
	}
	return nil
}

func checkDirections(layout *schema.Layout) error {
	for _, part := range layout.Parts {
		if part.Direction != (schema.Direction{}) {
			return fmt.Errorf("%s: to, from and once work only in a component; remove them", part.Name())
		}
	}
	return nil
}

func (t *Table[T]) decode(r *bits.Reader) (any, error) {
	value := new(T)
	return value, t.layout.Read(r, schema.AnyPart, unsafe.Pointer(value), nil)
}

func (t *Table[T]) addStored(w *World, name string, value any) error {
	_, err := t.Add(w, name, value.([]T)[0])
	return err
}

// Add puts an entry in the server's table, best while loading a level: clients
// that are already playing get no state for the round trip that it takes. Both
// sides read back the same, quantised, value.
func (t *Table[T]) Add(w *World, name string, value T) (Const[T], error) {
	if !w.IsServer() {
		return Const[T]{}, errors.New("only the server can add constants")
	}
	var message bits.Writer
	var packer schema.Packer
	message.Write(controlConstant, 8)
	message.Count(uint32(t.index))
	message.Text(name)
	packer.Write(&message, t.layout, schema.AnyPart, unsafe.Pointer(&value))
	if packer.Misfit.Found() {
		return Const[T]{}, fmt.Errorf("the constant %q does not fit its field %s; widen its tag", name, packer.Misfit.Field())
	}
	if err := checkName("a constant", name); err != nil {
		return Const[T]{}, err
	}
	s := w.server
	if s.constantBytes+len(message.Bytes()) > maxConstantBytes {
		return Const[T]{}, fmt.Errorf("the constant %q would take the world past %d bytes of them", name, maxConstantBytes)
	}
	if err := s.addConstant(t.index, name, slices.Clone(message.Bytes())); err != nil {
		return Const[T]{}, err
	}
	return Const[T]{w.constants[t.index].ids[name]}, nil
}

// addConstant takes a control message. Before any client has one, a saved constant can be replaced.
func (s *server) addConstant(table int, name string, message []byte) (err error) {
	w := s.world
	if list := &w.constants[table]; s.restoring && list.ids[name] != 0 {
		at, r := list.ids[name]-1, bits.NewReader(message[1:])
		r.Count(schema.MaxListed)
		r.Text(schema.MaxName)
		s.constantBytes += len(message) - len(s.constants[list.sent[at]])
		s.constants[list.sent[at]] = message
		list.values[at], err = w.game.tables[table].decode(&r)
		return err
	}
	if err = w.addConstant(message); err == nil {
		w.constants[table].sent = append(w.constants[table].sent, len(s.constants))
		s.constants, s.constantBytes = append(s.constants, message), s.constantBytes+len(message)
	}
	return err
}

// addConstant applies a control message, on either side.
func (w *World) addConstant(message []byte) error {
	r := bits.NewReader(message[1:])
	table, name := int(r.Count(schema.MaxListed)), r.Text(schema.MaxName)
	if table >= len(w.constants) || r.Failed() {
		return schema.ErrMalformed
	}
	list := &w.constants[table]
	if list.ids[name] != 0 {
		return fmt.Errorf("the table %s already has a constant %q", w.schema.Tables[table].Name, name)
	}
	if len(list.names) == maxConstants {
		return fmt.Errorf("the table %s holds its limit of %d constants", w.schema.Tables[table].Name, maxConstants)
	}
	var value any = r
	if w.game != nil {
		var err error
		if value, err = w.game.tables[table].decode(&r); err != nil {
			return err
		}
	}
	if list.ids == nil {
		list.ids = map[string]uint16{}
	}
	list.names, list.values = append(list.names, name), append(list.values, value)
	list.ids[name] = uint16(len(list.names))
	return nil
}

// Get returns a copy of an entry.
func (t *Table[T]) Get(w *World, c Const[T]) (T, bool) {
	values := w.constants[t.index].values
	if c.id == 0 || int(c.id) > len(values) {
		return *new(T), false
	}
	entry := values[c.id-1].(*T)
	if t.layout.Shares() {
		entry = new(*entry)
		t.layout.Unshare(unsafe.Pointer(entry))
	}
	return *entry, true
}

// Find returns the entry with a name.
func (t *Table[T]) Find(w *World, name string) (Const[T], bool) {
	id, ok := w.constants[t.index].ids[name]
	return Const[T]{id}, ok
}
