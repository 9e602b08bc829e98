package torque_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire/compat/torque"
	"github.com/tickwire/tickwire/geom"
)

// SquiggleBall is the object of the "Happy Fun Squiggle Ball" tutorial.
type SquiggleBall struct {
	Transform  [16]float32
	Scale      geom.Vec3
	FaceCamera bool
	Waves      [2]Wave
}

type Wave struct {
	Frequency float32
	Repeats   int32
	Amplitude float32
}

func (b *SquiggleBall) PackUpdate(w *torque.Writer, stateChanged bool) {
	w.WriteMatrix(b.Transform)
	w.WritePoint3(b.Scale)
	if w.WriteFlag(stateChanged) {
		w.WriteFlag(b.FaceCamera)
		for _, wave := range b.Waves {
			w.WriteSignedFloat(wave.Frequency*0.001, 16)
			w.WriteSignedInt(wave.Repeats, 10)
			w.WriteSignedFloat(wave.Amplitude*0.001, 16)
		}
	}
}

func (b *SquiggleBall) UnpackUpdate(r *torque.Reader) (stateChanged bool) {
	b.Transform = r.ReadMatrix()
	b.Scale = r.ReadPoint3()
	if !r.ReadFlag() {
		return false
	}
	b.FaceCamera = r.ReadFlag()
	for i := range b.Waves {
		b.Waves[i].Frequency = r.ReadSignedFloat(16) * 1000
		b.Waves[i].Repeats = r.ReadSignedInt(10)
		b.Waves[i].Amplitude = r.ReadSignedFloat(16) * 1000
	}
	return true
}

// The tutorial's update, with its default values. Sixteen bits over ±1000 are steps of 0.03, so the
// amplitude 0.1 arrives as 0.076.
func Example() {
	ball := SquiggleBall{
		Transform:  [16]float32{1, 0, 0, 358, 0, 1, 0, 310, 0, 0, 1, 220, 0, 0, 0, 1},
		Scale:      geom.V3(1, 1, 1),
		FaceCamera: true,
		Waves:      [2]Wave{{1, 5, 0.3}, {-1.7, 23, 0.1}},
	}
	w := torque.NewWriter(torque.Classic)
	ball.PackUpdate(w, true)
	update, err := w.Bytes()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d bits, ending in %x\n", w.Offset(), update[76:])

	var ghost SquiggleBall
	r := torque.NewReader(torque.Classic, update)
	ghost.UnpackUpdate(r)
	fmt.Println(ghost.Waves, r.Err())

	r = torque.NewReader(torque.Classic, update[:80])
	ghost.UnpackUpdate(r)
	fmt.Println(r.Err())
	// Output:
	// 694 bits, ending in 83002a900078fce7820020
	// [{0.9918213 5 0.289917} {-1.7242432 23 0.076293945}] <nil>
	// torque: bit 636: unexpected EOF: the value takes 16 bits, and the data has 4 left
}
