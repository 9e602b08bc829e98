package timer

import (
	"errors"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestStopReleasesTheDescriptor(t *testing.T) {
	timer := newTimer(t)
	var fd int
	if err := timer.poller.Control(func(raw uintptr) { fd = int(raw) }); err != nil {
		t.Fatal(err)
	}
	timer.Stop()
	if err := unix.TimerfdGettime(fd, new(unix.ItimerSpec)); !errors.Is(err, unix.EBADF) {
		t.Errorf("the descriptor answers with %v", err)
	}
}

// BenchmarkSleep reports the whole process's CPU for one sleep at 30 a second.
func BenchmarkSleep(b *testing.B) {
	const period = time.Second / 30
	cpu := func() int64 {
		var usage unix.Rusage
		if err := unix.Getrusage(unix.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return usage.Utime.Nano() + usage.Stime.Nano()
	}
	timer, start := newTimer(b), cpu()
	for b.Loop() {
		timer.Sleep(period)
	}
	b.ReportMetric(float64(cpu()-start)/float64(b.N), "cpu-ns/op")
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)-float64(period), "late-ns/op")
}
