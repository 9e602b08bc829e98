package slots

import (
	"bytes"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/internal/vectors"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

type vector struct {
	placed
	Reference [2]int32
	Records   []recordVector
	Packet    struct {
		Number uint32
		Ack    int32
		Levels [ryzomwire.Levels][]struct {
			Code        ryzomwire.Code
			Number      uint8
			Part, Count uint16
			Data        vectors.Hex
		}
	}
}

type placed struct {
	Position *ryzomwire.Position
	Decoded  [3]int32
}

type recordVector struct {
	placed
	Slot, Association uint8
	Age               *uint8
	Properties        []struct {
		Index ryzomwire.Property
		Value uint64 `json:",string"`
		Alias uint32
		List  vectors.Hex
	}
}

func (v recordVector) record() ryzomwire.Record {
	rec := ryzomwire.Record{Slot: v.Slot, Association: v.Association}
	if v.Age != nil {
		rec.HasAge, rec.Age = true, min(*v.Age, ryzomwire.MaxAge)
	}
	if v.Position != nil {
		rec.HasPosition, rec.Position = true, v.Position.Pack()
	}
	for _, p := range v.Properties {
		rec.Set(p.Index, p.Value)
		rec.Alias |= p.Alias
		rec.Targets += string(p.List)
	}
	return rec
}

func (p placed) decodes(t *testing.T, packed ryzomwire.Packed, reference [2]int32) {
	t.Helper()
	want := *p.Position
	want.X, want.Y, want.Z = p.Decoded[0], p.Decoded[1], p.Decoded[2]
	if got := packed.Unpack(reference[0], reference[1]); got != want {
		t.Errorf("the position decodes as %+v, want %+v", got, want)
	}
}

func wrote(t *testing.T, w *bitstream.Writer, c vectors.Case) {
	t.Helper()
	if !bytes.Equal(w.Bytes(), c.Hex) || w.Len() != c.Bits {
		t.Errorf("it encodes as %x (%d bits), want %x (%d)", w.Bytes(), w.Len(), []byte(c.Hex), c.Bits)
	}
}

// checkRecords reads the rest of r, and completes w.
func checkRecords(t *testing.T, c vectors.Case, v vector, r *bitstream.Reader, w *bitstream.Writer) {
	t.Helper()
	var got, want []ryzomwire.Record
	bits := w.Len()
	for _, record := range v.Records {
		rec := record.record()
		rec.Write(w)
		want, bits = append(want, rec), bits+rec.Bits()
	}
	if wrote(t, w, c); bits != c.Bits {
		t.Errorf("it is reckoned at %d bits, want %d", bits, c.Bits)
	}
	err := ryzomwire.ReadRecords(r, nil, func(rec ryzomwire.Record) { got = append(got, rec) })
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("it decodes as %+v (%v), want %+v", got, err, want)
	}
	for i, record := range v.Records {
		if record.Position != nil {
			record.decodes(t, got[i].Position, v.Reference)
		}
	}
}

func TestConformancePosition(t *testing.T) {
	vectors.Run(t, "position", func(t *testing.T, c vectors.Case) {
		var v vector
		var w bitstream.Writer
		c.Decode(t, &v)
		v.Position.Pack().Write(&w)
		wrote(t, &w, c)
		v.decodes(t, ryzomwire.ReadPacked(bitstream.NewReader(c.Hex), nil), v.Reference)
	})
}

func TestConformanceVisual(t *testing.T) {
	vectors.Run(t, "visual", func(t *testing.T, c vectors.Case) {
		var v vector
		c.Decode(t, &v)
		checkRecords(t, c, v, bitstream.NewReader(c.Hex), new(bitstream.Writer))
	})
}

func TestConformanceVisualPacket(t *testing.T) {
	vectors.Run(t, "visual_packet", func(t *testing.T, c vectors.Case) {
		var v vector
		var packet ryzomwire.ServerPacket
		c.Decode(t, &v)
		r := bitstream.NewReader(c.Hex)
		if err := packet.Decode(r, nil); err != nil || packet.System || packet.Number != v.Packet.Number || packet.Ack != v.Packet.Ack {
			t.Fatalf("the packet decodes as %+v: %v", packet, err)
		}
		for level, actions := range v.Packet.Levels {
			if len(actions) != len(packet.Levels[level]) {
				t.Fatalf("level %d has %+v, want %+v", level, packet.Levels[level], actions)
			}
			for i, want := range actions {
				if got := packet.Levels[level][i]; got.Code != want.Code || !bytes.Equal(got.Data, want.Data) ||
					got.Number != want.Number || got.Part != want.Part || got.Count != want.Count {
					t.Errorf("level %d has %+v, want %+v", level, got, want)
				}
			}
		}
		var w bitstream.Writer
		packet.Write(&w)
		checkRecords(t, c, v, r, &w)
	})
}
