package ghost

import (
	"math"

	"github.com/tickwire/tickwire/internal/queue"
)

// scatterCost is about how many bits a record needs around it when its
// neighbours are deferred.
const scatterCost = 16

type rankedItem struct {
	score, distance float32
	item            int32
	predicted       bool
}

// choose keeps the most urgent items that fit, the group's before all others,
// defers the rest, and returns the width of those kept. Urgency grows without
// limit while an item waits, and the first of either sort always goes, so nothing starves.
func (s *Sender) choose(w *Worker, room int) (width int) {
	s.link.WantMore()
	ranked, members := s.rank(w), 0
	for i := 0; s.group > 0 && i < len(ranked); i++ {
		if ranked[i].predicted {
			ranked[i], ranked[members] = ranked[members], ranked[i]
			members++
		}
	}
	others := ranked[members:]
	ranked, width = s.take(w, ranked[:members], 0, room)
	others, width = s.take(w, others, width, room)
	ranked = append(ranked, others...)

	w.waiting = queue.Extend(w.waiting[:0], len(s.blocks))
	for _, r := range ranked {
		it := &w.items[r.item]
		it.record = deferred
		w.waiting[it.slot/blockSize] |= 1 << (it.slot % blockSize)
	}
	for n := range s.blocks {
		b := &s.blocks[n]
		for left := w.waiting[n] &^ b.waiting; left != 0; left &= left - 1 {
			b.editNote(lowest(left)).waitingSince = s.source.tick
		}
		b.waiting = w.waiting[n]
		b.withheld |= b.waiting
	}
	s.Deferred += uint64(len(ranked))
	return width
}

// take encodes the most urgent items until width reaches room, and returns the rest.
func (s *Sender) take(w *Worker, ranked []rankedItem, width, room int) ([]rankedItem, int) {
	for i := len(ranked)/2 - 1; i >= 0; i-- {
		sink(ranked, i)
	}
	for first := true; len(ranked) > 0 && (first || width < room); {
		it := &w.items[ranked[0].item]
		first = first && ranked[0].score > math.MaxFloat32/8 // the controlled ghost goes besides
		if it.record == unencoded {
			w.encode(s, it)
		}
		width += it.record.width() + scatterCost
		ranked[0] = ranked[len(ranked)-1]
		ranked = ranked[:len(ranked)-1]
		sink(ranked, 0)
	}
	return ranked, width
}

// rank scores the items by weight, waiting time and distance. Distance counts
// against the mean, so that it needs no unit.
func (s *Sender) rank(w *Worker) []rankedItem {
	w.ranked = w.ranked[:0]
	var total float32
	for n, it := range w.items {
		if it.record == deferred {
			continue
		}
		b, i := s.locate(it.slot)
		score, offset := s.Ranker.Rank(b.ghosts[i].entity)
		if b.waiting>>i&1 != 0 {
			score *= float32(1 + s.source.tick - b.note(i).waitingSince)
		}
		if b.ghosts[i].mode == anyMode {
			score = math.MaxFloat32 // a correction of it is felt most
		}
		distance := offset.Len()
		if !(distance < farthest) {
			distance = farthest
		}
		total += distance
		w.ranked = append(w.ranked, rankedItem{score, distance, int32(n), b.ghosts[i].mode&Predicted != 0})
	}
	if total > 0 {
		mean := total / float32(len(w.ranked))
		for i := range w.ranked {
			w.ranked[i].score /= 0.25 + min(w.ranked[i].distance/mean, 4)
		}
	}
	return w.ranked
}

// farthest keeps the sum of distances finite.
const farthest = 1e30

// sink moves an item down a heap that has the highest score on top.
func sink(heap []rankedItem, i int) {
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].score > heap[child].score {
			child++
		}
		if heap[child].score <= heap[i].score {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}
