package dungeon

import (
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
)

func TestRefusalsNameTheCauseAndThePreviewAgrees(t *testing.T) {
	r := start(t, slow, 1)
	ann := r.join("ann", Tile{11, 27})
	bob := r.join("bob", Tile{13, 25})
	hers := ann.place(Place{Kind: altar, At: Tile{11, 25}})
	for _, test := range []struct {
		place Place
		want  error
	}{
		{Place{Kind: treasure, At: Tile{12, 27}}, errUnknown},
		{Place{Kind: chest, At: Tile{9, 25}}, errNoFloor},
		{Place{Kind: chest, At: Tile{39, 39}}, errNoFloor},
		{Place{Kind: blade, At: Tile{7, 28}}, errKeptClear},
		{Place{Kind: chest, At: Tile{20, 26}}, errTooFar},
		{Place{Kind: lever, At: Tile{11, 22}}, errTooFar}, // behind a wall
		{Place{Kind: door, At: Tile{12, 27}}, errNoArchway},
		{Place{Kind: chest, At: Tile{12, 24}}, errBlocks},
		{Place{Kind: chest, At: Tile{12, 26}}, errBlocks},
		{Place{Kind: chest, At: Tile{12, 30}}, errTaken},
		{Place{Kind: chest, At: Tile{13, 25}}, errTrodden},
		{Place{Kind: wipeout, At: Tile{13, 24}}, errCramped},
		{Place{Kind: blade, At: Tile{13, 28}}, errNearTrap},
		{Place{Kind: blade, At: Tile{11, 26}}, errNearAltar},
		{Place{Kind: lever, At: Tile{12, 27}, Link: hers}, errNoLink},
	} {
		r.refused(call(ann, r.placing, none, test.place), test.want)
		if err := r.siteOf(ann.Client.Client).check(test.place); !errors.Is(err, test.want) {
			t.Errorf("the preview of %+v says %v, want %v", test.place, err, test.want)
		}
		r.net.Run(time.Second / 2)
	}
	r.refused(call(ann, r.placing, none, Place{Kind: altar, At: Tile{11, 31}, Text: "a\x1b[2J"}), errBadText)
	r.refused(call(bob, r.removing, hers, Remove{}), errNotYours)
	r.refused(call(ann, r.removing, r.at(12, 30), Remove{}), errNotYours)
}

func TestPlacedThingsAreBoundedAndCrumble(t *testing.T) {
	r := start(t, good, 1)
	ann, before := r.join("ann", Tile{14, 25}), r.fixtures.Len(r.w)
	for i := range allowance {
		ann.place(Place{Kind: lever, At: Tile{11 + i, 24}, Link: r.at(16, 29)})
		r.net.Run(time.Second / 2)
	}
	r.refused(call(ann, r.placing, none, Place{Kind: chest, At: Tile{12, 26}}), errAllowance)
	ann.SetFrameRate(0)
	r.net.Run(lifetime / second * time.Second)
	if left := r.fixtures.Len(r.w) - before; left != 0 {
		t.Errorf("%d are left", left)
	}
}

func TestNoAmountOfBuildingCutsTheFloor(t *testing.T) {
	for seed := range uint64(5) {
		r, random := start(t, good, seed), rand.New(rand.NewPCG(seed, 0))
		kinds, built := []string{chest, altar, launcher, wipeout, chest}, 0
		for range 3000 {
			p := Place{Kind: kinds[random.IntN(len(kinds))], At: Tile{random.IntN(34), random.IntN(33)}}
			if (site{r.Game, r.w, p.At.centre(), buildReach, func(tickwire.Entity) bool { return false }}).check(p) == nil {
				r.build(r.w, p.Kind, Fixture{Pos: p.At.centre()})
				built++
			}
		}
		way := r.routeTo(r.w, spawnTile)
		for e, f := range r.fixtures.All(r.w) {
			if blueprints[r.w.Kind(e)].body > 0 {
				way[tileAt(f.Pos)] = 0
			}
		}
		for y, row := range floor {
			for x := range row {
				if _, ok := way[Tile{x, y}]; !ok && (Tile{x, y}).walkable() || built < 50 {
					t.Fatalf("seed %d: %d, %d is cut off after %d things", seed, x, y, built)
				}
			}
		}
	}
}
