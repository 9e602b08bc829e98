package enetwire

import (
	"bytes"
	"encoding/hex"
	"errors"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// reencode decodes as far as it can, and encodes that again.
func reencode(t *testing.T, datagram []byte) ([]byte, error) {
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
		var traced trace.Trace
		c.Trace(&traced, datagram, at)
		if f := traced.Fields()[0]; f.Bit+f.Bits != 8*next || at+c.Size() != next {
			t.Fatalf("%v lies from %d to %d, but has the size %d and the trace %v", c.Kind, at, next, c.Size(), f)
		}
		if c.Kind == Connect || c.Kind == Verify {
			c.Payload = c.Offer().Append(nil, c.Kind)
		}
		b, at = c.Append(b), next
	}
	return b, nil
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
		_, err := reencode(t, unhex(t, c.hex))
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
		again, err := reencode(t, datagram)
		if !bytes.HasPrefix(datagram, again) || err == nil && len(again) != len(datagram) {
			t.Errorf("%x became %x: %v", datagram, again, err)
		}
	})
}
