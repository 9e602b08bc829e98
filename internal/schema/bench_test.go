package schema

import (
	"testing"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
)

// walker takes only shortcuts, and flyer none.
type (
	walker struct {
		Pos     geom.Vec2  `net:"range=0..1000,bits=16"`
		Heading geom.Angle `net:"bits=8"`
		Health  uint8      `net:"bits=7"`
	}
	flyer struct {
		Turn   geom.Quat
		Normal geom.Vec3 `net:"unit"`
		Fuel   int32     `net:"range=0..5000"`
	}
)

// eachBody offers a value's only part, with the value and its words.
func eachBody(t testing.TB, visit func(name string, p *Part, value unsafe.Pointer, words *Words)) {
	w, f := walker{geom.V2(12.5, 700), 1, 99}, flyer{geom.AxisAngle(geom.V3(1, 2, 3), 1), geom.V3(0.6, 0, -0.8), 77}
	offer := func(l *Layout, value unsafe.Pointer) {
		visit(l.Name, l.Parts[0], value, &new(Packer).Form(l, value)[0].Words)
	}
	offer(layoutOf[walker](t, nil), unsafe.Pointer(&w))
	offer(layoutOf[flyer](t, nil), unsafe.Pointer(&f))
}

func TestPackAndUnpackDoNotAllocate(t *testing.T) {
	eachBody(t, func(_ string, p *Part, value unsafe.Pointer, words *Words) {
		wantEqual(t, testing.AllocsPerRun(10, func() {
			p.Pack(value, words)
			p.Unpack(value, words[:])
		}), 0.0)
	})
}

func BenchmarkPack(b *testing.B) {
	eachBody(b, func(name string, p *Part, value unsafe.Pointer, words *Words) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p.Pack(value, words)
			}
		})
	})
}

func BenchmarkUnpack(b *testing.B) {
	eachBody(b, func(name string, p *Part, value unsafe.Pointer, words *Words) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p.Unpack(value, words[:])
			}
		})
	})
}
