package rules

import (
	"errors"

	"github.com/tickwire/tickwire"
)

const (
	maxMoney    = 16000
	winReward   = 3250
	plantReward = 300
	fullArmour  = 100
)

// lossRewards rise with a player's run of lost rounds.
var lossRewards = [...]uint16{1400, 1900, 2400, 2900, 3400}

var (
	errNotForSale = errors.New("that is not for sale")
	errDead       = errors.New("the dead cannot buy")
	errShopShut   = errors.New("you can buy only in freeze time")
	errWrongSide  = errors.New("only the other side can buy that")
	errHaveIt     = errors.New("you can carry no more of that")
	errTooPoor    = errors.New("you have too little money")
)

func (s *Seat) earn(money uint16) { s.Money = min(s.Money+money, maxMoney) }

func (f fighter) payForRound(winner Side) {
	if f.seat.Side == winner {
		f.seat.earn(winReward)
		f.career.Losses = 0
		return
	}
	last := uint8(len(lossRewards) - 1)
	f.seat.earn(lossRewards[min(f.career.Losses, last)])
	f.career.Losses = min(f.career.Losses+1, last)
}

// CanBuy returns why the server would refuse this client's player an item, or nil.
func (g *Game) CanBuy(c *tickwire.Client, item Item) error {
	w := c.World()
	body, _ := g.Bodies.Get(w, c.Controlled())
	gear, _ := g.Gears.Get(w, c.Controlled())
	seat, _ := g.Seats.Get(w, body.Seat)
	return checkPurchase(g.Match.Get(w).Phase, &seat, &gear, item)
}

func checkPurchase(phase Phase, seat *Seat, gear *Gear, item Item) error {
	switch spec := item.Spec(); {
	case spec.Price == 0:
		return errNotForSale
	case spec.Side != 0 && spec.Side != seat.Side:
		return errWrongSide
	case !seat.Alive:
		return errDead
	case phase != Freeze:
		return errShopShut
	case hasEnough(seat, gear, item):
		return errHaveIt
	case seat.Money < spec.Price:
		return errTooPoor
	}
	return nil
}

func hasEnough(seat *Seat, gear *Gear, item Item) bool {
	switch item {
	case Kevlar:
		return seat.Armour >= fullArmour
	case DefuseKit:
		return seat.Kit
	case Flashbang:
		return gear.Flashes >= maxFlashes
	case Smoke:
		return gear.Smokes >= maxSmokes
	}
	return gear.Slots[item.Spec().Slot].Item == item
}

func (g *Game) buy(t *tickwire.Tick, f fighter, buy Buy) error {
	item, spec := buy.Item, buy.Item.Spec()
	if err := checkPurchase(g.Match.Get(t.World).PhaseAt(t.Number), f.seat, f.gear, item); err != nil {
		return err
	}
	switch f.seat.Money -= spec.Price; item {
	case Kevlar:
		f.seat.Armour = fullArmour
	case DefuseKit:
		f.seat.Kit = true
	case Flashbang, Smoke:
		*f.gear.stock(item)++
		f.gear.chooseGrenade(item)
	default:
		f.gear.Slots[spec.Slot] = item.loaded()
		f.gear.draw(spec.Slot)
	}
	f.body.Holding = f.gear.Slots[f.gear.Drawn].Item
	return nil
}
