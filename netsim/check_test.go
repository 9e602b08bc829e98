package netsim_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/netsim"
)

type Hand struct {
	Cards []uint8 `net:"max=5,to=owner"`
	Count uint8
}

// cards is a user's game. Its flaw is one that a check should find.
func cards(flaw string) func(uint64) netsim.Scenario {
	return func(uint64) netsim.Scenario {
		tags := tickwire.Tags{}
		if flaw == "public cards" {
			tags["Cards"] = "max=5"
		}
		game := tickwire.NewGame("cards", tickwire.Config{})
		hands := tickwire.Component[Hand](game, tags)
		game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
			p.Control(t.World.Spawn(hands.With(Hand{make([]uint8, 5), 5})))
		})
		game.OnProblem(func(error) {})
		game.OnStep(func(t *tickwire.Tick) {
			for e, hand := range hands.All(t.World) {
				if flaw == "six cards" {
					hands.Edit(t.World, e).Cards = make([]uint8, 6)
				}
				if flaw == "panic" {
					hand.Cards[hand.Count]++
				}
			}
		})
		return netsim.Scenario{
			Game: game,
			Hide: func(w *tickwire.World, spy *tickwire.Player, random *rand.Rand) {
				for e, hand := range hands.EditAll(w) {
					if w.Owner(e) != spy {
						if hand.Cards[0] = uint8(random.IntN(52)); flaw == "telling count" {
							hand.Count = hand.Cards[0] % 2
						}
					}
				}
			},
			Verify: func(w *tickwire.World) error {
				if flaw == "invariant" && w.Len() > 2 {
					return errors.New("too many hands")
				}
				return nil
			},
		}
	}
}

func TestCheckPassesASoundGameAndFindsEachFlaw(t *testing.T) {
	options := netsim.CheckOptions{Runs: 3, Seed: 11}
	if packets, err := netsim.Check(options, cards("")); err != nil || packets < 1000 {
		t.Fatalf("got %v after %d packets", err, packets)
	}
	for flaw, words := range map[string]string{
		"public cards": "leaks", "telling count": "leaks", "six cards": "Hand.Cards", "invariant": "too many hands", "panic": "index out of range",
	} {
		_, err := netsim.Check(options, cards(flaw))
		failure, failed := errors.AsType[*netsim.Failure](err)
		if !failed || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want a failure about %q", flaw, err, words)
			continue
		}
		_, again := netsim.Check(netsim.CheckOptions{Runs: 1, Seed: failure.Seed}, cards(flaw))
		if first, _, _ := strings.Cut(err.Error(), "\n"); again == nil || !strings.HasPrefix(again.Error(), first) {
			t.Errorf("%s: the seed replayed as %v", flaw, again)
		}
	}
}

func TestCheckTakesOneGameForAllItsRuns(t *testing.T) {
	for flaw, leaks := range map[string]bool{"": false, "public cards": true} {
		scenario := cards(flaw)(0)
		_, err := netsim.Check(netsim.CheckOptions{Runs: 2, Seed: 11}, func(uint64) netsim.Scenario { return scenario })
		if (err != nil) != leaks || leaks && !strings.Contains(err.Error(), "leaks") {
			t.Errorf("with the flaw %q: got %v", flaw, err)
		}
	}
}

func TestConvergedNoticesADifference(t *testing.T) {
	game := tickwire.NewGame("cards", tickwire.Config{})
	hands := tickwire.Component[Hand](game)
	network, err := netsim.New(game, netsim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	client, err := network.Join("a")
	if err != nil {
		t.Fatal(err)
	}
	e := network.World().Spawn(hands.With(Hand{}))
	if err := network.Settle(time.Second); err != nil {
		t.Fatal(err)
	}
	client.Partition(true)
	hands.Edit(network.World(), e).Count = 7
	if err := network.Settle(time.Second); err == nil || !strings.Contains(err.Error(), "Count:7") {
		t.Errorf("got %v, want the value that the client lacks", err)
	}
	if network.SetConditions(tickwire.Conditions{Loss: 2}) == nil {
		t.Error("a loss of 200% was accepted")
	}
}
