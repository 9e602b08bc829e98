package inspect

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/replay"
)

const (
	// A recording is stopped at half of what can be opened, which leaves room for its end.
	maxReplaySize, maxRecordingSize = 256 << 20, 128 << 20
	maxListedRecordings             = 200
	recordingSuffix                 = ".replay"
)

var errNoReplays = errors.New("the server has no folder for recordings; set inspect.Options.Replays")

// recorder holds a room's latest recording. Its lock is taken around visits to the world, never in one.
type recorder struct {
	mu     sync.Mutex
	latest atomic.Pointer[recording]
}

type recording struct {
	*replay.Recording
	file *os.File
	name string
	size atomic.Int64
	// full is called once it is too large.
	full func()
	// err is set when done is closed.
	done chan struct{}
	err  error
}

func (c *recording) Write(data []byte) (int, error) {
	switch size := c.size.Add(int64(len(data))); {
	case size > maxReplaySize:
		return 0, fmt.Errorf("the recording was cut short at %d MiB", maxReplaySize>>20)
	case size > maxRecordingSize:
		c.full()
	}
	return c.file.Write(data)
}

type recordingState struct {
	Name    string `json:"name"`
	Size    int64  `json:"size"`
	Running bool   `json:"running"`
	Error   string `json:"error,omitempty"`
}

func (r *recorder) state() *recordingState {
	c := r.latest.Load()
	if c == nil {
		return nil
	}
	state := &recordingState{Name: c.name}
	select {
	case <-c.done:
		if c.err != nil {
			state.Error = c.err.Error()
		}
	default:
		state.Running = true
	}
	state.Size = c.size.Load()
	return state
}

func (i *Inspector) record(r *room, _ *http.Request) (any, error) {
	r.recorder.mu.Lock()
	defer r.recorder.mu.Unlock()
	switch state := r.recorder.state(); {
	case r.live == nil:
		return nil, errReadOnly
	case i.options.Replays == "":
		return nil, errNoReplays
	case state != nil && state.Running:
		return nil, errors.New("the room is being recorded already")
	}
	file, err := createNumbered(i.options.Replays, fileName(r.id)+time.Now().Format("-20060102-150405"))
	if err != nil {
		return nil, err
	}
	c := &recording{file: file, name: filepath.Base(file.Name()), done: make(chan struct{})}
	c.full = sync.OnceFunc(func() { r.askToStop(c) })
	err = r.look(func(w world) (err error) {
		c.Recording, err = replay.Record(w.World, c)
		return err
	})
	if err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	go func() {
		defer close(c.done)
		c.err = errors.Join(c.Wait(), file.Close())
	}()
	r.recorder.latest.Store(c)
	return r.recorder.state(), nil
}

// createNumbered never replaces a file. Recordings hold what players sent, so only the user may read them.
func createNumbered(folder, stem string) (*os.File, error) {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return nil, err
	}
	for n, name := 2, stem; ; n++ {
		file, err := os.OpenFile(filepath.Join(folder, name+recordingSuffix), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprintf("%s-%d", stem, n)
	}
}

func (r *room) askToStop(c *recording) {
	_ = r.look(func(world) error { // a room that is closing ends it anyway
		c.Stop()
		return nil
	})
}

// stopRecording waits until all of it is written.
func (r *room) stopRecording() (*recordingState, error) {
	r.recorder.mu.Lock()
	defer r.recorder.mu.Unlock()
	state := r.recorder.state()
	if state == nil {
		return nil, errors.New("the room is not being recorded")
	}
	if c := r.recorder.latest.Load(); state.Running {
		r.askToStop(c)
		<-c.done
	}
	return r.recorder.state(), nil
}

func (r *room) endRecording(*http.Request) (any, error) { return r.stopRecording() }

// listRecordings has the newest first.
func (i *Inspector) listRecordings(*http.Request) (any, error) {
	var files []fs.FileInfo
	if i.options.Replays != "" {
		entries, err := os.ReadDir(i.options.Replays)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && strings.HasSuffix(info.Name(), recordingSuffix) {
				files = append(files, info)
			}
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	listed := []object{}
	for _, info := range files[:min(len(files), maxListedRecordings)] {
		listed = append(listed, object{"name": info.Name(), "size": info.Size(), "time": info.ModTime()})
	}
	return listed, nil
}

// storedRecording opens one that is in the folder itself, and follows no link out of it.
func (i *Inspector) storedRecording(name string) (*os.File, error) {
	if i.options.Replays == "" {
		return nil, errNoReplays
	}
	if name == filepath.Base(name) && strings.HasSuffix(name, recordingSuffix) {
		if file, err := os.OpenInRoot(i.options.Replays, name); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return nil, missing(fmt.Sprintf("there is no recording %.200q", name))
}

func (i *Inspector) downloadRecording(request *http.Request) (any, error) {
	name := request.PathValue("name")
	file, err := i.storedRecording(name)
	return download{name, file}, err
}
