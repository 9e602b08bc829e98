package schema

import (
	"bytes"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/tickwire/tickwire/internal/bits"
)

// Packer is scratch space for encoding. The zero value is ready to use.
type Packer struct {
	// Misfit is the last one met. The caller clears it.
	Misfit Misfit

	stream, other bits.Writer
	codec         []byte
}

// Blob encodes a blob part of the Go value at base. The result is valid until
// the next call, or until the value changes.
func (k *Packer) Blob(p *Part, base unsafe.Pointer) []byte {
	lf := &p.leaves[0]
	at := unsafe.Add(base, lf.offset)
	if lf.t.Elem == nil {
		return k.bytes(lf, at)
	}
	k.stream.Reset()
	k.items(&k.stream, lf, at)
	return k.stream.Bytes()
}

// Write appends the fields of the chosen parts of the Go value at base.
func (k *Packer) Write(w *bits.Writer, l *Layout, chosen func(*Part) bool, base unsafe.Pointer) {
	for _, p := range l.Parts {
		if chosen(p) {
			k.leaves(w, p.leaves, base)
		}
	}
}

// WriteChanges appends a bit for each field, followed by its value if that
// differs between two Go values.
func (k *Packer) WriteChanges(w *bits.Writer, l *Layout, before, after unsafe.Pointer) {
	for _, p := range l.Parts {
		for i := range p.leaves {
			same := k.same(p.leaves[i:i+1], before, after)
			if w.Bool(!same); !same {
				k.leaves(w, p.leaves[i:i+1], after)
			}
		}
	}
}

// CopyChanges sets the fields at to that differ between two other Go values,
// sharing the second's slices and maps.
func (k *Packer) CopyChanges(l *Layout, to, before, after unsafe.Pointer) {
	for _, p := range l.Parts {
		for i := range p.leaves {
			if one := (Part{leaves: p.leaves[i : i+1]}); !k.same(one.leaves, before, after) {
				one.Copy(to, after)
			}
		}
	}
}

// Same reports whether a part has the same wire form in two Go values.
func (k *Packer) Same(p *Part, a, b unsafe.Pointer) bool { return k.same(p.leaves, a, b) }

// Differing returns the path of a part's first field that has not, or "".
func (k *Packer) Differing(p *Part, a, b unsafe.Pointer) string {
	for i := range p.leaves {
		if !k.same(p.leaves[i:i+1], a, b) {
			return p.leaves[i].path
		}
	}
	return ""
}

func (k *Packer) same(leaves []leaf, a, b unsafe.Pointer) bool {
	misfit := k.Misfit
	k.stream.Reset()
	k.other.Reset()
	k.leaves(&k.stream, leaves, a)
	k.leaves(&k.other, leaves, b)
	k.Misfit = misfit
	return bytes.Equal(k.stream.Bytes(), k.other.Bytes())
}

func (k *Packer) leaves(w *bits.Writer, leaves []leaf, base unsafe.Pointer) {
	for i := range leaves {
		lf := &leaves[i]
		switch at := unsafe.Add(base, lf.offset); {
		case lf.count > 0:
			var words [4]uint32
			if !lf.pack(at, words[:]) {
				k.Misfit = Misfit{leaf: lf}
			}
			for j, word := range lf.words {
				w.Write(uint64(words[j]), uint(word.Bits))
			}
		case lf.t.Elem == nil:
			data := k.bytes(lf, at)
			w.Count(uint32(len(data)))
			w.Bits(data, 8*len(data))
		default:
			k.items(w, lf, at)
		}
	}
}

func (k *Packer) bytes(lf *leaf, at unsafe.Pointer) []byte {
	var data []byte
	var err error
	switch lf.kind {
	case String:
		data = unsafe.Slice(unsafe.StringData(*(*string)(at)), len(*(*string)(at)))
	case Bytes:
		data = *(*[]byte)(at)
	default:
		switch codec := reflect.NewAt(lf.t.goType, at).Interface().(type) {
		case encoding.BinaryAppender:
			data, err = codec.AppendBinary(k.codec[:0])
			k.codec = data
		case encoding.BinaryMarshaler:
			data, err = codec.MarshalBinary()
		}
		if err == nil && len(data) > lf.t.Len {
			err = fmt.Errorf("its codec wrote %d bytes; raise max=%d", len(data), lf.t.Len)
		}
	}
	if err != nil {
		k.Misfit = Misfit{lf, err}
		return nil
	}
	n := k.limit(lf, len(data))
	for lf.kind == String && n > 0 && n < len(data) && !utf8.RuneStart(data[n]) {
		n--
	}
	return data[:n]
}

func (k *Packer) limit(lf *leaf, n int) int {
	if n > lf.t.Len {
		k.Misfit = Misfit{leaf: lf}
	}
	return min(n, lf.t.Len)
}

// items writes a one before each item and a zero after the last. Unlike a
// count in front, that leaves the start unchanged when an item is appended.
func (k *Packer) items(w *bits.Writer, lf *leaf, at unsafe.Pointer) {
	if lf.kind == Map {
		k.entries(w, lf, reflect.NewAt(lf.t.goType, at).Elem())
	} else {
		items, size := *(*[]struct{})(at), lf.t.Elem.goType.Size()
		for i := range k.limit(lf, len(items)) {
			w.Bool(true)
			k.leaves(w, lf.elem, unsafe.Add(unsafe.Pointer(unsafe.SliceData(items)), uintptr(i)*size))
		}
	}
	w.Bool(false)
}

// entries sorts by encoded bytes, so that equal maps give equal blobs.
func (k *Packer) entries(w *bits.Writer, lf *leaf, m reflect.Value) {
	if m.Len() == 0 {
		return
	}
	type entry struct{ start, end, width int }
	var all bits.Writer
	entries := make([]entry, 0, m.Len())
	key, elem := reflect.New(lf.t.Key.goType), reflect.New(lf.t.Elem.goType)
	for iter := m.MapRange(); iter.Next(); {
		start := all.Len()
		key.Elem().SetIterKey(iter)
		elem.Elem().SetIterValue(iter)
		k.leaves(&all, lf.key, key.UnsafePointer())
		k.leaves(&all, lf.elem, elem.UnsafePointer())
		width := all.Len() - start
		all.Write(0, uint(-width&7))
		entries = append(entries, entry{start / 8, all.Len() / 8, width})
	}
	data := all.Bytes()
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(data[a.start:a.end], data[b.start:b.end]) })
	for _, e := range entries[:k.limit(lf, len(entries))] {
		w.Bool(true)
		w.Bits(data[e.start:], e.width)
	}
}
