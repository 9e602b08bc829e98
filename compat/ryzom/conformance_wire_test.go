package ryzom

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/internal/vectors"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

type vectorCookie [3]uint32

func (c vectorCookie) wire() ryzomwire.Cookie {
	return ryzomwire.Cookie{Address: c[0], Key: c[1], User: c[2]}
}

type vectorAction struct {
	Code                             ryzomwire.Code
	Number, Slot, Mode               uint8
	Part, Count                      uint16
	Data                             vectors.Hex
	X, Y, Z                          int32
	Relative, Interior, New, Replace bool
	Sync, Sheet, A, B                uint32
	EntityID                         uint64 `json:"entity_id,string"`
	Cookie                           vectorCookie
}

func (v vectorAction) wire() ryzomwire.Action {
	a := ryzomwire.Action{
		Code: v.Code, Number: v.Number, Part: v.Part, Count: v.Count, Data: v.Data, Slot: v.Slot, Mode: v.Mode,
		EntityID: v.EntityID, Sync: v.Sync, Sheet: v.Sheet, New: v.New, Replace: v.Replace, Cookie: v.Cookie.wire(), A: v.A, B: v.B,
	}
	if v.Code == ryzomwire.ActionPosition {
		a.Position = ryzomwire.Position{X: v.X, Y: v.Y, Z: v.Z, Relative: v.Relative, Interior: v.Interior}.Pack()
	}
	return a
}

func wireActions(list []vectorAction) (actions []ryzomwire.Action) {
	for _, v := range list {
		actions = append(actions, v.wire())
	}
	return actions
}

type vectorBlock struct {
	Cycle   uint32
	Actions []vectorAction
}

func (v vectorBlock) wire() ryzomwire.Block {
	return ryzomwire.Block{Cycle: v.Cycle, Actions: wireActions(v.Actions)}
}

// alike compares exported fields, and takes an empty slice for a nil one.
func alike(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Pointer:
		return alike(a.Elem(), b.Elem())
	case reflect.Struct:
		for i := range a.NumField() {
			if a.Type().Field(i).IsExported() && !alike(a.Field(i), b.Field(i)) {
				return false
			}
		}
		return true
	case reflect.Slice, reflect.Array:
		for i := range min(a.Len(), b.Len()) {
			if !alike(a.Index(i), b.Index(i)) {
				return false
			}
		}
		return a.Len() == b.Len()
	default:
		return a.Equal(b)
	}
}

// bothWays encodes want, and has decode fill got from the case's bytes.
func bothWays(t *testing.T, c vectors.Case, want interface{ Write(*bitstream.Writer) }, got any, decode func(*bitstream.Reader) error) {
	t.Helper()
	var w bitstream.Writer
	if want.Write(&w); !bytes.Equal(w.Bytes(), c.Hex) || w.Len() != c.Bits {
		t.Errorf("wrote %d bits %x, want %d bits %x", w.Len(), w.Bytes(), c.Bits, []byte(c.Hex))
	}
	r := bitstream.NewReader(c.Hex)
	if err := decode(r); err != nil || r.Offset() != c.Bits {
		t.Fatalf("read %d bits of %d: %v", r.Offset(), c.Bits, err)
	}
	if !alike(reflect.ValueOf(got), reflect.ValueOf(want)) {
		t.Errorf("read %+v, want %+v", got, want)
	}
}

func TestConformanceAction(t *testing.T) {
	vectors.Run(t, "action", func(t *testing.T, c vectors.Case) {
		var v struct{ Action vectorAction }
		c.Decode(t, &v)
		want, got := v.Action.wire(), ryzomwire.Action{}
		bothWays(t, c, &want, &got, func(r *bitstream.Reader) error { return got.Decode(r, nil) })
		if want.Bits() != c.Bits {
			t.Errorf("Bits is %d, want %d", want.Bits(), c.Bits)
		}
	})
}

func TestConformanceBlock(t *testing.T) {
	vectors.Run(t, "block", func(t *testing.T, c vectors.Case) {
		var v vectorBlock
		c.Decode(t, &v)
		want, got := v.wire(), ryzomwire.Block{}
		bothWays(t, c, &want, &got, func(r *bitstream.Reader) error { return got.Decode(r, nil) })
	})
}

func TestConformanceCookie(t *testing.T) {
	vectors.Run(t, "cookie", func(t *testing.T, c vectors.Case) {
		var v struct {
			Text   string
			Cookie vectorCookie
		}
		c.Decode(t, &v)
		want, got := v.Cookie.wire(), ryzomwire.Cookie{}
		bothWays(t, c, &want, &got, func(r *bitstream.Reader) error { return got.Decode(r, nil) })
		for _, text := range []string{v.Text, strings.ToLower(v.Text)} {
			if parsed, err := ryzomwire.ParseCookie(text); err != nil || parsed != want {
				t.Errorf("%q is %v, %v; want %v", text, parsed, err, want)
			}
		}
		if v.Text != "" && want.String() != strings.ToUpper(v.Text) {
			t.Errorf("the text is %s, want %s", want, v.Text)
		}
	})
}

type vectorPacket struct {
	ryzomwire.Header
	Ack         int32
	AckBits     uint32 `json:"ack_bits"`
	Blocks      []vectorBlock
	Levels      [3][]vectorAction
	Cookie      vectorCookie
	Language    string
	FrontAck    uint32   `json:"front_ack"`
	BackAck     uint32   `json:"back_ack"`
	LongAck     []uint32 `json:"long_ack"`
	SyncID      uint32   `json:"sync_id"`
	QuitID      uint32   `json:"quit_id"`
	Probes      []uint32
	Probe, Sync uint32
	Time        int64       `json:"time,string"`
	Msg         vectors.Hex `json:"msg_md5"`
	Database    vectors.Hex `json:"database_md5"`
}

func TestConformanceClientPacket(t *testing.T) {
	var got ryzomwire.ClientPacket // reused, as a server does
	vectors.Run(t, "client_packet", func(t *testing.T, c vectors.Case) {
		var v struct{ Packet vectorPacket }
		c.Decode(t, &v)
		p := v.Packet
		want := ryzomwire.ClientPacket{
			Header: p.Header, Ack: p.Ack, AckBits: p.AckBits, Cookie: p.Cookie.wire(), Language: []byte(p.Language),
			FrontAck: p.FrontAck, BackAck: p.BackAck, SyncID: p.SyncID, Probes: p.Probes, QuitID: p.QuitID,
		}
		for _, b := range p.Blocks {
			want.Blocks = append(want.Blocks, b.wire())
		}
		for _, flag := range p.LongAck {
			want.LongAck[flag/32] |= 1 << (flag % 32)
		}
		bothWays(t, c, &want, &got, func(r *bitstream.Reader) error { return got.Decode(r, nil) })
	})
}

func TestConformanceServerPacket(t *testing.T) {
	var got ryzomwire.ServerPacket
	vectors.Run(t, "server_packet", func(t *testing.T, c vectors.Case) {
		var v struct{ Packet vectorPacket }
		c.Decode(t, &v)
		p := v.Packet
		want := ryzomwire.ServerPacket{Header: p.Header, Ack: p.Ack, Sync: p.Sync, SyncID: p.SyncID, Time: p.Time, Probe: p.Probe}
		copy(want.MsgMD5[:], p.Msg)
		copy(want.DatabaseMD5[:], p.Database)
		for level, actions := range p.Levels {
			want.Levels[level] = wireActions(actions)
		}
		bothWays(t, c, &want, &got, func(r *bitstream.Reader) error { return got.Decode(r, nil) })
	})
}
