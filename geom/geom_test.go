package geom

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"testing"
)

func TestExactResults(t *testing.T) {
	for name, c := range map[string]struct{ got, want any }{
		"Vec2.Add":         {V2(1, 2).Add(V2(3, 5)), Vec2{4, 7}},
		"Vec2.Sub":         {V2(1, 2).Sub(V2(3, 5)), Vec2{-2, -3}},
		"Vec2.Dot":         {V2(1, 2).Dot(V2(3, 5)), float32(13)},
		"Vec2.Dist":        {V2(1, 2).Dist(V2(4, 6)), float32(5)},
		"Vec2.Lerp":        {V2(1, 2).Lerp(V2(5, 10), 0.25), Vec2{2, 4}},
		"Vec2.Vec3":        {V2(1, 2).Vec3(), Vec3{1, 2, 0}},
		"Vec3.Dot":         {V3(1, 2, 3).Dot(V3(4, 5, 6)), float32(32)},
		"Vec3.Cross":       {V3(1, 2, 3).Cross(V3(4, 5, 7)), Vec3{-1, 5, -3}},
		"Vec3.Dist":        {V3(1, 1, 1).Dist(V3(3, 4, 7)), float32(7)},
		"Vec3.Lerp":        {V3(1, 2, 3).Lerp(V3(2, 4, 6), 2), Vec3{3, 6, 9}},
		"Vec3.XY":          {V3(1, 2, 3).XY(), Vec2{1, 2}},
		"huge length":      {V2(0x3p100, 0x4p100).Len(), float32(0x5p100)},
		"tiny normalised":  {V3(0, -1e-44, 0).Normalize(), Vec3{0, -1, 0}},
		"zero Vec2":        {Vec2{}.Normalize(), Vec2{}},
		"zero Vec3":        {Vec3{}.Normalize(), Vec3{}},
		"Quat.Normalize":   {Quat{3, -3, 3, 3}.Normalize(), Quat{0.5, -0.5, 0.5, 0.5}},
		"zero Quat":        {Quat{}.Normalize(), Quat{W: 1}},
		"zero Quat.Rotate": {Quat{}.Rotate(V3(1, 2, 3)), Vec3{1, 2, 3}},
		"zero Quat.Mul":    {Quat{}.Mul(Quat{X: 1}).Mul(Quat{}), Quat{X: 1}},
		"zero axis":        {AxisAngle(Vec3{}, 1), Quat{W: 1}},
	} {
		if c.got != c.want {
			t.Errorf("%s = %v, want %v", name, c.got, c.want)
		}
	}
}

// randomVec3 is built from integers, so that it is itself the same on every platform.
func randomVec3(source *rand.PCG) Vec3 {
	return V3(int32(source.Uint64()), int32(source.Uint64()), int32(source.Uint64())).Scale(0x1p-28)
}

func TestRotationsAgree(t *testing.T) {
	source := rand.NewPCG(3, 4)
	for range 1000 {
		v, angles := randomVec3(source), randomVec3(source)
		a := Angle(angles.X)
		q, r := AxisAngle(randomVec3(source), a), AxisAngle(randomVec3(source), Angle(angles.Y))
		if got, want := q.Mul(r).Rotate(v), q.Rotate(r.Rotate(v)); got.Dist(want) > 2e-5 {
			t.Fatalf("the product turns %v to %v, its factors to %v", v, got, want)
		}
		if got, want := AxisAngle(V3(0, 0, 9), a).Rotate(v).XY(), v.XY().Rotate(a); got.Dist(want) > 2e-5 {
			t.Fatalf("a Quat turns %v to %v, an Angle to %v", v, got, want)
		}
	}
}

// A change to the digest means that old and new builds of a game predict differently.
func TestSameBitsOnEveryPlatform(t *testing.T) {
	const want uint64 = 0xdd842336c49d9d09
	source := rand.NewPCG(5, 6)
	digest := fnv.New64a()
	for range 20000 {
		v, w, u := randomVec3(source), randomVec3(source), randomVec3(source)
		p, o, s, a := v.XY(), w.XY(), u.X, Angle(u.Y)
		anySize := Angle(math.Float32frombits(uint32(source.Uint64() % 0x7f800000)))
		q := AxisAngle(u, a)
		for _, result := range []any{
			p.Add(o.Scale(s)), p.Sub(Vec2{o.X * s, o.Y * s}), p.Dot(o), p.Dist(o), p.Normalize(), p.Lerp(o, s),
			v.Add(Vec3{w.X * s, w.Y * s, w.Z * s}), v.Dot(w), v.Dist(w), v.Normalize(), v.Lerp(w, s), v.Cross(w),
			p.Rotate(a), p.Angle(), a.Wrap(), a.Dir(), anySize.Wrap(), anySize.Dir(),
			q.Rotate(v), q.Mul(AxisAngle(w, Angle(s))).Normalize(),
		} {
			if err := binary.Write(digest, binary.LittleEndian, result); err != nil {
				t.Fatal(err)
			}
		}
	}
	if got := digest.Sum64(); got != want {
		t.Errorf("digest = %#x, want %#x", got, want)
	}
}
