// Package queue holds the containers that let the engine recycle memory
// instead of allocating it.
package queue

import "github.com/tickwire/tickwire/internal/warm"

// Ring is a first-in, first-out queue. The zero value is empty.
type Ring[T any] struct {
	items      []T
	head, size int
}

// Len returns the number of items.
func (r *Ring[T]) Len() int { return r.size }

// At returns the item i places from the front. It is valid until the next Push.
func (r *Ring[T]) At(i int) *T { return &r.items[(r.head+i)&(len(r.items)-1)] }

// Push adds an item at the back and returns it. The item keeps whatever an
// earlier one left there, so that its buffers can be used again.
func (r *Ring[T]) Push() *T {
	if r.size == len(r.items) {
		r.grow()
	}
	r.size++
	return r.At(r.size - 1)
}

// grow, like lengthen, is rare and large, and would be copied into every caller of every instance.
//
//go:noinline
func (r *Ring[T]) grow() {
	bigger := make([]T, max(4, 2*r.size))
	n := copy(bigger, r.items[r.head:])
	copy(bigger[n:], r.items[:r.head])
	r.items, r.head = bigger, 0
}

// Pop removes the front item and returns it. It is valid until the next Push.
func (r *Ring[T]) Pop() *T {
	front := r.At(0)
	r.head = (r.head + 1) & (len(r.items) - 1)
	r.size--
	return front
}

// PopBack removes the back item and returns it. It is valid until the next Push.
func (r *Ring[T]) PopBack() *T {
	r.size--
	return r.At(r.size)
}

// Warm reads the first n items, and the places of the next n to be pushed.
func (r *Ring[T]) Warm(n int) warm.Sum {
	if len(r.items) == 0 {
		return 0
	}
	back := (r.head + r.size) & (len(r.items) - 1)
	return warm.Slice(r.items[r.head:min(r.head+n, len(r.items))]) + warm.Slice(r.items[back:min(back+n, len(r.items))])
}

// Indices hands out small integers from zero up, reusing those given back.
// The zero value has handed out none.
type Indices struct {
	free []int32
	next int32
}

// Take returns an index that is not in use.
func (p *Indices) Take() int32 {
	if n := len(p.free); n > 0 {
		index := p.free[n-1]
		p.free = p.free[:n-1]
		return index
	}
	p.next++
	return p.next - 1
}

// Give returns an index for reuse.
func (p *Indices) Give(index int32) { p.free = append(p.free, index) }

// InUse returns how many indices are taken.
func (p *Indices) InUse() int { return int(p.next) - len(p.free) }

// Extend lengthens s with zero values to at least n items.
func Extend[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	return lengthen(s, n)
}

//go:noinline
func lengthen[T any](s []T, n int) []T { return append(s, make([]T, n-len(s))...) }
