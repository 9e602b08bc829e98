package tickwire

import (
	"cmp"
	"time"

	"github.com/tickwire/tickwire/internal/dial"
	"github.com/tickwire/tickwire/internal/driver"
)

const (
	// maxPass bounds the text of a ticket in the welcome.
	maxPass = 1024
	// The wait between attempts to resume doubles from the one to the other.
	firstRetry, lastRetry = 250 * time.Millisecond, time.Second
	// movePatience is the least time that a client looks for a room that it was told has moved.
	movePatience = 30 * time.Second
	// maxRefusals is how often a transport may refuse before that is believed: the room
	// may have moved, or its server come back, just after the client had asked where it is.
	maxRefusals = 3
)

// resumer carries a client from a dropped connection to the next. It is under the client's lock.
type resumer struct {
	pass string
	// patience is how long after a drop the server may still hold the seat.
	patience time.Duration
	// dropped is set from a drop until there is state again.
	dropped           *Disconnect
	deadline, retryAt time.Duration
	backoff           time.Duration
	// refusals counts the transports' since the drop. Final is set by a refusal over HTTP.
	refusals int
	final    bool
	// attempt numbers the connections, and dialling says that one is under way.
	attempt  int
	dialling bool
	// earlier sums the counters of past connections.
	earlier ClientStats
}

// Resuming reports whether the connection has dropped, or the player or their room has
// moved, and the client is making another, as the same player. Meanwhile Poll returns nil,
// the world has none of the server's entities, and sending returns [ErrNotConnected].
//
// The world that follows may be another room's, or an earlier save: keep no handle, Const or tick number across it.
func (c *Client) Resuming() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.resumer.dropped != nil
}

// resume takes the end of a connection, once the world has been emptied, and
// returns the client's own end if there is to be no other.
func (c *Client) resume(why *Disconnect) *Disconnect {
	c.mu.Lock()
	defer c.mu.Unlock()
	r, now := &c.resumer, c.now()
	lost := why.Reason == TimedOut || why.Reason == Moved
	if r.dropped == nil {
		r.deadline, r.refusals = now+r.patience, 0
	}
	if why.Reason == Moved {
		r.deadline = max(r.deadline, now+movePatience)
	}
	if why.Reason == Refused {
		r.refusals++
	}
	switch {
	case c.closed && lost:
		c.why = &Disconnect{Reason: Left}
	case r.dropped == nil && lost && c.redial != nil && (dial.IsTicket(r.pass) || r.pass != "" && why.Reason == Moved):
		r.dropped, r.backoff = why, 0
		c.startOver(now)
	case r.dropped == nil || !lost && why.Reason != Refused:
	case !r.final && !c.closed && r.refusals < maxRefusals && now < r.deadline:
		r.backoff = min(max(2*r.backoff, firstRetry), lastRetry)
		c.startOver(now)
	case lost || r.final:
		c.why = newDisconnect(TimedOut, "could not resume: "+cmp.Or(why.Detail, "the server is silent"))
	default:
		c.why = newDisconnect(TimedOut, "could not resume: the seat is gone, by the end of the grace, a kick, a newer connection or a restart")
	}
	if c.why != nil {
		r.dropped, r.pass = nil, ""
	}
	return c.why
}

// startOver forgets all that belonged to a connection.
func (c *Client) startOver(now time.Duration) {
	(*clientCore)(c).send(now, true)
	(*clientCore)(c).release()
	r, w := &c.resumer, c.world
	r.attempt++
	r.earlier, r.dialling, r.retryAt = c.counters(), false, now+r.backoff
	c.session, c.replicator, c.verdicts = session{peer: peer{tracer: c.tracer}}, replicator{}, verdicts{}
	c.sorter, c.requests.nextID = sorter{handled: c.firstNumber}, c.firstNumber
	c.predictor.restart()
	c.step.Dt = 0 // so that the next welcome's rate and seed are taken
	w.records[0].slot, w.records[0].since, w.controlled = 0, 0, Entity{}
	clear(w.constants)
}

// forgetLaterTicks lets time go back, when the first state after resuming is of an
// earlier tick than the client has seen. Until then the old clocks stand still.
func (c *Client) forgetLaterTicks() {
	if c.resumer.dropped != nil && c.why == nil && c.replicator.hasGlobals && c.heard.tick < c.shownTick {
		c.clock, c.shownTick, c.step.Number = Clock{}, 0, 0
		c.display.restart()
	}
}

// redialIfDue starts an attempt, outside the lock since it may call the core at once.
func (c *Client) redialIfDue(now time.Duration) {
	r := &c.resumer
	if r.dropped == nil || c.why != nil {
		return
	}
	if c.latch != nil {
		c.latch.Take(0, 0) // a press would be stale by the time it could be sent
	}
	if !r.dialling && now >= r.retryAt {
		r.dialling = true
		core, pass := c.core(), r.pass
		c.unlocked(func() { c.redial(core, pass) })
	}
}

// core returns the client as the transport of its present connection sees it.
func (c *Client) core() driver.Client { return attempt{(*clientCore)(c), c.resumer.attempt} }

// attempt keeps the transport of a past connection away from the present one.
type attempt struct {
	c      *clientCore
	number int
}

// enter takes the lock, and reports whether the attempt is still the client's.
func (a attempt) enter() bool {
	a.c.mu.Lock()
	return a.c.resumer.attempt == a.number
}

func (a attempt) Start(path driver.Path) {
	defer a.c.mu.Unlock()
	if !a.enter() || a.c.released {
		path.Close()
		return
	}
	a.c.start(path)
}

func (a attempt) Receive(at time.Duration, packet []byte) {
	defer a.c.mu.Unlock()
	if a.enter() {
		a.c.receive(at, packet)
	}
}

func (a attempt) Upkeep() {
	defer a.c.mu.Unlock()
	if a.enter() {
		a.c.upkeep()
	}
}

func (a attempt) Fail(err error) {
	defer a.c.mu.Unlock()
	if !a.enter() {
		return
	}
	if why, final := refusalIn(err); final {
		a.c.resumer.final = true
		a.c.close(a.c.now(), why)
	}
	a.c.fail(err)
}

func (a attempt) Abandon() {
	defer a.c.mu.Unlock()
	if a.enter() {
		a.c.abandon()
	}
}

func (a attempt) Progress() (joined bool, err error) {
	defer a.c.mu.Unlock()
	switch {
	case !a.enter():
		return false, driver.ErrTimeout
	case a.c.why != nil && a.c.why.Reason == Moved && a.c.resumer.pass != "":
		return true, nil // Poll will follow
	case a.c.why != nil:
		return a.c.joined(), a.c.why
	}
	return a.c.joined(), nil
}
