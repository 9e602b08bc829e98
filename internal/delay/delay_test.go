package delay

import (
	"testing"

	"github.com/tickwire/tickwire/internal/impair"
)

func TestAHoldIsBounded(t *testing.T) {
	h, path := Hold[int]{Limit: 5}, impair.NewPath(impair.Conditions{Duplicate: 1}, 1)
	var overflow uint64
	for range 4 {
		overflow += h.Admit(path, 0, Parcel[int]{})
	}
	if h.Len() != 5 || overflow != 3 {
		t.Errorf("%d held and %d refused", h.Len(), overflow)
	}
}
