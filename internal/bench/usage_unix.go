//go:build unix

package bench

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"
)

func rusage() (u syscall.Rusage) {
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // it fails only for bad arguments
	return u
}

func processCPU() time.Duration {
	u := rusage()
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}

func peakRSS() uint64 {
	// Linux's rusage would include the peak of the process that started this one.
	if status, err := os.ReadFile("/proc/self/status"); err == nil {
		_, rest, _ := strings.Cut(string(status), "VmHWM:")
		var kibibytes uint64
		if _, err := fmt.Sscan(rest, &kibibytes); err == nil {
			return kibibytes << 10
		}
	}
	if runtime.GOOS == "darwin" {
		return uint64(rusage().Maxrss)
	}
	return uint64(rusage().Maxrss) << 10
}
