package tickwire

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// An owner sends its fields' newest values until they are acknowledged, along
// with the revision that it last saw. The server starts a new revision whenever
// it ends a tick with other values than the owner's. The owner then adopts
// those, and its writes that were still on their way are dropped as stale.

// maxWriteBytes bounds a component's fields that are tagged from=owner.
const maxWriteBytes = 512

// Validate sets the check on every change that a client makes to the component,
// as its owner or through Propose. It may alter after, or refuse with an error.
// An owner whose write was altered or refused is corrected. Without it,
// whatever fits the fields' tags is accepted.
func (s *Store[T]) Validate(check func(t *Tick, from *Player, e Entity, before T, after *T) error) {
	if check == nil {
		s.base.setValidate(nil)
		return
	}
	s.base.setValidate(func(t *Tick, from *Player, e Entity, before, after unsafe.Pointer) error {
		return check(t, from, e, *(*T)(before), (*T)(after))
	})
}

type validator func(t *Tick, from *Player, e Entity, before, after unsafe.Pointer) error

//go:noinline
func (s *store) setValidate(check validator) {
	s.game.declare(func() error {
		if s.validate != nil || s.layout == nil {
			return errors.New("Validate is called twice for one component, or for a local one; keep one for a replicated component")
		}
		s.validate = check
		return nil
	})
}

// pendingWrites keeps the newest write to each component until the step. So
// its size is bounded by what players own, whatever they send.
type pendingWrites struct {
	list []pendingWrite
	at   map[writeKey]int
}

type writeKey struct {
	entity    Entity
	component int32
}

type pendingWrite struct {
	writeKey
	from     *connection
	revision uint32
	data     []byte
}

func (pw *pendingWrites) read(c *connection, r *bits.Reader) {
	w := c.server.world
	for r.Bool() {
		key := writeKey{entityOf(state.ReadID(r)), int32(r.Count(uint32(len(w.wire) - 1)))}
		revision, size := uint32(r.Read(schema.RevisionBits)), int(r.Count(maxWriteBytes))
		if w.schema.Components[key.component].Revision == nil {
			r.Fail()
		}
		if r.Failed() || w.Owner(key.entity) != c.player {
			// It may be honest, and late for a transfer.
			c.server.counts.Refused++
			c.server.noteRefusal(c.player, w.schema.Components[key.component].Name, key.entity, "the player does not own the entity")
			r.Skip(uint(8 * size))
			continue
		}
		at, known := pw.at[key]
		if !known {
			if pw.at == nil {
				pw.at = map[writeKey]int{}
			}
			at, pw.at[key] = len(pw.list), len(pw.list)
			pw.list = slices.Grow(pw.list, 1)[:at+1]
		}
		pw.list[at] = pendingWrite{key, c, revision, r.Bytes(pw.list[at].data[:0], size)}
	}
}

func (pw *pendingWrites) skip(r *bits.Reader) {
	for r.Bool() {
		state.ReadID(r)
		r.Count(schema.MaxListed)
		r.Skip(schema.RevisionBits)
		r.Skip(8 * uint(r.Count(maxWriteBytes)))
	}
}

func (pw *pendingWrites) apply(s *server) {
	w := s.world
	for i := range pw.list {
		write := &pw.list[i]
		from, index := write.from, w.find(write.entity)
		write.from = nil
		row, tables := w.wire[write.component].row(index), s.store.Tables[write.component]
		// A connection that was replaced has a successor that knows nothing of this.
		if w.records[index].owner == from.player && from.player.conn == from && !from.dismissed() && row >= 0 &&
			tables[len(tables)-1].Words(row)[0] == write.revision {
			s.taping.note(driver.Happening{What: driver.Wrote, Player: from.player.id, Entity: write.entity.handle(), Number: int(write.component), Data: write.data})
			from.reader = bits.NewReader(write.data)
			w.wire[write.component].(serverColumn).acceptWrite(from, index, &from.reader)
		}
	}
	pw.list = pw.list[:0]
	clear(pw.at)
}

func (c *column) acceptWrite(from *connection, index int32, r *bits.Reader) {
	s, row, guard := from.server, c.row(index), from.guard()
	w, e := s.world, s.world.ids[index]
	out := s.committing(c.store.wire)
	for _, t := range out.tables {
		if t.Part.FromOwner && !out.holds(t, row, c.at(row)) {
			return // the server has changed it since the last tick, which overrides this
		}
	}
	claim := c.claim(row)
	if err := c.store.layout.Read(r, schema.FromOwner, claim, guard); err != nil || guard.Unseen {
		// The owner holds something that was not even read as it was sent.
		if s.revise(index, c.store.wire, row, false); err != nil {
			s.counts.Malformed++
			return
		}
	}
	proposed := c.deepen(c.borrow(claim))
	defer c.giveBack(proposed)
	c.edit(w, index, row) // so that commit compares, whatever comes of it
	if err := c.change(from.player, e, proposed); err != nil {
		s.noteRefusal(from.player, c.store.layout.Name, e, err.Error())
		s.counts.Refused++
	}
}

// change validates a client's new value for a component, and stores it.
func (c *column) change(from *Player, e Entity, after unsafe.Pointer) error {
	s := from.server
	present := c.store.get(s.world, e)
	if present == nil {
		return nil
	}
	before := c.borrow(present)
	defer c.giveBack(before)
	if check := c.store.validate; check != nil {
		if err := check(&s.tick, from, e, before, after); err != nil {
			return err
		}
	}
	// Only what differs is stored, since the check may have edited the rest.
	if value := c.store.edit(s.world, e); value != nil {
		s.packer.CopyChanges(c.store.layout, value, before, after)
	}
	return nil
}

// overrodeOwner reports whether a row ends the tick with other values than its
// owner has, given whether those have changed.
func (c *column) overrodeOwner(s *server, row int32, changed bool) bool {
	at, claimed := c.writes.claimed[row]
	if !claimed {
		return changed
	}
	for _, part := range c.store.layout.Parts {
		if part.FromOwner && !s.packer.Same(part, c.writes.claims[at], c.at(row)) {
			return true
		}
	}
	return false
}

// revise starts a new revision of a component, if owners write it. Numbering by
// the tick keeps one that was removed and added again from repeating itself,
// and tells a new owner nothing of the past.
func (s *server) revise(index, component, row int32, newOwner bool) {
	tables := s.store.Tables[component]
	if s.game.schema.Components[component].Revision == nil {
		return
	}
	t, tick := tables[len(tables)-1], s.tick.Number
	words := schema.Words{uint32(uint16(tick))}
	switch {
	case newOwner:
	case t.Changed(row) == tick:
		return // once in a tick is enough
	case t.Equal(row, &words):
		words[0] ^= 1 << (schema.RevisionBits - 1)
	}
	t.SetWords(row, tick, &words)
	s.store.Entities[index].Changed[schema.Owner] = tick
	s.source.Touch(index)
}

// ownerWrites is a column's state of what owners write, on either side.
type ownerWrites struct {
	// On the server: this tick's values from owners, and where each row's is.
	claims  []unsafe.Pointer
	claimed map[int32]int

	// On a client.
	rows   []writtenRow
	drafts []draft
}

// claim returns a copy of a row, for its owner's values.
func (c *column) claim(row int32) unsafe.Pointer {
	ow := &c.writes
	if ow.claimed == nil {
		ow.claimed = map[int32]int{}
	}
	ow.claimed[row] = len(ow.claims)
	ow.claims = append(ow.claims, c.borrow(c.at(row)))
	return ow.claims[len(ow.claims)-1]
}

func (c *column) forgetClaims() {
	for _, claim := range c.writes.claims {
		c.giveBack(claim)
	}
	clear(c.writes.claimed)
	c.writes.claims = c.writes.claims[:0]
}

func (ow *ownerWrites) forget(row int32) {
	if delete(ow.claimed, row); int(row) < len(ow.rows) {
		ow.rows[row] = writtenRow{}
	}
}
