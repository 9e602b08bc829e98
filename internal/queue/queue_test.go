package queue

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRingKeepsOrderWhileItWrapsAndGrows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var r Ring[int]
	var model []int
	for n := range 3000 {
		r.Warm(n % 9).Keep()
		if len(model) == 0 || random.IntN(9) < 5 {
			*r.Push(), model = n, append(model, n)
		} else {
			if got := *r.Pop(); got != model[0] {
				t.Fatalf("popped %d, want %d", got, model[0])
			}
			model = model[1:]
		}
		for i, want := range model {
			if r.Len() != len(model) || *r.At(i) != want {
				t.Fatalf("item %d of %d is %d, want %d of %d", i, r.Len(), *r.At(i), want, len(model))
			}
		}
	}
}

func TestRingRecyclesBuffers(t *testing.T) {
	var r Ring[[]byte]
	cycle := func() {
		for range 100 {
			item := r.Push()
			*item = append((*item)[:0], "some bytes"...)
			r.Pop()
		}
	}
	if n := testing.AllocsPerRun(5, cycle); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestIndicesAreUniqueAndDense(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var p Indices
	var taken []int32
	most := 0
	for range 3000 {
		if i := random.IntN(50); i < len(taken) {
			p.Give(taken[i])
			taken = slices.Delete(taken, i, i+1)
			continue
		}
		index := p.Take()
		if most = max(most, len(taken)+1); slices.Contains(taken, index) || int(index) >= most || p.InUse() != len(taken)+1 {
			t.Fatalf("took %d beside %v, with %d in use", index, taken, p.InUse())
		}
		taken = append(taken, index)
	}
}

func TestExtendZeroesSpareCapacityAndNeverShortens(t *testing.T) {
	s := Extend([]int{1, 2, 3}[:1], 3)
	if s = Extend(s, 2); !slices.Equal(s, []int{1, 0, 0}) {
		t.Errorf("got %v", s)
	}
}
