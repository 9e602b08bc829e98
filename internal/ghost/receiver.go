package ghost

import (
	"math"
	mathbits "math/bits"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/clock"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/state"
	"github.com/tickwire/tickwire/internal/warm"
)

// Receiver holds a client's ghosts in their wire form, by slot. It keeps up
// with the network by itself, and remembers what its owner has yet to see.
type Receiver struct {
	Store  *state.Store
	Ghosts []Replica
	// Tick is the newest that the server has spoken of.
	Tick state.Tick
	// Dirty lists the slots whose Replica.Dirty is set, and Gone the ghosts with
	// a Local that have been removed. The owner empties both.
	Dirty []int32
	Gone  []Departure
	// Updates counts creations and changes. Missed counts the sent ticks for which a
	// ghost went unconfirmed just before it changed.
	Updates, Missed uint64

	cadence clock.Cadence
	// known has, for each block, what each tick of the ring confirmed. It is nil until Remember.
	known   [][]confirmation
	decoder state.Decoder
	rows    []queue.Indices // by component
	slotOf  map[state.ID]stay
	blocks  []receivedBlock
	swept   state.Tick
	counted uint64 // the updates before this tick
	busy    bool
}

// Replica is a ghost on the client.
type Replica struct {
	// Shape has no View in an empty slot.
	state.Shape
	// Local, Apart and Synced are the owner's, and zero in a new ghost.
	Local int32
	Apart bool
	Mode  Mode
	// Stated is set by a statement, which may change more than values. The
	// owner clears it, and Dirty.
	Dirty, Stated bool
	Synced        state.Tick
	// Updated is the last tick under which the store was written.
	Updated   state.Tick
	confirmed state.Tick
}

// Row returns where the store has one of its components, or -1.
func (g *Replica) Row(component int32) int32 {
	for _, a := range g.Attached {
		if a.Component == component {
			return a.Row
		}
	}
	return -1
}

// Departure is a ghost that was removed.
type Departure struct {
	ID        state.ID
	Destroyed bool
	// LastEvent is the number of the last reliable event about it.
	LastEvent uint64
}

// stay is where an entity is, and the tick of the statement that put it there.
type stay struct {
	slot  int32
	since state.Tick
}

type receivedBlock struct {
	confirmation
	withheld uint64 // in the packet being read
}

// NewReceiver returns a receiver for a server that is at about tick.
func NewReceiver(store *state.Store, tick state.Tick, cadence clock.Cadence) *Receiver {
	return &Receiver{
		Store: store, Tick: tick, cadence: cadence, decoder: state.Decoder{Store: store},
		rows: make([]queue.Indices, len(store.Tables)), slotOf: map[state.ID]stay{},
	}
}

// Busy reports whether so many updates are a large share of the ghosts.
func (c *Receiver) Busy(updates int) bool { return 4*updates > len(c.Ghosts) }

// Warm reads the ghosts and their current values.
func (c *Receiver) Warm() warm.Sum {
	sum := warm.Slice(c.Ghosts) + warm.Slice(c.Dirty) + c.Store.Warm()
	for i := range c.Ghosts {
		if attached := c.Ghosts[i].Attached; len(attached) > 0 {
			sum += warm.Sum(attached[0].Row)
		}
	}
	return sum
}

// Confirmed returns the last tick for which a ghost is known to equal the server's entity.
func (c *Receiver) Confirmed(slot int32) state.Tick {
	if b := &c.blocks[slot/blockSize]; b.slots>>(slot%blockSize)&1 != 0 {
		return max(b.tick, c.Ghosts[slot].confirmed)
	}
	return c.Ghosts[slot].confirmed
}

// ReadTick starts on a packet's state section, and reports whether it has one.
// The caller then reads its preface, and calls Read.
func (c *Receiver) ReadTick(r *bits.Reader) bool {
	if !r.Bool() {
		return false
	}
	c.Tick += state.Tick(uint16(r.Read(tickWidth)) - uint16(c.Tick))
	return true
}

// Read applies the rest of the section. If r fails, the receiver is in no state to go on.
func (c *Receiver) Read(r *bits.Reader) {
	if c.swept != c.Tick {
		c.swept = c.Tick
		// Reading it all is quicker than picking, if much of it changed last time.
		if c.busy, c.counted = c.Busy(int(c.Updates-c.counted)), c.Updates; c.busy {
			c.Warm().Keep()
		}
		c.Store.Sweep(c.Tick)
	}
	for slot := int32(0); r.Bool(); slot++ {
		destroyed := r.Bool()
		if slot += int32(r.Count(MaxGhosts)); slot >= MaxGhosts {
			r.Fail()
		}
		why := Departure{Destroyed: destroyed}
		if r.Bool() {
			why.LastEvent = uint64(r.Count(math.MaxUint32))<<EventBits | r.Read(EventBits)
		}
		if r.Failed() {
			return
		}
		c.remove(slot, why)
		c.reach(slot)
		c.Ghosts[slot].confirmed = c.Tick
	}
	first := int32(r.Count(MaxGhosts))
	if end := c.readOperations(r, first); !r.Failed() {
		c.confirm(first, end)
	}
}

func (c *Receiver) readOperations(r *bits.Reader, slot int32) (end int32) {
	var base state.Baseline
	for slot <= MaxGhosts && !r.Failed() {
		op := uint(mathbits.TrailingZeros64(r.Peek()|1<<opEndWidth)) + 1
		r.Skip(min(op, opEndWidth))
		switch op {
		case opDeltaWidth:
			if !c.holds(slot) || base.Newer() == 0 {
				r.Fail()
			} else if c.decoder.ReadDelta(r, &c.Ghosts[slot].Shape, &base, c.Tick) {
				c.updated(slot, c.Tick)
			}
			slot++
		case opSkipWidth:
			slot += int32(r.Count(MaxGhosts)) + 1
		case opRebaseWidth:
			age := int(r.Count(uint32(c.Store.Ring-1))) + 1
			base = state.NewBaseline(c.Tick, age, int(r.Count(uint32(c.Store.Ring-age))))
			if c.busy {
				c.busy = false
				c.Store.WarmPast(base.Older(), base.Newer(), c.Tick-1).Keep()
			}
		case opDeferWidth:
			end := slot + int32(r.Count(MaxGhosts)) + 1
			// A statement later in the packet may be the first in their block.
			c.blocks = queue.Extend(c.blocks, int(min(end, MaxGhosts)+blockSize-1)/blockSize)
			for n := int(slot / blockSize); n < len(c.blocks) && int32(n*blockSize) < end; n++ {
				c.blocks[n].withheld |= within(n, slot, end)
			}
			slot = end
		case opStatementWidth:
			c.readStatement(r, slot, c.Tick)
			slot++
		default:
			if r.Bool() {
				return MaxGhosts
			}
			return slot
		}
	}
	r.Fail()
	return 0
}

// ReadBulk applies a message from the bulk lane.
func (c *Receiver) ReadBulk(r *bits.Reader) {
	tick := state.Tick(r.Uint64())
	if tick <= 0 || tick >= c.Tick+1<<tickWidth {
		r.Fail()
		return
	}
	c.Tick = max(c.Tick, tick)
	c.readStatement(r, int32(r.Count(MaxGhosts-1)), tick)
}

func (c *Receiver) reach(slot int32) {
	c.Ghosts = queue.Extend(c.Ghosts, int(slot)+1)
	c.blocks = queue.Extend(c.blocks, int(slot/blockSize)+1)
}

// Settled reports whether the owner has seen an entity's slot as it was at some
// tick or later, be that with a ghost or empty. The same goes for any other slot
// in which an earlier or later stay in scope has left it.
func (c *Receiver) Settled(id state.ID, slot int32, tick state.Tick) bool {
	settled := func(slot int32) bool { return !c.Ghosts[slot].Dirty && c.Confirmed(slot) >= tick }
	c.reach(slot)
	other, held := c.slotOf[id]
	return settled(slot) && (!held || settled(other.slot))
}

// Has reports whether there is a ghost of an entity.
func (c *Receiver) Has(id state.ID) bool {
	_, has := c.slotOf[id]
	return has
}

func (c *Receiver) holds(slot int32) bool {
	return int(slot) < len(c.Ghosts) && c.Ghosts[slot].View != 0
}

// readStatement applies a statement of how things stood at tick.
func (c *Receiver) readStatement(r *bits.Reader, slot int32, tick state.Tick) {
	if r.Bool() {
		id, kind := c.decoder.ReadIdentity(r)
		if r.Failed() || slot >= MaxGhosts || !c.create(slot, id, kind, tick) {
			return
		}
	} else if !c.holds(slot) {
		// Only a bulk statement can outlive its ghost, when the entity has
		// come back in another slot.
		return
	}
	g := &c.Ghosts[slot]
	if mode := Mode(r.Count(uint32(anyMode))); mode != g.Mode {
		g.Mode = mode
		c.MarkDirty(slot)
	}
	view, changed := c.decoder.ReadStatement(r, slot, c.rows, c.Tick)
	if changed || view != g.View {
		c.updated(slot, tick)
	}
	g.Shape, g.Stated, g.confirmed = c.Store.Entities[slot].Shape(view), true, tick
}

func (c *Receiver) create(slot int32, id state.ID, kind uint16, tick state.Tick) bool {
	if other, held := c.slotOf[id]; held {
		if other.slot == slot {
			return true
		}
		if other.since > tick {
			return false
		}
		// It left scope and came back, and the removal is still on its way.
		c.remove(other.slot, Departure{})
	}
	c.remove(slot, Departure{})
	c.reach(slot)
	c.blocks[slot/blockSize].slots &^= 1 << (slot % blockSize)
	c.Store.Create(slot, id, kind, c.Tick)
	c.slotOf[id], c.Ghosts[slot].confirmed = stay{slot, tick}, tick
	return true
}

func (c *Receiver) updated(slot int32, tick state.Tick) {
	c.Updates++
	if confirmed := c.Confirmed(slot); confirmed < tick-1 {
		c.Missed += uint64(c.cadence.Count(tick-1) - c.cadence.Count(confirmed))
	}
	c.Ghosts[slot].Updated = c.Tick
	c.MarkDirty(slot)
}

// MarkDirty lists a slot for the owner's attention.
func (c *Receiver) MarkDirty(slot int32) {
	if g := &c.Ghosts[slot]; !g.Dirty {
		g.Dirty = true
		c.Dirty = append(c.Dirty, slot)
	}
}

func (c *Receiver) remove(slot int32, why Departure) {
	if !c.holds(slot) {
		return
	}
	g := &c.Ghosts[slot]
	if why.ID = c.Store.Entities[slot].ID; g.Local != 0 {
		c.Gone = append(c.Gone, why)
	}
	delete(c.slotOf, why.ID)
	c.decoder.Strip(slot, 0, c.rows, c.Tick)
	*g = Replica{Dirty: g.Dirty}
}

func (c *Receiver) confirm(first, end int32) {
	for n := range c.blocks {
		b := &c.blocks[n]
		slots := within(n, first, end) &^ b.withheld
		if b.withheld = 0; slots == 0 {
			continue
		}
		if b.tick != c.Tick {
			for left := b.slots &^ slots; left != 0; left &= left - 1 {
				if slot := n*blockSize + int(lowest(left)); slot < len(c.Ghosts) {
					c.Ghosts[slot].confirmed = max(c.Ghosts[slot].confirmed, b.tick)
				}
			}
			b.confirmation = confirmation{tick: c.Tick}
		}
		if b.slots |= slots; c.known != nil {
			c.remember(n)
		}
	}
}
