package tickwire

import (
	"cmp"
	"slices"
)

// A member that is predicted not to exist is hidden: it keeps its index and its
// components, and the game cannot find it. The game's hooks hear only of the
// difference that a whole Poll has made.

// spawn makes an entity in a step.
func (p *predictor) spawn(cause int32) int32 {
	w := p.world
	var e Entity
	if cause != 0 && p.isMember(cause) && w.ids[cause].index&localBit == 0 {
		e = w.derive(cause)
	}
	if index := w.indexOf[e]; index != 0 && p.isMember(index) && p.memberOf(index).born == never {
		for _, c := range p.columns {
			c.strip(w, index)
		}
		p.revivals++
		p.memberOf(index).born, p.memberOf(index).revival = p.tick, p.revivals
		p.hide(index, false)
		return index
	}
	index := w.create(e)
	if index == 0 {
		return 0
	}
	p.enlist(member{index: index, born: p.tick})
	if w.records[index].unseen = true; w.ids[index] == e {
		w.records[index].view, p.shaken = w.records[cause].view, true
	} else {
		p.scratch = append(p.scratch, w.ids[index])
	}
	return index
}

func (p *predictor) revivedSince(revivals uint64, index int32) bool {
	return p.revivals != revivals && p.isMember(index) && p.memberOf(index).revival > revivals
}

// dropScratch ends the step's spawns that are the server's alone to make.
func (p *predictor) dropScratch() {
	for _, e := range p.scratch {
		if index := p.world.lookup(e); index != 0 {
			p.world.despawn(index)
		}
	}
	p.scratch = p.scratch[:0]
}

// despawn predicts the end of a member and its children, unless that would
// take away an entity that is not predicted.
func (p *predictor) despawn(index int32) bool {
	w, doomed := p.world, p.changing[:0]
	doomed = append(doomed, change{index: index})
	defer func() { p.changing = doomed[:0] }()
	for i := 0; i < len(doomed); i++ {
		if !p.isMember(doomed[i].index) {
			return false
		}
		for child := range w.childrenOf(doomed[i].index) {
			if w.isReplica(child) && child != index {
				doomed = append(doomed, change{index: child})
			}
		}
	}
	for _, d := range doomed {
		p.memberOf(d.index).died = p.tick
		p.hide(d.index, true)
	}
	return true
}

func (p *predictor) hide(index int32, hidden bool) {
	if p.world.records[index].hidden != hidden {
		p.shaken = true
		p.world.hide(index, hidden)
	}
}

// change is a member that is about to appear or disappear.
type change struct {
	entity       Entity
	index, depth int32
}

func (p *predictor) announce() {
	if !p.shaken {
		return
	}
	w := p.world
	p.shaken = false
	gone := p.list(func(r *record, _ *member) bool { return r.hidden && r.announced })
	for _, c := range gone {
		w.hide(c.index, false) // hooks may still read it
	}
	for _, c := range slices.Backward(p.byDepth(gone)) {
		why := PredictedGone
		if p.memberOf(c.index).born == never {
			why = Mispredicted
		}
		p.orphan(c.index)
		w.announceDeparture(c.index, why)
		w.dropAttachments(c.index)
		w.hide(c.index, true)
	}
	for _, c := range p.list(func(_ *record, m *member) bool { return m.born == never && !m.ghost }) {
		w.despawn(c.index)
	}
	for _, c := range p.byDepth(p.list(func(r *record, m *member) bool { return !r.hidden && !r.announced && m.index != 0 })) {
		w.announceArrival(c.index)
	}
}

// list returns some members, until the next call.
func (p *predictor) list(wanted func(*record, *member) bool) []change {
	p.changing = p.changing[:0]
	for i := range p.members {
		if m := &p.members[i]; wanted(&p.world.records[m.index], m) {
			p.changing = append(p.changing, change{entity: p.world.ids[m.index], index: m.index})
		}
	}
	return p.changing
}

// byDepth puts parents before their children.
func (p *predictor) byDepth(changes []change) []change {
	for i := range changes {
		for range p.world.lineOf(changes[i].index) {
			changes[i].depth++
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Or(cmp.Compare(a.depth, b.depth), a.entity.Compare(b.entity)) })
	return changes
}

// dropAttachments removes what the game hung on an entity that has disappeared,
// though the entity may yet come back.
func (w *World) dropAttachments(index int32) {
	for child := range family.below(w, index) {
		if !w.isReplica(child) {
			w.despawn(child)
		}
	}
	for _, s := range slices.Backward(w.stores) {
		if s != nil && s.isAttachment() {
			s.remove(w, index)
		}
	}
}

// stop gives up all predictions, when the connection has ended.
func (p *predictor) stop() {
	w := p.world
	for _, c := range slices.Backward(p.byDepth(p.list(func(_ *record, m *member) bool { return !m.ghost }))) {
		w.announceDeparture(c.index, Disconnected)
		w.despawn(c.index)
	}
	for len(p.members) > 0 {
		p.leave(p.members[0].index)
	}
}

// orphan lets go of what is only predicted to be the child of an entity that is leaving.
func (p *predictor) orphan(parent int32) {
	for _, child := range p.strayChildren() {
		if p.world.parentOf(child) == parent && !p.world.records[child].hidden {
			p.world.parents.strip(p.world, child)
		}
	}
}

// strayChildren returns the members whose predicted parent is not the server's.
func (p *predictor) strayChildren() []int32 {
	if w := p.world; !p.straysKnown {
		p.strays, p.straysKnown = p.strays[:0], true
		for i := range p.members {
			index := p.members[i].index
			if row := w.parents.row(index); row >= 0 && (*childOf)(w.parents.at(row)).Parent != w.ids[w.records[index].parent] {
				p.strays = append(p.strays, index)
			}
		}
	}
	return p.strays
}
