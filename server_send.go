package tickwire

import (
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/warm"
)

const (
	// controlBacklog is how far ahead constants are queued.
	controlBacklog = 256 << 10
	// packetCost is about what a packet takes from the budget before its contents.
	packetCost = 64
	// maxOverdraft is about a chunk for each lane.
	maxOverdraft = 2 << 10
)

// encodeJob encodes the deltas that many connections will want.
type encodeJob struct{ server *server }

func (j *encodeJob) Do(_ time.Duration, worker, first, end int) {
	j.server.source.Encode(&j.server.workers[worker].ghosts, first, end)
}

// sendJob writes each connection's packets.
type sendJob struct {
	server *server
	// state is set in the ticks that are sent.
	state bool
}

func (j *sendJob) Do(now time.Duration, worker, first, end int) {
	if !j.state {
		for _, c := range j.server.connections[first:end] {
			if c.overdue(now) {
				c.send(now, j.server.workers[worker], worker)
			}
		}
		return
	}
	warmConnections(j.server.connections[first:end])
	var sum warm.Sum
	for _, c := range j.server.connections[first:end] {
		sum += c.sender.WarmPlan()
	}
	sum.Keep()
	for _, c := range j.server.connections[first:end] {
		c.send(now, j.server.workers[worker], worker)
	}
}

func (c *connection) send(now time.Duration, w *worker, worker int) {
	m := c.server.meter
	if m == nil {
		c.write(now, w, worker)
		return
	}
	if m.counts(c) {
		w.ghosts.Tally = &w.tally
	}
	_, before := c.path.Bytes()
	if c.write(now, w, worker) && w.ghosts.Tally != nil {
		c.sender.Count(&w.ghosts)
	}
	_, after := c.path.Bytes()
	w.ghosts.Tally, w.sent = nil, w.sent+after-before
}

// write reports whether it has made a plan of state.
func (c *connection) write(now time.Duration, w *worker, worker int) (planned bool) {
	c.queueConstants(now)
	c.prepareFarewell(now, true)
	budget, waiting := c.link.Budget(now), c.link.Waiting()
	if budget == 0 {
		c.link.WantMore()
	}
	// Messages and state each have a right to half, and either may use what
	// the other leaves. Messages go in whole chunks, so they pay back later
	// what they overdraw.
	messages := budget
	hasState := c.server.sending.state && budget > 0 && c.playing() && c.link.Delivered(link.Control) == c.controls
	if planned = hasState; hasState {
		c.writePreface(&w.preface)
		share := (budget + 1) / 2
		reserved := min(waiting, max(share-c.overdrawn, 0))
		spare := budget - packetCost - c.sender.Plan(&w.ghosts, budget-packetCost-reserved)
		messages, c.overdrawn = max(reserved, spare), c.overdrawn-max(share, spare)
	}
	if waiting = c.link.Waiting(); waiting > messages {
		c.link.WantMore()
	}
	messages = min(messages, waiting)
	for due := c.overdue(now); hasState || messages > 0 || due; due = false {
		used := c.link.Begin(&w.packet, now, messages)
		if messages -= used; used == 0 {
			messages = 0
		}
		if c.overdrawn += used; hasState {
			done, stuck := c.sender.Write(&w.ghosts, &w.packet, &w.preface)
			hasState = !done && (!stuck || used > 0)
		} else {
			w.packet.Bool(false)
		}
		if c.path.Send(worker, c.link.Finish(&w.packet, now)); c.link.Full() {
			break
		}
	}
	c.overdrawn = min(max(c.overdrawn, 0), maxOverdraft)
	return planned
}

// overdue reports whether the connection needs a packet, whatever that holds.
func (c *connection) overdue(now time.Duration) bool {
	return c.why != nil || c.link.Idle(now)+c.server.period/2 >= link.KeepAlive
}

// writePreface gives what a client needs to keep time and to predict.
func (c *connection) writePreface(w *bits.Writer) {
	s := c.server
	w.Reset()
	c.inputs.WriteReport(w, s.tick.Number, s.now)
	w.Count(uint32(c.sender.Group()))
	if w.Bool(s.game.actions > 0); s.game.actions > 0 {
		w.Write(c.events%(1<<ghost.EventBits), ghost.EventBits)
	}
}

func (c *connection) queueConstants(now time.Duration) {
	all := c.server.constants
	for c.constants < len(all) && c.why == nil && c.link.Backlog(link.Control) < controlBacklog {
		queued, err := c.link.Send(now, link.Control, all[c.constants])
		if err != nil {
			return
		}
		c.controls = queued
		c.constants++
	}
}
