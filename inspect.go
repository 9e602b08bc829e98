package tickwire

import (
	"slices"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
	"github.com/tickwire/tickwire/internal/warm"
)

// Fields is a struct's replicated fields by name, for code that does not have
// its Go type. A value is a bool, int64, uint64, float64, string, []byte (also
// for a codec), []any, map[any]any, Fields, [Entity], a type from package geom,
// or for a [Const] the entry's name.
type Fields = map[string]any

// Inspect returns an entity's replicated components by name, as quantised for
// the wire, or nil if it is not alive. It works on any world, and is how a
// client dialled without a Game reads one. It is not quick.
func (w *World) Inspect(e Entity) map[string]Fields {
	if index := w.find(e); index != 0 {
		return w.inspect(index)
	}
	return nil
}

// InspectGlobals is Inspect for the world-wide values.
func (w *World) InspectGlobals() map[string]Fields { return w.inspect(0) }

// InspectConstants returns a table's entries by name, given its type's name.
func (w *World) InspectConstants(table string) map[string]Fields {
	entries := map[string]Fields{}
	if t := w.tableNamed(table); t >= 0 {
		for i, name := range w.constants[t].names {
			entries[name] = w.decoder().Value(w.schema.Tables[t], w.constants[t].values[i])
		}
	}
	return entries
}

func (w *World) tableNamed(name string) int {
	return slices.IndexFunc(w.schema.Tables, func(l *schema.Layout) bool { return l.Name == name })
}

func (w *World) inspect(index int32) map[string]Fields {
	components := map[string]Fields{}
	for i, s := range w.wire {
		row, layout := s.row(index), w.schema.Components[i]
		if row < 0 || i < builtinComponents {
			continue
		}
		form := slices.Clone(s.form(row))
		for j, part := range layout.Parts {
			form[j].Hidden = w.isReplica(index) && !w.records[index].view.Sees(part.Audience)
		}
		components[layout.Name] = w.decoder().Fields(layout, form)
	}
	return components
}

func (w *World) decoder() schema.Decoder {
	return schema.Decoder{
		Ref: func(index, generation uint32) any { return Entity{index, generation} },
		Const: func(table string, id uint16) any {
			if t := w.tableNamed(table); t >= 0 && id > 0 && int(id) <= len(w.constants[t].names) {
				return w.constants[t].names[id-1]
			}
			return ""
		},
	}
}

// genericColumn keeps components in their wire form, for want of a Go type.
type genericColumn struct {
	world  *World
	layout *schema.Layout
	forms  []schema.Form // by entity, which serves as the row
}

func (w *World) adoptGeneric(s *schema.Schema) {
	for _, layout := range s.Components {
		w.stores = append(w.stores, &genericColumn{world: w, layout: layout})
	}
	w.adopt(s, w.stores)
}

func (c *genericColumn) row(index int32) int32 {
	if int(index) >= len(c.forms) || c.forms[index] == nil {
		return -1
	}
	return index
}

func (c *genericColumn) remove(_ *World, index int32) {
	if c.row(index) >= 0 {
		c.forms[index] = nil
	}
}

func (c *genericColumn) drop(w *World, index int32) { c.remove(w, index) }
func (c *genericColumn) form(row int32) schema.Form { return c.forms[row] }
func (c *genericColumn) warm() warm.Sum             { return warm.Slice(c.forms) }
func (c *genericColumn) notify()                    {}
func (c *genericColumn) hide(int32, bool)           {}
func (c *genericColumn) watch(*World)               {}
func (c *genericColumn) isAttachment() bool         { return false }

func (c *genericColumn) served(_ *World, index int32) int32        { return c.row(index) }
func (c *genericColumn) positionIn(_ View, _, row int32) geom.Vec3 { return c.position(row) }
func (c *genericColumn) rotationIn(_ View, _, row int32) geom.Quat { return c.rotation(row) }

func (c *genericColumn) receive(_ *World, g *ghost.Replica, tables []*state.Table, row int32, _ state.View) error {
	index := g.Local - 1
	if c.forms = queue.Extend(c.forms, int(g.Local)); c.forms[index] == nil {
		c.forms[index] = make(schema.Form, len(tables))
	}
	for i, t := range tables {
		c.forms[index][i] = t.Form(row, g.View)
	}
	return nil
}

func (c *genericColumn) role(row int32, role schema.Role) any {
	return schema.RoleValue(c.layout.Type, role, c.world.decoder().Fields(c.layout, c.forms[row]))
}

func (c *genericColumn) position(row int32) geom.Vec3 {
	value := c.role(row, schema.Position)
	if flat, ok := value.(geom.Vec2); ok {
		return flat.Vec3()
	}
	at, _ := value.(geom.Vec3)
	return at
}

func (c *genericColumn) rotation(row int32) geom.Quat {
	value := c.role(row, schema.Rotation)
	if angle, ok := value.(geom.Angle); ok {
		return geom.AxisAngle(geom.Vec3{Z: 1}, angle)
	}
	turn, _ := value.(geom.Quat)
	return turn
}
