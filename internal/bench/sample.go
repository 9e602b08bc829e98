package bench

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/tickwire/tickwire/host"
)

const mebibyte = 1 << 20

// Sample is what a server's process holds at some moment.
type Sample struct {
	Stage   string  `json:"stage"`
	Seconds float64 `json:"seconds"`

	Rooms       int `json:"rooms"`
	Players     int `json:"players"`
	Connections int `json:"connections"`
	// Heap is what is live after a collection.
	Heap       float64 `json:"heap_mib"`
	RSS        float64 `json:"rss_mib"`
	Goroutines int     `json:"goroutines"`
	// Descriptors is zero where the system does not list them.
	Descriptors int `json:"descriptors"`
}

// sampled is the server's answer.
type sampled struct {
	Sample
	Dropped host.Drops
}

func takeSample(stats host.Stats, release bool) sampled {
	// What a sync.Pool holds outlasts one collection.
	if runtime.GC(); release {
		debug.FreeOSMemory()
	} else {
		runtime.GC()
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	resident, ok := statusBytes("VmRSS:")
	if !ok {
		resident = memory.Sys - memory.HeapReleased
	}
	return sampled{Sample{
		Rooms: stats.Rooms, Players: stats.Players, Connections: stats.Connections,
		Heap: float64(memory.HeapAlloc) / mebibyte, RSS: float64(resident) / mebibyte,
		Goroutines: runtime.NumGoroutine(), Descriptors: countDescriptors(),
	}, stats.Dropped}
}

// statusBytes reads one of Linux's figures for this process.
func statusBytes(label string) (bytes uint64, ok bool) {
	status, _ := os.ReadFile("/proc/self/status") // failing that, there is nothing to scan
	_, rest, _ := strings.Cut(string(status), label)
	var kibibytes uint64
	_, err := fmt.Sscan(rest, &kibibytes)
	return kibibytes << 10, err == nil
}

func countDescriptors() int {
	dir, err := os.Open("/dev/fd")
	if err != nil {
		return 0
	}
	defer func() { _ = dir.Close() }()
	names, _ := dir.Readdirnames(0) // it gives those that it could read
	return len(names)
}
