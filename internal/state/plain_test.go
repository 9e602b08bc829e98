package state

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/schema"
)

func randomWord(random *rand.Rand) schema.Word {
	width := uint8(1 + random.IntN(32))
	return schema.Word{Bits: width, Unused: 32 - width, Escape: min(width/2, []uint8{1, 10, 10}[random.IntN(3)]), Drifts: int8(-random.IntN(2))}
}

// Rows of any words move at random, and each short cut must give the bits of the general code, which the reader must undo.
func TestPlainDeltasMatchTheGeneralCode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const rows, ring = 64, 16
	short, long := 0, 0
	for range 200 {
		part := &schema.Part{}
		for range 1 + random.IntN(schema.MaxWords) {
			part.Words = append(part.Words, randomWord(random))
		}
		layouts := &schema.Schema{Components: []*schema.Layout{{Parts: []*schema.Part{part}}}}
		server, client := NewStore(layouts, ring), NewStore(layouts, ring)
		var words [rows]schema.Words
		plain, wildness := make([]Plain, rows), uint32(1)<<random.IntN(8)
		for row := range int32(rows) {
			for _, s := range []*Store{server, client} {
				s.Create(row, ID{}, 0, 1)
				s.Attach(row, Attachment{0, row}, 1)
			}
			plain[row] = server.Plain(&server.Entities[row])
		}
		table, copied := server.Tables[0][0], client.Tables[0][0]
		for tick := Tick(2); tick < 12; tick++ {
			for row := range words {
				for i, word := range part.Words {
					words[row][i] = (words[row][i] + random.Uint32N(wildness+1) - wildness/2 - 1) << word.Unused >> word.Unused
				}
			}
			picked := random.Uint64() | random.Uint64()
			table.SetRows(0, picked, tick, &words)
			age := 1 + random.IntN(int(tick-1))
			base, got := NewBaseline(tick, age, random.IntN(int(tick)-age)), make([]uint64, rows)
			PlainDeltas(plain, &base, got)
			for row := range int32(rows) {
				if table.Changed(row) <= base.Newer() {
					if got[row] != 0 {
						t.Fatalf("an unchanged row has the delta %x", got[row])
					}
					continue
				}
				var w bits.Writer
				w.Bool(true)
				server.WriteDelta(&w, &server.Entities[row], Public, &base)
				if got[row] == 0 {
					long++
				} else if short++; got[row] != binary.LittleEndian.Uint64(append(w.Bytes(), make([]byte, 8)...))<<8|uint64(w.Len()) {
					t.Fatalf("%v: the short cut gave %x, and the general code %x in %d bits", part.Words, got[row], w.Bytes(), w.Len())
				}
				r, shape := bits.NewReader(w.Bytes()), client.Entities[row].Shape(Public)
				r.Skip(1)
				(&Decoder{Store: client}).ReadDelta(&r, &shape, &base, tick)
				if copied.Form(row, Public) != table.Form(row, Public) {
					t.Fatalf("%v: read %v, want %v", part.Words, copied.Words(row), table.Words(row))
				}
			}
		}
	}
	if short < 1000 || long < 1000 {
		t.Errorf("only %d short and %d long deltas were tried", short, long)
	}
}
