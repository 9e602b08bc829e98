package input

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/schema"
)

// controls has one word for each field, in more than one part.
type controls struct {
	Fire  bool `net:"press"`
	Run   bool
	Aim   uint16
	Gear  uint8 `net:"bits=2"`
	Wide  uint32
	Exact float32
	Axes  [4]int8 `net:"delta=linear"`
}

const (
	fire, run, aim = 0, 1, 2

	rate, ring, grace = 60, 64, 16
	period            = time.Second / rate
)

func flatControls(t testing.TB) *schema.Flat {
	plain := func(reflect.Type) (schema.Kind, string, bool) { return 0, "", false }
	layout, err := schema.Compiler{Handle: plain}.Compile(reflect.TypeFor[controls]())
	if err != nil {
		t.Fatal(err)
	}
	flat, err := layout.Flatten()
	if err != nil {
		t.Fatal(err)
	}
	return flat
}

func newBuffer(flat *schema.Flat) *Buffer {
	b := new(Buffer)
	b.Init(flat, rate, ring)
	return b
}

func frameOf(flat *schema.Flat, words ...uint32) Frame {
	frame := make(Frame, len(flat.Words)+1)
	copy(frame, words)
	return frame
}

// vary leaves a frame as it is, or gives some of its words small or large changes.
func vary(flat *schema.Flat, frame Frame, random *rand.Rand) {
	for range random.IntN(4) {
		i, width := random.IntN(len(frame)), lagBits
		if i < len(flat.Words) {
			width = int(flat.Words[i].Bits)
		}
		frame[i] = (frame[i] + uint32(int32(random.Uint32())>>random.IntN(32))) & (1<<width - 1)
	}
}

// packetOf encodes frames for the ticks from first on.
func packetOf(flat *schema.Flat, first int64, frames ...Frame) []byte {
	r := NewRecorder(flat, rate, 4*ring)
	for i, frame := range frames {
		r.Record(first+int64(i), frame, 0)
	}
	return bytes.Clone(r.Encode().Bytes())
}

// deliver has a packet arrive just as a tick is due.
func deliver(b *Buffer, packet []byte, next int64) *bits.Reader {
	r := bits.NewReader(packet)
	b.Read(&r, next, 0, 0)
	return &r
}

func reportOf(b *Buffer, tick int64, now time.Duration) (int64, float64) {
	var w bits.Writer
	b.WriteReport(&w, tick, now)
	return ReadReport(new(bits.NewReader(w.Bytes())), tick)
}

func want(t testing.TB, what string, got, want any) {
	if t.Helper(); !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}
