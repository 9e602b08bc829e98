package machine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/machine"
	"github.com/tickwire/tickwire/netsim"
)

type (
	Tick   = tickwire.Tick
	Entity = tickwire.Entity
	Stance int
	states = map[Stance]machine.State[Stance]
)

const (
	idle Stance = iota + 1
	swing
	stunned
)

func (s Stance) String() string { return [...]string{"none", "idle", "swing", "stunned"}[s] }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type journal []string

func (j *journal) add(words ...any) { *j = append(*j, strings.TrimSpace(fmt.Sprintln(words...))) }

// want checks the entries since the last call.
func (j *journal) want(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(*j, ", "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	*j = nil
}

func check(t *testing.T, ok bool, format string, args ...any) {
	if t.Helper(); !ok {
		t.Errorf(format, args...)
	}
}

// A rig is a game with one machine, whose callbacks may refer to it.
type rig struct {
	*machine.Machine[Stance]
	*netsim.Network
	game *tickwire.Game
	once func(t *Tick)
}

func (r *rig) declare(rules machine.Rules[Stance]) {
	r.game = tickwire.NewGame("rig", tickwire.Config{TickRate: 30})
	r.game.System(tickwire.OnServer, -1, func(t *Tick) {
		if run := r.once; run != nil {
			r.once = nil
			run(t)
		}
	})
	r.Machine = machine.New(r.game, rules)
}

func (r *rig) start(t *testing.T) {
	r.Network = must(netsim.New(r.game, netsim.Options{Seed: 1, Conditions: tickwire.Conditions{RTT: 200 * time.Millisecond}}))
	t.Cleanup(func() { check(t, r.Err() == nil, "%v", r.Err()) })
}

// do runs a tick that starts with a function.
func (r *rig) do(run func(t *Tick)) {
	r.once = run
	r.Step()
}

// move runs a tick that starts with a transition.
func (r *rig) move(e Entity, to Stance) (ok bool) {
	r.do(func(t *Tick) { ok = r.Go(t, e, to) })
	return ok
}

func (r *rig) watch(c *netsim.Client) *journal {
	j := new(journal)
	r.OnDisplay(c.Client, func(_ Entity, s Stance) { j.add("show", s) }, func(_ Entity, s Stance) { j.add("hide", s) })
	return j
}
