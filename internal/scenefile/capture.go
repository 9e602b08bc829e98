package scenefile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/value"
)

// Shot is a copy of what a scene holds of a world. It has no further need of that world.
type Shot struct {
	game      *tickwire.Game
	omissions *omissions
	tables    *tables
	globals   []part
	entities  []copied
}

type copied struct {
	entity tickwire.Entity
	traits edit.Traits
	parts  []part
}

// Capture copies a server's world, between ticks, and changes nothing.
func Capture(w *tickwire.World) (*Shot, error) {
	editor := edit.Of(w)
	if editor == nil {
		return nil, errClient
	}
	s := &Shot{game: editor.Game(), tables: tablesOf(editor), entities: make([]copied, 0, min(w.Len(), maxEntities))}
	s.omissions = cmp.Or(levelIfAny(s.game), &level{}).withEngine(editor.Catalog())
	var components []int
	for typ, t := range editor.Catalog().Types {
		if s.omissions.omitsPath("", t.Name) {
			continue
		}
		if s.copyTables(value.Describe(editor.Catalog(), t)); t.Global {
			s.globals = append(s.globals, part{typ: typ, value: editor.Get(tickwire.Entity{}, typ)})
		} else {
			components = append(components, typ)
		}
	}
	for e := range w.Entities() {
		if w.Owner(e) != nil || slices.ContainsFunc(s.omissions.marks, func(typ int) bool { return editor.Has(e, typ) }) {
			continue
		}
		c := copied{entity: e, traits: editor.Traits(e)}
		if slices.Contains(s.omissions.kinds, c.traits.Kind) {
			continue
		}
		if len(s.entities) == maxEntities {
			return nil, fmt.Errorf("a scene may have at most %d entities", maxEntities)
		}
		for _, typ := range components {
			if v := editor.Get(e, typ); v.IsValid() {
				c.parts = append(c.parts, part{typ: typ, value: v})
			}
		}
		s.entities = append(s.entities, c)
	}
	return s, nil
}

func (s *Shot) copyTables(d value.Description) {
	if d.Table != "" {
		s.tables.Constants(d.Table)
	}
	for _, field := range d.Fields {
		s.copyTables(field)
	}
	for _, inner := range []*value.Description{d.Key, d.Element} {
		if inner != nil {
			s.copyTables(*inner)
		}
	}
}
