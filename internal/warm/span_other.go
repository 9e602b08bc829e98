//go:build !amd64 || !gc || purego

package warm

import "unsafe"

func span(p unsafe.Pointer, size uintptr) Sum { return read(p, size) }
