package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/save"
	"github.com/tickwire/tickwire/internal/schema"
)

// ErrDiverged means that the game has come to another state than the recorded one. The replay can go on.
var ErrDiverged = errors.New("the replay differs from the recording")

// Replay is a recorded room, at some tick. It is not safe for concurrent use.
type Replay struct {
	game              *tickwire.Game
	declared          driver.Declared
	data              []byte
	first, last, tick int64

	file  *reader
	core  driver.Replayer
	world *tickwire.World
	frame *driver.Frame
	// broken is why it cannot go on, until it starts again.
	broken error
}

// Open returns a recording at its start. The game needs the declarations and tick
// rate that it was recorded with, but its rules may have changed.
func Open(game *tickwire.Game, data []byte) (*Replay, error) {
	declared, err := driver.Declarations(game)
	if err != nil {
		return nil, err
	}
	file, h, err := open(data)
	if err == nil {
		err = fits(game, h)
	}
	// Reading it through checks its checksum.
	var ticks int64
	for ; err == nil; ticks++ {
		if err = file.next(nil); ticks > maxTicks {
			err = fmt.Errorf("the replay has over %d ticks", maxTicks)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	r := &Replay{game: game, declared: declared, data: data}
	if err := r.restart(); err != nil {
		return nil, err
	}
	r.first, r.last = r.tick, r.tick+ticks-1
	return r, nil
}

func fits(game *tickwire.Game, h header) error {
	own, err := driver.Schema(game)
	if err != nil {
		return err
	}
	stored := bits.NewReader(h.Schema)
	recorded, err := schema.Read(&stored)
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", errDamaged, err)
	case h.Game != game.Name():
		return fmt.Errorf("the replay is of the game %.128q, not %s", h.Game, game.Name())
	case h.TickRate != game.TickRate():
		return fmt.Errorf("the replay has %d ticks a second, and the game %d", h.TickRate, game.TickRate())
	}
	if err := schema.Compare(own, recorded); err != nil {
		return fmt.Errorf("the replay is of version %.64q, whose declarations differ; taking it as the server, %w", h.Version, err)
	}
	return nil
}

func (r *Replay) restart() error {
	file, h, err := open(r.data)
	for _, to := range [...]**driver.State{&h.Start.State, &h.Start.Again} {
		if err == nil && h.State != nil {
			*to, err = decodeState(r.declared, h.State)
		}
	}
	if err != nil {
		return err
	}
	return guarded(func() error {
		core, world, err := driver.NewReplay(r.game, h.Start, nowhere{r.declared})
		if err == nil {
			r.file, r.core, r.world, r.frame, r.broken = file, core, world.(*tickwire.World), nil, nil
			r.tick = r.world.ConfirmedTick()
		}
		return err
	})
}

// World returns the server's world as it is after [Replay.Tick]. Seeking back makes another.
func (r *Replay) World() *tickwire.World { return r.world }

// Tick returns the number of the last tick that has run.
func (r *Replay) Tick() int64 { return r.tick }

// Span returns what Tick is at the start, and at the end.
func (r *Replay) Span() (first, last int64) { return r.first, r.last }

// Happened describes what came in with the last tick, for people.
func (r *Replay) Happened() (lines []string) {
	if r.frame != nil {
		_ = guarded(func() error { // nonsense has been reported by Step
			lines = r.core.Describe(r.frame)
			return nil
		})
	}
	return lines
}

// Step runs one tick, or at the end returns [io.EOF]. After the first, every two seconds,
// and at the end, it compares the world with the recorded one. A panic is returned as an error.
func (r *Replay) Step() error {
	if r.broken != nil {
		return r.broken
	}
	var f frame
	err := r.file.next(&f)
	if errors.Is(err, io.EOF) {
		return io.EOF
	}
	if err == nil {
		r.tick++
		err = guarded(func() error { return r.play(f) })
	}
	if err != nil {
		if err = fmt.Errorf("tick %d: %w", r.tick, err); !errors.Is(err, ErrDiverged) {
			r.broken = err
		}
	}
	return err
}

func (r *Replay) play(f frame) error {
	if r.frame = f.Frame; f.Frame == nil {
		return errDamaged
	}
	if err := errors.Join(r.decode(f.Frame.Before), r.decode(f.Frame.During)); err != nil {
		return err
	}
	if err := r.core.Play(f.Frame); err != nil || f.After == nil {
		return err
	}
	recorded, err := decodeState(r.declared, f.After)
	if err != nil {
		return err
	}
	// Both are encoded by this build, so that only what they mean counts.
	got := &driver.State{World: r.core.Snapshot(), Properties: recorded.Properties}
	gotData, gotErr := encodeState(r.declared, got)
	wantData, wantErr := encodeState(r.declared, recorded)
	if err := errors.Join(gotErr, wantErr); err != nil || bytes.Equal(gotData, wantData) {
		return err
	}
	if got, err = decodeState(r.declared, gotData); err != nil {
		return err
	}
	return fmt.Errorf("%w: %s", ErrDiverged, difference(got.World, recorded.World))
}

func (r *Replay) decode(happenings []driver.Happening) (err error) {
	for i := 0; err == nil && i < len(happenings); i++ {
		switch h := &happenings[i]; h.What {
		case driver.Seated, driver.Mailed, driver.Arrived:
			h.Values, _, err = save.Decode(shapeOf(r.declared, h.What), h.Data)
		case driver.Touched:
			if h.Data != nil {
				h.Is, err = decodeState(r.declared, h.Data)
			}
		}
	}
	return err
}

// RunTo goes to a tick within the span, from the start if that is earlier. It returns the first
// difference that it meets on the way, but stops only for other errors.
func (r *Replay) RunTo(tick int64) (diverged error) {
	if tick < r.first || tick > r.last {
		return fmt.Errorf("tick %d is not in the replay, which goes from %d to %d", tick, r.first, r.last)
	}
	if tick < r.tick {
		if err := r.restart(); err != nil {
			return err
		}
	}
	for r.tick < tick {
		if err := r.Step(); err != nil && !errors.Is(err, ErrDiverged) {
			return err
		} else if diverged == nil {
			diverged = err
		}
	}
	return diverged
}

// Run is RunTo for the last tick.
func (r *Replay) Run() error { return r.RunTo(r.last) }
