//go:build unix

package clustertest

import (
	"slices"
	"syscall"
	"testing"
)

func nodeIsFrozen(t *testing.T) {
	r := newRig(t, 1, 2)
	frozen := r.nodes["a"]
	room := frozen.rooms[0]
	must(t, frozen.cmd.Process.Signal(syscall.SIGSTOP))
	eventually(t, "another node has its room", func() bool { return len(r.restored()) > 0 })
	must(t, frozen.cmd.Process.Signal(syscall.SIGCONT))

	frozen.expect("closed")
	r.awaitAway("a")
	r.awaitWalking()
	r.undisturbed("b", "c")
	for name := range r.nodes {
		eventually(t, name+" lists the room on its new node alone", func() bool {
			return slices.Contains([]string{"b", "c"}, r.list(name)[room])
		})
	}
	theirs := func() []int { return append(r.nodes["b"].saves(room), r.nodes["c"].saves(room)...) }
	seen := len(theirs())
	eventually(t, "the new node goes on saving", func() bool { return len(theirs()) > seen+2 })
	if last, taken := slices.Max(frozen.saves(room)), slices.Min(theirs()); last > taken {
		t.Errorf("the room was taken at revision %d, and its old node wrote %d", taken, last)
	}
	if restored := r.restored(); !slices.Equal(restored, frozen.rooms) {
		t.Errorf("the rooms restored were %q", restored)
	}
}
