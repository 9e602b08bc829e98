// Package replay records what comes into a room, and runs it again to the same state:
// in a test, or tick by tick in the inspector. docs/replay.md says what it needs of a game.
package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/save"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// The ticks that may wait for a slow writer, and the copies of the world among them.
const maxWaitingTicks, maxWaitingStates = 4096, 64

var errBehind = errors.New("the recording was cut short, since its writer did not keep up")

// Recording is one that is under way, or has ended.
type Recording struct {
	stop func()
	tape *tape
}

// Record starts writing a world's ticks. Call it on the server: in OnStart, for the most faithful
// replay, or in any other hook or [host.Room.Do], to start after the next tick.
//
// Writing is on another goroutine. If that fails or falls behind, the recording ends and the
// game goes on. In a replay, which runs OnStart too, Record writes nothing.
func Record(w *tickwire.World, to io.Writer) (*Recording, error) {
	editor := edit.Of(w)
	if editor == nil {
		return nil, errors.New("only a server's world can be recorded")
	}
	declared, err := driver.Declarations(editor.Game())
	if err == nil {
		err = errors.Join(save.Check(declared.World), save.Check(declared.Records), save.Check(declared.Mail))
	}
	if err != nil {
		return nil, fmt.Errorf("only a game that can be saved can be recorded:\n%w", err)
	}
	t := &tape{game: editor.Game(), declared: declared, done: make(chan struct{})}
	t.changed.L = &t.mu
	stop, hosted, err := driver.Record(w, t)
	if errors.Is(err, driver.ErrReplaying) {
		close(t.done)
		return &Recording{func() {}, t}, nil
	} else if err != nil {
		return nil, err
	}
	t.patient = !hosted
	go t.write(to)
	return &Recording{stop, t}, nil
}

// Stop ends the recording after the next tick. Call it where Record may be called. One also ends with its room.
func (r *Recording) Stop() { r.stop() }

// Wait returns once the recording has ended and all of it is written. What came before an error can be replayed.
func (r *Recording) Wait() error {
	<-r.tape.done
	return r.tape.err
}

// tape is the queue between a world and its file.
type tape struct {
	game     *tickwire.Game
	declared driver.Declared
	// patient is for virtual time, in which a tick can wait.
	patient bool
	done    chan struct{}

	mu      sync.Mutex
	changed sync.Cond
	start   *driver.Start
	frames  []*driver.Frame
	states  int
	ended   bool
	err     error
}

func (t *tape) Start(start driver.Start) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.start = &start
}

func (t *tape) Add(f *driver.Frame) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for !t.ended && (len(t.frames) >= maxWaitingTicks || t.states >= maxWaitingStates) {
		if t.patient {
			t.changed.Wait()
		} else {
			t.ended, t.err = true, errBehind
		}
	}
	if t.changed.Broadcast(); t.ended {
		return false
	}
	if t.frames = append(t.frames, f); f.After != nil {
		t.states++
	}
	for _, h := range f.Before {
		if h.Is != nil {
			t.states++
		}
	}
	return true
}

func (t *tape) End() { t.fail(nil) }

func (t *tape) fail(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ended = true; t.err == nil {
		t.err = err
	}
	t.changed.Broadcast()
}

func (t *tape) Encode(what driver.What, values *snapshot.World) []byte {
	data, err := save.Encode(shapeOf(t.declared, what), values)
	if err != nil {
		t.fail(err)
	}
	return data
}

// take returns no frames once the tape has ended.
func (t *tape) take() (*driver.Start, []*driver.Frame) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.frames) == 0 && !t.ended {
		t.changed.Wait()
	}
	frames := t.frames
	t.frames, t.states = nil, 0
	t.changed.Broadcast()
	return t.start, frames
}

func (t *tape) write(to io.Writer) {
	defer close(t.done)
	// Encoding runs the game's own codecs.
	t.fail(guarded(func() error {
		start, frames := t.take()
		if start == nil {
			return errors.New("the recording ended before its first tick")
		}
		file, err := create(to, t.game, t.declared, *start)
		for ; err == nil && len(frames) > 0; _, frames = t.take() {
			for i := 0; err == nil && i < len(frames); i++ {
				err = t.writeFrame(file, frames[i])
			}
			if err != nil {
				return err
			}
		}
		if err != nil {
			return err
		}
		return file.close()
	}))
}

func (t *tape) writeFrame(file *writer, f *driver.Frame) (err error) {
	for i := range f.Before {
		if h := &f.Before[i]; h.What == driver.Touched {
			was, wasErr := encodeState(t.declared, h.Was)
			if h.Data, err = encodeState(t.declared, h.Is); err != nil || wasErr != nil {
				return errors.Join(err, wasErr)
			}
			if bytes.Equal(was, h.Data) {
				h.Data = nil
			}
		}
	}
	stored := frame{Frame: f}
	if f.After == nil {
		return file.add(stored)
	}
	if stored.After, err = encodeState(t.declared, f.After); err != nil {
		return err
	}
	// So that a process that is killed loses only its last seconds.
	return errors.Join(file.add(stored), file.flush())
}
