package clustertest

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

func killsLoseNoSave(t *testing.T) {
	kills := 200
	if testing.Short() {
		kills = 20
	}
	dir, random := t.TempDir(), rand.New(rand.NewPCG(6, 200))
	var complete, midWrite, unreported int
	for kill := 0; ; kill++ {
		saver := start(t, "saver", dir)
		// The save after the last one reported may have been complete too.
		switch began, _ := strconv.Atoi(saver.expect("began")); began {
		case complete:
		case complete + 1:
			unreported++
		default:
			t.Fatalf("after %d kills the world is at save %d, and save %d was complete", kill, began, complete)
		}
		if kill == kills {
			break
		}
		saver.expect("saved")
		time.Sleep(time.Duration(random.Int64N(int64(16 * time.Millisecond))))
		saver.kill()
		if len(saver.said("failed")) > 0 {
			t.Fatal(saver)
		}
		saved := saver.said("saved")
		complete, _ = strconv.Atoi(saved[len(saved)-1])
		drafts, _ := os.ReadDir(filepath.Join(dir, ".tmp"))
		midWrite += len(drafts)
	}
	t.Logf("%d saves and %d kills: %d before a written file's rename, and %d between that and its report", complete, kills, midWrite, unreported)
}
