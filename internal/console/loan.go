package console

import (
	"context"
	"fmt"
	"sync"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/value"
)

// world is used only in a loan, on the tick's goroutine, where nothing may touch Lua's state.
type world struct {
	*tickwire.World
	editor  edit.Editor
	catalog *edit.Catalog
	values  value.Context
}

// loan is one call of a room's Do, held open to serve a script's accesses.
type loan struct {
	accesses chan func(*world)
	// ended is closed once Do has returned err.
	ended chan struct{}
	err   error
}

// resting has the worlds that were lent just now. A room answers every call that
// waits before it ticks, so without a rest, slices would follow each other and add up.
var resting sync.Map

func (s *Session) borrow() *loan {
	lent := &loan{accesses: make(chan func(*world)), ended: make(chan struct{})}
	go func() {
		defer close(lent.ended)
		refused := false
		lent.err = s.do(func(w *tickwire.World) {
			if _, refused = resting.LoadOrStore(w, nil); !refused {
				began := time.Now()
				lent.serve(w, s.slice)
				time.AfterFunc(time.Since(began), func() { resting.Delete(w) })
			}
		})
		if lent.err == nil && refused {
			time.Sleep(time.Millisecond)
		}
	}()
	return lent
}

func (lent *loan) serve(w *tickwire.World, slice time.Duration) {
	editor := edit.Of(w)
	reached := &world{w, editor, editor.Catalog(), value.Context{Editor: editor}}
	timer := time.NewTimer(slice)
	defer timer.Stop()
	for began := time.Now(); time.Since(began) < slice; {
		select {
		case access, open := <-lent.accesses:
			if !open {
				return
			}
			access(reached)
		case <-timer.C:
			return
		}
	}
}

func (s *Session) giveBack() {
	if s.loan != nil {
		close(s.loan.accesses)
		s.loan = nil
	}
}

// with runs a function on the world, and raises its error or its panic in the script.
func (s *Session) with(l *lua.LState, access func(w *world) error) {
	var grown int
	result, ctx := make(chan error, 1), s.box.Context()
	s.send(func(w *world) {
		before := w.Len()
		err := recovering(w, access)
		grown = w.Len() - before
		result <- err
	})
	select {
	case <-ctx.Done():
		s.box.Stop(context.Cause(ctx))
	case err := <-result:
		if s.spawns += max(grown, 0); s.spawns >= maxSpawns && grown > 0 {
			s.box.Stop(fmt.Errorf("the script was stopped for spawning %d entities; one run may spawn fewer than %d", s.spawns, maxSpawns))
		} else if err != nil {
			l.RaiseError("%.1000v", err)
		}
	}
}

func (s *Session) send(access func(*world)) {
	for ctx := s.box.Context(); ; s.loan = nil {
		if s.loan == nil {
			s.loan = s.borrow()
		}
		select {
		case s.loan.accesses <- access:
			return
		case <-ctx.Done():
			s.box.Stop(context.Cause(ctx))
		case <-s.loan.ended:
			if s.loan.err != nil {
				s.box.Stop(s.loan.err)
			}
		}
	}
}

func recovering(w *world, access func(w *world) error) (err error) {
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("the game's code panicked: %v", crash)
		}
	}()
	return access(w)
}
