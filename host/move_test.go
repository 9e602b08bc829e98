package host_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/mesh/meshtest"
)

func (n *node) move(c *tickwire.Client, from, to string) {
	n.t.Helper()
	n.in(from, func(w *tickwire.World) {
		w.Player(c.PlayerID()).Move(to, func(t *tickwire.Tick, err error) { n.diary.note(t.World, "kept", c.PlayerID(), err) })
	})
}

func TestAPlayerMovesWithWhatTheyOwn(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]tickwire.Config{"saved": {}, "transient": {}, "without grace": {Grace: -1}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, network, transient := newRealm(config), meshtest.New(), name == "transient"
			options := host.Options{Hosting: host.Hosting{Main: host.RoomOptions{Transient: transient}}}
			a, b := g.join(t, network, options), g.join(t, network, options)
			b.open(host.RoomOptions{ID: "cave", Private: true, Transient: transient})
			c, other := a.dial(tickwire.DialOptions{}), a.dial(tickwire.DialOptions{})
			a.in("realm", func(w *tickwire.World) {
				p, rider := w.Player(c.PlayerID()), w.Player(other.PlayerID()).Controlled()
				hero := g.heroes.Edit(w, p.Controlled())
				hero.Friend = rider
				g.grudges.Set(w, p.Controlled(), Grudges{map[tickwire.Entity]int{hero.Wields: 1, rider: 2}})
				w.Set(rider, tickwire.ChildOf(p.Controlled()))
				p.SetTeam(3)
			})
			a.move(c, "realm", "cave")
			g.awaitHero(t, c, "cave")
			g.diary.await(t, "realm left", c.PlayerID(), "moved")
			g.diary.await(t, "cave arrived", c.PlayerID(), "realm 1")
			b.in("cave", func(w *tickwire.World) {
				e := w.Player(c.PlayerID()).Controlled()
				hero, _ := g.heroes.Get(w, e)
				grudges, _ := g.grudges.Get(w, e)
				got := fmt.Sprintln(w.Len(), w.Kind(e), w.Team(e), hero.At, hero.Plan, hero.Friend, w.Holder(hero.Wields) == e,
					len(grudges.Against), grudges.Against[hero.Wields], w.Inspect(hero.Wields)["Sword"]["Metal"])
				if want := "2 hero 3 {1.2345 6} [rest] none true 1 1 ore of realm\n"; got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			})
			b.move(c, "cave", "realm")
			g.awaitHero(t, c, "realm")
			g.awaitHero(t, other, "realm")
			if got := swordsIn(g, a, b); got["realm"] != 2 || got["cave"] != 0 {
				t.Errorf("the swords are %v", got)
			}
		})
	}
}

// swordsIn counts them by room.
func swordsIn(g *realm, nodes ...*node) map[string]int {
	found := map[string]int{}
	for _, n := range nodes {
		for _, id := range []string{"realm", "cave"} {
			if room := n.Room(id); room != nil {
				count := 0
				if room.Do(func(w *tickwire.World) { count = g.swords.Len(w) }) == nil {
					found[id] += count
				}
			}
		}
	}
	return found
}

func TestAMoveThatCannotBeLeavesThePlayerWhereTheyAre(t *testing.T) {
	t.Parallel()
	g := newRealm(tickwire.Config{})
	n := g.join(t, meshtest.New(), host.Options{})
	n.open(host.RoomOptions{ID: "closet", Capacity: 1})
	n.open(host.RoomOptions{ID: "cave"})
	n.dial(tickwire.DialOptions{Room: "closet"})
	c := n.dial(tickwire.DialOptions{})
	n.mesh.Intercept(func(op, key string, _ bool) error {
		if op == "put" && strings.HasPrefix(key, "moves/") {
			return errors.New("the disk is full")
		}
		return nil
	})
	for to, why := range map[string]string{"closet": "all 1 seats", "nowhere": "there is no such room", "realm": `"realm" is not`, "cave": "the disk is full"} {
		n.move(c, "realm", to)
		g.diary.await(t, "realm kept", c.PlayerID(), why)
		g.awaitHero(t, c, "realm")
	}
	if got := swordsIn(g, n); got["realm"] != 1 || got["cave"] != 0 {
		t.Errorf("the swords are %v", got)
	}
}

func TestAMoveWhoseTargetEndsReturns(t *testing.T) {
	t.Parallel()
	g := newRealm(tickwire.Config{})
	n := g.join(t, meshtest.New(), host.Options{})
	cave, c := n.open(host.RoomOptions{ID: "cave", Transient: true}), n.dial(tickwire.DialOptions{})
	var once sync.Once
	n.mesh.Intercept(func(op, key string, _ bool) (err error) {
		if op == "put" && strings.HasPrefix(key, "moves/") {
			once.Do(func() { err = cave.Close("") })
		}
		return err
	})
	n.move(c, "realm", "cave")
	g.diary.await(t, "realm arrived", c.PlayerID(), "realm")
	eventually(t, "the player was back", func() (back bool) {
		check(t, c.Poll())
		n.in("realm", func(w *tickwire.World) { back = w.Player(c.PlayerID()).Connected() })
		return back
	})
	g.awaitHero(t, c, "realm")
}

// A node is cut off just before, and just after, each thing that it does with the store from the start of
// a move until both rooms have saved. That is worse than death, since it plays on and comes back.
func TestAMoveHappensOnceWhereverANodeFails(t *testing.T) {
	t.Parallel()
	for _, victim := range []string{"source", "target"} {
		t.Run(victim, func(t *testing.T) {
			t.Parallel()
			steps := moveWithFault(t, victim, -1)
			if steps < 12 {
				t.Fatalf("a move and a save took only %d steps", steps)
			}
			var trials sync.WaitGroup
			for step := range steps {
				trials.Go(func() { t.Run(fmt.Sprint(step), func(t *testing.T) { moveWithFault(t, victim, step) }) })
				if step%8 == 7 {
					trials.Wait()
				}
			}
			trials.Wait()
		})
	}
}

func moveWithFault(t *testing.T, victim string, at int32) (steps int32) {
	g, network := newRealm(tickwire.Config{}), meshtest.New()
	a, b := g.join(t, network, host.Options{}), g.join(t, network, host.Options{})
	rooms := []*host.Room{a.Room("realm"), b.open(host.RoomOptions{ID: "cave"})}
	eventually(t, "the nodes had met", func() bool { return a.lists("cave") })
	c := a.dial(tickwire.DialOptions{})
	check(t, rooms[0].Save(t.Context()))

	failing, heir, lost := a, b, "realm"
	if victim == "target" {
		failing, heir, lost = b, a, "cave"
	}
	var step atomic.Int32
	var cut atomic.Bool
	failing.mesh.Intercept(func(op, key string, _ bool) error {
		chore := op == "list" || strings.HasPrefix(key, "leases/") && !strings.HasSuffix(key, lost)
		if !chore && step.Add(1)-1 == at {
			failing.mesh.Cut()
			cut.Store(true)
			return errors.New("cut off")
		}
		return nil
	})
	a.move(c, "realm", "cave")
	eventually(t, "the move was over", func() bool { return cut.Load() || strings.Contains(g.diary.String(), "cave arrived") })
	for _, room := range rooms {
		if !cut.Load() {
			_ = room.Save(t.Context()) // it may be where the fault comes
		}
	}
	if failing.mesh.Intercept(nil); cut.Load() {
		eventually(t, "the lost room had resumed", func() bool { return heir.Room(lost) != nil })
		failing.mesh.Mend()
		eventually(t, "the superseded room had closed", func() bool { return failing.Room(lost) == nil })
	}
	var swords map[string]int
	eventually(t, "the player was with their sword", func() (there bool) {
		check(t, c.Poll())
		for _, n := range []*node{a, b} {
			if room := n.Room(c.RoomID()); room != nil {
				check(t, room.Do(func(w *tickwire.World) {
					p := w.Player(c.PlayerID())
					there = p != nil && p.Connected() && g.swords.Len(w) > 0
				}))
			}
		}
		swords = swordsIn(g, a, b)
		return there && swords["realm"]+swords["cave"] > 0
	})
	// Whatever the store still has to say shows when both rooms are restored.
	check(t, errors.Join(a.Close(), b.Close()))
	last := g.join(t, network, host.Options{})
	var restored map[string]int
	eventually(t, "both rooms had resumed", func() bool {
		restored = swordsIn(g, last)
		return len(restored) == 2 && restored["realm"]+restored["cave"] > 0
	})
	if swords["realm"]+swords["cave"] != 1 || restored["realm"]+restored["cave"] != 1 || strings.Count(g.diary.String(), "joined") != 1 {
		t.Errorf("the swords are %v, and after a restart %v:\n%s", swords, restored, &g.diary)
	}
	return step.Load()
}

// The source's save is from before the player picked the sword up.
func TestWhatMovedIsNotRestoredBehind(t *testing.T) {
	t.Parallel()
	g, network := newRealm(tickwire.Config{}), meshtest.New()
	a, b := g.join(t, network, host.Options{}), g.join(t, network, host.Options{})
	b.open(host.RoomOptions{ID: "cave"})
	var prize tickwire.Entity
	a.in("realm", func(w *tickwire.World) { prize = w.Spawn(g.swords.With(Sword{Smith: "legend"})) })
	check(t, a.Room("realm").Save(t.Context()))
	c := a.dial(tickwire.DialOptions{})
	a.in("realm", func(w *tickwire.World) { w.Set(prize, tickwire.HeldBy(w.Player(c.PlayerID()).Controlled())) })
	a.move(c, "realm", "cave")
	g.awaitHero(t, c, "cave")
	a.mesh.Cut()
	defer a.mesh.Mend()
	eventually(t, "the room had resumed", func() bool { return b.Room("realm") != nil })
	if got := swordsIn(g, b); got["realm"] != 0 || got["cave"] != 2 {
		t.Errorf("the swords are %v", got)
	}
}
