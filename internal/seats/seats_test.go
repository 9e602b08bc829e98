package seats_test

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/seats"
)

// The model keeps, for each player, when their reservation ends and whether they sit.
func TestTheLimitHoldsAndAFreeSeatIsNeverRefused(t *testing.T) {
	const capacity, lifetime = 4, 10
	for seed := range uint64(200) {
		random, book := rand.New(rand.NewPCG(seed, 0)), seats.New(capacity, 0)
		until, sits := map[string]time.Duration{}, map[string]bool{}
		for now := range time.Duration(200) {
			player, count := strconv.Itoa(random.IntN(8)), 0
			for other := range until {
				if sits[other] || until[other] > now {
					count++
				}
			}
			if got := book.Count(now).Players; got != count || got > capacity {
				t.Fatalf("seed %d: at %d the book counts %d, want %d", seed, now, got, count)
			}
			var err error
			fits := count < capacity || sits[player] || until[player] > now
			switch random.IntN(3) {
			case 0:
				if err = book.Reserve(now, lifetime, player, false, false); err == nil {
					until[player] = now + lifetime
				}
			case 1:
				if _, err = book.Take(now, player); err == nil {
					until[player], sits[player] = 0, true
				}
			default:
				if fits = true; sits[player] {
					book.Release(now, player, false)
					sits[player] = false
				}
			}
			if errors.Is(err, seats.ErrFull) == fits {
				t.Fatalf("seed %d: at %d, with %d seated, %s got %v", seed, now, count, player, err)
			}
		}
	}
}

func TestARoomClosesOnlyWhenItHasBeenEmpty(t *testing.T) {
	book := seats.New(1, 0)
	if err := book.Reserve(0, 10, "ann", false, false); err != nil {
		t.Fatal(err)
	}
	if book.CloseIfEmpty(9, 0) || book.CloseIfEmpty(14, 5) || !book.CloseIfEmpty(15, 5) {
		t.Error("it did not close 5 after the reservation had ended")
	}
	if _, err := book.Await("bob", false); !errors.Is(err, seats.ErrClosed) {
		t.Errorf("a closed book gave %v", err)
	}
}

func TestNoOneGetsASeatOfASortThatTheyWereNotGiven(t *testing.T) {
	book := seats.New(2, 2)
	_ = book.Reserve(0, 10, "eye", true, false)
	for range 2 {
		if spectator, err := book.Take(1, "eye"); !spectator || err != nil {
			t.Errorf("a spectator's ticket gave %v, %v", spectator, err)
		}
		book.Release(1, "eye", false)
	}
	_ = book.Reserve(0, 10, "mover", true, false)
	if err := book.Reserve(1, 10, "mover", false, true); err != nil || book.Reserve(2, 10, "mover", true, false) == nil {
		t.Errorf("a move's seat gave %v, or could be changed", err)
	}
	_, _ = book.Take(2, "lout")
	_ = book.Reserve(2, 10, "lout", false, false)
	book.Lock(true)
	book.Release(3, "lout", true)
	if _, err := book.Take(4, "lout"); err == nil || book.Count(4) != (seats.Count{Players: 1, Locked: true}) {
		t.Errorf("one who was put out got %v, with %+v", err, book.Count(4))
	}
}
