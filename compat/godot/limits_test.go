package godot

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAdmission(t *testing.T) {
	withRig(t, Options{Limits: Limits{MaxPeers: 3, MaxPerAddress: 1}}, func(r *rig) {
		tries := func(id PeerID, addr, want string) {
			t.Helper()
			if _, err := r.try(id, addr); !strings.Contains(fmt.Sprint(err), want) {
				t.Fatalf("peer %d from %s got %v, not %s", id, addr, err, want)
			}
		}
		tries(1, "192.0.2.1:1", "no client's id")
		tries(-5, "192.0.2.1:1", "no client's id")
		tries(2, "192.0.2.1:1", "nil")
		tries(2, "192.0.2.2:1", "in use")
		tries(3, "[::ffff:192.0.2.1]:2", "MaxPerAddress")
		tries(3, "[2001:db8::1]:1", "nil")
		tries(4, "[2001:db8::2]:1", "MaxPerAddress")
		tries(4, "192.0.2.2:1", "nil")
		tries(5, "192.0.2.3:1", "MaxPeers")

		r.Do(func() { time.Sleep(time.Second) })
		r.Kick(2, nil)
		tries(2, "192.0.2.1:1", "MaxPeers")
		time.Sleep(2 * time.Second)
		tries(2, "192.0.2.1:1", "nil")
	})
}

func TestRateCountsCopies(t *testing.T) {
	withRig(t, Options{Limits: Limits{MaxRate: 5}}, func(r *rig) {
		a, b, _ := r.trio()
		a.says(slices.Repeat([]string{"u1:0703 ffffffff 03aa"}, 20)...)
		b.got(slices.Repeat([]string{"u1:0703 02000000 03aa"}, 5)...)
		r.warned("MaxRate")
		a.says(slices.Repeat([]string{"0703 03000000 03aa"}, 10)...)
		r.saw()
		a.says("03aa")
		r.saw("leave 2 over a limit: MaxRate")
	})
}

func TestABroadcastBeyondTheRateIsNotCopied(t *testing.T) {
	withRig(t, Options{Limits: Limits{MaxRate: 5}}, func(r *rig) {
		a, b, _ := r.trio()
		large := "0703 00000000 03" + strings.Repeat("aa", 5<<10)
		a.says("u1:" + large)
		r.warned("MaxRate")
		a.says(large)
		b.got("0702 02000000")
		r.saw("leave 2 over a limit: MaxRate")
	})
}

func TestPathCacheIsBounded(t *testing.T) {
	withRig(t, Options{Limits: Limits{MaxPathCache: 150}}, func(r *rig) {
		a := r.join(2)
		a.says("01"+anySum+"01000000 'A'", "01"+anySum+"02000000 'B'", "01"+anySum+"02000000 'B'")
		r.saw()
		a.says("01" + anySum + "03000000 'C'")
		r.saw("leave 2 over a limit: MaxPathCache")
	})
}

func TestABusyHandlerStopsNoRelayAndPeersTakeTurns(t *testing.T) {
	withRig(t, Options{Limits: Limits{MaxMessage: 100, MaxBacklog: 3 * jobOverhead}}, func(r *rig) {
		a, b, c := r.trio()
		synctest.Wait()
		r.Do(func() { time.Sleep(time.Second) })
		a.says("0301", "0302", "0303", "u1:0304")
		b.says("0305", "0703 04000000 03aa")
		c.got("0703 03000000 03aa")
		a.says("0306")
		time.Sleep(time.Second)
		r.saw("bytes 2 01", "bytes 3 05", "bytes 2 02", "bytes 2 03", "leave 2 over a limit: MaxBacklog")
	})
}

func TestAFullQueueEndsASlowReaderOrAFlooder(t *testing.T) {
	for pause, leaver := range map[time.Duration]string{time.Second: "leave 3 over a limit: MaxQueue", 0: "leave 2 it filled"} {
		withRig(t, Options{Limits: Limits{MaxMessage: 1000, MaxQueue: 16000}}, func(r *rig) {
			a, b, _ := r.trio()
			b.room = 16000
			for range 40 {
				a.says("0703 03000000 03" + strings.Repeat("aa", 500))
				time.Sleep(pause)
			}
			if synctest.Wait(); len(r.Peers()) != 2 || !strings.HasPrefix(r.seen.String(), leaver) {
				t.Fatalf("with pauses of %v: %s", pause, &r.seen)
			}
		})
	}
}

func TestTheLoggerCannotBeFlooded(t *testing.T) {
	withRig(t, Options{}, func(r *rig) {
		for i := range 1000 {
			r.Logger().Warn("refused", "n", i)
		}
		synctest.Wait()
		if lines := r.logged.take(); len(lines) == 0 || len(lines) > 10 || !strings.HasSuffix(lines[0], "level=WARN msg=refused n=0") {
			t.Fatalf("the log has %q", lines)
		}
	})
}
