package schema

import (
	"math"
	"testing"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
)

// gamepad fills one part and goes on into a second.
type gamepad struct {
	Run    bool
	Turn   geom.Quat
	Zoom   float64
	Fire   bool `net:"press"`
	Target ref
	Slots  [2]struct {
		Use   bool
		Count uint8 `net:"range=0..9"`
	} `net:"press"`
	Lean float32
	Duck bool
}

func flatGamepad(t *testing.T) (*Flat, gamepad, []uint32) {
	f, err := layoutOf[gamepad](t, nil).Flatten()
	if err != nil {
		t.Fatal(err)
	}
	pad := gamepad{Run: true, Turn: geom.Quat{Y: 1}, Zoom: 0.1, Fire: true, Target: ref{3, 4}, Lean: 2, Duck: true}
	pad.Slots[1].Use, pad.Slots[1].Count = true, 7
	return f, pad, make([]uint32, len(f.Words))
}

func TestAFlatValueSurvivesAndKnowsItsButtons(t *testing.T) {
	f, pad, words := flatGamepad(t)
	wantEqual(t, []any{len(f.Words), f.Buttons, f.Presses}, []any{16, []int{0, 15}, []int{7, 10, 12}})
	var got gamepad
	wantEqual(t, f.Pack(unsafe.Pointer(&pad), words).Found(), false)
	wantEqual(t, []uint32{words[0], words[7], words[10], words[12], words[15]}, []uint32{1, 1, 0, 1, 1})
	wantEqual(t, f.Unpack(unsafe.Pointer(&got), words, nil), nil)
	wantEqual(t, got, pad)

	f.Release(unsafe.Pointer(&got))
	pad.Fire, pad.Slots[1].Use = false, false
	wantEqual(t, got, pad)
	wantEqual(t, []string{layoutOf[gamepad](t, nil).Pressed(), boxed[bool](t, "").Pressed()}, []string{"gamepad.Fire", ""})

	pad.Slots[0].Count = 10
	wantEqual(t, f.Pack(unsafe.Pointer(&pad), words).Field(), "gamepad.Slots[0].Count")
}

func TestAGuardZeroesOnlyTheFlatFieldsThatItRefuses(t *testing.T) {
	f, pad, words := flatGamepad(t)
	pad.Zoom, pad.Lean = math.NaN(), float32(math.Inf(1))
	f.Pack(unsafe.Pointer(&pad), words)
	var got gamepad
	guard := Guard{Sees: func(uint32, uint32) bool { return false }}
	wantError(t, f.Unpack(unsafe.Pointer(&got), words, &guard), "gamepad.Zoom", "gamepad.Lean")
	pad.Zoom, pad.Lean, pad.Target = 0, 0, ref{}
	wantEqual(t, []any{got, guard.Unseen}, []any{pad, true})
}

func TestBlobsDoNotFlatten(t *testing.T) {
	for _, l := range []*Layout{boxed[string](t, ""), boxed[[]byte](t, ""), boxed[[]bool](t, ""), boxed[map[bool]bool](t, ""), boxed[word](t, "")} {
		_, err := l.Flatten()
		wantError(t, err, ".V has no fixed size", "use an array")
	}
}
