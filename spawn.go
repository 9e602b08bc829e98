package tickwire

import (
	"cmp"

	"github.com/tickwire/tickwire/internal/schema"
)

// derivedBit marks a handle that follows from a cause and a tick. Both sides
// work it out, so a predicted spawn needs no matching up.
const derivedBit = 1 << (schema.RefBits - 1)

// SpawnedBy is the trait of what an entity makes, such as a bullet. The new
// entity gets its cause's owner and [Prediction], unless other traits give it
// others, and so goes when that player leaves. The cause must be alive.
//
// In the input handler or a step, clients that predict the cause also predict
// the spawn. It has its lasting handle from the start, and appears once: the
// server's entity takes its place. If the server makes none, it disappears as [Mispredicted].
func SpawnedBy(cause Entity) Trait { return spawnedBy(cause) }

type spawnedBy Entity

func (cause spawnedBy) apply(w *World, index int32) {
	switch from := w.find(Entity(cause)); {
	case !w.IsServer():
	case from == 0:
		w.problem("SpawnedBy", "SpawnedBy named entity %v, which is not alive, so it had no effect; spawn before despawning", Entity(cause))
	default:
		r := &w.records[index]
		if r.foresight = cmp.Or(r.foresight, w.records[from].prediction); r.player == nil && r.held.parent == 0 {
			r.player = w.records[from].owner
		}
		w.server.inherit(index)
	}
}

// Spawn makes an entity and gives it traits, in order. The first [Kind] among
// them becomes its kind. If its parent, holder or owner is gone, that is
// reported and Spawn returns none.
//
// On a client the entity is local: no one else sees it. In a step there, it lasts
// only to the end of that step, unless it is [SpawnedBy] what the client predicts.
func (w *World) Spawn(traits ...Trait) Entity {
	var kind uint16
	var cause int32
	for _, t := range traits {
		switch t := t.(type) {
		case *Kind:
			if kind == 0 {
				kind = t.number
			}
		case spawnedBy:
			cause = w.find(Entity(t))
		}
	}
	var index int32
	if w.predicting {
		index = w.client.predictor.spawn(cause)
	} else {
		index = w.create(w.derive(cause))
	}
	if index == 0 {
		w.problem("full", "the world holds its limit of %d entities, so Spawn returned none", maxEntities)
		return Entity{}
	}
	e := w.ids[index]
	if w.records[index].kind = kind; w.IsServer() {
		w.server.spawned(index)
	}
	if !w.Set(e, traits...) {
		w.Despawn(e) // left where it is, it could be seen by the wrong players
		return Entity{}
	}
	return e
}

// create makes an entity with a handle, or with one of its own if that is none or taken.
func (w *World) create(e Entity) int32 {
	index := w.allocate()
	switch {
	case index == 0:
		return 0
	case e != Entity{} && w.indexOf[e] == 0:
		w.indexOf[e] = index
	case !w.IsServer():
		e = Entity{uint32(index) | localBit, w.records[index].generation}
	default:
		e = Entity{uint32(index), w.records[index].generation}
	}
	w.ids[index], w.near.regrouped = e, true
	return index
}

// derive returns the handle of a cause's next spawn in this step, or none.
func (w *World) derive(cause int32) Entity {
	if cause == 0 || !w.stepping {
		return Entity{}
	}
	// The hash takes in the whole tick, so the generation may wrap.
	return Entity{derivedBit | uint32(w.draw(w.ids[cause], forSpawn, 0))%derivedBit, uint32(w.Tick()%maxGeneration) + 1}
}
