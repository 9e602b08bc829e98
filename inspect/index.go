package inspect

import (
	"context"
	"maps"
	"runtime"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/edit"
)

const (
	// sliceTime is how long the index may hold a world at once, and sliceRows how often it looks at the clock.
	sliceTime = time.Millisecond
	sliceRows = 256
	// An index is fresh for indexFresh, and dropped once it has gone unread for indexLife.
	indexFresh = 50 * time.Millisecond
	indexLife  = 5 * time.Second
	// indexWait is how long a viewer waits for a newer index, before making do with the last.
	indexWait = 80 * time.Millisecond
)

// index is a copy of a world's rows, which all its viewers share. It is read in slices over several
// ticks, and only when asked for, so that searching and drawing cost the tick nothing more.
type index struct {
	// rows guards current. Viewers read in turn, so that many of them still take only one core from the ticks.
	// The spare belongs to the scan, and saves it the garbage.
	rows           sync.Mutex
	current, spare *census

	mu             sync.Mutex
	scan           *scan
	used, outdated time.Time
	// wanted has the components that viewers search by, and when they last did.
	wanted map[int]time.Time
}

// census is a world's entities, by their places.
type census struct {
	began time.Time
	rows  []edit.Row
	// has says which rows have each of the wanted components.
	has map[int][]bool
}

// all yields the rows' places, and now and then lets a tick that is due have the core.
func (c *census) all(yield func(at int) bool) {
	for at := 0; at < len(c.rows) && yield(at); at++ {
		if at%(16*sliceRows) == 0 {
			runtime.Gosched()
		}
	}
}

type scan struct {
	done chan struct{}
	err  error
}

// outdate says that the world has been edited, or is at another tick.
func (x *index) outdate() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.outdated = time.Now()
}

func (x *index) expire(before time.Time) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.scan == nil && x.used.Before(before) {
		x.rows.Lock()
		defer x.rows.Unlock()
		x.current, x.spare = nil, nil
	}
}

// survey calls read with a recent census that knows of some components.
func (r *room) survey(ctx context.Context, types []int, read func(c *census)) error {
	patience := time.After(indexWait)
	asked := time.Now()
	for waited := false; ; waited = true {
		running, usable := r.refresh(types, asked, waited)
		if running == nil {
			break
		}
		var enough <-chan time.Time
		if usable {
			enough = patience
		}
		select {
		case <-running.done:
			if running.err != nil {
				return running.err
			}
		case <-enough:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	r.index.rows.Lock()
	defer r.index.rows.Unlock()
	if r.index.current == nil {
		return context.DeadlineExceeded
	}
	read(r.index.current)
	return nil
}

// refresh returns the scan to wait for, if any, and whether the census would do without it.
func (r *room) refresh(types []int, asked time.Time, waited bool) (running *scan, usable bool) {
	x := &r.index
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.used = time.Now(); x.wanted == nil {
		x.wanted = map[int]time.Time{}
	}
	usable = x.current != nil
	for _, typ := range types {
		x.wanted[typ] = x.used
		usable = usable && x.current.has[typ] != nil
	}
	if usable && (waited || x.current.began.After(x.outdated) && (r.live == nil || asked.Sub(x.current.began) < indexFresh)) {
		return nil, true
	}
	if x.scan == nil {
		maps.DeleteFunc(x.wanted, func(_ int, last time.Time) bool { return x.used.Sub(last) > indexLife })
		if x.spare == nil {
			x.spare = &census{}
		}
		x.spare.began, x.spare.rows, x.spare.has = x.used, x.spare.rows[:0], map[int][]bool{}
		for typ := range x.wanted {
			x.spare.has[typ] = []bool{}
		}
		x.scan = &scan{done: make(chan struct{})}
		go r.runScan(x.scan, x.spare)
	}
	return x.scan, usable
}

func (r *room) runScan(s *scan, c *census) {
	defer close(s.done)
	for next, size, tick := 1, 0, int64(-1); next != 0 && s.err == nil; {
		c.reserve(size)
		s.err = r.look(func(w world) error {
			if r.live != nil && tick == w.ConfirmedTick() {
				return nil // one slice a tick
			}
			size, tick = w.Len(), w.ConfirmedTick()
			for began := time.Now(); next != 0 && time.Since(began) < sliceTime && len(c.rows)+sliceRows <= cap(c.rows); {
				from := len(c.rows)
				next = w.editor.Scan(next, sliceRows, func(row edit.Row) { c.rows = append(c.rows, row) })
				for typ, has := range c.has {
					for _, row := range c.rows[from:] {
						has = append(has, w.editor.Has(row.Entity, typ))
					}
					c.has[typ] = has
				}
			}
			return nil
		})
	}
	x := &r.index
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.scan = nil; s.err == nil {
		x.rows.Lock()
		defer x.rows.Unlock()
		x.current, x.spare = c, x.current
	}
}

// reserve grows the rows here, so that the tick never waits for them to be copied.
func (c *census) reserve(size int) {
	if size = max(size, len(c.rows)) + sliceRows; cap(c.rows) < size {
		c.rows = append(make([]edit.Row, 0, size+size/8+4*sliceRows), c.rows...)
	}
}
