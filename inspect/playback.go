package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/replay"
)

const (
	maxOpenReplays, maxHappened = 4, 200
	// seekTime bounds one request's share of a long seek. The page asks again until it is there.
	seekTime = 200 * time.Millisecond
)

// playback is a recording that is open as a room. All who view it share its place.
type playback struct {
	mu     sync.Mutex
	replay *replay.Replay
	// diverged is the first difference that was met, and broken why the last seek stopped.
	diverged, broken string
	divergedAt       int64
}

func (p *playback) look(run func(*tickwire.World)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	run(p.replay.World())
	return nil
}

// OpenReplay adds a recording to the inspector's rooms, where it can be stepped through but not changed.
func (i *Inspector) OpenReplay(game *tickwire.Game, file string) error {
	opened, err := os.Open(file)
	if err != nil {
		return err
	}
	data, err := readRecording(opened)
	if err == nil {
		_, err = i.addReplay(game, filepath.Base(file), data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

func readRecording(file *os.File) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxReplaySize+1))
	if len(data) > maxReplaySize {
		err = fmt.Errorf("the recording is over %d MiB", maxReplaySize>>20)
	}
	return data, errors.Join(err, file.Close())
}

// addReplay replaces one of the same name, or else the oldest if there are too many.
func (i *Inspector) addReplay(game *tickwire.Game, name string, data []byte) (*room, error) {
	opened, err := replay.Open(game, data)
	if err != nil {
		return nil, err
	}
	r, err := newRoom(fmt.Sprintf("replay:%.120s", name), game)
	if err != nil {
		return nil, err
	}
	r.playback = &playback{replay: opened}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.replays = append(slices.DeleteFunc(i.replays, func(old *room) bool { return old.id == r.id }), r)
	i.replays = slices.Delete(i.replays, 0, max(len(i.replays)-maxOpenReplays, 0))
	return r, nil
}

// openRecording opens the one in the folder that is named by file, or else the body. If
// it is not of this room's game, the others on the node are tried.
func (i *Inspector) openRecording(r *room, request *http.Request) (any, error) {
	i.opening.Lock()
	defer i.opening.Unlock()
	name, data, err := i.recordingOf(request)
	if err != nil {
		return nil, err
	}
	games := []*tickwire.Game{r.game}
	for _, info := range i.server.Rooms() {
		if live := i.server.Room(info.ID); live != nil && !slices.Contains(games, live.Game()) {
			games = append(games, live.Game())
		}
	}
	for _, game := range games {
		opened, failure := i.addReplay(game, name, data)
		if failure == nil {
			return object{"id": opened.id}, nil
		}
		err = cmp.Or(err, failure)
	}
	return nil, err
}

func (i *Inspector) recordingOf(request *http.Request) (name string, data []byte, err error) {
	query := request.URL.Query()
	if !query.Has("file") {
		data, err = readBody(request, maxReplaySize)
		return fileName(cmp.Or(query.Get("name"), "upload")), data, err
	}
	file, err := i.storedRecording(query.Get("file"))
	if err == nil {
		data, err = readRecording(file)
	}
	return query.Get("file"), data, err
}

func (i *Inspector) closeReplay(r *room, _ *http.Request) (any, error) {
	if r.live != nil {
		return nil, errors.New("the room is not a replay")
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.replays = slices.DeleteFunc(i.replays, func(open *room) bool { return open == r })
	return object{}, nil
}

// seek goes towards a tick, if one is given, and answers with where the replay is.
func (r *room) seek(request *http.Request) (any, error) {
	var body struct{ Tick *int64 }
	if err := readJSON(request, &body); err != nil {
		return nil, err
	}
	p := r.playback
	if p == nil {
		return nil, errors.New("the room is not a replay")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	first, last := p.replay.Span()
	if body.Tick != nil {
		defer r.index.outdate()
		p.approach(min(max(*body.Tick, first), last))
	}
	happened := p.replay.Happened()
	if len(happened) > maxHappened {
		happened = append(happened[:maxHappened], fmt.Sprintf("and %d more", len(happened)-maxHappened))
	}
	return object{
		"first": first, "last": last, "tick": p.replay.Tick(), "happened": append([]string{}, happened...),
		"diverged": p.diverged, "divergedAt": p.divergedAt, "broken": p.broken,
	}, nil
}

func (p *playback) approach(tick int64) {
	var err error
	if first, _ := p.replay.Span(); tick < p.replay.Tick() {
		p.broken, err = "", p.replay.RunTo(first)
	}
	for began := time.Now(); err == nil && p.replay.Tick() < tick && time.Since(began) < seekTime; {
		if err = p.replay.Step(); errors.Is(err, replay.ErrDiverged) {
			if p.diverged == "" {
				p.diverged, p.divergedAt = err.Error(), p.replay.Tick()
			}
			err = nil
		}
	}
	if err != nil {
		p.broken = err.Error()
	}
}
