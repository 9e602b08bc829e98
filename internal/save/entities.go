package save

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// An entity is stored as those of its words that do not follow from the entity before it.
const (
	wordIndex = iota
	wordGeneration
	wordSlot
	wordKind
	wordOwner
	wordParentIndex
	wordParentGeneration
	wordHolderIndex
	wordHolderGeneration
	wordTeam
	wordZone
	wordRadius
	wordPriority
	wordVisibility
	wordPrediction
	wordCount
)

type words [wordCount]uint32

// advance turns an entity's words into those expected of the next.
func (w *words) advance() {
	w[wordIndex]++
	if w[wordSlot] != 0 {
		w[wordSlot]++
	}
}

func packEntities(entities []snapshot.Entity) (data []byte, kinds []string) {
	numbers := map[string]uint32{"": 0}
	var expected words
	for i := range entities {
		e := &entities[i]
		kind, known := numbers[e.Kind]
		if !known {
			kinds = append(kinds, e.Kind)
			kind = uint32(len(kinds))
			numbers[e.Kind] = kind
		}
		actual := words{
			e.ID.Index, e.ID.Generation, uint32(e.Slot), kind, uint32(e.Owner),
			e.Parent.Index, e.Parent.Generation, e.Holder.Index, e.Holder.Generation, uint32(e.Team), e.Zone,
			math.Float32bits(e.Radius), math.Float32bits(e.Priority), uint32(e.Visibility), uint32(e.Prediction),
		}
		expected.advance()
		var mask uint64
		for at := range actual {
			if actual[at] != expected[at] {
				mask |= 1 << at
			}
		}
		for data = binary.AppendUvarint(data, mask); mask != 0; mask &= mask - 1 {
			data = binary.AppendUvarint(data, uint64(actual[bits.TrailingZeros64(mask)]))
		}
		expected = actual
	}
	return data, kinds
}

func unpackEntities(data []byte, kinds []string) ([]snapshot.Entity, error) {
	// Counting first is cheaper than growing the slice.
	r, count := newReader(data), 0
	for ; len(r.data) > 0; count++ {
		for range bits.OnesCount64(r.upTo(1<<wordCount - 1)) {
			r.upTo(math.MaxUint32)
		}
	}
	if r.err != nil || count == 0 {
		return nil, r.err
	}
	r, entities := newReader(data), make([]snapshot.Entity, count)
	var w words
	for i := range entities {
		w.advance()
		for mask := r.uint(); mask != 0; mask &= mask - 1 {
			w[bits.TrailingZeros64(mask)] = uint32(r.uint())
		}
		if uint64(w[wordKind]) > uint64(len(kinds)) || w[wordTeam] > math.MaxUint16 || w[wordVisibility]|w[wordPrediction] > math.MaxUint8 {
			return nil, damaged("the kind, team, visibility or prediction of entity number %d is out of range", i)
		}
		entities[i] = snapshot.Entity{
			ID: handle(w[wordIndex], w[wordGeneration]), Slot: int32(w[wordSlot]), Owner: int32(w[wordOwner]),
			Parent: handle(w[wordParentIndex], w[wordParentGeneration]), Holder: handle(w[wordHolderIndex], w[wordHolderGeneration]),
			Team: uint16(w[wordTeam]), Zone: w[wordZone],
			Radius: math.Float32frombits(w[wordRadius]), Priority: math.Float32frombits(w[wordPriority]),
			Visibility: uint8(w[wordVisibility]), Prediction: uint8(w[wordPrediction]),
		}
		if w[wordKind] > 0 {
			entities[i].Kind = kinds[w[wordKind]-1]
		}
	}
	return entities, nil
}
