package torque_test

import (
	"testing"

	"github.com/tickwire/tickwire/compat/torque"
)

func BenchmarkStream(b *testing.B) {
	ball := SquiggleBall{Waves: [2]Wave{{1, 5, 0.3}, {-1.7, 23, 0.1}}}
	b.Run("squiggle", func(b *testing.B) {
		bothWays(b, func(w writer) { ball.PackUpdate(w, true) }, func(data []byte) error {
			r := torque.NewReader(torque.Torque3D, data)
			new(SquiggleBall).UnpackUpdate(r)
			return r.Err()
		})
	})
	b.Run("string", func(b *testing.B) {
		bothWays(b, func(w writer) { w.WriteString("data/shapes/player/player.dts", 255) }, func(data []byte) error {
			r := torque.NewReader(torque.Torque3D, data)
			r.ReadString()
			return r.Err()
		})
	})
}

func bothWays(b *testing.B, write func(writer), read func([]byte) error) {
	b.Run("write", func(b *testing.B) {
		b.ReportAllocs()
		w := torque.NewWriter(torque.Torque3D)
		for b.Loop() {
			w.Reset()
			write(w)
		}
	})
	b.Run("read", func(b *testing.B) {
		b.ReportAllocs()
		data, _ := written(b, torque.Torque3D, write)
		for b.Loop() {
			if err := read(data); err != nil {
				b.Fatal(err)
			}
		}
	})
}
