package enetcore

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestTimersKeepTheEarliestFirst(t *testing.T) {
	var heap timers
	random, want := rand.New(rand.NewPCG(1, 2)), map[*Peer]time.Duration{}
	peers := make([]Peer, 100)
	for range 10000 {
		p := &peers[random.IntN(len(peers))]
		switch _, present := want[p]; {
		case !present:
			heap.add(p)
			want[p] = Never
		case random.IntN(4) == 0:
			heap.remove(p)
			delete(want, p)
		default:
			want[p] = time.Duration(random.IntN(200)) * timerGrain
			heap.set(p, want[p])
		}
		for p, due := range want {
			if len(heap) != len(want) || heap[p.timer] != (timer{due, p}) || due < heap[0].due {
				t.Fatalf("a peer due at %v lies at %d of %v", due, p.timer, heap)
			}
		}
	}
}
