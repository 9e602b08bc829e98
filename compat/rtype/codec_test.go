package rtype_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"testing"

	"github.com/tickwire/tickwire/compat/rtype"
)

func TestConformanceMessages(t *testing.T) {
	for _, v := range vectors(t) {
		t.Run(v.name(), func(t *testing.T) {
			for _, r := range readRecording(t, v.File) {
				messages := r.messages(t)
				if len(messages) != len(r.Decoded) {
					t.Fatalf("line %d has %d messages, want %d", r.Line, len(messages), len(r.Decoded))
				}
				var again []byte
				for i, m := range messages {
					compareFields(t, r, r.Hex[len(again):], r.Decoded[i])
					again = m.Append(again, r.sender())
				}
				if !bytes.Equal(again, r.Hex) {
					t.Errorf("line %d is encoded as %x, want %x", r.Line, again, []byte(r.Hex))
				}
			}
		})
	}
}

func compareFields(t *testing.T, r record, data []byte, want map[string]any) {
	t.Helper()
	compared := 0
	for f := range rtype.Fields(data, r.sender()) {
		if f.Name == "footer" {
			continue
		}
		recorded, listed := want[f.Name]
		number, isNumber := recorded.(float64)
		same := false
		switch value := f.Value.(type) {
		case int32:
			same = isNumber && float64(value) == number
		case float32:
			same = isNumber && value == float32(number) || r.Garbage && recorded == nil
		case float64:
			same = isNumber && value == number || r.Garbage && recorded == nil
		case string:
			same = value == recorded
		}
		if compared++; !listed || !same {
			t.Errorf("line %d: %s is %v, want %v", r.Line, f.Name, f.Value, recorded)
		}
	}
	if compared != len(want) {
		t.Errorf("line %d: %d fields were read of %v", r.Line, compared, want)
	}
}

var layouts = []struct {
	message rtype.Message
	hex     string
}{
	{rtype.Message{Code: rtype.Accepted, ID: 2, Count: 3}, "c8000000" + "02000000" + "03000000" + "c8000000"},
	{rtype.Message{Code: rtype.Launched, ID: -1, Port: 258}, "c9000000" + "ffffffff" + "02010000" + "c9000000"},
	{rtype.Message{Code: rtype.Lost, Score: 9}, "de000000" + "00000000" + "09000000" + "de000000"},
	{rtype.Message{Code: rtype.Stage, ID: 3}, "e7000000" + "03000000" + "e7000000"},
	{rtype.Message{Code: rtype.Pod, ID: 8, Left: 1, Top: -2, Side: 3}, "34010000" + "08000000" + "01000000feffffff03000000" + "34010000"},
	{
		rtype.Message{Code: rtype.OtherShip, ID: 1, Left: 2, Top: 3, Color: 4, Team: 5},
		"38010000" + "01000000" + "02000000030000000400000005000000" + "38010000",
	},
	{
		rtype.Message{Code: rtype.Bullet, ID: 9, X: 1, Y: 2, ShotVX: -2, ShotVY: 0.5, Team: 7, Strength: 4},
		"43010000" + "09000000" + "0000803f00000040" + "00000000000000c0000000000000e03f" + "0700000004000000" + "43010000",
	},
	{
		rtype.Message{Code: rtype.State, ID: 9, X: 1, Y: 2, VX: -2, VY: 0.5, Tick: 6},
		"4b010000" + "09000000" + "0000803f00000040" + "000000c00000003f" + "06000000" + "4b010000",
	},
	{rtype.Message{Code: rtype.TextReply}, hex.EncodeToString([]byte("need tcp connection first\n"))},
}

func TestLayouts(t *testing.T) {
	for _, c := range layouts {
		data := c.message.Append(nil, rtype.FromServer)
		if hex.EncodeToString(data) != c.hex {
			t.Errorf("%v is %x, want %s", c.message.Code, data, c.hex)
		}
		if m, n, err := rtype.Decode(append(data, 1), rtype.FromServer); m != c.message || n != len(data) || err != nil {
			t.Errorf("%v is read as %+v in %d bytes: %v", c.message.Code, m, n, err)
		}
		for cut := range data {
			if _, n, err := rtype.Decode(data[:cut], rtype.FromServer); !errors.Is(err, rtype.ErrShort) || n > cut {
				t.Errorf("%d bytes of %v stop at %d: %v", cut, c.message.Code, n, err)
			}
		}
		if allocations := testing.AllocsPerRun(10, func() {
			m, _, _ := rtype.Decode(data, rtype.FromServer)
			m.Append(data[:0], rtype.FromServer)
		}); allocations > 0 {
			t.Errorf("%v takes %v allocations", c.message.Code, allocations)
		}
	}
}

func TestDecodeSaysWhereItStopped(t *testing.T) {
	for _, c := range []struct {
		hex       string
		at        int
		err       error
		lastField string
	}{
		{"4b010000" + "09000000" + "0000803f" + "0000", 12, rtype.ErrShort, "x"},
		{"e7000000" + "03000000" + "e8000000", 8, rtype.ErrFooter, "footer"},
		{"4c010000" + "03000000" + "4c010000", 8, rtype.ErrUnknownCode, "id"},
		{hex.EncodeToString([]byte("need more")), 8, rtype.ErrUnknownCode, "id"},
	} {
		data, _ := hex.DecodeString(c.hex)
		var last rtype.Field
		for f := range rtype.Fields(data, rtype.FromServer) {
			last = f
		}
		if _, n, err := rtype.Decode(data, rtype.FromServer); n != c.at || !errors.Is(err, c.err) || last.Name != c.lastField {
			t.Errorf("%s stops at %d, after %q: %v", c.hex, n, last.Name, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range layouts {
		f.Add(c.message.Append(nil, rtype.FromServer))
	}
	signallingNaN, _ := hex.DecodeString("4b010000" + "09000000" + "0100807f0100807f0100807f0100807f" + "06000000" + "4b010000")
	f.Add(signallingNaN)
	f.Add([]byte("need more"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, from := range []rtype.Sender{rtype.FromClient, rtype.FromServer} {
			m, n, err := rtype.Decode(data, from)
			if again := m.Append(nil, from); err == nil && !bytes.Equal(again, data[:n]) {
				t.Fatalf("%x is encoded again as %x", data[:n], again)
			}
			end := 0
			for field := range rtype.Fields(data, from) {
				if field.Offset != end {
					t.Fatalf("%s is at %d, after a field that ends at %d", field.Name, field.Offset, end)
				}
				end += field.Size
			}
			if end != n && !errors.Is(err, rtype.ErrFooter) {
				t.Fatalf("the fields end at %d, and the message at %d", end, n)
			}
		}
	})
}
