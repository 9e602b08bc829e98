package schema

import (
	"slices"
	"unsafe"
)

// Rounding gives a Go value what the other side would decode. It changes a value
// only once, so both sides of a prediction may round as often as they like.

// RoundWords rounds the fixed-size fields of the Go value at base.
func (l *Layout) RoundWords(base unsafe.Pointer) (misfit Misfit) {
	for _, p := range l.Parts {
		if !p.IsBlob() {
			var words Words
			if m := p.Pack(base, &words); m.Found() {
				misfit = m
			}
			p.Unpack(base, words[:])
		}
	}
	return misfit
}

// Round rounds all of its fields. It builds new slices and maps only where that can matter.
func (k *Packer) Round(l *Layout, base unsafe.Pointer) Misfit {
	misfit := l.RoundWords(base)
	for _, p := range l.Parts {
		if !p.IsBlob() || p.leaves[0].kind == Codec {
			continue
		}
		earlier := k.Misfit
		k.Misfit = Misfit{}
		if blob := k.Blob(p, base); k.Misfit.Found() || p.leaves[0].lossy() {
			_ = p.UnpackBlob(base, string(blob)) // a codec that rejects its own output leaves its field zero
		}
		if k.Misfit.Found() {
			misfit = k.Misfit
		}
		k.Misfit = earlier
	}
	return misfit
}

// Lossy reports whether rounding can change a fixed-size field that is within its range.
func (l *Layout) Lossy() bool { return l.lossy }

func (lf *leaf) lossy() bool {
	return lf.kind == Quantized || lf.kind >= Angle && lf.kind <= Quat ||
		slices.ContainsFunc(lf.elem, func(item leaf) bool { return item.lossy() })
}

// Identical reports whether a part is the same in two rounded Go values.
func (k *Packer) Identical(p *Part, a, b unsafe.Pointer) bool {
	if p.IsBlob() {
		return k.Same(p, a, b)
	}
	for i := range p.leaves {
		if lf := &p.leaves[i]; !lf.equal(unsafe.Add(a, lf.offset), unsafe.Add(b, lf.offset)) {
			// A few directions have two forms, which differ in the sign of a zero.
			return (lf.kind == Unit3 || lf.kind == Quat) && k.Same(p, a, b)
		}
	}
	return true
}

func (lf *leaf) bytesAt(at unsafe.Pointer) []byte { return unsafe.Slice((*byte)(at), lf.size) }

func (lf *leaf) equal(a, b unsafe.Pointer) bool {
	if lf.size == 4 {
		return *(*[4]byte)(a) == *(*[4]byte)(b)
	}
	return string(lf.bytesAt(a)) == string(lf.bytesAt(b))
}
