package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
)

func TestAStuckTerminalHoldsNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		terminal, out := io.Pipe()
		log := NewLog(out, "info", true)
		const lines = 40
		log.Debug("below the level")
		fmt.Fprintln(log.Text, "two\nlines")
		for range lines - 1 {
			log.Info(strings.Repeat("x", maxQueued/10))
		}
		log.Close() // which gives up, since nothing reads yet
		go func() {
			<-log.queue.done
			_ = out.Close()
		}()
		written, dropped := 0, 0
		for decoder := json.NewDecoder(terminal); decoder.More(); {
			var line struct {
				Dropped int `json:"lines_dropped"`
			}
			if err := decoder.Decode(&line); err != nil {
				t.Fatal(err)
			}
			if dropped += line.Dropped; line.Dropped == 0 {
				written++
			}
		}
		if written+dropped != lines || written > lines/2 {
			t.Errorf("of %d lines, %d were written and %d dropped", lines, written, dropped)
		}
	})
}
