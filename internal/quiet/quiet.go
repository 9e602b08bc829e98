// Package quiet is a log that never waits, and that no one can flood with warnings.
package quiet

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

const (
	// One message is given as a warning or an error so often in each window.
	burst, window = 5, 10 * time.Second
	// backlog is how many records may wait for a slow handler. More are lost, and counted.
	backlog = 1024
)

// Log passes records to a handler on a goroutine of its own. Its messages must
// be constants, with whatever varies in the attributes.
type Log struct {
	handler slog.Handler
	now     func() time.Time
	records chan slog.Record
	done    chan struct{}

	mu     sync.Mutex
	limits map[string]limit
	lost   int
	closed bool
}

type limit struct {
	since             time.Time
	given, suppressed int
}

// New returns a log, which Close stops.
func New(handler slog.Handler, now func() time.Time) *Log {
	l := &Log{handler: handler, now: now, records: make(chan slog.Record, backlog), done: make(chan struct{}), limits: map[string]limit{}}
	go func() {
		defer close(l.done)
		for record := range l.records {
			_ = handler.Handle(context.Background(), record) // there is nowhere else to say so
		}
	}()
	return l
}

// Debug and the others are as those of slog.
func (l *Log) Debug(message string, args ...any) { l.log(slog.LevelDebug, message, args) }

// Info logs at that level.
func (l *Log) Info(message string, args ...any) { l.log(slog.LevelInfo, message, args) }

// Warn logs at that level, within the limit.
func (l *Log) Warn(message string, args ...any) { l.log(slog.LevelWarn, message, args) }

// Error logs at that level, within the limit.
func (l *Log) Error(message string, args ...any) { l.log(slog.LevelError, message, args) }

func (l *Log) log(level slog.Level, message string, args []any) {
	if !l.handler.Enabled(context.Background(), level) {
		return
	}
	record := slog.NewRecord(l.now(), level, message, 0)
	record.Add(args...)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed || level >= slog.LevelWarn && !l.admit(&record) {
		return
	}
	if l.lost > 0 {
		record.Add("lines_lost", l.lost)
	}
	select {
	case l.records <- record:
		l.lost = 0
	default:
		l.lost++
	}
}

func (l *Log) admit(record *slog.Record) bool {
	own := l.limits[record.Message]
	if record.Time.Sub(own.since) >= window {
		if own.suppressed > 0 {
			record.Add("suppressed", own.suppressed)
		}
		own = limit{since: record.Time}
	}
	admitted := own.given < burst
	if admitted {
		own.given++
	} else {
		own.suppressed++
	}
	l.limits[record.Message] = own
	return admitted
}

// Close waits for what has been logged, for up to a second.
func (l *Log) Close() {
	l.mu.Lock()
	if !l.closed {
		close(l.records)
	}
	l.closed = true
	l.mu.Unlock()
	select {
	case <-l.done:
	case <-time.After(time.Second):
	}
}
