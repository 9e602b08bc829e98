package tickwire_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/simhook"
	"github.com/tickwire/tickwire/netsim"
)

type Body struct {
	Pos    geom.Vec3  `net:"position"`
	Turn   geom.Angle `net:"rotation"`
	Health uint8
}

func at(x, y float32) Body { return Body{Pos: geom.V3(x, y, 0)} }

type Note struct {
	Text   string `net:"max=60000"`
	Friend tw.Entity
}

var (
	lagging = tw.Conditions{RTT: 200 * time.Millisecond}
	awful   = tw.Conditions{RTT: 120 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.2, Duplicate: 0.1, Reorder: 0.1}
)

// rig is a small game on netsim. Declare what else a test needs, then start it.
type rig struct {
	*tw.Game
	*netsim.Network
	t      *testing.T
	bodies *tw.Store[Body]
	notes  *tw.Store[Note]
	server *tw.World
	hooks  simhook.Hooks

	problems []string
	// story has the server's joins and leaves.
	story []string
	mu    sync.Mutex
	// sent has the packets for each player, before encryption.
	sent map[string][][]byte
}

func newRig(t *testing.T, config tw.Config) *rig {
	r := &rig{Game: tw.NewGame("test", config), t: t, sent: map[string][][]byte{}}
	r.bodies, r.notes = tw.Component[Body](r.Game), tw.Component[Note](r.Game)
	r.OnJoin(func(_ *tw.Tick, p *tw.Player) {
		p.LookAt(geom.Vec3{}, 0)
		r.story = append(r.story, p.ID()+" joined")
	})
	r.OnLeave(func(_ *tw.Tick, p *tw.Player, why *tw.Disconnect) { r.story = append(r.story, p.ID()+" "+why.Error()) })
	r.OnProblem(func(err error) { r.problems = append(r.problems, err.Error()) })
	t.Cleanup(func() {
		if len(r.problems) > 0 {
			t.Errorf("unexpected problems: %q", r.problems)
		}
	})
	return r
}

func (r *rig) start(conditions tw.Conditions) *rig {
	r.t.Helper()
	r.hooks.Tap = func(player string, packet []byte) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.sent[player] = append(r.sent[player], slices.Clone(packet))
	}
	network, err := simhook.New(r.Game, netsim.Options{Seed: 7, Conditions: conditions}, r.hooks)
	must(r.t, err)
	r.Network = network.(*netsim.Network)
	r.server = r.World()
	return r
}

// guest is a client, its player, and what it has been told.
type guest struct {
	*netsim.Client
	*tw.Player
	world *tw.World
	story []string
}

func (r *rig) dial(game *tw.Game, name string) *guest {
	r.t.Helper()
	c, err := r.JoinWith(game, name)
	must(r.t, err)
	g := &guest{Client: c, world: c.World()}
	g.world.OnAppear(func(e tw.Entity) { g.say("%v appeared", e) })
	g.world.OnDisappear(func(e tw.Entity, why tw.Departure) { g.say("%v %v", e, why) })
	return g
}

func (g *guest) say(format string, args ...any) {
	g.story = append(g.story, fmt.Sprintf(format, args...))
}

// tell returns the story since it was last told.
func (g *guest) tell() (story string) {
	story, g.story = strings.Join(g.story, ", "), nil
	return story
}

func (r *rig) join(name string) *guest {
	r.t.Helper()
	return r.await(r.dial(r.Game, name))
}

func (r *rig) await(g *guest) *guest {
	r.t.Helper()
	r.until("the client to join", g.Joined)
	r.Step()
	g.Player = r.server.Player(g.PlayerID())
	return g
}

func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	if !r.RunUntil(time.Minute, done) {
		r.t.Fatalf("gave up waiting for %s", what)
	}
}

func (r *rig) settle() {
	r.t.Helper()
	r.Run(200 * time.Millisecond)
	must(r.t, r.Settle(time.Minute))
}

func (r *rig) spawn(b Body, traits ...tw.Trait) tw.Entity {
	return r.server.Spawn(append(traits, r.bodies.With(b))...)
}

func (r *rig) core() driver.Server {
	core, _ := simhook.Inside(r.Network)
	return core
}

func (r *rig) stats() driver.Stats { return r.core().Stats() }

// bytesFor returns how many bytes a player is sent while run runs.
func (r *rig) bytesFor(player string, run func()) int {
	from := len(r.sent[player])
	run()
	return len(bytes.Join(r.sent[player][from:], nil))
}

// reached reports whether some text has been sent to a player, at any bit offset.
func (r *rig) reached(player, text string) bool {
	for _, packet := range r.sent[player] {
		shifted := make([]byte, len(packet))
		for shift := range 8 {
			for i := range len(packet) - 1 {
				shifted[i] = byte((uint16(packet[i]) | uint16(packet[i+1])<<8) >> shift)
			}
			if shifted[len(packet)-1] = packet[len(packet)-1] >> shift; bytes.Contains(shifted, []byte(text)) {
				return true
			}
		}
	}
	return false
}

// expectProblem takes the one problem that must have been reported.
func (r *rig) expectProblem(words string) {
	r.t.Helper()
	if len(r.problems) != 1 || !strings.Contains(r.problems[0], words) {
		r.t.Errorf("got the problems %q, want one about %q", r.problems, words)
	}
	r.problems = nil
}

func get[T any](t *testing.T, store *tw.Store[T], w *tw.World, e tw.Entity) T {
	t.Helper()
	value, ok := store.Get(w, e)
	if !ok {
		t.Fatalf("entity %v has no %T", e, value)
	}
	return value
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func mentions(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, want one with %q", err, word)
		}
	}
}

func reason(err error) tw.Reason {
	if why, ok := errors.AsType[*tw.Disconnect](err); ok {
		return why.Reason
	}
	return 0
}

var f = fmt.Sprintf
