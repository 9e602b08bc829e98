package impair

import "time"

// Queue holds values until their time: earliest first, ties in the order pushed. The zero value is
// an empty queue. It is not safe for concurrent use.
type Queue[T any] struct {
	heap   []entry[T] // container/heap would allocate for each value
	pushes uint64
}

type entry[T any] struct {
	at    time.Duration
	order uint64
	value T
}

func (e *entry[T]) before(other *entry[T]) bool {
	return e.at < other.at || e.at == other.at && e.order < other.order
}

// Len returns the number of values held.
func (q *Queue[T]) Len() int { return len(q.heap) }

// Next returns the time of the earliest value, if there is one.
func (q *Queue[T]) Next() (at time.Duration, ok bool) {
	if len(q.heap) == 0 {
		return 0, false
	}
	return q.heap[0].at, true
}

// Push adds v, due at the given time.
func (q *Queue[T]) Push(at time.Duration, v T) {
	q.heap = append(q.heap, entry[T]{at, q.pushes, v})
	q.pushes++
	for i := len(q.heap) - 1; i > 0; {
		parent := (i - 1) / 2
		if !q.heap[i].before(&q.heap[parent]) {
			return
		}
		q.heap[i], q.heap[parent] = q.heap[parent], q.heap[i]
		i = parent
	}
}

// Pop removes and returns the earliest value. The queue must not be empty.
func (q *Queue[T]) Pop() T {
	value, last := q.heap[0].value, len(q.heap)-1
	q.heap[0] = q.heap[last]
	q.heap[last] = entry[T]{} // lets the collector have what it pointed to
	q.heap = q.heap[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && q.heap[child+1].before(&q.heap[child]) {
			child++
		}
		if !q.heap[child].before(&q.heap[i]) {
			break
		}
		q.heap[i], q.heap[child] = q.heap[child], q.heap[i]
	}
	return value
}
