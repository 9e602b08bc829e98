package tickwire

import (
	"cmp"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
)

const (
	// maxPass bounds the text of a ticket in the welcome.
	maxPass = 1024
	// The wait between attempts to resume doubles from the one to the other.
	firstRetry, lastRetry = 250 * time.Millisecond, 2 * time.Second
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
	// attempt numbers the connections, and dialling says that one is under way.
	attempt  int
	dialling bool
	// earlier sums the counters of past connections.
	earlier ClientStats
}

// Resuming reports whether the connection has dropped and the client is making
// another, as the same player. Meanwhile Poll returns nil, the world has none of the
// server's entities, and sending returns [ErrNotConnected].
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
	switch {
	case c.closed && why.Reason == TimedOut:
		c.why = &Disconnect{Reason: Left}
	case r.dropped == nil && why.Reason == TimedOut && r.pass != "" && c.redial != nil:
		r.dropped, r.deadline, r.backoff = why, now+r.patience, 0
		c.startOver(now)
	case r.dropped == nil:
	case why.Reason == TimedOut && now < r.deadline:
		r.backoff = min(max(2*r.backoff, firstRetry), lastRetry)
		c.startOver(now)
	case why.Reason == TimedOut:
		c.why = newDisconnect(TimedOut, "could not resume: "+cmp.Or(why.Detail, "the server is silent"))
	case why.Reason == Refused:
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
	w.records[0].slot, w.controlled = 0, Entity{}
	clear(w.constants)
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
	if a.enter() {
		a.c.fail(err)
	}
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
	case a.c.why != nil:
		return a.c.joined(), a.c.why
	}
	return a.c.joined(), nil
}
