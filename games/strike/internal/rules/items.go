package rules

// Item is a weapon, a grenade or equipment. Zero is none.
type Item uint8

// The items.
const (
	Knife Item = iota + 1
	Glock
	USP
	AK47
	M4A1
	AWP
	Flashbang
	Smoke
	Kevlar
	DefuseKit
)

const (
	knifeSlot = iota
	pistolSlot
	primarySlot
	grenadeSlot
)

// degree is in the units of Gear.Recoil.
const degree = 160

// Spec has an item's numbers. Times are in ticks.
type Spec struct {
	Name string
	Slot uint8
	// Side is the only one that may buy it, or none for both.
	Side          Side
	Price, Reward uint16
	Damage        uint8
	// Penetration is the percentage of the damage that armour cannot take.
	Penetration       uint8
	Automatic         bool
	Interval, Reload  uint16
	Magazine, Reserve uint8
	// Kick is in the units of Gear.Recoil.
	Kick         uint16
	Range, Speed float32
}

var specs = [...]Spec{
	Knife: {Name: "Knife", Reward: 1500, Damage: 50, Penetration: 100, Interval: 26, Range: 2, Speed: 6},
	Glock: {
		Name: "Glock", Slot: pistolSlot, Side: Terrorists, Price: 400, Reward: 300, Damage: 25, Penetration: 47,
		Interval: 10, Reload: 141, Magazine: 20, Reserve: 120, Kick: 1.5 * degree, Range: 1000, Speed: 5.5,
	},
	USP: {
		Name: "USP", Slot: pistolSlot, Side: CounterTerrorists, Price: 500, Reward: 300, Damage: 34, Penetration: 50,
		Interval: 11, Reload: 173, Magazine: 12, Reserve: 48, Kick: 1.2 * degree, Range: 1000, Speed: 5.5,
	},
	AK47: {
		Name: "AK-47", Slot: primarySlot, Side: Terrorists, Price: 2500, Reward: 300, Damage: 36, Penetration: 77, Automatic: true,
		Interval: 7, Reload: 160, Magazine: 30, Reserve: 90, Kick: 2.5 * degree, Range: 1000, Speed: 4.5,
	},
	M4A1: {
		Name: "M4A1", Slot: primarySlot, Side: CounterTerrorists, Price: 3100, Reward: 300, Damage: 33, Penetration: 70, Automatic: true,
		Interval: 6, Reload: 199, Magazine: 30, Reserve: 90, Kick: 2 * degree, Range: 1000, Speed: 4.7,
	},
	AWP: {
		Name: "AWP", Slot: primarySlot, Price: 4750, Reward: 50, Damage: 110, Penetration: 97,
		Interval: 96, Reload: 237, Magazine: 10, Reserve: 30, Range: 1000, Speed: 4,
	},
	Flashbang: {Name: "Flashbang", Slot: grenadeSlot, Price: 200, Interval: second / 2, Speed: 5},
	Smoke:     {Name: "Smoke", Slot: grenadeSlot, Price: 300, Interval: second / 2, Speed: 5},
	Kevlar:    {Name: "Kevlar", Price: 650},
	DefuseKit: {Name: "Defuse kit", Side: CounterTerrorists, Price: 400},
}

// Spec returns the item's numbers, which are zero for none.
func (i Item) Spec() *Spec {
	if int(i) >= len(specs) {
		i = 0
	}
	return &specs[i]
}

// loaded is a slot with the weapon as it is bought.
func (i Item) loaded() Slot {
	return Slot{Item: i, Loaded: i.Spec().Magazine, Reserve: i.Spec().Reserve}
}

func starterGear(side Side) Gear {
	pistol := Glock
	if side == CounterTerrorists {
		pistol = USP
	}
	return Gear{Slots: [4]Slot{Knife.loaded(), pistol.loaded()}}
}
