package enetwire

import (
	"bytes"
	"encoding/hex"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/godot/internal/vectors"
)

// reencode decodes as far as it can, and encodes that again.
func reencode(t *testing.T, datagram []byte, each func(c *Command, at int)) ([]byte, error) {
	header, at, err := DecodeHeader(datagram)
	if err != nil {
		return nil, err
	}
	b := header.Append(nil)
	for at < len(datagram) {
		var c Command
		next, err := c.Decode(datagram, at)
		if err != nil {
			return b, err
		}
		fields := c.Fields(at)
		if last := fields[len(fields)-1]; last.Offset+last.Size != next || at+c.Size() != next {
			t.Fatalf("%v lies from %d to %d, but has the size %d and the fields %v", c.Kind, at, next, c.Size(), fields)
		}
		if each(&c, at); c.Kind == Connect || c.Kind == Verify {
			c.Payload = c.Offer().Append(nil, c.Kind)
		}
		b, at = c.Append(b), next
	}
	return b, nil
}

// describe gives a command as the captures do. Each number is taken from where Fields puts it, and
// must be what Decode found.
func describe(t *testing.T, datagram []byte, c *Command, at int) map[string]any {
	decoded := map[string]uint32{
		"channel": uint32(c.Channel), "seq": uint32(c.Seq), "acked_time": uint32(c.Time), "data": c.Data,
		"acked_seq": uint32(c.Sub), "unreliable_seq": uint32(c.Sub), "group": uint32(c.Sub), "start_seq": uint32(c.Sub),
		"length": uint32(len(c.Payload)), "count": c.Count, "number": c.Number, "total": c.Total, "offset": c.Offset,
	}
	if c.Kind == Connect || c.Kind == Verify {
		o := c.Offer()
		decoded = map[string]uint32{
			"peer_id": uint32(o.Slot), "session_in": uint32(o.SessionIn), "session_out": uint32(o.SessionOut),
			"mtu": o.MTU, "window": o.Window, "channels": o.Channels, "connect_id": o.ConnectID, "data": o.Data,
			"bandwidth_in": o.BandwidthIn, "bandwidth_out": o.BandwidthOut,
			"throttle_interval": o.Throttle[0], "throttle_accel": o.Throttle[1], "throttle_decel": o.Throttle[2],
		}
	}
	described := map[string]any{"cmd": c.Kind.String(), "flags": float64(c.Flags)}
	for _, f := range c.Fields(at)[1:] {
		if f.Name == "payload" {
			described[f.Name] = hex.EncodeToString(c.Payload)
			continue
		}
		var value uint32
		for _, b := range datagram[f.Offset:][:f.Size] {
			value = value<<8 | uint32(b)
		}
		if got, ok := decoded[f.Name]; ok && got != value {
			t.Errorf("%v: %s is %d, but was decoded as %d", c.Kind, f.Name, value, got)
		}
		described[f.Name] = float64(value)
	}
	return described
}

func TestConformanceDatagrams(t *testing.T) {
	vectors.Each(t, vectors.Captures, func(t *testing.T, capture vectors.Capture) {
		if len(capture.Datagrams) == 0 {
			t.Fatal("it has no datagrams")
		}
		for i, d := range capture.Datagrams {
			commands := []map[string]any{}
			again, err := reencode(t, d.Hex, func(c *Command, at int) { commands = append(commands, describe(t, d.Hex, c, at)) })
			if err != nil || !bytes.Equal(again, d.Hex) {
				t.Fatalf("datagram %d, %x, became %x: %v", i, d.Hex, again, err)
			}
			h, _, _ := DecodeHeader(d.Hex)
			header := map[string]any{"peer_id": float64(h.Slot), "session": float64(h.Session)}
			if h.Timed {
				header["sent_time"] = float64(h.Time)
			}
			if !reflect.DeepEqual(header, d.Header) || !reflect.DeepEqual(commands, d.Commands) {
				t.Errorf("datagram %d is\n%v %v, want\n%v %v", i, header, commands, d.Header, d.Commands)
			}
		}
	})
}

var badDatagrams = []struct {
	hex    string
	offset int
	reason string
}{
	{"00", 0, "header is cut short"},
	{"8000 00", 2, "time is cut short"},
	{"0000 85ff0002 01ff", 6, "a command is cut short"},
	{"0000 0dff0002", 2, "command 13 is unknown"},
	{"0000 82ff0001 0000", 2, "CONNECT is cut short"},
	{"0000 86000001 0003 61", 8, "promises 3 bytes and has 1"},
	{"0000 88000001 0001 0001 00100001 00000000 00000002 00000000 61", 10, "outside its message"},
	{"0000 88000001 0001 0001 00000002 00000002 00000002 00000000 61", 10, "outside its message"},
	{"0000 0c000001 0001 0000 00000002 00000001 00000002 00000002", 10, "outside its message"},
	{"0000 0c000001 0001 0002 00000002 00000001 ffffffff fffffffe 6162", 10, "outside its message"},
}

func unhex(t testing.TB, text string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestErrorsSayWhereAndWhy(t *testing.T) {
	for _, c := range badDatagrams {
		_, err := reencode(t, unhex(t, c.hex), func(*Command, int) {})
		if e, ok := errors.AsType[*Error](err); !ok || e.Offset != c.offset || !strings.Contains(e.Reason, c.reason) {
			t.Errorf("%s: got %v, want %q at %d", c.hex, err, c.reason, c.offset)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range badDatagrams {
		f.Add(unhex(f, c.hex))
	}
	for kind := Ack; kind <= UnreliableFragment; kind++ {
		c := Command{Kind: kind, Sub: 1, Count: 2, Total: 99, Payload: bytes.Repeat([]byte{7}, kind.Size()-commonSize)}
		f.Add(c.Append(Header{Slot: 5, Session: 2, Timed: true}.Append(nil)))
	}
	f.Fuzz(func(t *testing.T, datagram []byte) {
		again, err := reencode(t, datagram, func(c *Command, at int) { describe(t, datagram, c, at) })
		if !bytes.HasPrefix(datagram, again) || err == nil && len(again) != len(datagram) {
			t.Errorf("%x became %x: %v", datagram, again, err)
		}
	})
}
