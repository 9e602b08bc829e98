package state

import (
	"math/bits"
	"slices"

	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/warm"
)

// ID names an entity on every peer.
type ID struct{ Index, Generation uint32 }

// View is the set of audiences to which a viewer belongs, for one entity.
type View uint8

// The views.
const (
	Public View = 1<<schema.Everyone | 1<<schema.Others
	Friend View = 1<<schema.Everyone | 1<<schema.Team
	Owned  View = Friend | 1<<schema.Owner
)

// Sees reports whether the view includes an audience.
func (v View) Sees(a schema.Audience) bool { return v>>a&1 != 0 }

// Store is a set of entities.
type Store struct {
	// Ring is how many ticks back, less one, a baseline may be.
	Ring int
	// Tables has the tables of each component, in the order of its parts.
	Tables [][]*Table
	// Entities is indexed as the store's user sees fit.
	Entities []Entity

	kinds int
	// slab keeps the attachments of neighbouring entities together.
	slab []Attachment
}

// Entity is a record in a store.
type Entity struct {
	// Attached is sorted by component.
	Attached []Attachment
	// Changed is the last tick in which each audience saw a change.
	Changed [schema.Audiences]Tick
	// Shaped is the last tick in which a component came or went.
	Shaped Tick
	ID     ID
	// Kind is one more than its place in the schema, or zero.
	Kind uint16
	// parts counts those that can change, for each audience.
	parts [schema.Audiences]int32
}

// Attachment is a component on an entity.
type Attachment struct{ Component, Row int32 }

// RingFor returns the ring that holds so many ticks.
func RingFor(ticks int) int { return 1 << bits.Len(uint(max(ticks, 16)-1)) }

// NewStore returns an empty store.
func NewStore(s *schema.Schema, ring int) *Store {
	store := &Store{Ring: ring, Tables: make([][]*Table, len(s.Components)), kinds: len(s.Kinds)}
	for i, layout := range s.Components {
		for _, part := range layout.Parts {
			store.Tables[i] = append(store.Tables[i], newTable(part, ring))
		}
	}
	return store
}

// Create starts an entity with no components.
func (s *Store) Create(index int32, id ID, kind uint16, tick Tick) {
	s.Entities = queue.Extend(s.Entities, int(index)+1)
	e := &s.Entities[index]
	if e.Attached == nil {
		const usual = 2
		if len(s.slab) == 0 {
			s.slab = make([]Attachment, usual*128)
		}
		e.Attached, s.slab = s.slab[:0:usual], s.slab[usual:]
	}
	*e = Entity{Attached: e.Attached[:0], ID: id, Kind: kind}
	e.reshape(tick)
}

func (e *Entity) reshape(tick Tick) { e.Shaped, e.Changed[schema.Everyone] = tick, tick }

// ChangedIn returns the last tick in which a view of the entity changed.
func (e *Entity) ChangedIn(view View) Tick {
	changed := e.Changed[schema.Everyone]
	for a := schema.Everyone + 1; a < schema.Audiences; a++ {
		if view.Sees(a) {
			changed = max(changed, e.Changed[a])
		}
	}
	return changed
}

// SameDelta reports whether two views of the entity have the same deltas.
func (e *Entity) SameDelta(a, b View) bool { return a == b || e.partsIn(a^b) == 0 }

func (e *Entity) partsIn(view View) (n int32) {
	for a, count := range e.parts {
		if view.Sees(schema.Audience(a)) {
			n += count
		}
	}
	return n
}

// Find returns where a component is, or belongs, in Attached.
func (e *Entity) Find(component int32) (at int, found bool) {
	for at < len(e.Attached) && e.Attached[at].Component < component {
		at++
	}
	return at, at < len(e.Attached) && e.Attached[at].Component == component
}

// Attach adds a component in a row that is not in use.
func (s *Store) Attach(index int32, a Attachment, tick Tick) {
	e := &s.Entities[index]
	at, _ := e.Find(a.Component)
	e.Attached = slices.Insert(e.Attached, at, a)
	s.resetRow(e, a, tick, 1)
}

// Detach removes a component that the entity has.
func (s *Store) Detach(index, component int32, tick Tick) {
	e := &s.Entities[index]
	at, _ := e.Find(component)
	s.resetRow(e, e.Attached[at], tick, -1)
	e.Attached = slices.Delete(e.Attached, at, at+1)
}

func (s *Store) resetRow(e *Entity, a Attachment, tick Tick, count int32) {
	for _, t := range s.Tables[a.Component] {
		if t.reset(a.Row, tick); !t.Part.Once {
			e.parts[t.Part.Audience] += count
		}
	}
	e.reshape(tick)
}

// ResetRow makes a row new, outside any entity.
func (s *Store) ResetRow(a Attachment, tick Tick) {
	for _, t := range s.Tables[a.Component] {
		t.reset(a.Row, tick)
	}
}

// Merge sets merged to an entity with some components replaced or added. What
// was replaced leaves no trace, not even of when it changed.
func (s *Store) Merge(merged, e *Entity, overrides []Attachment) {
	*merged = Entity{Attached: append(merged.Attached[:0], e.Attached...), ID: e.ID, Kind: e.Kind}
	for _, a := range overrides {
		if at, found := merged.Find(a.Component); found {
			merged.Attached[at] = a
		} else {
			merged.Attached = slices.Insert(merged.Attached, at, a)
		}
	}
	merged.reshape(e.Shaped)
	for _, a := range merged.Attached {
		for _, t := range s.Tables[a.Component] {
			if audience := t.Part.Audience; !t.Part.Once {
				merged.parts[audience]++
				merged.Changed[audience] = max(merged.Changed[audience], t.Changed(a.Row))
			}
		}
	}
}

// Sweep gives back history that is no longer needed. Call it once a tick.
func (s *Store) Sweep(tick Tick) {
	for _, tables := range s.Tables {
		for _, t := range tables {
			t.sweep(tick)
		}
	}
}

// Warm reads the current values.
func (s *Store) Warm() (sum warm.Sum) {
	for _, tables := range s.Tables {
		for _, t := range tables {
			sum += warm.Slice(t.rows) + warm.Slice(t.words.now)
		}
	}
	return sum
}

// WarmEntity reads one entity's current values.
func (s *Store) WarmEntity(e *Entity) (sum warm.Sum) {
	for _, a := range e.Attached {
		for _, t := range s.Tables[a.Component] {
			sum += warm.Value(&t.rows[a.Row]) + warm.Slice(t.Words(a.Row))
		}
	}
	return sum
}

// WarmPast reads the history of some ticks.
func (s *Store) WarmPast(ticks ...Tick) (sum warm.Sum) {
	for _, tables := range s.Tables {
		for _, t := range tables {
			for _, tick := range ticks {
				sum += warm.Slice(t.words.past[(int(tick)&(t.ring-1))*t.words.stride:][:len(t.tracked)*t.width])
			}
		}
	}
	return sum
}

// Tracks returns how many rows have history.
func (s *Store) Tracks() (n int) {
	for _, tables := range s.Tables {
		for _, t := range tables {
			n += t.tracks.InUse()
		}
	}
	return n
}
