package realtime

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/mono"
)

const (
	// watchGap is how often the hub looks at its rooms.
	watchGap = 100 * time.Millisecond
	// Nothing hears the acknowledgement of a crashed room's farewell, so it is said several times.
	lastWords, lastWordGap = 6, 40 * time.Millisecond
	// crashed is the root package's reason.
	crashed = 13
)

// ErrStuck means that a room's goroutine is in the game's code still. Go cannot stop it.
var ErrStuck = errors.New("the game's code did not return")

// Panic is what ended a room's goroutine.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprint("the game's code panicked: ", p.Value) }

// Recovered takes the result of recover, on the goroutine that panicked.
func Recovered(value any) *Panic {
	if p, passedOn := value.(*Panic); passedOn {
		return p
	}
	if value == nil {
		value = "it called runtime.Goexit"
	}
	return &Panic{value, debug.Stack()}
}

// guard runs the room, so that its end is no other room's.
func (r *Room) guard() {
	returned := false
	defer func() {
		var err error
		if !returned {
			err = Recovered(recover())
		}
		if r.pool.abandon() {
			r.end(err)
		}
	}()
	r.run()
	returned = true
}

// end is for whoever has abandoned the room's pool, after which the core sends nothing.
func (r *Room) end(err error) {
	r.hub.remove(r)
	if err != nil {
		// A panic's text may hold what players must not see.
		why := driver.Farewell{Reason: crashed, Detail: "the game's code failed"}
		if errors.Is(err, ErrStuck) {
			why.Detail = err.Error()
		}
		for range lastWords {
			r.pool.send(0, func() { r.core.Forsake(why) })
			time.Sleep(lastWordGap)
		}
	}
	r.core.ClosePaths(!errors.Is(err, ErrStuck))
	r.inbox.close()
	r.timer.Stop()
	r.pool.stop()
	r.hub.retire(r)
	r.err = err
	close(r.done)
}

// watch abandons rooms that are stuck. It counts its own looks rather than time, so
// that a process that was paused, by a debugger or a laptop's lid, loses none.
func (h *Hub) watch(limit time.Duration) {
	look := time.NewTicker(watchGap)
	defer look.Stop()
	for {
		select {
		case <-look.C:
		case <-h.closing:
			return
		}
		h.acceptor.Lock()
		for _, r := range h.rooms {
			if wakes := r.wakes.Load(); wakes != r.seen {
				r.seen, r.missed = wakes, 0
			} else if r.missed++; limit > 0 && time.Duration(r.missed)*watchGap > limit && r.pool.abandon() {
				h.guests.Go(func() { r.end(ErrStuck) })
			}
		}
		unread := mono.Now()-h.drainedAt > watchGap/2
		h.acceptor.Unlock()
		if unread { // with no room to drain it, tickets would get no answer
			h.drain(mono.Now() + watchGap/10)
		}
	}
}
