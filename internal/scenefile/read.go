package scenefile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/value"
)

// reader reads a scene's values for one world.
type reader struct {
	*report
	plan    *Plan
	context value.Context
	tables  *tables
	// spawned has the entities once they are there. Until then references get stand-ins.
	spawned []tickwire.Entity
	// noConstants is set in a world that has yet to get them.
	noConstants bool
	referred    bool
	// folded has the labels in any letter case, with -1 for those that differ in nothing else.
	folded map[string]int
	// suggestions is bounded, since each looks at every label.
	suggestions int
}

func newReader(plan *Plan, world edit.Editor) *reader {
	r := &reader{report: &report{file: plan.file}, plan: plan, tables: tablesOf(world)}
	r.context = value.Context{Editor: r.tables, Entity: r.entity}
	return r
}

// read sets a component's fields one by one, to find each one's mistake. It reports whether the result holds only for this world.
func (r *reader) read(p value.Place, m member) (late bool) {
	if p.Sort() != value.Struct || m.value.Kind != yaml.MappingNode {
		return r.set(p, m)
	}
	var done []string
	for _, inner := range r.members(m.value, p.Path) {
		switch field, err := p.Field(inner.key.Value); {
		case r.full():
			return false
		case err != nil:
			r.add(inner.key, "%v", err)
		case slices.Contains(done, field.Path):
			r.add(inner.key, "%s is given twice", field.Path)
		default:
			done, late = append(done, field.Path), r.set(field, inner) || late
		}
	}
	return late
}

func (r *reader) set(p value.Place, m member) (late bool) {
	r.referred, r.tables.asked = false, false
	err := r.context.Set(p, r.loose(m.value))
	if found, ok := errors.AsType[*value.Error](err); ok && (!r.noConstants || !r.tables.asked) {
		r.add(r.follow(m, found.Keys), "%v", err)
	}
	return r.referred || r.tables.asked
}

func (r *reader) entity(label string) (tickwire.Entity, error) {
	found, err := r.find(label)
	r.referred = true
	return r.handle(found), err
}

func (r *reader) handle(l link) tickwire.Entity {
	switch {
	case l.place == 0:
		return l.outside
	case r.spawned == nil:
		return standIn(r.tables, l.place)
	}
	return r.spawned[l.place-1]
}

// standIn returns a handle that differs for each place, from the last generation.
func standIn(editor edit.Editor, place int) tickwire.Entity {
	e, _ := editor.Parse(strconv.Itoa(place) + ".16777215")
	return e
}

func (r *reader) find(label string) (link, error) {
	if place, ok := r.plan.labels[label]; ok {
		return link{place: place + 1}, nil
	}
	if e := r.tables.Tick().World.Named(label); r.plan.open && e != (tickwire.Entity{}) {
		return link{outside: e}, nil
	}
	if value.Fold(label) == "none" {
		return link{}, nil
	}
	if r.folded == nil {
		r.folded = map[string]int{}
		for other, place := range r.plan.labels {
			if earlier, taken := r.folded[value.Fold(other)]; taken && earlier != place {
				place = -1
			}
			r.folded[value.Fold(other)] = place
		}
	}
	if place, ok := r.folded[value.Fold(label)]; ok && place >= 0 {
		return link{place: place + 1}, nil
	}
	const missing = "no entity has that name or id"
	if r.suggestions < maxMistakes {
		r.suggestions++
		if meant := value.Suggest(label, slices.Sorted(maps.Keys(r.plan.labels))); meant != "" {
			return link{}, fmt.Errorf(missing+"; did you mean %q?", meant)
		}
	}
	return link{}, errors.New(missing)
}
