package ghost

import (
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// MaxGhosts bounds the entities that one client holds.
const MaxGhosts = 1 << 16

// EventBits is the width in which an event's number is sent.
const EventBits = 20

// Ranker supplies what orders entities when the budget is short.
type Ranker interface {
	// Rank returns an entity's weight and its offset from the viewer.
	Rank(entity int32) (weight float32, offset geom.Vec3)
}

// Sender is the server's record of one client's ghosts.
type Sender struct {
	source *Source
	link   *link.Link
	blocks []block
	// inFlight has the packets without a verdict, and claims what they said.
	inFlight queue.Ring[sentPacket]
	claims   queue.Ring[claim]
	dying    int
	group    int
	// acked and busy forecast the next plan: its baseline, and how many deltas.
	acked [reach + 1]state.Tick
	busy  int
	// crowded is set while the budget is short.
	crowded bool
	bulk    bulkQueue
	// maxRecord is the most bits that a record may take in a packet.
	maxRecord int

	members []int32 // entities, in no order
	slots   []int32 // of each member

	// Ranker is also how the sender's owner is found from a list of watchers.
	Ranker Ranker
	// Overrides has, by entity, the components that are this client's alone.
	// Call Restate when one comes or goes.
	Overrides map[int32][]state.Attachment
	// Predicting says that the client may come to have a group.
	Predicting bool
	// Deferred counts the updates that had to wait for lack of budget.
	Deferred uint64
}

type sentPacket struct {
	number uint64
	tick   state.Tick
	// In a block with no claim, it vouched for all ghosts from first up to end.
	first, end, claims, blocks int32
}

// claim is what a packet said of a block in which it withheld something.
type claim struct {
	block            int
	vouched, removed uint64
}

// Init readies a zero sender. Its link's verdicts must be passed to Verdict.
func (s *Sender) Init(source *Source, l *link.Link, maxPacket int, ranker Ranker) {
	s.source, s.link, s.Ranker = source, l, ranker
	s.maxRecord = 8*(maxPacket-link.MaxHeader) - sectionOverhead
}

// Acked returns the newest tick of which the client has acknowledged a packet.
func (s *Sender) Acked() state.Tick { return s.acked[0] }

// Members returns the entities that the client has or is about to get.
func (s *Sender) Members() []int32 { return s.members }

func (s *Sender) locate(slot int32) (*block, uint) {
	return &s.blocks[slot/blockSize], uint(slot) % blockSize
}

// Add gives the client an entity that it lacks, unless it has MaxGhosts.
func (s *Sender) Add(entity int32, view state.View, mode Mode) bool {
	src := s.source
	// The first tick is the level's loading, which says nothing of what moves.
	changed := src.store.Entities[entity].Changed[schema.Everyone]
	overridden := len(s.Overrides[entity]) > 0
	if overridden {
		changed = 0
	}
	slot, ok := s.freeSlot(changed > max(1, src.tick-state.Tick(src.store.Ring)), mode&Predicted != 0)
	if !ok {
		return false
	}
	b, i := s.locate(slot)
	b.ghosts[i] = ghost{
		entity: entity, watcher: src.watch(entity, s, slot), member: uint16(len(s.members)),
		view: view, joined: src.tick, restated: src.tick, overridden: overridden,
	}
	if s.setMode(&b.ghosts[i], mode); b.notes != nil {
		b.notes[i] = note{}
	}
	b.awake[i] = src.entities[entity].awake
	b.joined = src.tick
	b.live |= 1 << i
	b.active |= 1 << i
	s.members, s.slots = append(s.members, entity), append(s.slots, slot)
	return true
}

func (s *Sender) freeSlot(restless, predicted bool) (slot int32, ok bool) {
	for n := 0; n < len(s.blocks) || n < MaxGhosts/blockSize; n++ {
		if n == len(s.blocks) {
			s.blocks = append(s.blocks, block{awake: new([blockSize]int32), ghosts: new([blockSize]ghost)})
		}
		b, kept := &s.blocks[n], uint64(0)
		if n == 0 && s.Predicting && !predicted {
			kept = 1<<groupSlots - 1
		}
		used := b.live | b.dying | kept
		if used == ^uint64(0) {
			continue
		}
		if slot, ok = int32(n*blockSize)+int32(lowest(^used)), true; used == kept {
			b.restless = restless
		}
		if b.restless == restless || predicted {
			break
		}
	}
	return slot, ok
}

// SetView changes what the client may see of the ghost in a slot, and what it does with it.
func (s *Sender) SetView(slot int32, view state.View, mode Mode) {
	b, i := s.locate(slot)
	g := &b.ghosts[i]
	if g.view == view && g.mode == mode {
		return
	}
	s.setMode(g, mode)
	if b.confirmed(i) >= g.restated {
		g.known = g.view
	}
	g.view = view
	s.restate(b, i, g.known&view)
}

// Restate has all of the ghost in a slot sent again.
func (s *Sender) Restate(slot int32) {
	b, i := s.locate(slot)
	b.ghosts[i].overridden = len(s.Overrides[b.ghosts[i].entity]) > 0
	s.restate(b, i, 0)
}

func (s *Sender) restate(b *block, i uint, known state.View) {
	g := &b.ghosts[i]
	g.known, g.restated, g.trusted = known, s.source.tick, s.source.tick
	b.active |= 1 << i
	b.special |= 1 << i
}

// NoteEvent says that the ghost in a slot must not disappear from the client
// before an event has been handled. It may have been removed in this tick.
func (s *Sender) NoteEvent(slot int32, number uint64) {
	b, i := s.locate(slot)
	b.editNote(i).lastEvent = number
}

// Slots returns the slot of each member.
func (s *Sender) Slots() []int32 { return s.slots }

// Slot returns where the client has an entity, if it has.
func (s *Sender) Slot(entity int32) (slot int32, held bool) {
	for sender, slot := range s.source.Watchers(entity) {
		if sender == s {
			return slot, true
		}
	}
	return 0, false
}

// Status says of the ghost in a slot when the client last confirmed it, and
// whether it is waiting for budget.
func (s *Sender) Status(slot int32) (confirmed state.Tick, waiting bool) {
	b, i := s.locate(slot)
	return b.confirmed(i), b.waiting>>i&1 != 0
}

// Unsettled counts the removals and bulk statements that are under way.
func (s *Sender) Unsettled() int { return s.dying + s.bulk.wanted.Len() + s.bulk.sent.Len() }

// Leave takes members out of scope, by their rising positions in Members.
func (s *Sender) Leave(positions []int32) {
	for i := len(positions) - 1; i >= 0; i-- {
		s.remove(s.slots[positions[i]], false)
	}
}

// Close lets go of every ghost. The sender must not be used afterwards.
func (s *Sender) Close() {
	for len(s.slots) > 0 {
		s.remove(s.slots[len(s.slots)-1], false)
	}
}

func (s *Sender) remove(slot int32, destroyed bool) {
	b, i := s.locate(slot)
	g, bit := &b.ghosts[i], uint64(1)<<i
	s.source.unwatch(g.entity, g.watcher)
	s.setMode(g, 0)

	last := len(s.members) - 1
	moved, at := s.locate(s.slots[last])
	moved.ghosts[at].member = g.member
	s.members[g.member], s.slots[g.member] = s.members[last], s.slots[last]
	s.members, s.slots = s.members[:last], s.slots[:last]

	for _, mask := range [...]*uint64{&b.live, &b.active, &b.special, &b.waiting, &b.destroyed} {
		*mask &^= bit
	}
	for k := range b.acked {
		b.acked[k].slots &^= bit
	}
	if g.bulk == bulkWanted {
		g.bulk = bulkNone
	}
	if !g.sent {
		return // the client never hears of it
	}
	g.restated = s.source.tick
	b.dying |= bit
	if s.dying++; destroyed {
		b.destroyed |= bit
	}
}

// Verdict takes the link's verdict on a packet.
func (s *Sender) Verdict(number uint64, delivered bool) {
	if s.inFlight.Len() == 0 || s.inFlight.At(0).number != number {
		return
	}
	packet := *s.inFlight.Pop()
	if delivered && packet.tick != s.acked[0] {
		copy(s.acked[1:], s.acked[:])
		s.acked[0] = packet.tick
	}
	for n := range s.blocks[:packet.blocks] {
		b := &s.blocks[n]
		c := claim{vouched: b.live & within(n, packet.first, packet.end)}
		if packet.claims > 0 && s.claims.At(0).block == n {
			c, packet.claims = *s.claims.Pop(), packet.claims-1
		} else if b.joined > packet.tick {
			c.vouched &^= b.joinedAfter(packet.tick)
		}
		if !delivered {
			continue
		}
		b.acknowledge(packet.tick, c.vouched)
		for left := c.removed & b.dying; left != 0; left &= left - 1 {
			// A removal is repeated, so this one may be of the slot's last tenant.
			if i := lowest(left); b.ghosts[i].restated <= packet.tick {
				b.dying &^= 1 << i
				s.dying--
			}
		}
	}
}
