package warm

import (
	"testing"
	"unsafe"
)

func TestReadsEachLineAndNothingBeyond(t *testing.T) {
	for size, want := range map[int]Sum{0: 0, 1: 2, line: 2, line + 1: 3, 3 * line: 4} {
		memory := make([]byte, 5*line)
		for i := range memory {
			memory[i] = 50
		}
		inside := memory[line : line+size]
		for i := range inside {
			inside[i] = 1
		}
		if got := read(unsafe.Pointer(&memory[line]), uintptr(size)); got != want {
			t.Errorf("%d bytes: read %d, want %d", size, got, want)
		}
	}
	if got := Slice[int](nil) + Value(&struct{}{}); got != 0 {
		t.Errorf("read %d from nothing", got)
	}
}
