//go:build gc && !purego

package warm

import "unsafe"

func span(p unsafe.Pointer, size uintptr) Sum {
	if size != 0 {
		prefetch(p, size)
	}
	return 0
}

//go:noescape
func prefetch(p unsafe.Pointer, size uintptr)
