package cli

import (
	"bytes"
	"io"
	"log/slog"
	"sync"
	"time"
)

const (
	// maxQueued bounds the bytes that wait for a slow terminal.
	maxQueued = 1 << 20
	// flushPatience is how long a stuck terminal may hold up the end of a program.
	flushPatience = 2 * time.Second
)

// Log is a logger that never waits for its output. What does not fit in its queue is dropped, and counted.
type Log struct {
	*slog.Logger
	// Text takes messages of several lines, such as a compiler's, which people read best unquoted.
	Text  io.Writer
	queue *queue
}

// NewLog takes a level that --log-level has checked.
func NewLog(out io.Writer, level string, asJSON bool) *Log {
	var least slog.Level
	_ = least.UnmarshalText([]byte(level))
	handler := func(w io.Writer) slog.Handler {
		if asJSON {
			return slog.NewJSONHandler(w, &slog.HandlerOptions{Level: least})
		}
		return slog.NewTextHandler(w, &slog.HandlerOptions{Level: least})
	}
	q := &queue{wake: make(chan struct{}, 1), done: make(chan struct{})}
	go q.deliver(out, slog.New(handler(out)))
	log := &Log{slog.New(handler(q)), q, q}
	if asJSON {
		log.Text = slog.NewLogLogger(log.Handler(), max(least, slog.LevelInfo)).Writer()
	}
	return log
}

// Close writes what is queued. Later lines are dropped.
func (l *Log) Close() {
	l.queue.mu.Lock()
	l.queue.closed = true
	close(l.queue.wake)
	l.queue.mu.Unlock()
	select {
	case <-l.queue.done:
	case <-time.After(flushPatience):
	}
}

type queue struct {
	wake, done chan struct{}

	mu      sync.Mutex
	waiting bytes.Buffer
	dropped int
	closed  bool
}

func (q *queue) Write(line []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return len(line), nil
	}
	if q.waiting.Len()+len(line) > maxQueued {
		q.dropped++
	} else {
		q.waiting.Write(line)
	}
	select {
	case q.wake <- struct{}{}:
	default:
	}
	return len(line), nil
}

func (q *queue) deliver(out io.Writer, direct *slog.Logger) {
	defer close(q.done)
	var taken bytes.Buffer
	for range q.wake {
		q.mu.Lock()
		dropped := q.dropped
		taken, q.waiting, q.dropped = q.waiting, taken, 0
		q.mu.Unlock()
		_, _ = taken.WriteTo(out) // there is nowhere else to complain
		if taken.Reset(); dropped > 0 {
			direct.Error("the log's reader is too slow", "lines_dropped", dropped)
		}
	}
}
