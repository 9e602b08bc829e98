// Package warm brings memory into the processor's caches ahead of its use.
//
// A server sleeps between ticks, and wakes to find its data back in main
// memory, at over 100 ns a visit. Code that follows pointers pays for each
// visit in turn. A loop that only reads, across many clients, has dozens under
// way at once. On amd64 it prefetches instead, and so waits for none of them.
// Nothing here changes any result.
package warm

import (
	"runtime"
	"unsafe"
)

const line = 64

// Sum collects what was read, so that the compiler keeps the reads.
type Sum uint8

// Keep ends a warming pass.
func (s Sum) Keep() { runtime.KeepAlive(s) }

// Value fetches each cache line of *p. Nothing else may be writing to it.
func Value[T any](p *T) Sum { return span(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// Slice fetches each cache line of s. Nothing else may be writing to it.
func Slice[T any](s []T) Sum {
	return span(unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s))*unsafe.Sizeof(s[0]))
}

func read(p unsafe.Pointer, size uintptr) (sum Sum) {
	if size == 0 {
		return 0
	}
	for offset := uintptr(0); offset < size; offset += line {
		sum += *(*Sum)(unsafe.Add(p, offset))
	}
	return sum + *(*Sum)(unsafe.Add(p, size-1))
}
