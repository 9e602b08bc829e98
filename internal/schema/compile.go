package schema

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/geom"
)

const (
	defaultMax       = 255
	defaultAngleBits = 12
	defaultUnitBits  = 10
	maxAngleBits     = 20
)

var (
	errLongName = fmt.Errorf("its name is longer than %d bytes; shorten it", MaxName)
	errDeep     = fmt.Errorf("it nests more than %d types deep; flatten it", MaxDepth)
)

// Compiler turns Go structs into layouts.
type Compiler struct {
	// Handle recognises the engine's own Ref and Const types, and names the
	// table of the second. A Ref is two uint32s, and a Const one uint16.
	Handle func(reflect.Type) (kind Kind, name string, ok bool)
	// Tags holds options, by field path, that override those in the source.
	Tags map[string]string

	root     string
	usedTags map[string]bool
	open     []reflect.Type
	outer    Direction // of the field being compiled
}

// fieldError names the field that an error is about.
type fieldError struct {
	path string
	err  error
}

func (e *fieldError) Error() string { return e.path + ": " + e.err.Error() }

// Compile reads a struct type and its tags.
func (c Compiler) Compile(goType reflect.Type) (*Layout, error) {
	c.root, c.usedTags, c.open = TypeName(goType), map[string]bool{}, []reflect.Type{goType}
	if goType.Kind() != reflect.Struct || c.root == "" {
		return nil, fmt.Errorf("%v is not a named struct; declare one like `type Health struct{ Points uint8 }`", goType)
	}
	t := &Type{Kind: Struct, goType: goType}
	if err := c.fields(t, c.root, false); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(c.Tags)) {
		if !c.usedTags[path] {
			return nil, fmt.Errorf("%s has no field %q to tag; name an exported field, like Pos or Stats.Speed", c.root, path)
		}
	}
	return newLayout(c.root, t)
}

// TypeName returns a type's name without package paths, which would tie the
// wire to where the source lives.
func TypeName(t reflect.Type) string {
	var name strings.Builder
	for rest := t.Name(); rest != ""; {
		end := strings.IndexAny(rest, "[],*(){}; ") + 1
		if end == 0 {
			end = len(rest)
		}
		word := rest[strings.LastIndexByte(rest[:end], '.')+1 : end]
		// The compiler numbers the types declared inside functions.
		word, number, _ := strings.Cut(word, "·")
		name.WriteString(word + strings.TrimLeft(number, "0123456789"))
		rest = rest[end:]
	}
	return name.String()
}

func (c *Compiler) fields(t *Type, path string, inCollection bool) error {
	hidden := 0
	for f := range t.goType.Fields() {
		field, sent, err := c.field(f, path+"."+f.Name, inCollection)
		if err != nil {
			if _, named := errors.AsType[*fieldError](err); !named {
				err = &fieldError{path + "." + f.Name, err}
			}
			return err
		}
		if sent {
			t.Fields = append(t.Fields, field)
		} else if !f.IsExported() && f.Tag.Get("net") != "-" {
			hidden++
		}
	}
	if hidden > 0 && len(t.Fields) == 0 {
		return &fieldError{path, errors.New(`it has only unexported fields, so nothing would be sent; export them or tag them net:"-"`)}
	}
	return nil
}

func (c *Compiler) field(f reflect.StructField, path string, inCollection bool) (field Field, sent bool, err error) {
	relative := strings.TrimPrefix(path, c.root+".")
	c.usedTags[relative] = true
	tag, tagged := c.Tags[relative]
	if !tagged {
		if tag, tagged = f.Tag.Lookup("net"); malformed(f.Tag) {
			return field, false, errors.New(`its tag is malformed; write one like net:"range=0..100", set off from others by a space`)
		}
	}
	switch {
	case strings.TrimSpace(tag) == "-":
		return field, false, nil
	case !f.IsExported() && !embedsStruct(f):
		if tagged {
			err = errors.New("an unexported field is never sent; export it, or remove its tag")
		}
		return field, false, err
	case len(f.Name) > MaxName:
		return field, false, errLongName
	}
	o, err := parseTag(tag)
	if err != nil {
		return field, false, err
	}
	field = Field{Name: f.Name, offset: f.Offset}
	if err := field.takeOptions(o, c.outer, inCollection); err != nil {
		return field, false, err
	}
	outer := c.outer
	c.outer = field.within(outer)
	field.Type, err = c.compile(f.Type, o, path, inCollection)
	if c.outer = outer; err != nil {
		return field, false, err
	}
	return field, true, cmp.Or(field.checkRole(), field.Type.checkSize())
}

// embedsStruct reports whether a field can promote exported fields.
func embedsStruct(f reflect.StructField) bool {
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return f.Anonymous && t.Kind() == reflect.Struct
}

func (f *Field) takeOptions(o options, outer Direction, inCollection bool) error {
	to, _ := o.take("to")
	from, _ := o.take("from")
	f.Once, f.FromOwner = o.flag("once"), from == "owner"
	audience := slices.Index(audienceNames[:], cmp.Or(to, "all"))
	switch {
	case from != "" && from != "owner" && from != "server":
		return fmt.Errorf("from=%s is not allowed; use from=owner or from=server", from)
	case from == "server" && outer.FromOwner:
		return errors.New("from=server is inside a field tagged from=owner; move from=owner to the fields that the owner writes")
	case to == "all" && outer.Audience != Everyone:
		return fmt.Errorf("to=all is inside a field tagged to=%v; keep one of them", outer.Audience)
	case to == "server" && !f.FromOwner && !outer.FromOwner:
		return errors.New(`to=server needs from=owner; for a field that stays on the server, use net:"-"`)
	case to == "server":
		audience = int(Owner) // who must learn of its start, and of overrides
	case audience < 0:
		return fmt.Errorf("to=%s is not allowed; use all, owner, team, others or server", to)
	}
	f.Audience = Audience(audience)
	if o.flag("position") {
		f.Role = Position
	} else if o.flag("rotation") {
		f.Role = Rotation
	}
	if f.Smooth, f.Press = o.flag("smooth"), o.flag("press"); inCollection && !f.isPlain() {
		return errors.New("to, from, once, position, rotation, smooth and press do not work inside an array, slice or map; tag the whole collection")
	}
	return nil
}

func (f *Field) isPlain() bool {
	return f.Direction == Direction{} && f.Role == NoRole && !f.Smooth && !f.Press
}

// holds reports whether a type, or any of its fields or an array's items, is of some kind.
func (t *Type) holds(wanted func(Kind) bool) bool {
	if t.Kind == Array {
		return t.Elem.holds(wanted)
	}
	return wanted(t.Kind) || slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.holds(wanted) })
}

func (f *Field) checkRole() error {
	switch kind := f.Type.Kind; {
	case f.Role == Position && kind != Vec2 && kind != Vec3:
		return errors.New("position needs a geom.Vec2 or geom.Vec3 itself, without unit; change the type or remove the option")
	case f.Role == Rotation && kind != Angle && kind != Quat:
		return errors.New("rotation needs a geom.Quat, or a geom.Angle without a range; change the type or remove the option")
	case f.Smooth && !f.Type.holds(Kind.blends):
		return errors.New("smooth needs a number, vector, rotation or colour, or an array or struct with one; change the type or remove the option")
	case f.Press && !f.Type.holds(func(k Kind) bool { return k == Bool }):
		return errors.New("press needs a bool, or an array or struct with one; change the type or remove the option")
	}
	return nil
}

func (c *Compiler) compile(goType reflect.Type, o options, path string, inCollection bool) (*Type, error) {
	if slices.Contains(c.open, goType) {
		return nil, fmt.Errorf("%v contains itself; flatten it, or link entities instead", goType)
	}
	if len(c.open) >= MaxDepth {
		return nil, errDeep
	}
	c.open = append(c.open, goType)
	defer func() { c.open = c.open[:len(c.open)-1] }()

	t := &Type{goType: goType}
	var err error
	if kind, name, ok := c.Handle(goType); ok {
		t.Kind, t.Name = kind, name
	} else if known, geomErr := c.geometry(t, o, path); known {
		err = geomErr
	} else {
		err = c.builtin(t, o, path, inCollection)
	}
	switch {
	case err != nil:
	case len(o) > 0:
		err = o.unclaimed(t)
	case len(t.Name) > MaxName:
		err = fmt.Errorf("%v: %w", goType, errLongName)
	}
	return t, err
}

func (c *Compiler) geometry(t *Type, o options, path string) (known bool, err error) {
	switch t.goType {
	case reflect.TypeFor[geom.Angle]():
		if _, ranged := o["range"]; ranged {
			return false, nil // a limited angle, such as a pitch, is a plain float
		}
		o.flag("angle")
		return true, o.turning(t, Angle, defaultAngleBits)
	case reflect.TypeFor[geom.Quat]():
		return true, o.turning(t, Quat, defaultUnitBits)
	case reflect.TypeFor[geom.Color]():
		// Options are refused, since fewer bits would clamp a channel, not scale it.
		t.Kind = Color
		return true, c.axes(t, options{"delta": "none"}, path)
	case reflect.TypeFor[geom.Vec2]():
		if t.Kind = Vec2; o.flag("unit") {
			return true, o.turning(t, Unit2, defaultAngleBits)
		}
	case reflect.TypeFor[geom.Vec3]():
		if t.Kind = Vec3; o.flag("unit") {
			return true, o.turning(t, Unit3, defaultUnitBits)
		}
	default:
		return false, nil
	}
	return true, c.axes(t, o, path)
}

// axes gives each member the same options, but for a range written per axis.
func (c *Compiler) axes(t *Type, o options, path string) error {
	ranges := strings.Split(o["range"], "/")
	if len(c.open) >= MaxDepth {
		return errDeep
	}
	if len(ranges) > 1 && len(ranges) != t.goType.NumField() {
		return fmt.Errorf("it has %d ranges for %d axes; give one for all, or one for each", len(ranges), t.goType.NumField())
	}
	var axis options
	for f := range t.goType.Fields() {
		if axis = maps.Clone(o); len(ranges) > 1 {
			axis["range"] = ranges[f.Index[0]]
		}
		inner := &Type{goType: f.Type}
		if err := c.builtin(inner, axis, path, true); err != nil {
			return err
		}
		t.Fields = append(t.Fields, Field{Name: f.Name, Type: inner, offset: f.Offset})
	}
	clear(o)
	maps.Copy(o, axis) // what no axis claimed
	return nil
}

func (o options) turning(t *Type, kind Kind, defaultBits int) error {
	n, err := o.integer("bits", defaultBits, 2, maxAngleBits)
	if err != nil {
		return err
	}
	t.Kind, t.Bits = kind, uint8(n)
	t.Delta, err = o.delta(DeltaLinear)
	return err
}

func (c *Compiler) builtin(t *Type, o options, path string, inCollection bool) (err error) {
	goType := t.goType
	codec, err := isCodec(goType)
	switch kind := goType.Kind(); {
	case err != nil:
		return err
	case codec:
		t.Kind, t.Name = Codec, TypeName(goType)
	case kind == reflect.Bool:
		t.Kind = Bool
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return o.compileInteger(t)
	case kind == reflect.Float32 || kind == reflect.Float64:
		return o.compileFloat(t)
	case kind == reflect.String:
		t.Kind = String
	case kind == reflect.Slice && goType.Elem() == reflect.TypeFor[byte]() && o["range"]+o["bits"]+o["elem.range"]+o["elem.bits"] == "":
		t.Kind = Bytes
	case kind == reflect.Array:
		t.Kind, t.Len = Array, goType.Len()
	case kind == reflect.Slice:
		t.Kind = Slice
	case kind == reflect.Map:
		t.Kind = Map
		if t.Key, err = c.compile(goType.Key(), o.under("key."), path, true); err != nil {
			return err
		}
		if !t.Key.validKey() {
			return fmt.Errorf("%v cannot be a map's key; use a bool, integer, string, entity or constant", goType.Key())
		}
	case kind == reflect.Struct:
		t.Kind = Struct
		return c.fields(t, path, inCollection)
	default:
		return cannotSend(goType)
	}
	if t.isBlob() {
		if t.Len, err = o.integer("max", defaultMax, 1, MaxSize); err != nil {
			return err
		}
	}
	if t.Kind >= Array {
		t.Elem, err = c.compile(goType.Elem(), o.forElements(), path, true)
	}
	return err
}

func (t *Type) validKey() bool {
	return t.Kind <= Uint || t.Kind == String || t.Kind == Ref || t.Kind == Const
}

func (o options) compileInteger(t *Type) (err error) {
	kind, width := t.goType.Kind(), t.goType.Bits()
	if t.Kind = Int; kind >= reflect.Uint {
		t.Kind = Uint
	}
	if kind == reflect.Int || kind == reflect.Uint {
		width = 64 // the schema must not depend on the platform
	}
	if err = o.integerRange(t, width); err != nil {
		return err
	}
	t.Delta, err = o.delta(DeltaLast)
	return err
}

func (o options) compileFloat(t *Type) (err error) {
	if o.flag("angle") {
		return o.turning(t, Angle, defaultAngleBits)
	}
	single := t.goType.Kind() == reflect.Float32
	text, ranged := o.take("range")
	if !ranged {
		if o["bits"]+o["step"] != "" {
			return errors.New("bits and step need a range; add one like range=0..100, add angle for a heading, or remove them for an exact float")
		}
		if t.Kind = Float64; single {
			t.Kind = Float32
		}
		t.Delta, err = o.delta(DeltaNone)
		return err
	}
	t.Kind = Quantized
	if err = o.floatRange(t, text, single); err != nil {
		return err
	}
	t.Delta, err = o.delta(DeltaLinear)
	return err
}
