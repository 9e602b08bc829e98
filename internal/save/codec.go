package save

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// kind is how a value is stored. The numbers are part of the format.
type kind uint8

const (
	kindBool kind = iota
	kindInt
	kindUint
	kindFloat32
	kindFloat64
	kindString
	kindBytes
	kindMarshaled
	kindEntity
	kindConst
	kindList
	kindMap
	kindOuter // only in a description: a type that contains itself
	kindStruct
)

const (
	maxTypeDepth = 64
	// maxValueDepth stops a slice or map that holds itself.
	maxValueDepth = 1000
)

// codec is what reflection found out about a Go type at one place in a column's.
type codec struct {
	kind   kind
	goType reflect.Type
	size   uintptr
	// path leads here from the column's type, as in ".Stats.Speed".
	path string

	table     string  // of a constant
	length    int     // of an array, or -1 for a slice
	key, elem *codec  // of a map, and the items of a list or bytes
	fields    []field // sorted by name
	// refers is whether it may hold an entity or a constant, and partial whether some of it is not saved.
	refers, partial bool
}

type field struct {
	name   string
	offset uintptr
	*codec
}

// compiled is a column's type.
type compiled struct {
	*codec
	description []byte
	faults      []*fieldError
}

// fieldError is what is wrong at a path in a column's type.
type fieldError struct {
	path string
	err  error
}

func (e *fieldError) Error() string { return e.path + ": " + e.err.Error() }
func (e *fieldError) Unwrap() error { return e.err }

func (c *codec) errorf(format string, args ...any) error {
	return &fieldError{c.path, fmt.Errorf(format, args...)}
}

// within puts a column's name before an error's path.
func within(name string, err error) error {
	if _, hasPath := errors.AsType[*fieldError](err); hasPath {
		return fmt.Errorf("%s%w", name, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// compiledTypes is shared by all games, which agree on what a handle is.
var compiledTypes sync.Map

func compile(shape *snapshot.Shape, t reflect.Type) *compiled {
	if known, ok := compiledTypes.Load(t); ok {
		return known.(*compiled)
	}
	b := builder{shape: shape}
	c := &compiled{codec: b.build(t, "")}
	if c.faults = b.faults; len(c.faults) == 0 {
		c.description = must(toCBOR.Marshal(describe(c.codec, nil)))
	}
	compiledTypes.Store(t, c)
	return c
}

func (c *compiled) check(name string) error {
	var errs []error
	for _, fault := range c.faults {
		errs = append(errs, within(name, fault))
	}
	return errors.Join(errs...)
}

// Check names each field of a game's types that cannot be saved.
func Check(shape *snapshot.Shape) error {
	var errs []error
	for _, types := range []map[string]reflect.Type{shape.Columns, shape.Tables} {
		for _, name := range slices.Sorted(maps.Keys(types)) {
			errs = append(errs, compile(shape, types[name]).check(name))
		}
	}
	return errors.Join(errs...)
}

type builder struct {
	shape  *snapshot.Shape
	open   []*codec
	faults []*fieldError
}

func (b *builder) refuse(c *codec, format string, args ...any) {
	advice := `change its type, or tag it save:"-"`
	if c.path == "" {
		advice = `change the type, or put it in a struct's field and tag that save:"-"`
	}
	b.faults = append(b.faults, &fieldError{c.path, fmt.Errorf("%s; %s", fmt.Sprintf(format, args...), advice)})
}

func (b *builder) build(t reflect.Type, path string) *codec {
	if at := slices.IndexFunc(b.open, func(c *codec) bool { return c.goType == t }); at >= 0 {
		b.open[at].refers = true // not known yet, and a needless walk does no harm
		return b.open[at]
	}
	c := &codec{kind: kindStruct, goType: t, size: t.Size(), path: path}
	b.open = append(b.open, c)
	defer func() { b.open = b.open[:len(b.open)-1] }()

	table, isHandle := b.shape.Handle(t)
	switch {
	case len(b.open) > maxTypeDepth:
		b.refuse(c, "types nested more than %d deep cannot be saved", maxTypeDepth)
	case isHandle && c.size == unsafe.Sizeof(snapshot.Handle{}):
		c.kind, c.refers = kindEntity, true
	case isHandle:
		c.kind, c.table, c.refers = kindConst, table, true
	case marshals(t):
		c.kind = kindMarshaled
		b.checkMarshaler(c)
	default:
		b.builtin(c)
	}
	return c
}

func (b *builder) builtin(c *codec) {
	switch t := c.goType; t.Kind() {
	case reflect.Bool:
		c.kind = kindBool
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		c.kind = kindInt
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		c.kind = kindUint
	case reflect.Float32:
		c.kind = kindFloat32
	case reflect.Float64:
		c.kind = kindFloat64
	case reflect.Complex64:
		b.list(c, reflect.TypeFor[float32](), 2)
	case reflect.Complex128:
		b.list(c, reflect.TypeFor[float64](), 2)
	case reflect.String:
		c.kind = kindString
	case reflect.Array:
		b.list(c, t.Elem(), t.Len())
	case reflect.Slice:
		b.list(c, t.Elem(), -1)
	case reflect.Map:
		c.kind, c.key, c.elem = kindMap, b.build(t.Key(), c.path), b.build(t.Elem(), c.path)
		if c.refers = c.key.refers || c.elem.refers; c.key.partial {
			b.refuse(c, "some fields of the key %v are not saved, so keys would merge", t.Key())
		}
	case reflect.Struct:
		b.structure(c)
	default:
		what := map[reflect.Kind]string{reflect.Interface: "an interface", reflect.Func: "a func", reflect.Chan: "a chan"}[t.Kind()]
		if what == "" {
			what = "a pointer"
		}
		b.refuse(c, "%v is %s, which cannot be saved", t, what)
	}
}

func (b *builder) list(c *codec, elem reflect.Type, length int) {
	c.kind, c.length, c.elem = kindList, length, b.build(elem, c.path)
	c.refers, c.partial = c.elem.refers, c.elem.partial
	if c.elem.kind == kindUint && c.elem.size == 1 {
		c.kind = kindBytes
	}
}

func (b *builder) structure(c *codec) {
	b.addFields(c, c.goType, 0, nil)
	slices.SortFunc(c.fields, func(a, b field) int { return strings.Compare(a.name, b.name) })
}

// addFields flattens an embedded struct, so that a field may move into or out of one. outer leads to t.
func (b *builder) addFields(c *codec, t reflect.Type, offset uintptr, outer []reflect.StructField) {
	saved, hidden := 0, 0
	for f := range t.Fields() {
		embedded := f.Anonymous && (f.Type.Kind() == reflect.Struct || f.Type.Kind() == reflect.Pointer)
		if f.Name == "_" {
			continue
		}
		if f.Tag.Get("save") == "-" || !f.IsExported() && !embedded {
			if c.partial = true; f.Tag.Get("save") != "-" && f.Tag.Get("net") != "-" {
				hidden++
			}
			continue
		}
		saved++
		chain := append(slices.Clip(outer), f)
		if _, isHandle := b.shape.Handle(f.Type); embedded && f.Type.Kind() == reflect.Struct && !isHandle && !marshals(f.Type) {
			b.addFields(c, f.Type, offset+f.Offset, chain)
			continue
		}
		name := selector(c.goType, chain)
		part := b.build(f.Type, c.path+"."+name)
		c.fields = append(c.fields, field{name, offset + f.Offset, part})
		c.refers, c.partial = c.refers || part.refers, c.partial || part.partial
	}
	if saved == 0 && hidden > 0 {
		if outer != nil {
			c = &codec{path: c.path + "." + selector(c.goType, outer)}
		}
		b.refuse(c, "%v has only unexported fields, so nothing would be saved", t)
	}
}

// selector names a field as Go code would: by its own name, unless another hides it.
func selector(t reflect.Type, chain []reflect.StructField) string {
	names, index := make([]string, len(chain)), make([]int, len(chain))
	for i, f := range chain {
		names[i], index[i] = f.Name, f.Index[0]
	}
	if found, ok := t.FieldByName(names[len(names)-1]); ok && slices.Equal(found.Index, index) {
		return found.Name
	}
	return strings.Join(names, ".")
}

var (
	marshaler   = reflect.TypeFor[encoding.BinaryMarshaler]()
	appender    = reflect.TypeFor[encoding.BinaryAppender]()
	unmarshaler = reflect.TypeFor[encoding.BinaryUnmarshaler]()
)

func marshals(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(unmarshaler) && (p.Implements(marshaler) || p.Implements(appender))
}

// checkMarshaler refuses a type that would lose data in encoding itself.
func (b *builder) checkMarshaler(c *codec) {
	t := c.goType
	// Reflection cannot tell a promoted method from the type's own.
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		f := t.Field(i)
		if f.Anonymous && (f.Type.Implements(unmarshaler) || t.NumField() > 1 && marshals(f.Type)) {
			b.refuse(c, "%v embeds %v, whose MarshalBinary would stand for all of it unless that field has a name", t, f.Type)
			return
		}
	}
	if t.Implements(unmarshaler) {
		b.refuse(c, "the UnmarshalBinary of %v has no pointer receiver, so it would fill a copy", t)
	}
}

// at is the value in memory.
func (c *codec) at(p unsafe.Pointer) reflect.Value { return reflect.NewAt(c.goType, p).Elem() }

// items returns where a list's items start, and how many there are.
func (c *codec) items(p unsafe.Pointer) (first unsafe.Pointer, n int) {
	if c.length >= 0 {
		return p, c.length
	}
	slice := *(*[]struct{})(p)
	return unsafe.Pointer(unsafe.SliceData(slice)), len(slice)
}

// nth returns one of several values in a row.
func (c *codec) nth(first unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(first, uintptr(i)*c.size)
}

// guard runs a game's code, and makes its panic an error.
func guard(run func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v", r)
		}
	}()
	return run()
}
