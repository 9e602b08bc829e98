package dungeon

import (
	"errors"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
)

func TestAWipeoutAndItsPartsAppearOnceAndWhole(t *testing.T) {
	r := start(t, bad, 1)
	var shown []map[string]int
	watch := func(c *tickwire.Client) {
		w, count, ours := c.World(), map[string]int{}, map[tickwire.Entity]bool{}
		shown = append(shown, count)
		w.OnAppear(func(e tickwire.Entity) {
			if ours[e] = get(r.fixtures, w, e).Maker != "" || ours[w.Parent(e)]; !ours[e] {
				return
			}
			count["+"+w.Kind(e)]++
			if at, _ := w.Position(e); at.XY().Dist(Tile{26, 27}.centre()) > armLength+0.1 || w.Role(e) != tickwire.Replica {
				t.Errorf("a %s appeared at %v as a %v", w.Kind(e), at, w.Role(e))
			}
			if w.Owned(e) != (c.PlayerID() == "ann") {
				t.Errorf("%s is wrong about whose the %s is", c.PlayerID(), w.Kind(e))
			}
		})
		w.OnDisappear(func(e tickwire.Entity, _ tickwire.Departure) {
			if ours[e] {
				count["-"+w.Kind(e)]++
			}
		})
	}
	ann := r.join("ann", Tile{26, 24}, watch)
	leaver := r.join("bob", Tile{28, 24}, watch)
	e := ann.place(Place{Kind: wipeout, At: Tile{26, 27}})
	r.join("latecomer", Tile{29, 24}, watch)
	leaver.Close()
	r.must(call(ann, r.removing, e, Remove{}))
	r.net.Run(3 * time.Second)
	want := map[string]int{"+wipeout": 1, "+rod": 1, "+surfboard": 1, "-wipeout": 1, "-rod": 1, "-surfboard": 1}
	for i, got := range shown {
		if !maps.Equal(got, want) {
			t.Errorf("client %d was shown %v", i, got)
		}
	}
}

func TestTwoEditsToALauncherBothWin(t *testing.T) {
	r := start(t, bad, 1)
	ann, bob, far := r.join("ann", Tile{22, 31}), r.join("bob", Tile{24, 31}), r.join("far", Tile{20, 25})
	e := r.at(23, 31)
	preset := get(r.launchers, r.w, e)
	answers := map[*player]error{}
	for p, change := range map[*player]func(*Launcher){
		ann: func(l *Launcher) { l.Speed = 9 },
		bob: func(l *Launcher) { l.Damage = 4 },
		far: func(l *Launcher) { l.Aim = 0 },
	} {
		r.must(r.launchers.Propose(p.Client.Client, e, change, func(err error) { answers[p] = err }))
	}
	want := Launcher{Aim: preset.Aim, Period: preset.Period, Speed: 9, Damage: 4}
	r.until("all to see both edits", func() bool {
		return len(answers) == 3 && get(r.launchers, ann.World(), e) == want && get(r.launchers, far.World(), e) == want
	})
	r.must(errors.Join(answers[ann], answers[bob]))
	r.refused(answers[far], errTooFar)

	r.net.Run(presetReturn / second * time.Second)
	if got := get(r.launchers, r.w, e); got != preset {
		t.Errorf("the map's launcher stayed at %+v", got)
	}
}

func TestEditingALauncherWithoutAskingIsReportedAndUndone(t *testing.T) {
	var problems []error
	g := New()
	g.OnProblem(func(err error) { problems = append(problems, err) })
	r := serve(t, g, good, 1)
	ann, e := r.join("ann", Tile{22, 31}), r.at(23, 31)
	r.launchers.Edit(ann.World(), e).Damage = 4
	r.net.Run(time.Second)
	if len(problems) != 1 || get(r.launchers, ann.World(), e).Damage != 1 || get(r.launchers, r.w, e).Damage != 1 {
		t.Errorf("problems %v, and the client has %+v", problems, get(r.launchers, ann.World(), e))
	}
}

func TestWhatIsOutOfScopeCannotBeNamed(t *testing.T) {
	r := start(t, bad, 1)
	ann, distant := r.join("ann", Tile{12, 25}), r.at(6, 2)
	var refusal *tickwire.Refusal
	err := call(ann, r.placing, none, Place{Kind: lever, At: Tile{13, 25}, Link: distant})
	if !errors.As(err, &refusal) || refusal.Why == errNoLink.Error() {
		t.Errorf("got %v, want a refusal before the game is asked", err)
	}
	if why := r.w.Player("ann").Explain(distant); !strings.Contains(why, "away") {
		t.Errorf("explained as %q", why)
	}
}

func TestFireballsStayOutOfTheSanctuary(t *testing.T) {
	r := start(t, good, 1)
	ann := r.join("ann", Tile{8, 28})
	ann.place(Place{Kind: launcher, At: Tile{11, 28}, Turn: west})
	nearest := float32(40)
	for range 6 * second {
		r.net.Step()
		for _, ball := range r.fireballs.All(r.w) {
			if ball.Pos.Y > 28 && ball.Pos.Y < 29 {
				nearest = min(nearest, ball.Pos.X)
			}
		}
	}
	if nearest < 9 || nearest > 9.3 || ann.health() != fullHealth {
		t.Errorf("one got to %v, and health is %d", nearest, ann.health())
	}
}
