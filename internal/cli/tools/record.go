package tools

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/replay"
)

const (
	// Players may be able to create rooms, so all the files of one run are bounded too.
	maxRecording, maxRecordings = 128 << 20, 4 << 30
	// fileCost is counted for each file, which bounds their number.
	fileCost = 64 << 10
	// lastWrites is how long the end of a run waits for a slow disk, or for a room that is stuck.
	lastWrites = 30 * time.Second
)

// recorder writes a file for each room.
type recorder struct {
	folder         string
	log            *slog.Logger
	perFile, inAll int64
	written        atomic.Int64
	writing        sync.WaitGroup
}

func (r *recorder) start(w *tickwire.World) {
	file := &recordingFile{recorder: r, room: w.Room().ID()}
	recording, err := replay.Record(w, file)
	if err != nil {
		r.log.Warn("a room is not being recorded", "room", file.room, "error", err)
		return
	}
	r.writing.Go(func() {
		err := recording.Wait()
		if file.open != nil {
			err = errors.Join(err, file.open.Close())
		}
		if err != nil {
			r.log.Warn("a recording has ended early", "room", file.room, "error", err)
		}
	})
}

func (r *recorder) wait() error {
	done := make(chan struct{})
	go func() { r.writing.Wait(); close(done) }()
	select {
	case <-done:
		return nil
	case <-time.After(lastWrites):
		return errors.New("a recording could not be finished; what was written of it can be replayed")
	}
}

// recordingFile is made at its first write, which is off the tick, and which a replay never comes to.
type recordingFile struct {
	*recorder
	room string
	open *os.File
	size int64
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

func (f *recordingFile) Write(data []byte) (n int, err error) {
	cost := int64(len(data))
	if f.size += cost; f.size > f.perFile {
		return 0, fmt.Errorf("a recording may have at most %d MiB", f.perFile>>20)
	}
	if f.open == nil {
		cost += fileCost
	}
	if f.written.Add(cost) > f.inAll {
		return 0, fmt.Errorf("one run of the server records at most %d MiB", f.inAll>>20)
	}
	if f.open == nil {
		if err := os.MkdirAll(f.folder, 0o750); err != nil {
			return 0, err
		}
		// CreateTemp replaces no file, and lets only this user read what players sent.
		name := fmt.Sprintf("%.64s-%s-*.replay", unsafeInName.ReplaceAllString(f.room, "_"), time.Now().Format("20060102-150405"))
		if f.open, err = os.CreateTemp(f.folder, name); err != nil {
			return 0, err
		}
		f.log.Info("a room is being recorded", "room", f.room, "file", f.open.Name())
	}
	return f.open.Write(data)
}
