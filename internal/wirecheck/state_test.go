package wirecheck

import (
	"maps"
	"slices"
)

// A record is a part's value from a tick on.
type record struct {
	tick  int
	words [8]int
	blob  string
}

type history []record

func (h history) at(tick int) record {
	for _, r := range slices.Backward(h) {
		if r.tick <= tick {
			return r
		}
	}
	panic("a baseline is older than its component")
}

type ghost struct {
	id                  id
	kind, view, created int
	mode                int
	components          map[int][]history
}

func (g *ghost) sees(p *part) bool {
	return slices.Contains([][]int{{0, 3}, {0, 2}, {0, 1, 2}}[g.view], p.audience)
}

func (c *client) eachVisible(g *ghost, visit func(p *part, h *history)) {
	for _, component := range slices.Sorted(maps.Keys(g.components)) {
		for i, p := range c.lists[components][component].parts {
			if g.sees(p) {
				visit(p, &g.components[component][i])
			}
		}
	}
}

func (c *client) readState(s *stream) {
	c.tick += (s.u(16) - c.tick) & 0xffff
	expect(c.isSent(c.tick), "state of tick %d, which is not one to send", c.tick)
	if s.bit() {
		c.report(c.tick+unfold(s.count()), float64(c.tick)-float64(s.count())/32)
	}
	if c.group = s.count(); s.bit() {
		c.eventsBy[c.tick] = s.u(20)
	}
	for slot := 0; s.bit(); slot++ {
		c.seen[[]string{"left scope", "destroyed"}[s.u(1)]]++
		if slot += s.count(); s.bit() {
			c.lastEvents[s.count()<<20+s.u(20)] = true
		}
		delete(c.ghosts, slot)
		c.confirm(slot, slot+1, c.tick)
	}
	slot, age, gap := s.count(), 0, 0
	pass := func(n int) {
		c.confirm(slot, slot+n, c.tick)
		slot += n
	}
	for {
		operation := []string{"delta", "skip", "rebase", "defer", "statement", "end"}[s.zeros(5)]
		switch c.seen[operation]++; operation {
		case "delta":
			c.readDelta(s, c.ghosts[slot], age, gap)
			pass(1)
		case "skip":
			pass(s.count() + 1)
		case "rebase":
			age, gap = s.count()+1, s.count()
			expect(age+gap <= c.ring, "age %d and gap %d exceed the ring", age, gap)
		case "defer":
			slot += s.count() + 1
		case "statement":
			c.readStatement(s, slot, c.tick)
			pass(1)
		case "end":
			pass(s.u(1) * (1<<16 - slot))
			return
		}
	}
}

func (c *client) readStatement(s *stream, slot, tick int) (applied bool) {
	g := c.ghosts[slot]
	if s.bit() {
		e, kind := s.id(), s.count()
		if other, old := c.find(e); old == nil || other != slot && old.created <= tick {
			delete(c.ghosts, other)
			g = &ghost{id: e, kind: kind, created: tick}
		} else if other != slot {
			return false
		}
	} else if c.seen["restatement"]++; g == nil {
		return false
	}
	c.ghosts[slot], g.mode, g.view = g, s.count(), s.count()
	before, component := g.components, -1
	g.components = map[int][]history{}
	for range s.count() {
		component += s.count() + 1
		if g.components[component] = before[component]; before[component] == nil {
			for range c.lists[components][component].parts {
				g.components[component] = append(g.components[component], history{{tick: c.tick}})
			}
		}
	}
	c.eachVisible(g, func(p *part, h *history) {
		if r := (record{tick: c.tick}); s.bit() {
			for i, w := range p.words {
				r.words[i] = s.u(w.bits)
			}
			if p.words == nil {
				r.blob = s.text()
			}
			*h = append(*h, r)
		}
	})
	return true
}

func (c *client) readDelta(s *stream, g *ghost, age, gap int) {
	expect(g != nil && age > 0, "a delta with no ghost or no baseline")
	parts, slope := 0, 0
	if gap > 0 {
		slope = (256*age + gap/2) / gap
	}
	c.eachVisible(g, func(p *part, _ *history) {
		if !p.once {
			parts++
		}
	})
	c.eachVisible(g, func(p *part, h *history) {
		if p.once || parts > 1 && !s.bit() {
			return
		}
		r, newer, older := record{tick: c.tick}, h.at(c.tick-age), h.at(c.tick-age-gap)
		for i, w := range p.words {
			r.words[i] = readCode(s, w, newer.words[i], older.words[i], slope)
		}
		if p.words == nil {
			head, tail := s.count(), s.count()
			r.blob = newer.blob[:head] + s.text() + newer.blob[len(newer.blob)-tail:]
		}
		*h = append(*h, r)
	})
}

func (w word) escape() int {
	if w.delta == deltaNone {
		return min(w.bits/2, 1)
	}
	return min(w.bits/2, 10)
}

func readCode(s *stream, w word, newer, older, slope int) int {
	escape, predicted := w.escape(), newer
	if w.delta == deltaLinear {
		predicted += (signed(newer-older, w.bits)*slope + 128) >> 8
	}
	k := s.zeros(escape)
	if k == escape {
		return s.u(w.bits)
	}
	return (predicted + unfold(1<<k-1+s.u(k))) & (1<<w.bits - 1)
}

func (c *client) find(e id) (int, *ghost) {
	for slot, g := range c.ghosts {
		if g.id == e {
			return slot, g
		}
	}
	return -1, nil
}

// inspect decodes a ghost's visible parts.
func (c *client) inspect(g *ghost) fields {
	all := fields{}
	for component, histories := range g.components {
		l := c.lists[components][component]
		leaves := make([]any, len(l.leaves))
		for i, p := range l.parts {
			r, words := histories[i].at(c.tick), new(stream)
			for j, w := range p.words {
				words.put(r.words[j], w.bits)
			}
			words.at = 0
			for _, leaf := range p.leaves {
				switch t := l.leaves[leaf]; {
				case !g.sees(p):
				case t.words != nil:
					leaves[leaf] = c.readLeaf(words, t)
				case t.item != nil:
					leaves[leaf] = c.readLeaf(&stream{data: []byte(r.blob)}, t)
				default:
					leaves[leaf] = r.blob
				}
			}
		}
		all[l.name] = l.fromLeaves(leaves)
	}
	return all
}
