package dungeon

import (
	"testing"
	"time"
)

func TestRacingTakesGiveEachItemToOnePlayer(t *testing.T) {
	for seed := range uint64(4) {
		r := start(t, bad, seed)
		players := []*player{r.join("ann", Tile{6, 24}), r.join("bob", Tile{8, 24})}
		answers, won := 0, map[uint8]*player{}
		for id := uint8(1); id <= 4; id++ {
			for _, p := range players {
				r.must(r.taking.Send(p.Client.Client, r.at(7, 24), Take{id}, func(_ struct{}, err error) {
					if answers++; err != nil {
						r.refused(err, errGone)
					} else if won[id] != nil {
						t.Errorf("both got item %d", id)
					} else {
						won[id] = p
					}
				}))
			}
			r.net.Step()
		}
		r.until("the answers", func() bool { r.must(r.conserved(r.w)); return answers == 8 })
		r.net.Run(time.Second)
		for _, p := range players {
			if n := r.packs.Len(p.World()); n != 1 {
				t.Fatalf("%s has %d packs", p.PlayerID(), n)
			}
			for _, pack := range r.packs.All(p.World()) {
				for id := uint8(1); id <= 4; id++ {
					if has := slot(pack.Items[:], id) != nil; won[id] == nil || has != (won[id] == p) {
						t.Errorf("%s has item %d: %v, against the answers", p.PlayerID(), id, has)
					}
				}
			}
		}
	}
}

func TestItemsOutlastDeathRemovalAndLeaving(t *testing.T) {
	r := start(t, bad, 1)
	ann, bob := r.join("ann", Tile{7, 25}), r.join("bob", Tile{8, 25})
	home := r.at(7, 24)
	isHome := func(id uint8) bool {
		r.must(r.conserved(r.w))
		c := get(r.chests, r.w, home)
		return slot(c.Items[:], id) != nil
	}
	for id := uint8(1); id <= 4; id++ {
		r.must(call(ann, r.taking, home, Take{id}))
	}
	r.refused(call(ann, r.taking, home, Take{5}), errPackFull)
	r.refused(call(bob, r.stowing, home, Stow{1}), errNotCarried)
	r.refused(call(ann, r.drinking, none, Drink{1}), errUnhurt)
	r.refused(call(ann, r.drinking, none, Drink{4}), errNoPotion)
	r.vitals.Edit(r.w, ann.hero).Health = 1
	r.must(call(ann, r.drinking, none, Drink{1}))
	if ann.health() != fullHealth || !isHome(1) {
		t.Error("the potion did not heal and go home")
	}

	ann.jump(Tile{12, 25})
	bob.jump(Tile{13, 26})
	r.refused(call(bob, r.taking, home, Take{1}), errTooFar)
	box := ann.place(Place{Kind: chest, At: Tile{13, 25}})
	r.must(call(ann, r.stowing, box, Stow{2}))
	r.must(call(ann, r.removing, box, Remove{}))
	r.net.Run(time.Second)
	r.must(call(bob, r.taking, r.at(13, 25), Take{2}))

	box = bob.place(Place{Kind: chest, At: Tile{13, 25}})
	r.net.Run(time.Second)
	r.must(call(ann, r.stowing, box, Stow{3}))
	ask(r.taking, bob.Client.Client, box, Take{3})
	bob.Partition(true)
	r.net.Run(10 * time.Second)
	r.until("bob's items to go home", func() bool { return isHome(2) && isHome(3) })

	r.vitals.Edit(r.w, ann.hero).Health = 0
	r.net.Run(sackTicks / second * time.Second / 2)
	if c := get(r.chests, r.w, r.at(12, 25)); c.Items[0].ID != 4 {
		t.Errorf("ann dropped %v", c.Items)
	}
	r.until("the sack to go home", func() bool { return isHome(4) })
}
