package tickwire

import "math/rand/v2"

// drawKey counts what a tick has drawn for one entity. Code that only one side
// runs counts apart, so that it cannot put the other side out of step.
type drawKey struct {
	entity  Entity
	purpose uint8
}

const (
	forSpawn = iota
	forStep
	forOneSide
)

// draw returns a number that depends only on its arguments, the tick, and how
// often the same has been asked for in that tick.
func (w *World) draw(e Entity, purpose uint8, seed uint64) uint64 {
	if w.draws == nil {
		w.draws = map[drawKey]uint32{}
	}
	key := drawKey{e, purpose}
	n := w.draws[key]
	w.draws[key]++
	return mix(mix(mix(seed+uint64(w.Tick()))+uint64(e.index)<<32+uint64(e.generation)) + uint64(purpose)<<32 + uint64(n))
}

// mix is the output function of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

type generator struct {
	source rand.PCG
	*rand.Rand
}

// Rand returns a generator for what an entity, or none, does in this tick. In
// the input handler or a step it gives the same numbers on the server, on a
// client and in every replay, as long as they ask for that entity equally often.
// Each call returns another generator, good until the tick ends.
//
// Clients can work a step's numbers out in advance. Code that only the server
// runs draws from a seed that they are not told, though not cryptographically.
// NormFloat64 and ExpFloat64 may differ between platforms.
func (t *Tick) Rand(e Entity) *rand.Rand {
	w := t.World
	if w.generatorsUsed == len(w.generators) {
		g := new(generator)
		g.Rand, w.generators = rand.New(&g.source), append(w.generators, g)
	}
	g, purpose, seed := w.generators[w.generatorsUsed], uint8(forStep), w.seed
	if w.generatorsUsed++; !w.stepping {
		purpose, seed = forOneSide, w.ownSeed
	}
	g.source.Seed(w.draw(e, purpose, seed), mix(seed+uint64(t.Number)))
	return g.Rand
}

// forgetDraws starts a tick.
func (w *World) forgetDraws() {
	clear(w.draws)
	w.generatorsUsed = 0
}
