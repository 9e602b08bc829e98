//go:build unix

package bench

import (
	"runtime"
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
	if peak, ok := statusBytes("VmHWM:"); ok {
		return peak
	}
	if runtime.GOOS == "darwin" {
		return uint64(rusage().Maxrss)
	}
	return uint64(rusage().Maxrss) << 10
}
