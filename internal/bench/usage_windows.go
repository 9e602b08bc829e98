package bench

import (
	"runtime"
	"time"

	"golang.org/x/sys/windows"
)

func processCPU() time.Duration {
	var created, exited, kernel, user windows.Filetime
	// It cannot fail for the current process.
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user)
	length := func(t windows.Filetime) time.Duration {
		return 100 * time.Duration(uint64(t.HighDateTime)<<32|uint64(t.LowDateTime))
	}
	return length(kernel) + length(user)
}

// peakRSS is here all that the runtime has taken from the system, which is no less.
func peakRSS() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.Sys
}
