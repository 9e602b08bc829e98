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
	q = q.Normalize()
	members := [4]float64{float64(q.X), float64(q.Y), float64(q.Z), float64(q.W)}
	largest := 3
	for i, v := range members {
		if math.Abs(v) > math.Abs(members[largest]) {
			largest = i
		}
	}
	out[0] = uint32(largest)
	scale := math.Copysign(math.Sqrt2, members[largest])
	for i := 1; i < 4; i++ {
		word, ok := lf.packSigned(min(max(float64(members[(largest+i)%4]*scale), -1), 1))
		if out[i] = word; !ok {
			lf.packQuat(geom.Quat{W: 1}, out)
			return false
		}
	}
	return true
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
