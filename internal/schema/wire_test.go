package schema

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/tickwire/tickwire/internal/bits"
)

func arena(t testing.TB) *Schema {
	small := []*Layout{layoutOf[stats](t, nil)}
	return &Schema{
		Game: "arena", Components: []*Layout{layoutOf[everything](t, nil), small[0]}, Kinds: []string{"orc", "elf"},
		Tables: small, Inputs: []*Layout{boxed[int8](t, "")}, Events: small, EventLanes: []uint8{2},
		Requests: []*Layout{boxed[bool](t, "")}, Replies: small, CommandLanes: [256]uint8{7: 4},
	}
}

func encode(s *Schema) []byte {
	var w bits.Writer
	s.Write(&w)
	return w.Bytes()
}

func TestSchemaSurvivesTheWire(t *testing.T) {
	sent := arena(t)
	data := encode(sent)
	got, err := Read(readerOf(data))
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, Compare(sent, got), nil)
	wantEqual(t, encode(got), data)
	plan := func(l *Layout) (parts []Part) {
		for _, p := range l.Parts {
			parts = append(parts, Part{Words: p.Words, MaxBytes: p.MaxBytes, Direction: p.Direction})
		}
		return parts
	}
	wantEqual(t, plan(got.Components[0]), plan(sent.Components[0]))
	for n := 0; n < len(data); n += 7 {
		_, err := Read(readerOf(data[:n]))
		wantError(t, err, "malformed")
	}
}

var (
	boolType  = &Type{Kind: Bool}
	emptyType = &Type{Kind: Struct}
)

func structOf(name string, t *Type) *Type {
	return &Type{Kind: Struct, Fields: []Field{{Name: name, Type: t}}}
}

func arrayOf(n int, t *Type) *Type { return &Type{Kind: Array, Len: n, Elem: t} }
func sliceOf(n int, t *Type) *Type { return &Type{Kind: Slice, Len: n, Elem: t} }

func nest(depth int, name string, t *Type) *Type {
	for range depth {
		t = structOf(name, t)
	}
	return t
}

func wide(n int, t *Type) *Type {
	whole := &Type{Kind: Struct}
	for i := range n {
		whole.Fields = append(whole.Fields, Field{Name: fmt.Sprint(i), Type: t})
	}
	return whole
}

// holding encodes a schema of n components, each with one field.
func holding(n int, t *Type) []byte {
	var s Schema
	for i := range n {
		s.Components = append(s.Components, &Layout{Name: fmt.Sprint("C", i), Type: structOf("V", t)})
	}
	return encode(&s)
}

func TestImpossibleSchemasAreRefused(t *testing.T) {
	owned := Field{Type: boolType, Direction: Direction{Audience: Owner}}
	contradictory := Field{Name: "line\nbreak", Type: boolType, Direction: Direction{Once: true, FromOwner: true}}
	for name, data := range map[string][]byte{
		"unknown kind":           holding(1, &Type{Kind: kinds}),
		"unknown delta":          holding(1, &Type{Kind: Int, Delta: deltas}),
		"no steps":               holding(1, &Type{Kind: Quantized, Hi: 1}),
		"empty range":            holding(1, &Type{Kind: Quantized, Span: 1}),
		"one-bit quaternion":     holding(1, &Type{Kind: Quat, Bits: 1}),
		"struct as key":          holding(1, &Type{Kind: Map, Key: emptyType, Elem: boolType}),
		"vector without axes":    holding(1, &Type{Kind: Vec3}),
		"vector of structs":      holding(1, &Type{Kind: Vec2, Fields: wide(2, emptyType).Fields}),
		"duplicate field":        holding(1, &Type{Kind: Struct, Fields: []Field{{Type: boolType}, {Type: emptyType}}}),
		"direction in an array":  holding(1, arrayOf(2, &Type{Kind: Struct, Fields: []Field{owned}})),
		"role on a bool":         holding(1, &Type{Kind: Struct, Fields: []Field{{Type: boolType, Role: Position}}}),
		"contradiction":          holding(1, &Type{Kind: Struct, Fields: []Field{contradictory}}),
		"too deep":               holding(1, nest(MaxDepth, "N", boolType)),
		"too large":              holding(1, sliceOf(MaxSize, sliceOf(MaxSize, boolType))),
		"arrays of nothing":      holding(1, arrayOf(MaxSize, arrayOf(MaxSize, arrayOf(MaxSize, emptyType)))),
		"too many values in all": holding(9, arrayOf(16000, emptyType)),
		"types behind no items":  holding(1, arrayOf(0, wide(400, wide(400, boolType)))),
	} {
		if _, err := Read(readerOf(data)); err == nil || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got the error %v", name, err)
		}
	}
}

// maxAllocated bounds one call's allocations, garbage included, and so its time.
const maxAllocated = 256 << 20

func bounded(t *testing.T, call func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call()
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > maxAllocated {
		t.Fatalf("it allocated %d MiB", (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}

// decodeAll reads a schema, and then the blob as its first component.
func decodeAll(t *testing.T, description, blob []byte) (err error) {
	var s *Schema
	if bounded(t, func() { s, err = Read(readerOf(description)) }); err != nil || len(s.Components) == 0 {
		return err
	}
	wantEqual(t, Compare(s, s), nil)
	l, words, text := s.Components[0], readerOf(blob), string(blob)
	form := make(Form, len(l.Parts))
	for i, p := range l.Parts {
		form[i] = PartForm{Blob: text[:min(len(text), p.MaxBytes)], Hidden: p.Audience == Team}
		for j, w := range p.Words {
			form[i].Words[j] = uint32(words.Read(uint(w.Bits)))
		}
	}
	bounded(t, func() { RoleValue(l.Type, Position, decoder.Fields(l, form)) })
	bounded(t, func() { decoder.Read(readerOf(blob), l) })
	return nil
}

func TestSmallInputsCannotTakeMuchMemory(t *testing.T) {
	long, ones := strings.Repeat("n", MaxName), bytes.Repeat([]byte{0xff}, 1<<16)
	for name, description := range map[string][]byte{
		"long paths to many values": holding(8, nest(13, long, arrayOf(16000, boolType))),
		"items that take no bits":   holding(1, sliceOf(MaxSize, arrayOf(120, arrayOf(120, emptyType)))),
		"deep items":                holding(1, sliceOf(MaxSize, nest(13, long, boolType))),
	} {
		t.Run(name, func(t *testing.T) { wantEqual(t, decodeAll(t, description, ones), nil) })
	}
}

func FuzzForeignSchema(f *testing.F) {
	data, _ := streamOf(layoutOf[everything](f, nil), AnyPart, sample())
	f.Add(encode(arena(f)), data)
	for _, t := range []*Type{
		nest(13, "name", arrayOf(9, boolType)),
		sliceOf(MaxSize, arrayOf(3, arrayOf(3, emptyType))),
		arrayOf(3, &Type{Kind: Map, Len: 99, Key: &Type{Kind: Ref}, Elem: sliceOf(9, wide(3, emptyType))}),
	} {
		f.Add(holding(2, t), bytes.Repeat([]byte{0xff}, 64))
	}
	f.Fuzz(func(t *testing.T, description, blob []byte) {
		_ = decodeAll(t, description, blob) // refusing is fine
	})
}

func FuzzTypedRead(f *testing.F) {
	l := layoutOf[everything](f, map[string]string{"Born": "-"})
	data, _ := streamOf(l, AnyPart, sample())
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		var got everything
		r, guard := readerOf(data), Guard{Sees: func(uint32, uint32) bool { return true }}
		if l.Read(readerOf(data), AnyPart, unsafe.Pointer(&got), &guard) != nil {
			return
		}
		if decoder.Read(r, l); r.Failed() {
			t.Error("the Decoder refused what the typed path accepted")
		}
		if _, misfit := streamOf(l, AnyPart, got); misfit.Found() && got.Word.text != "fail" {
			t.Errorf("a peer made a value that does not fit: %v", misfit.Err())
		}
	})
}
