package tickwire

import (
	"fmt"
	"iter"

	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

const (
	// maxEntities bounds the entities alive at once.
	maxEntities = derivedBit - 1
	// An index that has used all its generations is retired.
	maxGeneration = 1<<schema.RefBits - 1
)

// World is a set of entities: all of them on the server, and those in scope on
// a client. It is not safe for concurrent use. On the server it belongs to the
// game's hooks, and on a client to the goroutine that calls [Client.Poll].
type World struct {
	// ids has each index's handle, or vacant.
	ids    []Entity
	stores []storage // by Store.index, made on first use
	// indexOf finds the handles that do not hold their index: on a client the
	// server's, and on the server those derived from a cause.
	indexOf map[Entity]int32
	// One of these is set.
	server *server
	client *Client
	// stepping is set in code that both sides run, mirrored if anything may be
	// predicted by it, and predicting if this is the side that does.
	stepping, mirrored, predicting bool
	// ordered has loops go by handle, since a replay does not have the same rows.
	ordered bool
	// hidden counts the entities that are predicted not to exist.
	hidden int

	game    *Game // nil on a generic client
	schema  *schema.Schema
	records []record
	free    queue.Ring[int32]
	// misplaced counts the traits that could not put an entity where it was meant to be.
	misplaced int
	count     int
	parents   *column
	wire      []storage // the replicated stores, as in the schema
	placing   []storage // those with a position field
	turning   []storage // those with a rotation field
	constants []constantList
	near      nearby

	controlled     Entity // on a client
	input          any    // scratch space for one
	seed, ownSeed  uint64
	draws          map[drawKey]uint32
	generators     []*generator
	generatorsUsed int

	onAppear    []func(Entity)
	onDisappear []func(Entity, Departure)
	report      func(error)
	busy        bool
	unreported  []error
	reported    map[string]bool
}

var vacant = Entity{index: ^uint32(0)}

// record is what a world knows of an entity besides its components.
type record struct {
	// links places it under its parent, and held under its holder.
	links
	held links
	// player and team are what it was given. Owner and side are what holds
	// once those above it have had their say.
	player, owner *Player
	team, side    Team

	// born is its first tick on the server. Since is the first that a view may
	// use, as a new parent or audience gives its fields another meaning.
	born, since state.Tick

	generation uint32
	ownedAt    int32 // in owner.owned
	zone       Zone
	radius     Radius
	priority   Priority
	// lastEvent is its last place in the server's outbox, plus one.
	lastEvent  int32
	kind       uint16 // its place in the schema, plus one
	visibility Visibility
	// foresight is the Prediction that it was given, and prediction what holds
	// once those above it have had their say. Predicted says that some client does.
	foresight, prediction Prediction
	predicted             bool

	// newborn lasts until its first tick ends.
	newborn, rescoped, despawning, overridden bool

	// On a client: what it may see, whether it is on its way out, and the
	// ghost's slot plus one, which is never zero for one of the server's entities.
	view    state.View
	leaving Departure
	slot    int32
	// member is its place in the predicted group, plus one.
	member int32
	// announced lasts from its appearance to its disappearance.
	// Unseen is set on a step's spawn until the first.
	hidden, announced, unseen bool
	// The display lists what is moving. It smooths what is disturbed.
	moving, disturbed bool
}

func newWorld(game *Game, server *server, report func(error)) *World {
	w := &World{game: game, server: server, report: report, reported: map[string]bool{}, schema: &schema.Schema{}, indexOf: map[Entity]int32{}}
	w.ids, w.records = []Entity{vacant}, make([]record, 1)
	if game != nil {
		wire := make([]storage, len(game.components))
		for i, c := range game.components {
			wire[i] = c.in(w)
		}
		w.adopt(&game.schema, wire)
		w.parents = game.parents.base.in(w)
	}
	return w
}

func (w *World) adopt(s *schema.Schema, wire []storage) {
	w.schema, w.wire, w.constants = s, wire, make([]constantList, len(s.Tables))
	for i, layout := range s.Components {
		if layout.Has(schema.Position) {
			w.placing = append(w.placing, wire[i])
		}
		if layout.Has(schema.Rotation) {
			w.turning = append(w.turning, wire[i])
		}
	}
}

// find returns an entity's index, or zero. The world's own entity is never found.
func (w *World) find(e Entity) int32 {
	if i := e.index &^ localBit; uint(i) < uint(len(w.ids)) && w.ids[i] == e && w.hidden == 0 {
		return int32(i)
	}
	return w.search(e)
}

func (w *World) search(e Entity) int32 {
	if index := w.lookup(e); w.hidden == 0 || !w.records[index].hidden {
		return index
	}
	return 0
}

// lookup also finds what is hidden.
func (w *World) lookup(e Entity) int32 {
	if i := e.index &^ localBit; uint(i) < uint(len(w.ids)) && w.ids[i] == e {
		return int32(i)
	}
	return w.indexOf[e]
}

func (w *World) hide(index int32, hidden bool) {
	if w.records[index].hidden == hidden {
		return
	}
	if w.records[index].hidden, w.near.regrouped = hidden, true; hidden {
		w.hidden++
	} else {
		w.hidden--
	}
	for _, s := range w.stores {
		if s != nil {
			s.hide(index, hidden)
		}
	}
}

// Alive reports whether an entity is in this world now. On a client, that means
// in scope: a reference reads as absent until its entity arrives.
func (w *World) Alive(e Entity) bool { return w.find(e) != 0 }

// Len returns the number of entities.
func (w *World) Len() int { return w.count - w.hidden }

// Entities yields every entity. The loop may spawn and despawn.
func (w *World) Entities() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for i, n := 1, len(w.ids); i < n; i++ {
			if w.ids[i] != vacant && !w.records[i].hidden && !yield(w.ids[i]) {
				return
			}
		}
	}
}

// allocate reuses the index that has been free longest.
func (w *World) allocate() (index int32) {
	switch {
	case w.free.Len() > 0:
		index = *w.free.Pop()
	case len(w.ids) > maxEntities:
		return 0
	default:
		index = int32(len(w.ids))
		w.ids, w.records = append(w.ids, vacant), append(w.records, record{})
	}
	w.records[index] = record{generation: w.records[index].generation + 1, priority: 1}
	w.count++
	return index
}

// Set gives traits to an entity. It reports false if that is not alive, or
// could not be given the parent, holder or owner.
func (w *World) Set(e Entity, traits ...Trait) bool {
	index, misplaced := w.find(e), w.misplaced
	for i := 0; index != 0 && w.ids[index] == e && i < len(traits); i++ {
		traits[i].apply(w, index)
	}
	return index != 0 && w.misplaced == misplaced
}

// Despawn destroys an entity, its children and what it holds, and reports
// whether it was alive. A client can despawn only its local entities, and in a
// step only what it predicts.
func (w *World) Despawn(e Entity) bool {
	index := w.find(e)
	if index != 0 && w.predicting {
		return w.client.predictor.despawn(index)
	}
	if index == 0 || !w.mayChange(index, "Despawn") {
		return false
	}
	w.despawn(index)
	return true
}

func (w *World) despawn(index int32) {
	if w.records[index].despawning {
		return
	}
	if w.records[index].member != 0 {
		w.client.predictor.forget(index)
	}
	w.hide(index, false)
	if w.records[index].despawning = true; hasServer && w.records[index].newborn {
		w.server.outbox.addressNewborn(w.server, index)
	}
	for _, tree := range [...]tree{family, estate} {
		for below := tree.of(w, index).firstChild; below != 0; below = tree.of(w, index).firstChild {
			if w.despawn(below); tree.of(w, index).firstChild == below {
				tree.link(w, below, 0) // its own despawn is further up the stack
			}
		}
	}
	for i := len(w.stores) - 1; i >= 0; i-- {
		if w.stores[i] != nil {
			w.stores[i].remove(w, index)
		}
	}
	if w.IsServer() {
		w.server.despawned(index)
	}
	family.link(w, index, 0)
	estate.link(w, index, 0)
	delete(w.indexOf, w.ids[index])
	w.ids[index] = vacant
	if w.near.regrouped = true; w.near.started {
		w.near.touch(index)
	}
	if w.count--; w.records[index].generation < maxGeneration {
		*w.free.Push() = index
	}
}

// Kind returns the name of an entity's kind, or "".
func (w *World) Kind(e Entity) string {
	if kind := w.records[w.find(e)].kind; kind != 0 {
		return w.schema.Kinds[kind-1]
	}
	return ""
}

// Role says who has the last word on an entity of a world.
type Role uint8

// The roles.
const (
	Absent        Role = iota // not alive in this world
	Authoritative             // the server's own
	Replica                   // a client's copy, which follows the server
	Predicted                 // a client's copy that it runs ahead, by its steps or by writing fields as the owner
	LocalOnly                 // spawned by a client for itself
)

func (r Role) String() string {
	return [...]string{"absent", "authoritative", "replica", "predicted", "local"}[r%5]
}

// Role returns an entity's role in this world.
func (w *World) Role(e Entity) Role {
	index := w.find(e)
	switch {
	case index == 0:
		return Absent
	case w.IsServer():
		return Authoritative
	case !w.isReplica(index):
		return LocalOnly
	case w.records[index].member != 0:
		return Predicted
	}
	for i := 0; w.records[index].view == state.Owned && i < len(w.wire); i++ {
		if w.schema.Components[i].Revision != nil && w.wire[i].row(index) >= 0 {
			return Predicted
		}
	}
	return Replica
}

// IsServer reports whether this is the server's world, for a system that runs on both sides.
func (w *World) IsServer() bool { return hasServer && w.server != nil }

// isReplica reports whether the server has the say over an entity of this world.
func (w *World) isReplica(index int32) bool {
	return !w.IsServer() && (index == 0 || w.records[index].slot != 0 || w.records[index].member != 0)
}

func (w *World) mayChange(index int32, what string) bool {
	if w.predicting {
		return false // the server's step does it
	}
	if w.isReplica(index) {
		w.problem(what, "%s was used on a client for something that the server decides, so it had no effect", what)
		return false
	}
	return true
}

// problem reports a mistake, unless one with the same key has been reported.
func (w *World) problem(key, format string, args ...any) {
	if w.reported[key] {
		return
	}
	w.reported[key] = true
	if w.unreported = append(w.unreported, fmt.Errorf(format, args...)); !w.busy {
		w.setBusy(false)
	}
}

// setBusy brackets work that the game's handler of problems must not interrupt.
func (w *World) setBusy(busy bool) {
	for w.busy = busy; !w.busy && len(w.unreported) > 0; {
		err := w.unreported[0]
		w.unreported = w.unreported[1:]
		w.report(err)
	}
}

// onClient reports whether a hook that only Poll calls can be of use here.
func (w *World) onClient(hook string) bool {
	if w.IsServer() {
		w.problem(hook, "%s was added to the server's world, where it never runs; add it to a client's", hook)
	}
	return !w.IsServer()
}

func (w *World) misfit(m schema.Misfit) {
	if m.Found() && !w.reported[m.Field()] {
		w.problem(m.Field(), "%w", m.Err())
	}
}

// misfits reports what a packer has met.
func (w *World) misfits(packer *schema.Packer) {
	m := packer.Misfit
	packer.Misfit = schema.Misfit{}
	w.misfit(m)
}
