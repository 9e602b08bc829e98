package store

import (
	"context"
	"errors"
	"testing"
	"time"
)

func TestASlowKeyHoldsUpNoOther(t *testing.T) {
	folder, err := OpenFolder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	done, _ := folder.turns.take(t.Context(), "rooms/slow")
	if _, err := folder.Put(t.Context(), "rooms/quick", nil, 0); err != nil {
		t.Error(err)
	}
	brief, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, _, err := folder.Get(brief, "rooms/slow"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Get of the busy key: %v", err)
	}
	done()
	if err := folder.Close(); err != nil || len(folder.turns.busy) != 0 {
		t.Errorf("Close: %v, with %d keys remembered", err, len(folder.turns.busy))
	}
}
