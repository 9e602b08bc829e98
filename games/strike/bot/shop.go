package bot

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/strike"
)

// shop buys one thing at a time, so that it always knows what money is left.
func (b *bot) shop() {
	if b.waiting || b.now < b.shopAt || b.match.PhaseAt(b.tick) != strike.Freeze {
		return
	}
	b.shopAt = b.after(0.3)
	if item := b.wanted(); item != 0 {
		b.waiting = b.g.Buying.Send(b.c, tickwire.Entity{}, strike.Buy{Item: item}, func(struct{}, error) {
			b.waiting, b.shopAt = false, b.after(0.15)
		}) == nil
	}
}

// wanted returns the next thing to buy, or none.
func (b *bot) wanted() strike.Item {
	rifle := strike.AK47
	if b.body.Side == strike.CounterTerrorists {
		rifle = strike.M4A1
	}
	can := func(item strike.Item) bool { return b.g.CanBuy(b.c, item) == nil }
	armour := strike.Kevlar.Spec().Price
	if b.seat.Armour > 60 {
		armour = 0
	}
	// With nothing to save for, it spends all it has.
	allIn := b.match.Round <= 1 || int(max(b.match.Wins[0], b.match.Wins[1])) == b.g.Settings.Wins-1

	// Ammunition is not refilled, so a spent rifle is traded for the other kind.
	primary := b.gear.Slots[rifle.Spec().Slot]
	if int(primary.Loaded)+int(primary.Reserve) <= int(primary.Item.Spec().Magazine)/2 {
		switch sniper := b.rank == 1 || primary.Item == rifle; {
		case sniper && can(strike.AWP) && b.seat.Money >= strike.AWP.Spec().Price+armour:
			return strike.AWP
		case can(rifle) && (allIn || rifle == strike.M4A1 || b.seat.Money >= rifle.Spec().Price+armour):
			return rifle
		case !allIn:
			return 0 // an eco round
		}
	}
	switch utility := b.match.Round == 1 && b.rank == 1; {
	case armour > 0 && !utility && can(strike.Kevlar):
		return strike.Kevlar
	case can(strike.DefuseKit):
		return strike.DefuseKit
	case b.body.Side == strike.Terrorists && b.rank == smoker && b.plan()/30%2 == 0 && can(strike.Smoke):
		return strike.Smoke
	case b.gear.Flashes == 0 && b.rank < smoker && can(strike.Flashbang):
		return strike.Flashbang
	}
	return 0
}
