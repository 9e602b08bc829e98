package tickwire

import (
	"cmp"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/clock"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/input"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// Client is a player's connection to a server, and their view of its world.
//
// Call [Client.Poll] from the render loop. The world changes, and hooks run,
// only inside Poll, so the game needs no locks. Use a Client and its world
// from one goroutine at a time. The connection stays alive between Polls, however
// far apart.
type Client struct {
	// These belong to the goroutine that polls.
	world    *World
	handlers clientHandlers
	outgoing []byte
	message  bits.Writer
	requests requests
	step     Tick
	paused   bool
	// idle is set in a Poll that makes no input.
	idle     bool
	drafting []drafter
	// held is a *heldInput, which latch has as words.
	held  any
	latch *input.Latch
	// supply sets the input of a tick, and unsupplied are those that wait for it.
	supply     func(tick int64) bool
	unsupplied []begunTick
	guard      schema.Guard
	inputDelay int
	clock      Clock
	// shownTick is the newest that the world has heard of.
	shownTick  state.Tick
	predictor  predictor
	display    display
	actions    []actionLogger
	verdicts   verdicts
	acts       uint64 // that have begun
	correction Correction
	packer     schema.Packer
	taken      inbox[struct{}]
	sorter     sorter
	replicator replicator
	polling    bool
	// wait blocks until the transport has stopped.
	wait func()
	// pull has the transport hand over what it holds.
	pull func()
	// redial starts another connection, and impair changes its conditions.
	redial func(core driver.Client, pass string)
	impair func(impair.Conditions)
	// room gives its id and code.
	room func() (id, code string)

	game *Game
	// adoptGeneric stands in for a game. A browser's build that cannot lack one leaves it out.
	adoptGeneric func(*World, *schema.Schema)
	firstNumber  uint64
	now          func() time.Duration

	// mu guards the rest, which the transport reaches through clientCore.
	mu sync.Mutex
	session
	resumer        resumer
	ready          chan struct{} // nil until it is asked for
	closed         bool
	player         string
	rules          timeRules
	seed           uint64
	schema         *schema.Schema
	messageGap     time.Duration
	requestTimeout time.Duration
}

// session is what starts afresh with each connection.
type session struct {
	unread packetQueue
	// mayWait is set between joining and closing, when no packet needs an answer at once.
	mayWait bool
	peer
	hasJoined     bool
	released      bool // the path is closed
	receivedAt    time.Duration
	heard         heard
	sync          clock.Sync
	recorder      *input.Recorder // nil until there is input
	receiver      *ghost.Receiver // nil until the welcome
	inbox         inbox[struct{}]
	constants     [][]byte
	constantBytes int
	heldBytes     int // of events that wait for state
	messages      bucket
	writes        writeQueue
	packet        link.Packet
}

func newClient(g *Game, options driver.ClientOptions) (*Client, error) {
	c, err := newTypedClient(g, options)
	if err == nil {
		c.adoptGeneric = (*World).adoptGeneric
	}
	return c, err
}

func newTypedClient(g *Game, options driver.ClientOptions) (*Client, error) {
	if g != nil {
		if err := g.freeze(); err != nil {
			return nil, err
		}
	}
	c := &Client{game: g, now: options.Now, world: newWorld(g, nil, g.reporter(options.Problems))}
	c.world.client, c.step.World = c, c.world
	c.predictor.init(c.world)
	c.wait, c.redial, c.tracer, c.firstNumber = options.Wait, options.Redial, options.Tracer, options.FirstNumber
	c.sorter.handled, c.requests.nextID = c.firstNumber, c.firstNumber
	return c, nil
}

// World returns the client's world. It is empty until the first Poll, so hooks
// added before that see every entity appear.
func (c *Client) World() *World { return c.world }

// PlayerID returns the name that the server knows this player by.
func (c *Client) PlayerID() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.player
}

// Poll brings the world up to date, runs the hooks and the client's systems,
// and sends what is due. It never waits for the network.
//
// With all new state in place, it runs appearances; prediction, with the
// appearances and actions that come of it; component hooks; commands, events and
// replies; disappearances; and last the systems.
//
// Once the connection has ended, every entity of the server's disappears and
// Poll returns a [*Disconnect], unless the client is [Client.Resuming].
func (c *Client) Poll() error {
	if c.polling {
		panic("tickwire: Poll was called from a hook that Poll had called")
	}
	c.polling = true
	defer func() { c.polling = false }()

	if c.pull != nil {
		c.pull()
	}
	c.collectWrites()
	c.world.near.release()
	c.mu.Lock()
	now := c.now()
	c.redialIfDue(now)
	(*clientCore)(c).watch(now)
	c.replicate()
	c.forgetLaterTicks()
	due, why, newest := c.keepTime(now), c.why, c.heard
	running := why == nil && c.replicator.hasGlobals
	if running {
		c.resumer.dropped = nil
		c.predictor.gather(c)
	}
	c.sorter.sort(c)
	c.mu.Unlock()

	c.takeSupplied()
	c.replicator.announce(c.world)
	if running {
		c.predict()
	}
	for _, s := range c.world.wire {
		s.notify()
	}
	c.sorter.deliver(c)
	c.dismiss()
	c.requests.expire(now, why)
	if running {
		c.decideActions(newest)
		c.runSystems()
		for _, polled := range c.handlers.polled {
			polled()
		}
	}
	c.collectWrites()

	c.mu.Lock()
	(*clientCore)(c).send(c.now(), due)
	if c.why != nil && c.why.Reason == Left {
		why = c.why // a hook has called Close
	}
	c.mu.Unlock()
	if why == nil {
		return nil
	}
	c.requests.expire(now, why)
	for _, log := range c.actions {
		log.decide(never)
	}
	c.predictor.stop()
	c.replicator.disconnect(c.world)
	if why = c.resume(why); why == nil {
		return nil
	}
	return why
}

// Ready returns a channel that is signalled when a packet has come, the connection has ended, or a
// twentieth of a second has passed. So a client that has no frames, such as a gateway's, can
// Poll in step with its room. Only a client in the server's process is told of each packet at once.
func (c *Client) Ready() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ready == nil {
		c.ready = make(chan struct{}, 1)
		c.ready <- struct{}{} // for whatever came before
	}
	return c.ready
}

// OnPoll adds a function that each Poll calls after the systems, while the client is connected.
func (c *Client) OnPoll(polled func()) { c.handlers.polled = append(c.handlers.polled, polled) }

func (c *Client) predict() {
	if c.game == nil {
		return
	}
	c.predictor.run(state.Tick(c.clock.Predicted))
	c.refreshDisplay()
	c.tellCorrection()
	for _, log := range c.actions {
		log.begin()
	}
}

// Close leaves the game. It gives reliable messages and the farewell up to two
// seconds to get through, and makes every entity of the server's disappear.
func (c *Client) Close() {
	c.collectWrites()
	c.mu.Lock()
	c.closed = true
	if c.close(c.now(), &Disconnect{Reason: Left}); c.path == nil {
		(*clientCore)(c).release() // an attempt to resume may be about to open one
	}
	(*clientCore)(c).send(c.now(), true)
	c.mu.Unlock()
	if !c.polling {
		_ = c.Poll() // the error is that it is closed
	}
	if c.wait != nil {
		c.wait()
	}
}

// ClientStats describes a client's connection and what it has received.
type ClientStats struct {
	LinkStats
	// Tick is the newest that the server has spoken of.
	Tick int64
	// Updates counts the creations and changes of entities.
	Updates uint64
	// Missed counts the sent ticks for which an entity had no news, through loss or
	// lack of budget, just before an update. For what changes in every tick,
	// those are the changes that did not arrive in their tick.
	Missed uint64
	// Corrections counts the times that the server's state differed from the
	// prediction, and Replayed the ticks that were run again.
	Corrections, Replayed uint64
}

// Stats returns the counters, which run on through resuming. It is safe to call from any goroutine.
func (c *Client) Stats() ClientStats {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.counters()
}

func (c *Client) counters() ClientStats {
	s, link := c.resumer.earlier, c.stats()
	link.PacketsIn, link.PacketsOut = link.PacketsIn+s.PacketsIn, link.PacketsOut+s.PacketsOut
	link.BytesIn, link.BytesOut = link.BytesIn+s.BytesIn, link.BytesOut+s.BytesOut
	link.Transport = cmp.Or(link.Transport, s.Transport)
	s.LinkStats, s.Corrections, s.Replayed = link, c.predictor.corrections.Load(), c.predictor.replayed.Load()
	if r := c.receiver; r != nil {
		s.Tick, s.Updates, s.Missed = r.Tick, s.Updates+r.Updates, s.Missed+r.Missed
	}
	return s
}

// KnownThrough returns the last tick for which what the client has received of an
// entity is known to be the server's state, or zero. It keeps up with
// ClientStats.Tick while the entity is merely unchanged, and falls behind
// while its updates are lost or deferred.
func (c *Client) KnownThrough(e Entity) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	index := c.world.find(e)
	slot := c.world.records[index].slot - 1
	if index == 0 || slot < 0 || c.receiver.Ghosts[slot].Local != index+1 {
		return 0
	}
	if g := &c.receiver.Ghosts[slot]; g.Dirty {
		return g.Synced // newer values await the next Poll
	}
	return c.receiver.Confirmed(slot)
}
