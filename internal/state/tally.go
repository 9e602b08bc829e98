package state

import "github.com/tickwire/tickwire/internal/bits"

// Tally counts the bits that records spend on each word of each table; a blob is one word.
// It works them out again, so that writing them has nothing to do for it.
type Tally struct {
	Words   map[*Table][]uint64
	scratch bits.Writer
}

func (t *Tally) add(table *Table, word, width int) {
	if t.Words[table] == nil {
		if t.Words == nil {
			t.Words = map[*Table][]uint64{}
		}
		t.Words[table] = make([]uint64, max(len(table.Part.Words), 1))
	}
	t.Words[table][word] += uint64(width)
}

// Delta counts what WriteDelta writes, but for the flags.
func (t *Tally) Delta(s *Store, e *Entity, view View, base *Baseline) {
	for _, a := range e.Attached {
		for _, table := range s.Tables[a.Component] {
			switch {
			case table.Part.Once || !view.Sees(table.Part.Audience) || table.rows[a.Row].changed <= base.newer:
			case table.width == 0:
				t.scratch.Reset()
				writeBlobDelta(&t.scratch, table.blobs.now[a.Row], table.blobAt(a.Row, base.newer))
				t.add(table, 0, t.scratch.Len())
			default:
				t.wordsDelta(table, a.Row, base)
			}
		}
	}
}

func (t *Tally) wordsDelta(table *Table, row int32, base *Baseline) {
	now, newer, older := table.versions(row, base)
	for i, word := range table.Part.Words {
		miss := int32((now[i]-predict(newer[i], older[i], base.slope, word))<<word.Unused) >> word.Unused
		zigzag := uint64(uint32(miss<<1 ^ miss>>31))
		_, width := bits.Golomb(zigzag)
		if (zigzag+1)>>word.Escape != 0 {
			width = uint(word.Escape + word.Bits)
		}
		t.add(table, i, int(width))
	}
}

// Statement counts the values that WriteStatement writes.
func (t *Tally) Statement(s *Store, e *Entity, view, known View, confirmed Tick) {
	for _, a := range e.Attached {
		for _, table := range s.Tables[a.Component] {
			switch audience := table.Part.Audience; {
			case !view.Sees(audience) || known.Sees(audience) && table.rows[a.Row].changed <= confirmed:
			case table.width == 0:
				t.scratch.Reset()
				t.scratch.Text(table.blobs.now[a.Row])
				t.add(table, 0, t.scratch.Len())
			default:
				for i, word := range table.Part.Words {
					t.add(table, i, int(word.Bits))
				}
			}
		}
	}
}
