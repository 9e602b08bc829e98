package rules

import (
	"testing"

	"github.com/tickwire/tickwire"
)

func TestRoundsPayOnceAndLossesRiseUntilAWin(t *testing.T) {
	r := newRig(t, 2, tickwire.Conditions{})
	a, b := r.players[0], r.players[1]
	expect(t, "the start", a.server().seat.Money, 800)
	lose := func(loser, winner *puppet, reward uint16) {
		t.Helper()
		r.begin()
		loser.server().seat.Money, winner.server().seat.Money = 0, 0
		loser.die()
		r.nextRound()
		expect(t, "for the loss and the win", [2]uint16{loser.server().seat.Money, winner.server().seat.Money}, [2]uint16{reward, 3250})
	}
	for _, reward := range []uint16{1400, 1900, 2400, 2900, 3400, 3400} {
		lose(a, b, reward)
	}
	lose(b, a, 1400)
	lose(a, b, 1400)

	r.begin()
	b.server().seat.Money = 15000
	a.die()
	r.nextRound()
	expect(t, "the cap", b.server().seat.Money, 16000)
}

func TestPricesLimitsAndSides(t *testing.T) {
	r := newRig(t, 2, tickwire.Conditions{}, func(s *Settings) { s.Freeze *= 10 })
	for item, c := range map[Item]struct {
		price uint16
		side  Side
		limit int
	}{
		Glock: {400, Terrorists, 1}, USP: {500, CounterTerrorists, 1}, AK47: {2500, Terrorists, 1}, M4A1: {3100, CounterTerrorists, 1},
		AWP: {4750, 0, 1}, Kevlar: {650, 0, 1}, DefuseKit: {400, CounterTerrorists, 1}, Flashbang: {200, 0, 2}, Smoke: {300, 0, 1},
	} {
		for _, p := range r.players {
			name, f := item.Spec().Name, p.server()
			f.gear.Slots[pistolSlot], f.seat.Money = Slot{}, c.price-1
			if c.side == f.seat.Side.enemy() {
				expect(t, name, p.buy(item), errWrongSide.Error())
				continue
			}
			expect(t, name, p.buy(item), errTooPoor.Error())
			p.server().seat.Money = c.price * uint16(c.limit+1)
			for range c.limit {
				expect(t, name, p.buy(item), "")
			}
			expect(t, name+", as the client judges", r.CanBuy(p.Client.Client, item), errHaveIt)
			expect(t, name, p.buy(item), errHaveIt.Error())
			expect(t, name+"'s change", p.server().seat.Money, c.price)
		}
	}
	for _, item := range []Item{0, Knife} {
		expect(t, "a knife or nothing", r.players[0].buy(item), errNotForSale.Error())
	}
}

func TestAPurchaseReplacesItsSlotLoadedAndDrawn(t *testing.T) {
	r := newRig(t, 2, tickwire.Conditions{})
	p := r.players[0]
	p.server().seat.Money, p.server().seat.Armour = 16000, 99
	p.buy(AWP)
	p.buy(AK47)
	p.buy(Kevlar)
	f := p.server()
	expect(t, "the slot", f.gear.Slots[primarySlot], Slot{Item: AK47, Loaded: 30, Reserve: 90})
	expect(t, "in hand", f.body.Holding, AK47)
	expect(t, "armour", f.seat.Armour, 100)
}

func TestOnlyTheLivingBuyAndOnlyInFreezeTime(t *testing.T) {
	r := newRig(t, 4, tickwire.Conditions{})
	r.players[0].die()
	expect(t, "dead", r.players[0].buy(Kevlar), errDead.Error())
	r.begin()
	expect(t, "in the round", r.players[1].buy(Kevlar), errShopShut.Error())
}

func TestMoneyAndHealthReachOnlyTheTeam(t *testing.T) {
	r := newRig(t, 3, tickwire.Conditions{})
	seat := r.players[0].server().body.Seat
	for i, want := range []uint16{800, 0, 800} {
		got, _ := r.Seats.Get(r.players[i].World(), seat)
		expect(t, "name, money and health", [3]any{got.Name, got.Money, got.Health}, [3]any{"Kestrel", want, uint8(want / 8)})
	}
}
