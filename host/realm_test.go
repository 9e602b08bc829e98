package host_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/mesh"
	"github.com/tickwire/tickwire/internal/mesh/meshtest"
)

type Hero struct {
	Name   string    `net:"max=40"`
	At     geom.Vec2 `net:"range=0..100,bits=8,position"`
	Wields tickwire.Entity
	Friend tickwire.Entity
	Plan   []string `net:"-"`
}

type Sword struct {
	Smith string `net:"max=40"`
	Metal tickwire.Const[Metal]
}

type Metal struct{ Hardness uint8 }

type Grudges struct{ Against map[tickwire.Entity]int }

type Weather struct{ Storms uint8 }

type Profile struct{ Visits int }

type Shout struct{ N int }

// realm is a game in which each player has a hero, who holds a sword.
type realm struct {
	*tickwire.Game
	heroes   *tickwire.Store[Hero]
	swords   *tickwire.Store[Sword]
	grudges  *tickwire.Store[Grudges]
	metals   *tickwire.Table[Metal]
	weather  *tickwire.Value[Weather]
	profiles *tickwire.Records[Profile]
	shouts   *tickwire.Mailbox[Shout]
	hero     *tickwire.Kind
	diary    diary
}

func newRealm(config tickwire.Config) *realm {
	config.TickRate = 50
	g := &realm{Game: tickwire.NewGame("realm", config)}
	g.heroes, g.swords, g.grudges = tickwire.Component[Hero](g.Game), tickwire.Component[Sword](g.Game), tickwire.Saved[Grudges](g.Game)
	g.metals, g.weather, g.profiles = tickwire.Constants[Metal](g.Game), tickwire.Global(g.Game, Weather{1}), tickwire.Record[Profile](g.Game)
	g.hero = g.Kind("hero", tickwire.Radius(2))
	g.shouts = tickwire.Mail(g.Game, func(t *tickwire.Tick, from string, s Shout) { g.diary.note(t.World, "heard", from, s.N) })
	g.OnStart(func(w *tickwire.World) {
		// Each room numbers its metals differently.
		_, _ = g.metals.Add(w, "ore of "+w.Room().ID(), Metal{3})
		_, _ = g.metals.Add(w, "iron", Metal{7})
	})
	g.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		w := t.World
		ore, _ := g.metals.Find(w, "ore of "+w.Room().ID())
		hero := w.Spawn(g.hero, g.heroes.With(Hero{Name: p.ID(), At: geom.V2(1.2345, 6), Plan: []string{"rest"}}))
		p.Control(hero)
		g.heroes.Edit(w, hero).Wields = w.Spawn(g.swords.With(Sword{p.ID(), ore}), tickwire.HeldBy(hero))
		g.profiles.Edit(p).Visits++
		g.diary.note(w, "joined", p.ID(), g.profiles.Get(p).Visits)
	})
	g.OnArrive(func(t *tickwire.Tick, p *tickwire.Player, from string) {
		g.diary.note(t.World, "arrived", p.ID(), from, g.profiles.Get(p).Visits)
	})
	g.OnLeave(func(t *tickwire.Tick, p *tickwire.Player, why *tickwire.Disconnect) {
		g.diary.note(t.World, "left", p.ID(), why.Reason)
	})
	return g
}

// diary has what has happened in a game's rooms, or what a server has logged.
type diary struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (d *diary) Write(line []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.text.Write(line)
}

func (d *diary) String() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.text.String()
}

func (d *diary) note(w *tickwire.World, words ...any) {
	fmt.Fprintln(d, append([]any{w.Room().ID()}, words...)...)
}

func (d *diary) await(t *testing.T, words ...any) {
	t.Helper()
	text := strings.TrimSpace(fmt.Sprintln(words...))
	for deadline := time.Now().Add(patience); !strings.Contains(d.String(), text); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %q in\n%s", text, d)
		}
	}
}

// node is a server of a realm.
type node struct {
	*host.Server
	*realm
	t    *testing.T
	mesh *meshtest.Node
	log  *diary
}

func (g *realm) serve(t *testing.T, options host.Options) *node {
	t.Helper()
	n, err := g.try(t, options)
	check(t, err)
	return n
}

func (g *realm) try(t *testing.T, options host.Options) (n *node, err error) {
	n = &node{realm: g, t: t, log: new(diary)}
	options.Addr, options.NoWebTransport, options.Logger = "127.0.0.1:0", true, slog.New(slog.NewTextHandler(n.log, nil))
	options.StallLimit = cmp.Or(options.StallLimit, patience)
	if n.Server, err = host.Listen(g.Game, options); err == nil {
		t.Cleanup(func() {
			if _ = n.Close(); t.Failed() {
				t.Logf("the log of %s:\n%s", n.Addr(), n.log)
			}
		})
	}
	return n, err
}

// join adds a node to a cluster.
func (g *realm) join(t *testing.T, network *meshtest.Network, options host.Options) *node {
	t.Helper()
	member := network.Node()
	options.Cluster = mesh.Wrap[host.Cluster](member)
	n := g.serve(t, options)
	n.mesh = member
	return n
}

func (n *node) open(options host.RoomOptions) *host.Room {
	n.t.Helper()
	room, err := n.Open(n.t.Context(), options)
	check(n.t, err)
	return room
}

// as returns the options of a guest who is always the same for a name.
func as(name string, options tickwire.DialOptions) tickwire.DialOptions {
	options.Token = name + strings.Repeat("-", 16)
	return options
}

func (n *node) dial(options tickwire.DialOptions) *tickwire.Client {
	n.t.Helper()
	c, err := dial(n.t, n.Game, n.Addr(), options)
	check(n.t, err)
	return c
}

func (n *node) refuses(options tickwire.DialOptions, reason tickwire.Reason, text string) {
	n.t.Helper()
	_, err := dial(n.t, n.Game, n.Addr(), options)
	wantDisconnect(n.t, err, reason, text)
}

func (n *node) in(id string, run func(w *tickwire.World)) {
	n.t.Helper()
	room := n.Room(id)
	if room == nil {
		n.t.Fatalf("the room %s is not on %s", id, n.Addr())
	}
	check(n.t, room.Do(run))
}

func (n *node) lists(id string) bool {
	return slices.ContainsFunc(n.Rooms(), func(room host.RoomInfo) bool { return room.ID == id })
}

// awaitHero polls until a client is in a room with its own hero and sword, and returns that hero.
func (g *realm) awaitHero(t *testing.T, c *tickwire.Client, room string) (hero Hero) {
	t.Helper()
	eventually(t, "the player had their hero in "+room, func() bool {
		check(t, c.Poll())
		hero, _ = g.heroes.Get(c.World(), c.Controlled())
		sword, _ := g.swords.Get(c.World(), hero.Wields)
		return (room == "" || c.RoomID() == room) && hero.Name == c.PlayerID() && sword.Smith == c.PlayerID()
	})
	return hero
}

func within(t *testing.T, limit time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	return ctx
}
