package schema

import (
	"math"

	"github.com/tickwire/tickwire/geom"
)

// Products are wrapped in float64() so that no platform fuses them into a sum,
// and all decode to the same bits.

// packSigned quantises a number from -1 to 1.
func (lf *leaf) packSigned(v float64) (word uint32, fits bool) {
	return round(float64((v+1)*(lf.steps/2)), lf.steps)
}

func (lf *leaf) signed(word uint32) float64 {
	return min(float64(word), lf.steps)/(lf.steps/2) - 1
}

// fold maps the lower half of an octahedron to the corners of a square, and back.
func fold(x, y float64) (float64, float64) {
	return math.Copysign(1-math.Abs(y), x), math.Copysign(1-math.Abs(x), y)
}

func (lf *leaf) packUnit3(v geom.Vec3, out []uint32) (fits bool) {
	x, y, z := float64(v.X), float64(v.Y), float64(v.Z)
	if sum := math.Abs(x) + math.Abs(y) + math.Abs(z); sum != 0 {
		x, y = x/sum, y/sum
	}
	if z < 0 {
		x, y = fold(x, y)
	}
	var xFits bool
	out[0], xFits = lf.packSigned(x)
	out[1], fits = lf.packSigned(y)
	return fits && xFits
}

func (lf *leaf) unit3(words []uint32) geom.Vec3 {
	x, y := lf.signed(words[0]), lf.signed(words[1])
	z := 1 - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x, y = fold(x, y)
	}
	length := math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z))
	return geom.V3(x/length, y/length, z/length)
}

// packQuat sends the three smallest members, which lie within ±1/√2.
func (lf *leaf) packQuat(q geom.Quat, out []uint32) (fits bool) {
	unit := q.Normalize()
	members := [4]float64{float64(unit.X), float64(unit.Y), float64(unit.Z), float64(unit.W)}
	largest := 3
	for i, v := range members {
		if math.Abs(v) > math.Abs(members[largest]) {
			largest = i
		}
	}
	// Decoding can leave the member that was left out just short of another.
	// Such a value must come back as it is, or rounding twice would move it.
	for i, v := range members {
		if i != largest && v > math.Abs(members[largest])-8/lf.steps && lf.packWithout(i, &members, out) && lf.quat(out) == q {
			return true
		}
	}
	if fits = lf.packWithout(largest, &members, out); !fits {
		lf.packWithout(3, &[4]float64{3: 1}, out)
	}
	return fits
}

func (lf *leaf) packWithout(omitted int, members *[4]float64, out []uint32) (fits bool) {
	out[0], fits = uint32(omitted), true
	scale := math.Copysign(math.Sqrt2, members[omitted])
	for i := 1; i < 4 && fits; i++ {
		out[i], fits = lf.packSigned(min(max(float64(members[(omitted+i)%4]*scale), -1), 1))
	}
	return fits
}

func (lf *leaf) quat(words []uint32) geom.Quat {
	var members [4]float64
	largest, rest := int(words[0]%4), 1.0
	for i := 1; i < 4; i++ {
		v := lf.signed(words[i]) / math.Sqrt2
		members[(largest+i)%4] = v
		rest -= float64(v * v)
	}
	if rest >= 0 {
		members[largest] = math.Sqrt(rest)
	} else { // the three are too long by themselves, as a peer may make them
		for i := range members {
			members[i] /= math.Sqrt(1 - rest)
		}
	}
	return geom.Quat{X: float32(members[0]), Y: float32(members[1]), Z: float32(members[2]), W: float32(members[3])}
}
