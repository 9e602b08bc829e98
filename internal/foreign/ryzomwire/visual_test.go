package ryzomwire

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

func fullRecord() Record {
	rec := Record{Slot: 9, Association: 2, HasAge: true, Age: 5, HasPosition: true, Position: Packed{1, 2, 3}}
	for p := range Property(PropertyCount) {
		if p.Bits() > 0 {
			rec.Set(p, 1<<(p.Bits()-1)|1)
		}
	}
	rec.Set(PropTargetList, 0)
	rec.Alias, rec.Targets = 77, "\x01\x02"
	return rec
}

func encodeRecords(records ...Record) []byte {
	var w bitstream.Writer
	for _, rec := range records {
		rec.Write(&w)
	}
	return w.Bytes()
}

func decodeRecords(data []byte, t *trace.Trace) (records []Record, err error) {
	err = ReadRecords(bitstream.NewReader(data), t, func(rec Record) { records = append(records, rec) })
	return records, err
}

func TestAPlainRemovalTakes13Bits(t *testing.T) {
	removal := Record{Slot: 0xa5, Association: 3}
	if got := encodeRecords(removal); removal.Bits() != 13 || string(got) != "\xa5\xc0" {
		t.Errorf("it is %x, of %d bits", got, removal.Bits())
	}
}

func TestPositionsDecodeNearTheirReference(t *testing.T) {
	at := Position{X: 20_000_015, Y: -30_000_001, Z: -1000, Interior: true}
	want := Position{X: 20_000_000, Y: -30_000_016, Z: -990, Interior: true}
	if got := at.Pack().Unpack(at.X+524_000, at.Y-524_000); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := at.Pack().Unpack(at.X+525_000, at.Y); got.X != want.X+1<<20 {
		t.Errorf("from too far away it is at %+v", got)
	}
}

func TestARecordCutShortIsLeftOut(t *testing.T) {
	want := []Record{{Slot: 1}, fullRecord()}
	data := encodeRecords(want...)
	if got, err := decodeRecords(data, nil); err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %+v: %v", got, err)
	}
	for n := 3; n < len(data); n++ {
		if got, err := decodeRecords(data[:n], nil); !errors.Is(err, ErrCutRecord) || !slices.Equal(got, want[:1]) {
			t.Fatalf("%d bytes give %+v: %v", n, got, err)
		}
	}
}

func TestALongTargetListIsRefused(t *testing.T) {
	var w bitstream.Writer
	w.Bits(0, 12)
	w.Bits(0b10_110_1011, 9) // down to the list
	w.U8(MaxTargets + 1)
	w.Raw(make([]byte, 40))
	_, err := decodeRecords(w.Bytes(), nil)
	if failure, ok := errors.AsType[*bitstream.Error](err); !ok || failure.Bit != 21 || !strings.Contains(err.Error(), "33 bytes") {
		t.Errorf("the error is %v", err)
	}
}

func TestARecordsTraceHasEveryBit(t *testing.T) {
	var tr trace.Trace
	rec := fullRecord()
	if _, err := decodeRecords(encodeRecords(rec), &tr); err != nil {
		t.Fatal(err)
	}
	next, text := 0, ""
	for _, f := range tr.Fields()[0].Fields {
		if f.Bit != next {
			t.Fatalf("%s starts at bit %d, want %d", f.Name, f.Bit, next)
		}
		next, text = next+f.Bits, text+fmt.Sprintf("%s=%v (%s) ", f.Name, f.Value, f.Note)
	}
	if next != rec.Bits() || !strings.Contains(text, "(sheet 1, row 524288) has_alias=true () alias=77") {
		t.Errorf("%d of %d bits are traced: %s", next, rec.Bits(), text)
	}
}

func FuzzRecords(f *testing.F) {
	f.Add(encodeRecords(fullRecord(), Record{Slot: 255}))
	f.Fuzz(func(t *testing.T, data []byte) {
		records, err := decodeRecords(data, nil)
		if traced, tracedErr := decodeRecords(data, new(trace.Trace)); !slices.Equal(records, traced) || (err == nil) != (tracedErr == nil) {
			t.Fatalf("a trace changes the result: %v, %v", err, tracedErr)
		}
		bits := 0
		for _, rec := range records {
			bits += rec.Bits()
		}
		encoded := encodeRecords(records...)
		if again, err := decodeRecords(encoded, nil); err != nil || !slices.Equal(again, records) || len(encoded) != (bits+7)/8 {
			t.Fatalf("%+v of %d bits came back from %d bytes as %+v: %v", records, bits, len(encoded), again, err)
		}
	})
}
