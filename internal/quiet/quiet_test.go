package quiet

import (
	"log/slog"
	"strings"
	"testing"
	"time"
)

func TestWarningsAreLimitedAndCounted(t *testing.T) {
	var text strings.Builder
	now := time.Unix(0, 0)
	l := New(slog.NewTextHandler(&text, nil), func() time.Time { return now })
	for range 100 {
		l.Warn("flood", "from", "a\nb")
		l.Info("room")
	}
	l.Error("other")
	now = now.Add(window)
	l.Warn("flood")
	l.Close()
	<-l.done
	for part, want := range map[string]int{"flood": burst + 1, "room": 100, "other": 1, "suppressed=95": 1, "\nb": 0} {
		if got := strings.Count(text.String(), part); got != want {
			t.Errorf("%q is there %d times, want %d", part, got, want)
		}
	}
}

type stalled chan struct{}

func (s stalled) Write(line []byte) (int, error) {
	<-s
	<-s // between the two, the test knows that it is stalled
	return len(line), nil
}

func TestAStalledHandlerLosesLinesAndHoldsNoOneUp(t *testing.T) {
	out := make(stalled)
	l := New(slog.NewTextHandler(out, nil), time.Now)
	l.Info("first")
	out <- struct{}{}
	for range 2 * backlog {
		l.Info("line")
	}
	if l.lost < backlog-1 {
		t.Errorf("%d lines are counted as lost", l.lost)
	}
	close(out)
	l.Close()
}
