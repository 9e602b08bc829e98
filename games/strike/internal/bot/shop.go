package bot

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/strike/internal/rules"
)

// shop buys one thing at a time, so that it always knows what money is left.
func (b *bot) shop() {
	if b.waiting || b.now < b.shopAt || b.match.PhaseAt(b.tick) != rules.Freeze {
		return
	}
	b.shopAt = b.after(0.3)
	if item := b.wanted(); item != 0 {
		b.waiting = b.g.Buying.Send(b.c, tickwire.Entity{}, rules.Buy{Item: item}, func(struct{}, error) {
			b.waiting, b.shopAt = false, b.after(0.15)
		}) == nil
	}
}

// wanted returns the next thing to buy, or none.
func (b *bot) wanted() rules.Item {
	rifle := rules.AK47
	if b.body.Side == rules.CounterTerrorists {
		rifle = rules.M4A1
	}
	can := func(item rules.Item) bool { return b.g.CanBuy(b.c, item) == nil }
	armour := rules.Kevlar.Spec().Price
	if b.seat.Armour > 60 {
		armour = 0
	}
	// With nothing to save for, it spends all it has.
	allIn := b.match.Round <= 1 || int(max(b.match.Wins[0], b.match.Wins[1])) == b.g.Settings.Wins-1

	// Ammunition is not refilled, so a spent rifle is traded for the other kind.
	primary := b.gear.Slots[rifle.Spec().Slot]
	if int(primary.Loaded)+int(primary.Reserve) <= int(primary.Item.Spec().Magazine)/2 {
		switch sniper := b.rank == 1 || primary.Item == rifle; {
		case sniper && can(rules.AWP) && b.seat.Money >= rules.AWP.Spec().Price+armour:
			return rules.AWP
		case can(rifle) && (allIn || rifle == rules.M4A1 || b.seat.Money >= rifle.Spec().Price+armour):
			return rifle
		case !allIn:
			return 0 // an eco round
		}
	}
	switch utility := b.match.Round == 1 && b.rank == 1; {
	case armour > 0 && !utility && can(rules.Kevlar):
		return rules.Kevlar
	case can(rules.DefuseKit):
		return rules.DefuseKit
	case b.body.Side == rules.Terrorists && b.rank == smoker && b.plan()/30%2 == 0 && can(rules.Smoke):
		return rules.Smoke
	case b.gear.Flashes == 0 && b.rank < smoker && can(rules.Flashbang):
		return rules.Flashbang
	}
	return 0
}
