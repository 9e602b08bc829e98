package state

import (
	mathbits "math/bits"
	"slices"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
)

// A statement is the record that needs no baseline. It lists an entity's
// components and gives absolute values for the parts that the client may lack.
// It serves for creation, for a change of shape or view, and after a long gap.

// Write appends an ID that is not zero.
func (id ID) Write(w *bits.Writer) {
	width := uint(mathbits.Len32(id.Index))
	w.Write(uint64(id.Index)<<5|uint64(width), 5+width)
	if width == schema.RefBits {
		w.Write(uint64(id.Generation), schema.RefBits) // such an ID is made from a tick
	} else {
		w.Count(id.Generation - 1)
	}
}

// ReadID reads what ID.Write wrote.
func ReadID(r *bits.Reader) ID {
	width := uint(r.Read(5))
	if width > schema.RefBits {
		r.Fail()
	}
	id := ID{Index: uint32(r.Read(width))}
	if width != schema.RefBits {
		id.Generation = r.Count(1<<schema.RefBits-2) + 1
	} else if id.Generation = uint32(r.Read(schema.RefBits)); id.Generation == 0 {
		r.Fail()
	}
	return id
}

// WriteIdentity appends what a creation adds to a statement.
func WriteIdentity(w *bits.Writer, e *Entity) {
	e.ID.Write(w)
	w.Count(uint32(e.Kind))
}

// ReadIdentity reads what WriteIdentity wrote.
func (d *Decoder) ReadIdentity(r *bits.Reader) (id ID, kind uint16) {
	return ReadID(r), uint16(r.Count(uint32(d.kinds)))
}

// views is indexed by the number that a statement gives.
var views = [...]View{Public, Friend, Owned}

// WriteStatement appends a view of an entity, for a client that has the
// audiences in known as of the tick confirmed.
func (s *Store) WriteStatement(w *bits.Writer, e *Entity, view, known View, confirmed Tick) {
	w.Count(uint32(slices.Index(views[:], view)))
	w.Count(uint32(len(e.Attached)))
	next := int32(0)
	for _, a := range e.Attached {
		w.Count(uint32(a.Component - next))
		next = a.Component + 1
	}
	for _, a := range e.Attached {
		for _, t := range s.Tables[a.Component] {
			if !view.Sees(t.Part.Audience) {
				continue
			}
			needed := !known.Sees(t.Part.Audience) || t.rows[a.Row].changed > confirmed
			switch w.Bool(needed); {
			case !needed:
			case t.width == 0:
				w.Text(t.blobs.now[a.Row])
			default:
				for i, value := range t.Words(a.Row) {
					w.Write(uint64(value), uint(t.Part.Words[i].Bits))
				}
			}
		}
	}
}

// ReadStatement applies what WriteStatement wrote, taking and giving back rows
// as components come and go. It reports the view, and whether a value changed.
func (d *Decoder) ReadStatement(r *bits.Reader, index int32, rows []queue.Indices, tick Tick) (view View, changed bool) {
	view = views[r.Count(uint32(len(views)-1))]
	d.readShape(r, index, rows, tick)
	e := &d.Entities[index]
	changed = e.Shaped == tick
	for _, a := range e.Attached {
		for _, t := range d.Tables[a.Component] {
			switch {
			case !view.Sees(t.Part.Audience) || !r.Bool():
			case t.width == 0:
				d.blob = r.Bytes(d.blob[:0], int(r.Count(uint32(t.Part.MaxBytes))))
				changed = t.SetBlob(a.Row, tick, d.blob) || changed
			default:
				var words schema.Words
				for i, word := range t.Part.Words {
					words[i] = uint32(r.Read(uint(word.Bits)))
				}
				changed = t.SetWords(a.Row, tick, &words) || changed
			}
		}
	}
	return view, changed
}

func (d *Decoder) readShape(r *bits.Reader, index int32, rows []queue.Indices, tick Tick) {
	e := &d.Entities[index]
	components := int32(len(d.Tables))
	count, next := int(r.Count(uint32(components))), int32(0)
	for at := range count {
		component := next + int32(r.Count(uint32(components)))
		if component >= components || r.Failed() {
			r.Fail()
			return
		}
		for at < len(e.Attached) && e.Attached[at].Component < component {
			d.drop(index, at, rows, tick)
		}
		if at == len(e.Attached) || e.Attached[at].Component != component {
			d.Attach(index, Attachment{component, rows[component].Take()}, tick)
		}
		next = component + 1
	}
	d.Strip(index, count, rows, tick)
}

// Strip removes all but the first keep components of an entity.
func (d *Decoder) Strip(index int32, keep int, rows []queue.Indices, tick Tick) {
	for e := &d.Entities[index]; len(e.Attached) > keep; {
		d.drop(index, len(e.Attached)-1, rows, tick)
	}
}

func (d *Decoder) drop(index int32, at int, rows []queue.Indices, tick Tick) {
	a := d.Entities[index].Attached[at]
	d.Detach(index, a.Component, tick)
	rows[a.Component].Give(a.Row)
}
