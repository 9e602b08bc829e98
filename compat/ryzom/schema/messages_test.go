package schema

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
)

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func wantHeadersToReturn(t *testing.T, s *Messages) {
	t.Helper()
	for _, name := range s.Names() {
		var w bitstream.Writer
		check(t, s.WriteHeader(&w, name))
		if m, err := s.Decode(w.Bytes()); err != nil || m.Name != name || m.Body().Offset() != w.Len() {
			t.Fatalf("%s came back as %q: %v", name, m.Name, err)
		}
	}
}

func withFormat(format string) *Messages {
	return must(ParseMessages("m.xml", fmt.Appendf(nil, `<m><leaf name="A" format=%q/><leaf name="B"/></m>`, format)))
}

func TestHeadersNumberChildrenInTheFilesOrder(t *testing.T) {
	s := must(ParseMessages("m.xml", []byte(`<m>
		<leaf name="A"><leaf name="IN_A_LEAF"/></leaf>
		<note><leaf name="IN_A_NOTE"/></note>
		<branch name="B"><leaf name="X"/><leaf name="X"/><leaf name="Y"/><leaf name="Z"/></branch>
		<branch name="C"><leaf name="ONLY"/></branch>
	</m>`)))
	if got := s.Names(); !slices.Equal(got, []string{"A", "B:X", "B:Y", "B:Z", "C"}) {
		t.Error(got)
	}
	wantHeadersToReturn(t, s)
	if data := must(s.Encode("B:Z")); len(data) != 1 || data[0] != 0b01_10_0000 {
		t.Errorf("B:Z is %08b", data)
	}
	for name, want := range map[string]string{
		"C:ONLY": `"C" has only one child`, "B": "is a branch", "b:x": `did you mean "B:X"`, "": `m.xml has no message ""`,
	} {
		_, err := s.Encode(name)
		wantError(t, err, want)
	}
	_, err := s.Decode([]byte{0b01_11_0000})
	wantError(t, err, "at bit 2: index 3 is out of range: B has 3 children in m.xml")
	if _, err := s.Decode(nil); !errors.Is(err, bitstream.ErrTruncated) {
		t.Error(err)
	}
}

func TestFormatsHaveOneSpelling(t *testing.T) {
	for format, want := range map[string]string{
		"u u0 U16,u08": "u32 u32 u16 u8", "s s0 S8 s12 s64": "s s s8 s64", "ucu8b": "uc u8 b",
		"Uc UC": "uc u32", "F;D;E x9": "f d e", "u3 u40": "u3 u40",
	} {
		if got, ok := withFormat(format).Format("A"); !ok || got != want {
			t.Errorf("%q is %q, want %q", format, got, want)
		}
	}
}

func TestFieldsComeBackInTheirOwnTypes(t *testing.T) {
	type slot uint8
	s := withFormat("b u3 u8 u16 u32 u64 s8 s16 s32 s64 f d e s uc")
	data := must(s.Encode("A", true, 7, slot(255), 1, 2, uint64(math.MaxUint64), -128, uint(32767), -3, int64(math.MinInt64), 2, 0.1, 9, "é", "😀"))
	want := []any{
		true, uint32(7), uint8(255), uint16(1), uint32(2), uint64(math.MaxUint64), int8(-128), int16(32767), int32(-3),
		int64(math.MinInt64), float32(2), 0.1, uint64(9), "é", "😀",
	}
	m := must(s.Decode(append(data, 0)))
	for range 2 {
		m.Body().U32()
		if got := must(m.Fields()); !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v", got)
		}
	}
	_, err := must(s.Decode(data[:2])).Fields()
	wantError(t, err, "A: field 4 of")
	wantError(t, err, "at bit 13: the data ends too soon")
}

func TestAValueThatWouldChangeIsRefused(t *testing.T) {
	for _, c := range []struct {
		format string
		value  any
		want   string
	}{
		{"u3", 8, "8 does not fit in u3"},
		{"u64", -1, "-1 does not fit in u64"},
		{"s8", 128, "128 does not fit in s8"},
		{"s8", -129, "-129 does not fit in s8"},
		{"s64", uint64(1 << 63), "does not fit in s64"},
		{"f", 1e39, "does not fit in 32 bits"},
		{"u32", 1.5, "u32 cannot hold a value of type float64"},
		{"s", nil, "cannot hold a value of type <nil>"},
		{"s", strings.Repeat("x", 1_000_001), "over the limit"},
		{"u40", 1, "neither u1 to u32 nor u64"},
		{"b b", true, `got 1 values for the format "b b"`},
		{"", 1, "WriteHeader"},
	} {
		var w bitstream.Writer
		wantError(t, withFormat(c.format).Write(&w, "A", c.value), c.want)
		if w.Len() != 0 {
			t.Errorf("%q left %d bits behind", c.format, w.Len())
		}
	}
}
