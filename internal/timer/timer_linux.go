package timer

import (
	"math"
	"os"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// maxSleep is the most that a 32-bit timespec holds: 68 years.
const maxSleep = math.MaxInt32 * time.Second

// Timer puts one goroutine at a time to sleep.
//
// It waits for a timerfd in Go's poller and makes only raw system calls. A blocking read, or even
// os.File.Read, also wakes the runtime's monitor thread, which doubles the CPU that a sleep costs.
type Timer struct {
	file    *os.File
	poller  syscall.RawConn
	step    func(fd uintptr) bool // advance, bound once so that Sleep does not allocate
	stopped atomic.Bool

	unarmed time.Duration // the sleep that advance has yet to set
	failed  bool
}

// New returns a Timer, which Stop releases.
func New() (*Timer, error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("timerfd_create", err)
	}
	t := &Timer{file: os.NewFile(uintptr(fd), "timerfd")}
	t.step = t.advance
	// A deadline is refused if the poller did not take the descriptor.
	if err = t.file.SetReadDeadline(time.Time{}); err == nil {
		t.poller, err = t.file.SyscallConn()
	}
	if err != nil {
		t.Stop()
		return nil, err
	}
	return t, nil
}

// Sleep waits for d, if that is positive. It returns false once the Timer is stopped.
func (t *Timer) Sleep(d time.Duration) bool {
	if d > 0 {
		t.unarmed = min(d, maxSleep)
		if t.poller.Read(t.step) != nil || t.failed {
			return false
		}
	}
	return !t.stopped.Load()
}

// advance sets the timer on its first call, and on later ones reports whether it has fired. Setting
// it any earlier could lose the wake-up, as the poller forgets readiness when a Read begins.
func (t *Timer) advance(fd uintptr) (done bool) {
	if t.unarmed > 0 {
		spec := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(t.unarmed))}
		_, _, errno := unix.RawSyscall6(unix.SYS_TIMERFD_SETTIME, fd, 0, uintptr(unsafe.Pointer(&spec)), 0, 0, 0)
		t.unarmed, t.failed = 0, errno != 0
		return t.failed
	}
	var expiries uint64
	_, _, errno := unix.RawSyscall(unix.SYS_READ, fd, uintptr(unsafe.Pointer(&expiries)), unsafe.Sizeof(expiries))
	return errno != unix.EAGAIN
}

// Stop wakes a sleeper and makes every later Sleep return false. Any goroutine may call it, any
// number of times.
func (t *Timer) Stop() {
	t.stopped.Store(true)
	_ = t.file.Close() // fails only if already closed
}
