package save

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"
	"time"
)

type record struct {
	Player string
	Until  time.Time
	Counts map[string]int
	World  []byte
}

func TestEnvelope(t *testing.T) {
	want := record{"ada\xff", time.Unix(1e9, 123).UTC(), map[string]int{"a": 1, "b": -2}, []byte{1, 2}}
	data, err := Seal("room", want)
	if err != nil {
		t.Fatal(err)
	}
	var got record
	equal(t, Open(data, "room", &got), nil)
	equal(t, got, want)

	wantError(t, Open(nil, "room", &got), ErrDamaged, "empty")
	wantError(t, Open([]byte("{}"), "room", &got), ErrDamaged, "does not start")
	wantError(t, Open(data, "ban", &got), ErrDamaged, `"room", not "ban"`)
	wantError(t, Open(append(slices.Clone(data), 0), "room", &got), ErrDamaged, "should end")
	wantError(t, Open(data, "room", &struct{ Player int }{}), ErrDamaged, "Player")
	for size := 1; size < len(data); size++ {
		wantError(t, Open(data[:size], "room", &got), ErrDamaged, "truncated")
	}
	for bit := range 8 * len(data) {
		flipped := slices.Clone(data)
		flipped[bit/8] ^= 1 << (bit % 8)
		if wantError(t, Open(flipped, "room", &got), ErrDamaged); bit/8 >= headerSize {
			wantError(t, Open(flipped, "room", &got), ErrDamaged, "checksum")
		}
	}

	newer := append([]byte(magic), "\x02 laid out in some other way"...)
	newer = binary.LittleEndian.AppendUint32(newer, crc32.Checksum(newer, castagnoli))
	wantError(t, Open(newer, "room", &got), ErrNewer, "format 2")

	_, err = Seal("", want)
	wantError(t, err, nil, "kind")
	_, err = Seal("room", func() {})
	wantError(t, err, nil, "room")
}
