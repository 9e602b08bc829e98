// Package netsim runs a server and its clients over an in-memory network and a
// virtual clock. They are the same cores, handshake and encryption as on real
// sockets, a minute of play takes milliseconds, and one seed replays a run.
//
// It also checks, in every tick, that no component was changed without Edit.
package netsim

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/native"
	"github.com/tickwire/tickwire/internal/seats"
	"github.com/tickwire/tickwire/internal/secure"
	"github.com/tickwire/tickwire/internal/simhook"
)

// Options adjusts [New]. The zero value is a perfect network.
type Options struct {
	// Seed decides every loss, delay and key.
	Seed uint64
	// Conditions is the network that each client starts on.
	Conditions tickwire.Conditions
	// Properties are the room's, as if it had been created with them.
	Properties map[string]string
}

// Network is a server, its clients and what lies between. It is not safe for
// concurrent use.
type Network struct {
	game       *tickwire.Game
	seats      *seats.Book
	world      *tickwire.World
	core       driver.Server
	acceptor   native.Acceptor
	runner     runner
	key        secure.Key
	conditions tickwire.Conditions

	now, nextTick time.Duration
	// ticked is the number of the server's last tick, which ran at tickedAt.
	ticked    int64
	tickedAt  time.Duration
	secrets   *rand.ChaCha8
	random    *rand.Rand
	inFlight  impair.Queue[datagram]
	clients   []*Client
	byAddr    map[netip.AddrPort]*Client
	everAt    map[netip.AddrPort]*ledger
	packets   int
	addresses uint32
	problems  []error
	hooks     simhook.Hooks
}

type datagram struct {
	// addr is the client's, whichever way it goes.
	addr     netip.AddrPort
	toServer bool
	data     []byte
}

// start is the virtual wall clock's zero.
var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// New starts a server of the game.
func New(game *tickwire.Game, options Options) (*Network, error) {
	return newNetwork(game, options, simhook.Hooks{})
}

func init() {
	simhook.New = func(game, options any, hooks simhook.Hooks) (any, error) {
		return newNetwork(game.(*tickwire.Game), options.(Options), hooks)
	}
	simhook.Inside = func(network any) (driver.Server, *secure.Gate) {
		return network.(*Network).core, network.(*Network).acceptor.Gate
	}
}

func newNetwork(game *tickwire.Game, options Options, hooks simhook.Hooks) (*Network, error) {
	if err := cmp.Or(impair.Conditions(options.Conditions).Validate(), driver.CheckProperties(options.Properties)); err != nil {
		return nil, err
	}
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], options.Seed)
	n := &Network{
		game: game, conditions: options.Conditions, now: time.Second, nextTick: time.Second, hooks: hooks,
		secrets: rand.NewChaCha8(seed), random: rand.New(rand.NewPCG(options.Seed, 0)),
		byAddr: map[netip.AddrPort]*Client{}, everAt: map[netip.AddrPort]*ledger{},
	}
	declared, err := driver.Declarations(game)
	if err != nil {
		return nil, err
	}
	n.seats = seats.New(declared.MaxPlayers, declared.MaxPlayers)
	core, world, err := driver.NewServer(game, driver.ServerOptions{
		Room: game.Name(), Seats: n.seats, Properties: maps.Clone(options.Properties), Seed: options.Seed, OwnSeed: ^options.Seed,
		Audit: !hooks.Unaudited, Problems: n.reporting(), FirstTick: hooks.FirstTick, Study: n.study, Last: hooks.Last,
	})
	if err != nil {
		return nil, err
	}
	_, _ = n.secrets.Read(n.key[:]) // it never fails
	gate, err := secure.NewGate(secure.GateConfig{Key: n.key, Rand: n.secrets, Clock: n.wallClock})
	if err != nil {
		return nil, err
	}
	n.core, n.world = core, world.(*tickwire.World)
	n.runner = runner{network: n, outlets: make([]outlet, max(hooks.Workers, 1))}
	var outlets []native.Outlet
	for i := range n.runner.outlets {
		outlets = append(outlets, &n.runner.outlets[i])
	}
	route := func(string) (native.Room, []native.Outlet) { return core, outlets }
	n.acceptor = native.Acceptor{Gate: gate, Route: route, Replies: outlets[0], Tap: hooks.Tap}
	return n, nil
}

func (n *Network) study(path driver.Path) driver.Study {
	study := driver.Study{FirstNumber: n.hooks.FirstNumber}
	if l := n.everAt[path.(interface{ Addr() netip.AddrPort }).Addr()]; l != nil {
		study.Tracer, study.Burst = l.side(serverSide), l.client.burst
	}
	return study
}

func (n *Network) wallClock() time.Time { return start.Add(n.now) }

func (n *Network) reporting() driver.Problems {
	return driver.Problems{Report: n.report, Always: n.hooks.Strict}
}

func (n *Network) report(err error) { n.problems = append(n.problems, err) }

// World returns the server's world. Change it freely between ticks.
func (n *Network) World() *tickwire.World { return n.world }

// Now returns the virtual time since the start.
func (n *Network) Now() time.Duration { return n.now - time.Second }

// Clock returns the server's true time, in the ticks of a [tickwire.Clock].
func (n *Network) Clock() float64 {
	return float64(n.ticked) + float64(n.now-n.tickedAt)/float64(n.core.Period())
}

// Err returns the mistakes that any side's engine has worked around, such as a
// write that went round Edit, unless the game's OnProblem has taken them.
func (n *Network) Err() error { return errors.Join(n.problems...) }

// Step runs one tick: the server steps and sends, half a period passes, every
// client polls, and the other half passes. On a perfect network, clients then
// have that tick. Those with a frame rate poll at their own times instead.
func (n *Network) Step() {
	n.acceptor.Gate.Expire(n.now)
	n.ticked, n.tickedAt = n.world.ConfirmedTick()+1, n.now
	n.core.Tick(n.now, &n.runner)
	period := n.core.Period()
	n.pass(n.nextTick + period/2)
	for _, c := range slices.Clone(n.clients) {
		if c.frameGap == 0 {
			c.poll()
		}
	}
	n.nextTick += period
	n.pass(n.nextTick)
	n.clients = slices.DeleteFunc(n.clients, (*Client).retire)
}

// Run steps until a length of virtual time has passed.
func (n *Network) Run(d time.Duration) {
	for end := n.now + d - n.core.Period()/2; n.now < end; {
		n.Step()
	}
}

// RunUntil steps until done is true, and reports false if that takes over limit.
func (n *Network) RunUntil(limit time.Duration, done func() bool) bool {
	for end := n.now + limit; !done(); n.Step() {
		if n.now >= end {
			return false
		}
	}
	return true
}

// upkeepGap is how often clients look at their timers between polls.
const upkeepGap = 50 * time.Millisecond

// pass delivers what arrives up to a time.
func (n *Network) pass(until time.Duration) {
	for upkeep := n.now; n.now < until; {
		if n.now == upkeep {
			upkeep = min(until, n.now+upkeepGap)
		}
		stop := upkeep
		for _, c := range n.clients {
			if c.frameGap != 0 {
				stop = min(stop, c.nextFrame)
			}
		}
		for at, ok := n.inFlight.Next(); ok && at <= stop; at, ok = n.inFlight.Next() {
			n.now = max(n.now, at)
			n.deliver(n.inFlight.Pop())
		}
		n.now = stop
		for _, c := range n.clients {
			if stop == upkeep {
				c.upkeep()
			}
			if c.frameGap != 0 && c.nextFrame <= stop {
				c.nextFrame += c.frameGap
				c.poll()
			}
		}
	}
}

func (n *Network) deliver(d datagram) {
	if d.toServer {
		n.acceptor.Receive(n.now, d.addr, d.data)
		n.runner.flush()
	} else if c := n.byAddr[d.addr]; c != nil && !c.partitioned {
		c.connector.Receive(n.now, d.data)
	}
}

func (n *Network) send(path *impair.Path, d datagram) {
	n.packets++
	arrivals, copies := path.Send(n.now, len(d.data))
	for _, at := range arrivals[:copies] {
		n.inFlight.Push(at, datagram{d.addr, d.toServer, slices.Clone(d.data)})
	}
}

// SetConditions changes every client's network, and that of those yet to join.
func (n *Network) SetConditions(conditions tickwire.Conditions) error {
	if err := impair.Conditions(conditions).Validate(); err != nil {
		return err
	}
	n.conditions = conditions
	for _, c := range n.clients {
		c.setConditions(conditions)
	}
	return nil
}

// Shutdown has the server close every connection, as it does when it stops.
func (n *Network) Shutdown() {
	n.core.Shutdown(n.now, driver.Farewell{Reason: uint8(tickwire.ServerClosed)})
}

// Converged returns nil if every connected client holds exactly the entities
// in its scope, with the server's values. Otherwise it describes a difference.
func (n *Network) Converged() error {
	for _, c := range n.clients {
		if c.err != nil {
			continue
		}
		if err := driver.Compare(n.core, c.Client); err != nil {
			return fmt.Errorf("the client of %q differs from the server: %w", c.player, err)
		}
	}
	return nil
}

// Settle steps until the clients have converged, which needs a network that
// delivers and, if it is slow, a game at rest. It gives up after limit.
func (n *Network) Settle(limit time.Duration) error {
	n.Step()
	n.RunUntil(limit, func() bool { return n.Converged() == nil })
	return errors.Join(n.Converged(), n.Err())
}
