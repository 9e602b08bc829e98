package tickwire_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/link"
)

func TestEachDeliveryKeepsItsGuaranteeBothWays(t *testing.T) {
	const count = 600
	for delivery := tw.Unreliable; delivery <= tw.Ordered; delivery++ {
		r := newRig(t, tw.Config{})
		var up, down []int
		cmd := r.Command(delivery, func(_ *tw.Tick, _ *tw.Player, data []byte) { up = append(up, int(binary.BigEndian.Uint16(data))) })
		g := r.start(awful).join("a")
		cmd.OnReceive(g.Client.Client, func(_ string, data []byte) { down = append(down, int(binary.BigEndian.Uint16(data))) })
		for i := range uint16(count) {
			must(t, errors.Join(cmd.Send(g.Client.Client, binary.BigEndian.AppendUint16(nil, i)), cmd.SendTo(g.Player, binary.BigEndian.AppendUint16(nil, i))))
			r.Step()
		}
		r.Run(5 * time.Second)
		for _, got := range [][]int{up, down} {
			once := len(slices.Compact(slices.Sorted(slices.Values(got)))) == len(got)
			inOrder, all := delivery == tw.Sequenced || delivery == tw.Ordered, delivery >= tw.Reliable
			if !once || inOrder && !slices.IsSorted(got) || all != (len(got) == count) || len(got) < count/2 {
				t.Errorf("delivery %d: %d came, once each: %v, in order: %v", delivery, len(got), once, slices.IsSorted(got))
			}
		}
	}
}

func TestALargeCommandIsSplitOrRefusedAndBlocksNothing(t *testing.T) {
	r := newRig(t, tw.Config{})
	var got [][]byte
	cmd := r.Command(tw.Ordered, func(_ *tw.Tick, _ *tw.Player, data []byte) { got = append(got, slices.Clone(data)) })
	c := r.start(awful).join("a").Client.Client
	large := bytes.Repeat([]byte("0123456789abcdef"), tw.MaxMessage/16)
	must(t, cmd.Send(c, large))
	equal(t, cmd.Send(c, append(large, 0)), tw.ErrTooLarge)
	must(t, cmd.Send(c, []byte("later")))
	r.until("both commands", func() bool { return len(got) == 2 })
	equal(t, bytes.Equal(got[0], large) && string(got[1]) == "later", true)
}

func TestCommandIDsAreChosenOrTheNextFreeUpTo256(t *testing.T) {
	game := tw.NewGame("test", tw.Config{})
	ids := []uint8{game.CommandAt(1, tw.Reliable, nil).ID(), game.Command(tw.Reliable, nil).ID(), game.Command(tw.Reliable, nil).ID()}
	equal(t, ids, []uint8{1, 0, 2})
	for range 253 {
		game.Command(tw.Reliable, nil)
	}
	must(t, game.Err())
	game.Command(tw.Reliable, nil)
	mentions(t, game.Err(), "more than 256 commands")
	game.CommandAt(7, tw.Reliable, nil)
	mentions(t, game.Err(), "id 7 is taken")
}

func TestASmallCommandCostsAtMostThreeBytes(t *testing.T) {
	for delivery := tw.Unreliable; delivery <= tw.Ordered; delivery++ {
		for _, perTick := range []int{1, 10} {
			r := newRig(t, tw.Config{})
			cmd := r.CommandAt(255, delivery, nil)
			g := r.start(lagging).join("a")
			r.Run(time.Second)
			const ticks, size = 60, 12
			idle := r.bytesFor("a", func() { r.Run(2 * time.Second) })
			busy := r.bytesFor("a", func() {
				for range ticks {
					for range perTick {
						must(t, cmd.SendTo(g.Player, make([]byte, size)))
					}
					r.Step()
				}
			})
			if overhead := float64(busy-idle)/float64(ticks*perTick) - size; overhead > 3 || overhead < 1 {
				t.Errorf("delivery %d, %d a tick: %.2f bytes of overhead", delivery, perTick, overhead)
			}
		}
	}
}

func TestARelayGoesOnlyWhereAllowedWithTheTrueSender(t *testing.T) {
	r := newRig(t, tw.Config{})
	chat, private := r.Command(tw.Ordered, nil), r.Command(tw.Ordered, nil)
	chat.AllowRelay(func(from, to *tw.Player, _ []byte) bool { return from.Team() == to.Team() })
	a, b, c, foe := r.start(awful).join("a"), r.join("b"), r.join("c"), r.join("foe")
	foe.SetTeam(1)
	for _, g := range []*guest{a, b, c, foe} {
		chat.OnReceive(g.Client.Client, func(from string, data []byte) { g.say("%q: %s", from, data) })
		g.OnRefusal(func(r *tw.Refusal) { g.say("%s", r.Why) })
	}
	from := a.Client.Client
	must(t, errors.Join(chat.Relay(from, "b", []byte("psst")), chat.Relay(from, "", []byte("all")), chat.Relay(from, "foe", nil),
		chat.Relay(from, "nobody", nil), private.Relay(from, "b", nil), private.Send(from, nil)))
	r.Run(3 * time.Second)
	must(t, chat.Broadcast(r.server, []byte("news")))
	r.Run(3 * time.Second)
	equal(t, a.tell(), `it cannot go to that player, it cannot go to that player, the game does not relay it, the server has no handler for it, "": news`)
	equal(t, []string{b.tell(), c.tell(), foe.tell()}, []string{`"a": psst, "a": all, "": news`, `"a": all, "": news`, `"": news`})
}

func TestAClientIsHeldToItsMessageRate(t *testing.T) {
	r := newRig(t, tw.Config{MessageRate: 10})
	handled := map[string]int{}
	count := func(_ *tw.Tick, from *tw.Player, _ []byte) { handled[from.ID()]++ }
	sure, loose := r.Command(tw.Reliable, count), r.Command(tw.Unreliable, count)
	honest, noisy, flooder := r.start(tw.Conditions{}).join("honest"), r.join("noisy"), r.join("flooder")
	sent := 0
	for ; sure.Send(honest.Client.Client, nil) == nil; sent++ {
		equal(t, sent < 40, true)
	}
	equal(t, sure.Send(honest.Client.Client, nil), tw.ErrTooFast)
	for range 1000 {
		must(t, errors.Join(noisy.Post(link.Unreliable, []byte{loose.ID()}), flooder.Post(link.Reliable, []byte{sure.ID()})))
	}
	r.Run(3 * time.Second)
	equal(t, handled, map[string]int{"honest": 40, "noisy": 160, "flooder": 160})
	equal(t, []tw.Reason{reason(honest.Err()), reason(noisy.Err()), reason(flooder.Err())}, []tw.Reason{0, 0, tw.Flooding})
}

func TestRelaysCannotCrowdOutOrDisconnectTheirRecipient(t *testing.T) {
	r := newRig(t, tw.Config{})
	chat, news := r.Command(tw.Ordered, nil), r.Command(tw.Ordered, nil)
	chat.AllowRelay(func(_, _ *tw.Player, _ []byte) bool { return true })
	pest, victim, refused, heard := r.start(tw.Conditions{}).join("pest"), r.join("victim"), 0, false
	pest.OnRefusal(func(*tw.Refusal) { refused++ })
	pest.OnFrame(func() { must(t, chat.Relay(pest.Client.Client, "victim", make([]byte, 12<<10))) })
	news.OnReceive(victim.Client.Client, func(string, []byte) { heard = true })
	victim.Stall(true)
	r.Run(time.Minute)
	victim.Stall(false)
	must(t, victim.SetConditions(tw.Conditions{Bandwidth: 100_000}))
	r.Run(10 * time.Second)
	must(t, news.SendTo(victim.Player, nil))
	r.Run(time.Second)
	if victim.Err() != nil || !heard || refused < 1000 {
		t.Errorf("the victim has %v and heard the server: %v; the pest was refused %d times", victim.Err(), heard, refused)
	}
	equal(t, errors.Is(chat.Relay(pest.Client.Client, "victim", make([]byte, 17<<10)), tw.ErrTooLarge), true)
}
