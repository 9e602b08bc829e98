// Package ghost keeps a client's copies of entities, its ghosts, in step with
// the server's.
//
// Each tick goes through four stages, and only the first is serial:
//
//	Source   notes what changed, and which ghosts come and go
//	Encode   encodes the deltas that many clients will want
//	Plan     finds what one client lacks, and cuts that to its budget
//	Write    splices the records into packets
//
// A packet vouches for a range of slots: each ghost there is updated, marked
// as deferred, or is unchanged since the client last confirmed it. So a verdict
// is a few bit masks, and a loss needs no handling: the next delta just builds
// on an older tick. Ghosts with the same baseline share one encoded delta.
package ghost

import (
	"iter"

	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/state"
)

// Source is what all senders share: the world's store, who holds which entity,
// and this tick's encoded deltas.
//
// An entity is awake while it has changed within the ring. Only ghosts
// that are awake or behind cost a sender anything.
type Source struct {
	store  *state.Store
	tick   state.Tick
	cache  cache
	demand []demand
	ahead  []aheadLane

	entities []watched
	// sleepless has the entity under each awake number, or -1. Zero is no one's.
	sleepless []int32
	// plain has a short cut under each awake number, once Encode has needed it.
	plain      []state.Plain
	awakeCount int
	// lowestFree is a number below which none is free.
	lowestFree int
	swept      int

	// watchers are linked into a list for each entity. Zero ends a list.
	watchers       []watcher
	watcherNumbers queue.Indices
}

type watched struct{ awake, firstWatcher int32 }

type watcher struct {
	sender           *Sender
	slot, prev, next int32
}

// NewSource returns a source with no senders.
func NewSource(store *state.Store) *Source {
	s := &Source{store: store, sleepless: []int32{-1}, plain: make([]state.Plain, 1), lowestFree: 1, watchers: make([]watcher, 1)}
	s.watcherNumbers.Take()
	return s
}

// Begin starts a tick, before any of its changes.
func (s *Source) Begin(tick state.Tick) {
	s.tick = tick
	s.store.Sweep(tick)
	for range (len(s.sleepless) + s.store.Ring - 1) / s.store.Ring {
		if s.swept++; s.swept >= len(s.sleepless) {
			s.swept = 0
		}
		switch entity := s.sleepless[s.swept]; {
		case entity < 0:
		case s.store.Entities[entity].ChangedIn(^state.View(0)) <= tick-state.Tick(s.store.Ring):
			s.sleep(entity)
		case s.swept > 2*s.awakeCount+blockSize:
			// A lower number lets the cache shrink back after a burst of change.
			s.sleep(entity)
			s.wake(entity)
		}
	}
	for n := len(s.sleepless); n > 1 && s.sleepless[n-1] < 0; n-- {
		s.sleepless = s.sleepless[:n-1]
	}
}

// Touch says that an entity has changed.
func (s *Source) Touch(entity int32) {
	if int(entity) >= len(s.entities) || s.entities[entity].awake == 0 {
		s.wake(entity)
	}
}

// Reshape says that an entity has gained or lost a component.
func (s *Source) Reshape(entity int32) {
	s.Touch(entity)
	s.plain[s.entities[entity].awake] = state.Plain{}
}

func (s *Source) wake(entity int32) {
	s.entities = queue.Extend(s.entities, int(entity)+1)
	if s.entities[entity].firstWatcher == 0 && s.store.Entities[entity].Shaped == s.tick {
		return // most of what is spawned never changes again
	}
	for s.lowestFree < len(s.sleepless) && s.sleepless[s.lowestFree] >= 0 {
		s.lowestFree++
	}
	number := int32(s.lowestFree)
	s.awakeCount++
	s.sleepless, s.plain = queue.Extend(s.sleepless, int(number)+1), queue.Extend(s.plain, int(number)+1)
	s.sleepless[number], s.entities[entity].awake = entity, number
	for sender, slot := range s.Watchers(entity) {
		b, i := sender.locate(slot)
		b.awake[i] = number
		b.active |= 1 << i
	}
}

func (s *Source) sleep(entity int32) {
	number := s.entities[entity].awake
	if number == 0 {
		return
	}
	s.awakeCount--
	s.lowestFree = min(s.lowestFree, int(number))
	s.sleepless[number], s.plain[number], s.entities[entity].awake = -1, state.Plain{}, 0
	for sender, slot := range s.Watchers(entity) {
		b, i := sender.locate(slot)
		b.awake[i] = 0
	}
}

// Destroy removes an entity's ghosts, telling only those who hold one.
func (s *Source) Destroy(entity int32) {
	if int(entity) >= len(s.entities) {
		return
	}
	for sender, slot := range s.Watchers(entity) {
		sender.remove(slot, true)
	}
	s.sleep(entity)
}

// Watchers yields the senders that hold an entity, and its slot in each. The
// ghost just yielded may be removed.
func (s *Source) Watchers(entity int32) iter.Seq2[*Sender, int32] {
	return func(yield func(*Sender, int32) bool) {
		if int(entity) >= len(s.entities) {
			return
		}
		for number := s.entities[entity].firstWatcher; number != 0; {
			w := s.watchers[number]
			if number = w.next; !yield(w.sender, w.slot) {
				return
			}
		}
	}
}

func (s *Source) watch(entity int32, sender *Sender, slot int32) int32 {
	s.entities = queue.Extend(s.entities, int(entity)+1)
	number, first := s.watcherNumbers.Take(), &s.entities[entity].firstWatcher
	s.watchers = queue.Extend(s.watchers, int(number)+1)
	s.watchers[number] = watcher{sender: sender, slot: slot, next: *first}
	s.watchers[*first].prev, *first = number, number
	return number
}

func (s *Source) unwatch(entity, number int32) {
	w := s.watchers[number]
	if s.watchers[w.next].prev = w.prev; w.prev != 0 {
		s.watchers[w.prev].next = w.next
	} else {
		s.entities[entity].firstWatcher = w.next
	}
	s.watchers[number] = watcher{}
	s.watcherNumbers.Give(number)
}

// Ghosts returns how many ghosts all senders hold.
func (s *Source) Ghosts() int { return s.watcherNumbers.InUse() - 1 }
