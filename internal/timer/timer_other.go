//go:build !linux

package timer

import (
	"sync"
	"time"
)

// Timer puts one goroutine at a time to sleep.
type Timer struct {
	timer   *time.Timer
	stopped chan struct{}
	once    sync.Once
}

// New returns a Timer, which Stop releases.
func New() (*Timer, error) {
	return &Timer{timer: time.NewTimer(0), stopped: make(chan struct{})}, nil
}

// Sleep waits for d, if that is positive. It returns false once the Timer is stopped.
func (t *Timer) Sleep(d time.Duration) bool {
	if d > 0 {
		t.timer.Reset(d)
		select {
		case <-t.timer.C:
		case <-t.stopped:
		}
	}
	select {
	case <-t.stopped:
		return false
	default:
		return true
	}
}

// Stop wakes a sleeper and makes every later Sleep return false. Any goroutine may call it, any
// number of times.
func (t *Timer) Stop() { t.once.Do(func() { close(t.stopped) }) }
