package schema

import (
	"errors"
	"fmt"
	"unsafe"
)

// Flat is a layout with no blobs, as one run of words.
type Flat struct {
	Words []Word
	// Buttons are the places of its bools, and Presses of those tagged press.
	Buttons, Presses []int

	parts []*Part
}

// Flatten fails if the layout has a blob.
func (l *Layout) Flatten() (*Flat, error) {
	f := &Flat{parts: l.Parts}
	for _, p := range l.Parts {
		if p.IsBlob() {
			return &Flat{}, fmt.Errorf("%s has no fixed size; use an array, or send it as an event", p.Name())
		}
		for i := range p.leaves {
			switch lf, at := &p.leaves[i], len(f.Words)+int(p.leaves[i].word); {
			case lf.press:
				f.Presses = append(f.Presses, at)
			case lf.kind == Bool:
				f.Buttons = append(f.Buttons, at)
			}
		}
		f.Words = append(f.Words, p.Words...)
	}
	return f, nil
}

// Pack quantises the Go value at base.
func (f *Flat) Pack(base unsafe.Pointer, out []uint32) (misfit Misfit) {
	for _, p := range f.parts {
		var words Words
		if m := p.Pack(base, &words); m.Found() {
			misfit = m
		}
		out = out[copy(out, words[:len(p.Words)]):]
	}
	return misfit
}

// Unpack sets the Go value at base. A field that the guard refuses is zero.
func (f *Flat) Unpack(base unsafe.Pointer, words []uint32, guard *Guard) (err error) {
	for _, p := range f.parts {
		p.Unpack(base, words)
		for i := range p.leaves {
			if lf := &p.leaves[i]; lf.kind == Ref || lf.kind == Float32 || lf.kind == Float64 {
				var checked [4]uint32
				copy(checked[:lf.count], words[lf.word:])
				if refused := guard.check(lf, &checked); refused != nil {
					err = errors.Join(err, refused)
				}
				lf.unpack(unsafe.Add(base, lf.offset), checked[:])
			}
		}
		words = words[len(p.Words):]
	}
	return err
}

// Release clears the presses in the Go value at base.
func (f *Flat) Release(base unsafe.Pointer) {
	for _, p := range f.parts {
		for i := range p.leaves {
			if lf := &p.leaves[i]; lf.press {
				*(*bool)(unsafe.Add(base, lf.offset)) = false
			}
		}
	}
}

// Pressed returns the path of a field tagged press, or "".
func (l *Layout) Pressed() string {
	for _, p := range l.Parts {
		for i := range p.leaves {
			if p.leaves[i].press {
				return p.leaves[i].path
			}
		}
	}
	return ""
}
