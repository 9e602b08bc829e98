package tickwire

import (
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/input"
	"github.com/tickwire/tickwire/internal/state"
)

// Clock is a client's sense of time as of its last Poll, in the server's ticks.
// A whole number is the end of that tick. It is zero until the first state has come.
type Clock struct {
	TickRate int
	// Server is the estimate of the server's own clock.
	Server float64
	// Predicted is just far enough ahead of that for input to arrive in time.
	// Its whole part is the last tick that the client has run.
	Predicted float64
	// Interpolated is the time at which [Client.View] shows what is not predicted.
	Interpolated float64
}

// Clock returns the client's clocks. Predicted and Interpolated never go back, but after [Client.Resuming].
// They follow a change in the network by running up to a quarter fast or slow,
// and jump only to make up for more than 0.3 seconds.
func (c *Client) Clock() Clock { return c.clock }

// SetInputDelay has input take effect so many ticks after it is made, from 0 to
// half a second's worth. The client then predicts that much less, so is corrected less.
// A change takes effect over five times as many ticks.
func (c *Client) SetInputDelay(ticks int) { c.inputDelay = max(ticks, 0) }

// heard is what the newest packet said before its ghosts.
type heard struct {
	tick  state.Tick
	group int
	// events is the number of the last reliable event sent by then, in its low bits.
	events uint64
	// news is set by any packet with state.
	news bool
}

func (c *clientCore) readPreface(r *bits.Reader) {
	tick := c.receiver.Tick
	made, arrived := input.ReadReport(r, tick)
	c.heard = heard{tick: tick, group: int(r.Count(ghost.MaxGhosts)), news: true}
	if c.heard.group > 0 {
		c.receiver.Remember() // a step may ask for a view
	}
	if r.Bool() {
		c.heard.events = r.Read(ghost.EventBits)
	}
	if c.sync.Heard(tick, c.link.Arrived(), c.receivedAt) && made != 0 && c.recorder != nil {
		if owed, known := c.recorder.Owed(made); known {
			c.sync.Delivered(arrived, owed)
		}
	}
}

// keepTime moves the clocks on, under the lock, and takes the input of each tick
// that has begun. It reports whether it is time to send.
func (c *Client) keepTime(now time.Duration) (send bool) {
	if !c.replicator.hasGlobals || c.why != nil {
		return true
	}
	rules, made := &c.rules, state.Tick(c.sync.Input())
	rtt, jitter := c.link.RTT()
	c.sync.Delay = float64(min(c.inputDelay, max(rules.cadence.TickRate/2, 1)))
	c.sync.Advance(now, rtt, jitter, rules.ticks(rules.extrapolation))
	local, elapsed := c.sync.Local()
	due := state.Tick(c.sync.Input())
	if c.recorder == nil && c.latch != nil && c.game != nil && c.game.input != nil {
		c.recorder = input.NewRecorder(c.game.input.words(), rules.cadence.TickRate, 4*c.receiver.Store.Ring)
	}
	if c.recorder != nil && !c.idle {
		// After a hitch, a press goes to the first tick that it can still reach. Both sides guess the rest.
		first := max(made+1, min(state.Tick(c.sync.Reachable()), due), due+1-state.Tick(maxCatchUp(rules.cadence.TickRate)))
		if made == 0 {
			first = due
		}
		for tick := first; tick <= due; tick++ {
			// The first could have begun just after the last Poll.
			if begun := (begunTick{tick, min(local-elapsed+float64(tick-first), local)}); c.supply != nil {
				c.unsupplied = append(c.unsupplied, begun)
			} else {
				c.record(begun)
			}
		}
	}
	c.clock = Clock{
		TickRate: rules.cadence.TickRate, Server: c.sync.Server(), Interpolated: max(c.sync.View(), c.clock.Interpolated),
		Predicted: max(c.sync.Prediction(), c.clock.Predicted, float64(c.heard.tick)),
	}
	c.shownTick = c.heard.tick
	// A loop that runs at about the tick rate sends in every frame.
	return due > made || elapsed >= 0.75
}

// begunTick is a tick whose input is due, and the local time from which it was.
type begunTick struct {
	tick state.Tick
	owed float64
}

func (c *Client) record(b begunTick) {
	c.recorder.Record(b.tick, c.latch.Take(b.tick, c.seenTime()), b.owed)
}

// takeSupplied runs the game's code, so is apart from keepTime and its lock.
func (c *Client) takeSupplied() {
	unsent := false
	for _, begun := range c.unsupplied {
		has := c.supply == nil || c.supply(begun.tick)
		c.mu.Lock()
		if has {
			c.record(begun)
		} else if unsent {
			(*clientCore)(c).send(c.now(), true) // a packet's inputs stop at a gap
		}
		c.mu.Unlock()
		unsent = has
	}
	c.unsupplied = c.unsupplied[:0]
}

// maxCatchUp bounds the ticks that one Poll makes up for.
func maxCatchUp(tickRate int) int { return max(tickRate/4, 8) }

// seenTime returns the time at which the player has been shown what is not
// predicted. A game that has not asked for the view for a second draws the newest.
func (c *Client) seenTime() float64 {
	if d := &c.display; d.on && !d.raw && c.clock.Predicted-d.askedAt < float64(max(c.clock.TickRate, 4)) {
		return c.clock.Interpolated
	}
	return float64(c.shownTick)
}

// A message carries the low bits of the time of its view.
const viewBits = 22

func (c *Client) writeView(w *bits.Writer) {
	w.Write(uint64(c.seenTime()*input.LagUnits)%(1<<viewBits), viewBits)
}

// readView returns the time of a message's view, which is about a tick or earlier.
func readView(r *bits.Reader, tick state.Tick) float64 {
	const unused = 64 - viewBits
	now := tick * input.LagUnits
	return float64(now+(int64(r.Read(viewBits))-now)<<unused>>unused) / input.LagUnits
}
