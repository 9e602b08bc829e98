package enetcore

// ring is a queue that reuses its memory.
type ring[T any] struct {
	items        []T // a power of two of them
	first, count int
}

func (r *ring[T]) len() int    { return r.count }
func (r *ring[T]) at(i int) *T { return &r.items[(r.first+i)&(len(r.items)-1)] }

func (r *ring[T]) push(item T) {
	if r.count == len(r.items) {
		grown := make([]T, max(4, 2*r.count))
		for i := range r.count {
			grown[i] = *r.at(i)
		}
		r.items, r.first = grown, 0
	}
	*r.at(r.count) = item
	r.count++
}

func (r *ring[T]) pop() (item T) {
	item, *r.at(0) = *r.at(0), item
	r.first, r.count = (r.first+1)&(len(r.items)-1), r.count-1
	return item
}
