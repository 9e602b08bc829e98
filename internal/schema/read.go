package schema

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/tickwire/tickwire/internal/bits"
)

// ErrMalformed means that data does not follow its schema.
var ErrMalformed = errors.New("the data does not follow the schema")

// UnpackBlob sets a blob part of the Go value at base. It builds new slices
// and maps, so earlier copies of the value stay as they were.
func (p *Part) UnpackBlob(base unsafe.Pointer, blob string) error {
	lf := &p.leaves[0]
	at := unsafe.Add(base, lf.offset)
	if lf.t.Elem == nil {
		return lf.storeBytes(at, blob)
	}
	r := blobReader(blob)
	return lf.readItems(&r, at, nil)
}

func blobReader(blob string) bits.Reader {
	return bits.NewReader(unsafe.Slice(unsafe.StringData(blob), len(blob)))
}

// Guard checks values that come from a client. A nil Guard checks nothing.
type Guard struct {
	// Sees reports whether the client may name an entity.
	Sees func(index, generation uint32) bool
	// Unseen is set when it named another. That reference is read as none.
	Unseen bool
}

func (g *Guard) check(lf *leaf, words *[4]uint32) error {
	switch {
	case g == nil:
	case lf.kind == Ref && words[0]|words[1] != 0 && !g.Sees(words[0], words[1]):
		g.Unseen, *words = true, [4]uint32{}
	case lf.kind == Float32 && words[0]>>23&0xff == 0xff, lf.kind == Float64 && words[1]>>20&0x7ff == 0x7ff:
		*words = [4]uint32{}
		return fmt.Errorf("%s is not a finite number", lf.path)
	}
	return nil
}

// Read sets the chosen parts of the Go value at base from what Packer.Write wrote.
func (l *Layout) Read(r *bits.Reader, chosen func(*Part) bool, base unsafe.Pointer, guard *Guard) (err error) {
	for i := 0; i < len(l.Parts) && err == nil; i++ {
		if chosen(l.Parts[i]) {
			err = readLeaves(r, l.Parts[i].leaves, base, guard)
		}
	}
	return err
}

// ReadChanges applies what Packer.WriteChanges wrote to the Go value at base,
// and fails at a field in a part that is not allowed.
func (l *Layout) ReadChanges(r *bits.Reader, allowed func(*Part) bool, base unsafe.Pointer, guard *Guard) error {
	for _, p := range l.Parts {
		for i := range p.leaves {
			if !r.Bool() {
				continue
			}
			if !allowed(p) {
				return fmt.Errorf("%s may not be changed", p.leaves[i].path)
			}
			if err := readLeaves(r, p.leaves[i:i+1], base, guard); err != nil {
				return err
			}
		}
	}
	if r.Failed() {
		return ErrMalformed
	}
	return nil
}

// Copy sets the part's fields at to from those at from, sharing their slices and maps.
func (p *Part) Copy(to, from unsafe.Pointer) {
	for i := range p.leaves {
		lf := &p.leaves[i]
		if dst, src := unsafe.Add(to, lf.offset), unsafe.Add(from, lf.offset); lf.count > 0 {
			copy(unsafe.Slice((*byte)(dst), lf.size), unsafe.Slice((*byte)(src), lf.size))
		} else {
			reflect.NewAt(lf.t.goType, dst).Elem().Set(reflect.NewAt(lf.t.goType, src).Elem())
		}
	}
}

func readLeaves(r *bits.Reader, leaves []leaf, base unsafe.Pointer, guard *Guard) (err error) {
	for i := 0; i < len(leaves) && err == nil; i++ {
		lf := &leaves[i]
		switch at := unsafe.Add(base, lf.offset); {
		case lf.count > 0:
			words := lf.readWords(r)
			err = guard.check(lf, &words)
			lf.unpack(at, words[:])
		case lf.t.Elem == nil:
			err = lf.storeBytes(at, r.Text(lf.t.Len))
		default:
			err = lf.readItems(r, at, guard)
		}
	}
	if err == nil && r.Failed() {
		return ErrMalformed
	}
	return err
}

func (lf *leaf) readWords(r *bits.Reader) (words [4]uint32) {
	for i, word := range lf.words {
		words[i] = uint32(r.Read(uint(word.Bits)))
	}
	return words
}

func (lf *leaf) storeBytes(at unsafe.Pointer, data string) error {
	switch lf.kind {
	case String:
		*(*string)(at) = data
	case Bytes:
		*(*[]byte)(at) = append([]byte(nil), data...)
	default:
		return lf.unmarshal(at, data)
	}
	return nil
}

// unmarshal does not let a packet panic the process through a game's codec.
func (lf *leaf) unmarshal(at unsafe.Pointer, data string) (err error) {
	codec := reflect.NewAt(lf.t.goType, at)
	if codec.Elem().SetZero(); data == "" {
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its codec panicked: %v", cause)
		}
		if err != nil {
			codec.Elem().SetZero()
			err = fmt.Errorf("%s: %w", lf.path, err)
		}
	}()
	return codec.Interface().(encoding.BinaryUnmarshaler).UnmarshalBinary([]byte(data))
}

func (lf *leaf) readItems(r *bits.Reader, at unsafe.Pointer, guard *Guard) error {
	target := reflect.NewAt(lf.t.goType, at).Elem()
	target.SetZero()
	for n := 0; r.Bool(); n++ {
		if n == lf.t.Len {
			return ErrMalformed
		}
		if lf.kind == Slice {
			target.Grow(1)
			target.SetLen(n + 1)
			if err := readLeaves(r, lf.elem, target.Index(n).Addr().UnsafePointer(), guard); err != nil {
				return err
			}
			continue
		}
		key, elem := reflect.New(lf.t.Key.goType), reflect.New(lf.t.Elem.goType)
		if err := errors.Join(readLeaves(r, lf.key, key.UnsafePointer(), guard), readLeaves(r, lf.elem, elem.UnsafePointer(), guard)); err != nil {
			return err
		}
		if n == 0 {
			target.Set(reflect.MakeMap(lf.t.goType))
		}
		target.SetMapIndex(key.Elem(), elem.Elem())
	}
	if r.Failed() {
		return ErrMalformed
	}
	return nil
}
