package ws

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func clientFrame(first byte, payload string) []byte {
	frame := []byte{first, masked | byte(len(payload))}
	if len(payload) > maxControl {
		frame = binary.BigEndian.AppendUint16([]byte{first, masked | 126}, uint16(len(payload)))
	}
	key := [4]byte{0x37, 0xfa, 0x21, 0x3d}
	frame = append(frame, key[:]...)
	for i := range len(payload) {
		frame = append(frame, payload[i]^key[i%4])
	}
	return frame
}

const testLimit = 300

// parse feeds a stream in pieces of a size, and lists what comes out.
func parse(t *testing.T, stream []byte, piece int) (got []string, err error) {
	p := parser{maxMessage: testLimit}
	for data := range slices.Chunk(bytes.Clone(stream), piece) {
		for len(data) > 0 {
			var op byte
			var payload []byte
			if op, payload, data, err = p.next(data); err != nil {
				return got, err
			} else if op != opContinue {
				got = append(got, fmt.Sprintf("%d:%s", op, payload))
			}
			if len(payload) > testLimit || len(p.message) > testLimit || len(p.partial) > testLimit+14 {
				t.Fatalf("it holds %d, %d and %d bytes", len(payload), len(p.message), len(p.partial))
			}
		}
	}
	return got, nil
}

func TestFramesAreReadInAnyPieces(t *testing.T) {
	long := strings.Repeat("x", testLimit)
	stream := slices.Concat(
		clientFrame(final|opBinary, "Hello"), clientFrame(final|opBinary, ""),
		clientFrame(opBinary, "in "), clientFrame(final|opPing, "there?"), clientFrame(opContinue, "three "), clientFrame(final|opContinue, "parts"),
		clientFrame(final|opBinary, long), []byte{final | opBinary, masked | 127, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, '!'}, clientFrame(final|opClose, ""),
	)
	want := []string{"2:Hello", "2:", "9:there?", "2:in three parts", "2:" + long, "2:!", "8:"}
	for piece := 1; piece <= len(stream); piece++ {
		if got, err := parse(t, stream, piece); err != nil || !slices.Equal(got, want) {
			t.Fatalf("in pieces of %d: %q, %v", piece, got, err)
		}
	}
}

func TestBadFramesAreRefusedByTheirHeaders(t *testing.T) {
	half := clientFrame(opBinary, strings.Repeat("x", testLimit/2+1))
	for name, c := range map[string]struct {
		stream []byte
		want   error
	}{
		"unmasked":               {[]byte{final | opBinary, 1}, errFrame},
		"text":                   {clientFrame(final|opText, "a"), errText},
		"compressed":             {clientFrame(final|0x40|opBinary, "a"), errFrame},
		"a stray fragment":       {clientFrame(final|opContinue, "a"), errFrame},
		"a message in a message": {slices.Concat(half, half), errFrame},
		"a split ping":           {clientFrame(opPing, ""), errFrame},
		"a long ping":            {clientFrame(final|opPing, strings.Repeat("x", 126)), errFrame},
		"a huge length":          {[]byte{final | opBinary, masked | 127, 255, 255, 255, 255, 255, 255, 255, 255, 0, 0, 0, 0}, errTooLong},
		"too many fragments":     {slices.Concat(half, []byte{opContinue}, half[1:8]), errTooLong},
	} {
		for _, piece := range []int{1, len(c.stream)} {
			if got, err := parse(t, c.stream, piece); len(got) > 0 || !errors.Is(err, c.want) {
				t.Errorf("%s, in pieces of %d: %q, %v", name, piece, got, err)
			}
		}
	}
}

func FuzzFrames(f *testing.F) {
	f.Add(slices.Concat(clientFrame(opBinary, "a"), clientFrame(final|opPing, "b"), clientFrame(final|opContinue, strings.Repeat("c", 200))), uint8(2))
	f.Fuzz(func(t *testing.T, stream []byte, piece uint8) {
		whole, wholeErr := parse(t, stream, len(stream)+1)
		if got, err := parse(t, stream, int(piece)+1); !slices.Equal(got, whole) || !errors.Is(err, wholeErr) {
			t.Fatalf("in pieces %q, %v; whole %q, %v", got, err, whole, wholeErr)
		}
	})
}
