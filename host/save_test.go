package host_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/mesh/meshtest"
)

func openFolder(t *testing.T, dir string) *store.Folder {
	t.Helper()
	folder, err := store.OpenFolder(dir)
	check(t, err)
	t.Cleanup(func() { check(t, folder.Close()) })
	return folder
}

// furnish gives a world with two players something of all that a save holds.
func (g *realm) furnish(w *tickwire.World, ann, bob *tickwire.Player) {
	gone := w.Spawn()
	w.Despawn(gone)
	iron, _ := g.metals.Find(w, "iron")
	statue := w.Spawn(g.hero, g.heroes.With(Hero{Name: "statue", Friend: gone}), tickwire.Zone(3), tickwire.Team(4), tickwire.Always)
	w.Spawn(g.swords.With(Sword{"mason", iron}), tickwire.ChildOf(statue), tickwire.OwnedBy(bob))
	g.heroes.Edit(w, ann.Controlled()).Friend = bob.Controlled()
	g.grudges.Set(w, ann.Controlled(), Grudges{map[tickwire.Entity]int{statue: 2}})
	g.heroes.EditFor(ann, statue).Name = "a friend"
	ann.SetTeam(2)
	g.weather.Edit(w).Storms = 7
	w.Room().SetProperty("map", "moor")
	w.Room().Lock(true)
}

// describe returns all that a game can see of a world.
func (g *realm) describe(w *tickwire.World) string {
	var text strings.Builder
	fmt.Fprintln(&text, w.Room().Property("map"), g.weather.Get(w), w.InspectConstants("Metal"))
	for p := range w.Players() {
		fmt.Fprintln(&text, "player", p.ID(), p.Team(), p.Controlled(), g.profiles.Get(p))
	}
	for e := range w.Entities() {
		hero, _ := g.heroes.Get(w, e)
		grudges, _ := g.grudges.Get(w, e)
		fmt.Fprint(&text, e, " ", w.Kind(e), " ", w.Parent(e), w.Holder(e), w.Team(e), w.Zone(e), hero, w.Alive(hero.Friend), w.Inspect(e)["Sword"], grudges)
		for p := range w.Players() {
			own, _ := g.heroes.GetFor(p, e)
			fmt.Fprint(&text, " ", w.Owner(e) == p, own.Name != hero.Name)
		}
		fmt.Fprintln(&text)
	}
	return text.String()
}

func TestAWorldOutlivesItsServer(t *testing.T) {
	t.Parallel()
	g, folder := newRealm(tickwire.Config{}), openFolder(t, t.TempDir())
	g.OnRestore(func(w *tickwire.World) { g.diary.note(w, "restored") })
	n := g.serve(t, host.Options{Store: folder})
	ann, bob := n.dial(as("ann", tickwire.DialOptions{})), n.dial(as("bob", tickwire.DialOptions{}))
	var before string
	var tick int64
	var dead tickwire.Entity
	n.in("realm", func(w *tickwire.World) {
		g.furnish(w, w.Player(ann.PlayerID()), w.Player(bob.PlayerID()))
		dead = w.Spawn()
		w.Despawn(dead)
		before, tick = g.describe(w), w.ConfirmedTick()
	})
	info := n.Room("realm").Info()
	check(t, n.Close())
	wantDisconnect(t, awaitEnd(t, ann), tickwire.ServerClosed, "")

	n = g.serve(t, host.Options{Store: folder})
	n.in("realm", func(w *tickwire.World) {
		if after := g.describe(w); after != before || w.ConfirmedTick() < tick || w.Player(ann.PlayerID()).Connected() {
			t.Errorf("at tick %d the world was\n%s\nand at %d it is\n%s", tick, before, w.ConfirmedTick(), after)
		}
		if w.Spawn() == dead {
			t.Error("a dead entity's handle was given out again")
		}
	})
	if info.Node = n.Addr(); !reflect.DeepEqual(n.Room("realm").Info(), info) {
		t.Errorf("the room was %+v, and is %+v", info, n.Room("realm").Info())
	}
	if hero := g.awaitHero(t, n.dial(as("ann", tickwire.DialOptions{})), "realm"); hero.Friend == (tickwire.Entity{}) {
		t.Errorf("the player has another hero, %+v", hero)
	}
	if diary := g.diary.String(); strings.Count(diary, "joined") != 2 || strings.Contains(diary, "left") || strings.Count(diary, "restored") != 1 {
		t.Errorf("the hooks were\n%s", diary)
	}
}

var writeSample = flag.String("write-sample", "", "write a sample of the present format to this folder")

// The samples are never written again. A new format adds one.
func TestTheSampleSavesOpen(t *testing.T) {
	t.Parallel()
	g := newRealm(tickwire.Config{})
	if *writeSample != "" {
		n := g.serve(t, host.Options{Store: openFolder(t, *writeSample)})
		ann, bob := n.dial(as("ann", tickwire.DialOptions{})), n.dial(as("bob", tickwire.DialOptions{}))
		check(t, n.Ban(t.Context(), "eve", "eavesdropping", 0))
		n.in("realm", func(w *tickwire.World) {
			g.furnish(w, w.Player(ann.PlayerID()), w.Player(bob.PlayerID()))
			check(t, os.WriteFile(*writeSample+".txt", []byte(g.describe(w)), 0o600))
		})
		check(t, n.Close())
		return
	}
	for _, sample := range []string{"testdata/format-1"} {
		dir := t.TempDir()
		check(t, os.CopyFS(dir, os.DirFS(sample)))
		want, err := os.ReadFile(sample + ".txt")
		check(t, err)
		n := g.serve(t, host.Options{Store: openFolder(t, dir), Authenticate: func(*http.Request) (string, error) { return "eve", nil }})
		n.in("realm", func(w *tickwire.World) {
			if got := g.describe(w); got != string(want) {
				t.Errorf("%s opens as\n%s\nwant\n%s", sample, got, want)
			}
		})
		n.refuses(tickwire.DialOptions{}, tickwire.Banned, "eavesdropping")
	}
}

func TestADamagedSaveIsNamedAndKept(t *testing.T) {
	t.Parallel()
	g, dir := newRealm(tickwire.Config{}), t.TempDir()
	folder, path := openFolder(t, dir), filepath.Join(dir, "saves", "realm")
	check(t, g.serve(t, host.Options{Store: folder}).Close())
	good, err := os.ReadFile(path)
	check(t, err)
	flipped := bytes.Clone(good)
	flipped[len(good)/2] ^= 1
	for _, damaged := range [][]byte{flipped, good[:len(good)-9], {}, []byte("hello")} {
		check(t, os.WriteFile(path, damaged, 0o600))
		_, err := g.try(t, host.Options{Store: folder})
		wantError(t, err, path+" cannot be opened")
		if now, _ := os.ReadFile(path); !bytes.Equal(now, damaged) {
			t.Errorf("%q was overwritten", damaged)
		}
	}
	check(t, os.WriteFile(path, good, 0o600))
	g.serve(t, host.Options{Store: folder})
}

func TestALaterBuildOpensASave(t *testing.T) {
	t.Parallel()
	kept := store.Memory()
	old := newRealm(tickwire.Config{})
	n := old.serve(t, host.Options{Store: kept})
	n.dial(tickwire.DialOptions{})
	check(t, n.Close())

	type Hero struct {
		Level int
		Title string
		At    string
	}
	type Profile struct{ Visits int }
	build := func(migrate bool) (*tickwire.Game, *tickwire.Store[Hero]) {
		g := tickwire.NewGame("realm", tickwire.Config{})
		tickwire.Record[Profile](g)
		if migrate {
			g.Migrate(func(s *tickwire.Stored) error {
				if hero := s.Values["Hero"]; hero != nil {
					hero["Title"], hero["At"] = "Sir "+hero["Name"].(string), "home"
				}
				return nil
			})
		}
		return g, tickwire.Component[Hero](g)
	}
	g, _ := build(false)
	_, err := (&realm{Game: g}).try(t, host.Options{Store: kept})
	wantError(t, err, "Hero.At")

	g, heroes := build(true)
	n = (&realm{Game: g}).serve(t, host.Options{Store: kept})
	n.in("realm", func(w *tickwire.World) {
		for p := range w.Players() {
			if hero, _ := heroes.Get(w, p.Controlled()); hero != (Hero{0, "Sir " + p.ID(), "home"}) {
				t.Errorf("the hero is %+v", hero)
			}
			return
		}
		t.Error("the player is gone")
	})
	n.log.await(t, "component Sword")
	check(t, n.Close())
	if copies, _ := kept.List(t.Context(), "saves/_before/"); len(copies) != 1 {
		t.Errorf("the copies of the save are %v", copies)
	}
	_, err = old.try(t, host.Options{Store: kept})
	wantError(t, err, "saves/realm cannot be opened")
}

func TestWhatCannotBeSavedIsRefusedAtOnce(t *testing.T) {
	t.Parallel()
	type Brain struct{ Think func() }
	g := newRealm(tickwire.Config{})
	tickwire.Saved[Brain](g.Game)
	_, err := g.try(t, host.Options{Store: store.Memory()})
	wantError(t, err, "Brain.Think")
	n := g.serve(t, host.Options{Store: store.Memory(), Hosting: host.Hosting{Main: host.RoomOptions{Transient: true}}})
	wantError(t, n.Room("realm").Save(t.Context()), "not saved")
}

func TestANamedRoomSleepsAndWakes(t *testing.T) {
	t.Parallel()
	g := newRealm(tickwire.Config{})
	g.OnRestore(func(w *tickwire.World) { _, _ = g.metals.Add(w, "iron", Metal{8}) })
	n := g.serve(t, host.Options{Store: store.Memory()})
	house := n.open(host.RoomOptions{ID: "Ann's house/1", Private: true, Idle: 2 * time.Second})
	check(t, house.Do(func(w *tickwire.World) { g.weather.Edit(w).Storms = 4 }))
	<-house.Done()
	n.refuses(tickwire.DialOptions{Room: "Ann's house/1"}, tickwire.Refused, "no such room")
	c := n.dial(tickwire.DialOptions{Code: house.Info().Code})
	g.awaitHero(t, c, "Ann's house/1")
	iron, _ := g.metals.Find(c.World(), "iron")
	if metal, _ := g.metals.Get(c.World(), iron); g.weather.Get(c.World()).Storms != 4 || metal.Hardness != 8 {
		t.Errorf("it woke with %+v and %+v", g.weather.Get(c.World()), metal)
	}
	check(t, n.Room("Ann's house/1").Close("sold"))
	n.refuses(tickwire.DialOptions{Code: house.Info().Code}, tickwire.Refused, "no room has the code")
}

type slowToList struct{ store.Store }

func (s slowToList) List(ctx context.Context, prefix string) ([]string, error) {
	time.Sleep(100 * time.Millisecond)
	return s.Store.List(ctx, prefix)
}

func TestAMatchsCodeWorksAtOnceAfterARestart(t *testing.T) {
	t.Parallel()
	g, options := newRealm(tickwire.Config{}), host.Options{Store: slowToList{store.Memory()}, Hosting: host.Hosting{NoMain: true}}
	n := g.serve(t, options)
	match := n.open(host.RoomOptions{Private: true, Idle: time.Hour}).Info()
	check(t, n.Close())
	g.awaitHero(t, g.serve(t, options).dial(tickwire.DialOptions{Code: match.Code}), match.ID)
}

func TestASlowOrFailingStoreHoldsUpNoTick(t *testing.T) {
	t.Parallel()
	g := newRealm(tickwire.Config{})
	n := g.join(t, meshtest.New(), host.Options{SaveEvery: 50 * time.Millisecond})
	c := n.dial(tickwire.DialOptions{})
	writing, release := make(chan struct{}), make(chan struct{})
	var once sync.Once
	n.mesh.Intercept(func(op, key string, done bool) (err error) {
		if op == "put" && key == "saves/realm" && done {
			once.Do(func() {
				close(writing)
				<-release
				err = errors.New("the answer was lost")
			})
		}
		return err
	})
	<-writing
	n.in("realm", func(w *tickwire.World) { g.weather.Edit(w).Storms = 2 })
	eventually(t, "the game went on", func() bool {
		check(t, c.Poll())
		return g.weather.Get(c.World()).Storms == 2
	})
	close(release)
	n.log.await(t, "the answer was lost")
	// The write that seemed to fail is not taken for another node's.
	check(t, n.Room("realm").Save(t.Context()))
}

func TestTheLastSaveOutlastsAShortOutage(t *testing.T) {
	t.Parallel()
	g, network := newRealm(tickwire.Config{}), meshtest.New()
	n := g.join(t, network, host.Options{})
	n.in("realm", func(w *tickwire.World) { g.weather.Edit(w).Storms = 2 })
	n.mesh.Cut()
	closed := make(chan error)
	go func() { closed <- n.Drain(t.Context()) }()
	n.log.await(t, "last save has failed")
	n.mesh.Mend()
	check(t, <-closed)
	g.join(t, network, host.Options{}).in("realm", func(w *tickwire.World) {
		if g.weather.Get(w).Storms != 2 {
			t.Error("the change was lost")
		}
	})
}

func TestASupersededRoomNeverWritesAndItsPlayersFollow(t *testing.T) {
	t.Parallel()
	g, network := newRealm(tickwire.Config{}), meshtest.New()
	a, b := g.join(t, network, host.Options{}), g.join(t, network, host.Options{})
	zombie, c := a.Room("realm"), a.dial(tickwire.DialOptions{})
	check(t, zombie.Save(t.Context()))
	late := a.dial(tickwire.DialOptions{})
	a.mesh.Cut()
	eventually(t, "the room had resumed", func() bool { return b.Room("realm") != nil })
	check(t, zombie.Do(func(w *tickwire.World) { g.weather.Edit(w).Storms = 99 }))
	_, revision, err := network.Store().Get(t.Context(), "saves/realm")
	check(t, err)
	a.mesh.Mend()
	if err := zombie.Save(t.Context()); err == nil {
		t.Error("the superseded room saved")
	}
	<-zombie.Done()
	if _, now, _ := network.Store().Get(t.Context(), "saves/realm"); now != revision {
		t.Error("the save has changed")
	}
	eventually(t, "both players had followed", func() (both bool) {
		check(t, errors.Join(c.Poll(), late.Poll()))
		b.in("realm", func(w *tickwire.World) {
			both = w.Player(c.PlayerID()).Connected() && w.Player(late.PlayerID()) != nil && g.heroes.Len(w) == 2
		})
		return both
	})
}

func TestDrainHandsSavedRoomsOver(t *testing.T) {
	t.Parallel()
	g, network := newRealm(tickwire.Config{}), meshtest.New()
	a, b := g.join(t, network, host.Options{}), g.join(t, network, host.Options{})
	b.open(host.RoomOptions{ID: "sign"})
	eventually(t, "the nodes had met", func() bool { return a.lists("sign") })
	c := a.dial(tickwire.DialOptions{})
	a.in("realm", func(w *tickwire.World) {
		g.weather.Edit(w).Storms = 3
		g.profiles.Edit(w.Player(c.PlayerID())).Visits = 40
	})
	check(t, a.Drain(within(t, patience)))
	eventually(t, "the player was back", func() bool {
		check(t, c.Poll())
		return b.Room("realm") != nil && b.Stats().Connections == 1 && !c.Resuming()
	})
	g.awaitHero(t, c, "realm")
	b.in("realm", func(w *tickwire.World) {
		if p := w.Player(c.PlayerID()); g.weather.Get(w).Storms != 3 || g.profiles.Get(p).Visits != 40 {
			t.Errorf("something was lost:\n%s", g.describe(w))
		}
	})
}
