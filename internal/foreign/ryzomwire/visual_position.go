package ryzomwire

import (
	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

const (
	positionBits = 48
	// The two low bits of a packed Z.
	relativeFlag, interiorFlag = 1, 2
)

// Position is in millimetres.
type Position struct {
	X, Y, Z            int32
	Relative, Interior bool
}

// Packed is a position as it is sent: in steps of 16 mm, modulo 65,536.
type Packed struct{ X, Y, Z uint16 }

// Pack rounds X and Y down to 16 mm, and Z to the nearest 64.
func (p Position) Pack() Packed {
	z := uint16(p.Z>>4+2) &^ (relativeFlag | interiorFlag)
	if p.Relative {
		z |= relativeFlag
	}
	if p.Interior {
		z |= interiorFlag
	}
	return Packed{X: uint16(p.X >> 4), Y: uint16(p.Y >> 4), Z: z}
}

// Unpack returns the position nearest to a reference, as the original client does.
// That leaves the flags in Z, and a relative position as its three numbers, unscaled.
func (p Packed) Unpack(referenceX, referenceY int32) Position {
	at := Position{Relative: p.Z&relativeFlag != 0, Interior: p.Z&interiorFlag != 0}
	if at.Relative {
		at.X, at.Y, at.Z = int32(p.X), int32(p.Y), int32(p.Z)
		return at
	}
	at.X, at.Y = unpackNear(p.X, referenceX), unpackNear(p.Y, referenceY)
	at.Z = 16*int32(int16(p.Z)) + int32(p.Z&interiorFlag)
	return at
}

func unpackNear(steps uint16, reference int32) int32 {
	base := reference >> 4
	return 16 * (base + int32(int16(steps-uint16(base))))
}

// Write writes the 48 bits.
func (p Packed) Write(w *bitstream.Writer) {
	w.Bits(uint64(p.X)<<32|uint64(p.Y)<<16|uint64(p.Z), positionBits)
}

// ReadPacked reads the 48 bits.
func ReadPacked(r *bitstream.Reader, t *trace.Trace) Packed {
	v := visualReader{r, t}
	p := Packed{X: uint16(v.number("x16", 16)), Y: uint16(v.number("y16", 16)), Z: uint16(v.number("z16", 16))}
	if flags := p.Z & (relativeFlag | interiorFlag); flags != 0 {
		t.Note([...]string{1: "relative", "interior", "relative, interior"}[flags])
	}
	return p
}
