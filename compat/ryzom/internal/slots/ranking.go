package slots

import "math"

// A ranking yields indices by score, highest first. It is a heap, since a tick wants only a few of them.
type ranking []uint64

// add must be followed by order. The score must not be negative.
func (r *ranking) add(score float32, index int) {
	*r = append(*r, uint64(math.Float32bits(score))<<32|uint64(uint32(index)))
}

func (r ranking) order() {
	for i := len(r)/2 - 1; i >= 0; i-- {
		r.sink(i)
	}
}

func (r *ranking) pop() (index int) {
	heap, last := *r, len(*r)-1
	index, heap[0] = int(uint32(heap[0])), heap[last]
	if *r = heap[:last]; last > 0 {
		r.sink(0)
	}
	return index
}

func (r ranking) sink(i int) {
	key := r[i]
	for child := 2*i + 1; child < len(r); child = 2*i + 1 {
		if child+1 < len(r) && r[child+1] > r[child] {
			child++
		}
		if r[child] <= key {
			break
		}
		r[i], i = r[child], child
	}
	r[i] = key
}
