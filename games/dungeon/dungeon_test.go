package dungeon

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/netsim"
)

func TestTheQuestCanBeWonAloneAndRenews(t *testing.T) {
	r := start(t, bad, 1)
	ann, idler := r.join("ann", spawnTile), r.join("idler", Tile{20, 25})
	walk := func(tiles ...Tile) {
		t.Helper()
		for _, tile := range tiles {
			r.vitals.Edit(r.w, ann.hero).Health = fullHealth // she takes no care
			ann.walk(tile)
		}
	}
	walk(Tile{14, 25}, Tile{29, 24})
	r.must(call(ann, r.using, r.at(30, 24), Use{}))
	walk(Tile{27, 21}, Tile{27, 17}, Tile{27, 11}, Tile{24, 6}, Tile{17, 5}, Tile{15, 7}, Tile{3, 11}, Tile{3, 17}, Tile{13, 16})
	r.must(call(ann, r.guessing, r.at(13, 15), Guess{riddles[0].answer}))
	walk(Tile{13, 14})
	r.net.Run(time.Second / 2)
	r.must(call(ann, r.using, r.at(13, 12), Use{}))
	r.refused(call(ann, r.using, r.at(13, 12), Use{}), errFound)
	r.until("the news to spread", func() bool { return r.quest.Get(idler.World()).Finder == names[0] })

	r.until("the next round", func() bool {
		return r.quest.Get(ann.World()) == Quest{Round: 2} && tileAt(ann.pos()).ground() == hallowed
	})
	if tileAt(idler.pos()) != (Tile{20, 25}) || get(r.signs, r.w, r.at(13, 15)).Text != riddles[1].question {
		t.Error("want a new riddle, and the idler left where they were")
	}
	r.must(r.conserved(r.w))
}

func TestBotsUseThingsCheaplyAndLeaveTheQuestAlone(t *testing.T) {
	r := start(t, tickwire.Conditions{RTT: 100 * time.Millisecond, Loss: 0.02}, 1)
	for i := range 4 {
		c, err := r.net.Join(fmt.Sprint("bot", i))
		r.must(err)
		c.OnFrame(r.Bot(c.Client, uint64(i)))
	}
	ann := r.join("ann", Tile{20, 25})
	const seconds = 90
	did, before := map[string]bool{}, ann.Stats().BytesIn
	for range seconds * second {
		r.net.Step()
		for _, p := range r.packs.All(r.w) {
			did["borrow"] = did["borrow"] || !empty(p.Items[:])
			did["pray"] = did["pray"] || p.Altar != none
		}
		for _, f := range r.fixtures.All(r.w) {
			did["build"] = did["build"] || f.Maker != ""
		}
		if r.isOpen(r.at(27, 23)) {
			t.Fatal("a bot opened the gate")
		}
	}
	if !did["borrow"] || !did["pray"] || !did["build"] {
		t.Errorf("the bots did %v", did)
	}
	rate := (ann.Stats().BytesIn - before) / seconds
	if t.Logf("%d bytes a second", rate); rate > 2500 {
		t.Error("want at most 2,500")
	}
}

// The spy's packets must be the same whatever the passwords are, and however others' packs are arranged.
func TestFaultsLoseNoItemAndLeakNoSecret(t *testing.T) {
	_, err := netsim.Check(netsim.CheckOptions{Runs: 4, Seed: 1}, func(uint64) netsim.Scenario {
		g := New()
		g.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
			g.heroes.Edit(t.World, p.Controlled()).Pos = Tile{12, 25}.centre()
			if c := g.homes(t.World)[0]; !empty(c.Items[:]) {
				g.spill(t, Tile{13, 25}.centre(), c.Items[:])
			}
		})
		return netsim.Scenario{Game: g.Game, Play: g.meddle, Verify: g.conserved, Hide: g.scramble}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func (g *Game) scramble(w *tickwire.World, spy *tickwire.Player, random *rand.Rand) {
	for _, secret := range g.passwords.EditAll(w) {
		*secret = password(fmt.Sprint(random.Uint64()))
	}
	for e, p := range g.packs.EditAll(w) {
		if w.Owner(e) != spy {
			swap(&p.Items[random.IntN(len(p.Items))], &p.Items[0])
		}
	}
}

// meddle plays at random around the first alcove, whose door it keeps trying.
func (g *Game) meddle(c *tickwire.Client, random *rand.Rand) func() {
	kinds := []string{blade, wipeout, launcher, altar, plate, lever, chest}
	goal := Tile{12, 25}
	return func() {
		w := c.World()
		g.Controls.Set(c, Controls{Move: goal.centre().Sub(get(g.heroes, w, c.Controlled()).Pos).Normalize()})
		if random.IntN(8) > 0 {
			return
		}
		goal = Tile{11 + random.IntN(4), 24 + random.IntN(4)}
		id := uint8(1 + random.IntN(8))
		for e, f := range g.fixtures.AllAt(w.View()) {
			switch {
			case f.Pos.Dist(goal.centre()) > 3:
			case g.chests.Has(w, e) && random.IntN(3) > 0:
				ask(g.taking, c, e, Take{id})
			case g.chests.Has(w, e):
				ask(g.stowing, c, e, Stow{id})
			case g.doors.Has(w, e):
				ask(g.guessing, c, e, Guess{"wrong"})
			case random.IntN(4) == 0:
				ask(g.removing, c, e, Remove{})
			}
		}
		p := Place{Kind: kinds[random.IntN(len(kinds))], At: goal}
		if links := g.siteOf(c).links(goal); len(links) > 0 {
			p.Link = links[0]
		}
		if random.IntN(4) == 0 {
			p = Place{Kind: door, At: Tile{12, 23}, Password: "right"}
		}
		ask(g.placing, c, none, p)
	}
}
