package schema

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/bits"
)

// Form is a value in its wire form, a part at a time.
type Form []PartForm

// PartForm is one part of a Form.
type PartForm struct {
	Words Words
	Blob  string
	// Hidden parts were not sent to this side.
	Hidden bool
}

// Form returns the wire form of the Go value at base.
func (k *Packer) Form(l *Layout, base unsafe.Pointer) Form {
	form := make(Form, len(l.Parts))
	for i, p := range l.Parts {
		if p.IsBlob() {
			form[i].Blob = string(k.Blob(p, base))
		} else {
			p.Pack(base, &form[i].Words)
		}
	}
	return form
}

// Decoder turns wire forms into plain values, with no need for their Go types.
type Decoder struct {
	// Ref and Const make the values of those kinds.
	Ref   func(index, generation uint32) any
	Const func(table string, id uint16) any
}

// A few bits can stand for many values, such as empty structs, so what one
// call builds is bounded. A plain value costs one, or about 32 bytes.
const (
	maxDecoded = 1 << 21
	mapCost    = 12
)

// decoding is one call of a Decoder.
type decoding struct {
	Decoder
	spent int
}

// Fields returns a value's fields by name, without those that are hidden. A
// collection ends early if it is malformed, or too large to build.
func (d Decoder) Fields(l *Layout, form Form) map[string]any {
	call, values := decoding{Decoder: d}, make([]any, l.leaves)
	for i, p := range l.Parts {
		for j := 0; j < len(p.leaves) && !form[i].Hidden; j++ {
			switch lf := &p.leaves[j]; {
			case lf.count > 0:
				values[lf.order] = d.scalar(lf, form[i].Words[lf.word:])
			case lf.t.Elem == nil:
				values[lf.order] = lf.bytesValue(form[i].Blob)
			default:
				r := blobReader(form[i].Blob)
				values[lf.order] = call.items(&r, lf)
			}
		}
	}
	return call.fields(l.Type, &values)
}

// Value returns the fields of a pointer to the layout's Go type, or of a
// bits.Reader that is at what Packer.Write wrote.
func (d Decoder) Value(l *Layout, value any) map[string]any {
	if r, ok := value.(bits.Reader); ok {
		return d.Read(&r, l)
	}
	return d.Fields(l, new(Packer).Form(l, reflect.ValueOf(value).UnsafePointer()))
}

// Read returns the fields of what Packer.Write wrote. The reader fails if they
// are malformed, or too large to build.
func (d Decoder) Read(r *bits.Reader, l *Layout) map[string]any {
	call, values := decoding{Decoder: d}, make([]any, l.leaves)
	for _, p := range l.Parts {
		for i := range p.leaves {
			values[p.leaves[i].order] = call.read(r, &p.leaves[i])
		}
	}
	return call.fields(l.Type, &values)
}

func (d *decoding) read(r *bits.Reader, lf *leaf) any {
	switch {
	case lf.count > 0:
		words := lf.readWords(r)
		return d.scalar(lf, words[:])
	case lf.t.Elem == nil:
		return lf.bytesValue(r.Text(lf.t.Len))
	default:
		return d.items(r, lf)
	}
}

func (d *decoding) items(r *bits.Reader, lf *leaf) any {
	var table map[any]any
	if lf.kind == Map {
		table, d.spent = map[any]any{}, d.spent+mapCost
	}
	var values []any
	list := []any{}
	for n := 0; r.Bool(); n++ {
		if n == lf.t.Len || d.spent > maxDecoded {
			r.Fail()
			break
		}
		var key any
		if values = values[:0]; table != nil {
			key, d.spent = d.read(r, &lf.key[0]), d.spent+2
		}
		for i := range lf.elem {
			values = append(values, d.read(r, &lf.elem[i]))
		}
		if r.Failed() {
			break
		}
		if rest := values; table != nil {
			table[key] = d.assemble(lf.t.Elem, &rest)
		} else {
			list = append(list, d.assemble(lf.t.Elem, &rest))
		}
	}
	if table != nil {
		return table
	}
	return list
}

func (lf *leaf) bytesValue(data string) any {
	if lf.kind == String {
		return data
	}
	return []byte(data)
}

func (d Decoder) scalar(lf *leaf, words []uint32) any {
	switch lf.kind {
	case Bool:
		return words[0] != 0
	case Int:
		return int64(lf.integer(words))
	case Uint:
		return lf.integer(words)
	case Quantized:
		return lf.float(words[0])
	case Float32:
		return float64(math.Float32frombits(words[0]))
	case Float64:
		return math.Float64frombits(uint64(words[0]) | uint64(words[1])<<32)
	case Angle:
		return geom.Angle(lf.float(words[0]))
	case Unit2:
		return geom.Angle(lf.float(words[0])).Dir()
	case Unit3:
		return lf.unit3(words)
	case Quat:
		return lf.quat(words)
	case Ref:
		return d.Ref(words[0], words[1])
	default:
		return d.Const(lf.t.Name, uint16(words[0]))
	}
}

// assemble builds a value from the first of the leaves' values, and takes those
// away. It returns nil if they are all hidden.
func (d *decoding) assemble(t *Type, values *[]any) any {
	d.spent++
	before := *values
	var whole any
	switch t.Kind {
	case Struct:
		whole = d.fields(t, values)
	case Array:
		items := make([]any, t.Len)
		for i := range items {
			items[i] = d.assemble(t.Elem, values)
		}
		whole = items
	case Vec2, Vec3, Color:
		whole, *values = vector(t.Kind, before[:len(t.Fields)]), before[len(t.Fields):]
	default:
		whole, *values = before[0], before[1:]
	}
	used := before[:len(before)-len(*values)]
	if len(used) > 0 && !slices.ContainsFunc(used, func(v any) bool { return v != nil }) {
		return nil
	}
	return whole
}

func (d *decoding) fields(t *Type, values *[]any) map[string]any {
	d.spent += mapCost + len(t.Fields)
	fields := make(map[string]any, len(t.Fields))
	for _, f := range t.Fields {
		if v := d.assemble(f.Type, values); v != nil {
			fields[f.Name] = v
		}
	}
	return fields
}

func vector(kind Kind, members []any) any {
	var axes [4]float64
	for i, member := range members {
		switch v := member.(type) {
		case float64:
			axes[i] = v
		case uint64:
			axes[i] = float64(uint8(v))
		case geom.Angle:
			axes[i] = float64(v)
		}
	}
	switch kind {
	case Vec2:
		return geom.V2(axes[0], axes[1])
	case Vec3:
		return geom.V3(axes[0], axes[1], axes[2])
	default:
		return geom.Color{R: uint8(axes[0]), G: uint8(axes[1]), B: uint8(axes[2]), A: uint8(axes[3])}
	}
}

// RoleValue picks the field with a role out of what Fields returned.
func RoleValue(t *Type, role Role, fields map[string]any) any {
	for _, f := range t.Fields {
		if f.Role == role {
			return fields[f.Name]
		}
		if inner, ok := fields[f.Name].(map[string]any); ok {
			if v := RoleValue(f.Type, role, inner); v != nil {
				return v
			}
		}
	}
	return nil
}

// Unpack sets the Go value at base from its wire form.
func (l *Layout) Unpack(base unsafe.Pointer, form Form) (err error) {
	for i, p := range l.Parts {
		switch {
		case form[i].Hidden:
			p.Zero(base)
		case p.IsBlob():
			err = errors.Join(err, p.UnpackBlob(base, form[i].Blob))
		default:
			p.Unpack(base, form[i].Words[:])
		}
	}
	return err
}
