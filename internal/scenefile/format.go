package scenefile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/value"
)

// maxNested is how many generations are written as children. The rest name their parents.
const maxNested = 6

type formatter struct {
	*Shot
	*defaults
	context value.Context
	listed  map[tickwire.Entity]*listing
	// labels has the entities by name and id, and ids the last number that each kind has used.
	labels map[string]tickwire.Entity
	ids    map[string]int
	errs   []error
}

// listing is an entity's place in the file.
type listing struct {
	*copied
	// generation is 1 at the top, and 0 until it is known.
	generation int
	// rank counts the entities up to it in the file.
	rank     int
	omitted  bool
	id       string
	children []*listing
	// body is its traits and components. Its id is known only once all bodies are.
	body fields
}

// Format writes the scene. It fails if that would not load, as with a value outside its range.
func (s *Shot) Format() ([]byte, error) {
	d, err := defaultsOf(s.game)
	if err != nil {
		return nil, err
	}
	f := formatter{Shot: s, defaults: d, labels: map[string]tickwire.Entity{}, ids: map[string]int{}}
	f.context = value.Context{Editor: &tables{Editor: d.scratch, names: maps.Clone(s.tables.names)}, Refer: f.refer, Entity: f.resolve}
	top := f.arrange()
	rank(top, 0)
	scene := fields{{"version", int64(version)}, {"game", d.catalog.Game}}
	if world := f.components(&copied{parts: s.globals}, true); len(world) > 0 {
		scene = append(scene, field{"world", block(world)})
	}
	f.describe(top)
	if len(f.errs) > 0 {
		return nil, fmt.Errorf("the scene was not written, as it would not load:\n%w", errors.Join(f.errs...))
	}
	var out emitter
	out.fields(append(scene, field{"entities", entries(top)}), 0, false)
	if err := checkSize(out.text); err != nil {
		return nil, err
	}
	return out.text, nil
}

// arrange returns the entities that are not written as children, in the world's order.
func (f *formatter) arrange() (top []*listing) {
	all := make([]listing, len(f.entities))
	f.listed = make(map[tickwire.Entity]*listing, len(all))
	for i := range all {
		all[i].copied = &f.entities[i]
		f.listed[all[i].entity] = &all[i]
	}
	for i := range all {
		l := &all[i]
		switch f.trace(l); {
		case l.omitted:
			continue
		case l.generation == maxLineage+1:
			f.fail(l.copied, fmt.Errorf("a chain of parents and holders may have at most %d entities", maxLineage))
		case !utf8.ValidString(l.traits.Name):
			f.fail(l.copied, errors.New("its name is not UTF-8"))
		}
		if f.labels[l.traits.Name] = l.entity; f.nests(l) {
			parent := f.listed[l.traits.Parent]
			parent.children = append(parent.children, l)
		} else {
			top = append(top, l)
		}
	}
	return top
}

func rank(listings []*listing, last int) int {
	for _, l := range listings {
		l.rank = last + 1
		last = rank(l.children, l.rank)
	}
	return last
}

// trace finds an entity's generation. What is under something that is left out is left out too.
func (f *formatter) trace(l *listing) {
	if l.generation != 0 {
		return
	}
	l.generation = 1
	for _, e := range [...]tickwire.Entity{l.traits.Parent, l.traits.Holder} {
		if above := f.listed[e]; above != nil {
			f.trace(above)
			l.generation, l.omitted = max(l.generation, above.generation+1), l.omitted || above.omitted
		} else if e != (tickwire.Entity{}) {
			l.omitted = true
		}
	}
}

func (f *formatter) nests(l *listing) bool {
	return l.traits.Parent != (tickwire.Entity{}) && l.generation <= maxNested
}

// refer gives an entity with no name an id. One that is not in the scene is none.
func (f *formatter) refer(e tickwire.Entity) string {
	l := f.listed[e]
	if l == nil || l.omitted {
		return ""
	}
	for stem := fmt.Sprintf("%.24s-", cmp.Or(l.traits.Kind, "entity")); l.traits.Name == "" && l.id == ""; {
		f.ids[stem]++
		if id := stem + strconv.Itoa(f.ids[stem]); f.labels[id] == (tickwire.Entity{}) {
			l.id, f.labels[id] = id, e
		}
	}
	return cmp.Or(l.traits.Name, l.id)
}

func (f *formatter) resolve(label string) (tickwire.Entity, error) { return f.labels[label], nil }

func (f *formatter) fail(c *copied, err error) {
	switch subject := cmp.Or(c.traits.Kind, "entity") + " " + c.entity.String(); {
	case len(f.errs) == maxMistakes:
	case c.entity == tickwire.Entity{}:
		f.errs = append(f.errs, err)
	case c.traits.Name != "":
		f.errs = append(f.errs, fmt.Errorf("%q: %w", c.traits.Name, err))
	default:
		f.errs = append(f.errs, fmt.Errorf("%s: %w", subject, err))
	}
}

func (f *formatter) describe(listings []*listing) {
	for _, l := range listings {
		l.body = f.traits(l)
		var clashing fields
		for _, component := range f.components(l.copied, false) {
			if slices.Contains(entityKeys, component.key) {
				clashing = append(clashing, component)
			} else {
				l.body = append(l.body, component)
			}
		}
		if len(clashing) > 0 {
			l.body = append(l.body, field{entityKeys[keyComponents], block(clashing)})
		}
		f.describe(l.children)
	}
}

func (f *formatter) traits(l *listing) (body fields) {
	own, usual := l.traits, f.of(l.traits.Kind).traits
	add := func(key int, differs bool, loose func() any) {
		if differs && (key < keyTeam || !f.omissions.omitsPath(own.Kind, entityKeys[key])) {
			body = append(body, field{entityKeys[key], loose()})
		}
	}
	single := func(n float32) any { return f.context.Get(value.Bare("", reflect.ValueOf(n))) }
	add(keyKind, own.Kind != "", func() any { return own.Kind })
	add(keyParent, own.Parent != tickwire.Entity{} && !f.nests(l), func() any { return f.refer(own.Parent) })
	add(keyHolder, own.Holder != tickwire.Entity{}, func() any { return f.refer(own.Holder) })
	add(keyTeam, own.Team != usual.Team, func() any { return int64(own.Team) })
	add(keyZone, own.Zone != usual.Zone, func() any { return int64(own.Zone) })
	add(keyRadius, own.Radius != usual.Radius, func() any { return single(own.Radius) })
	add(keyPriority, own.Priority != usual.Priority, func() any { return single(own.Priority) })
	add(keyVisibility, own.Visibility != usual.Visibility, func() any { return visibilities[min(int(own.Visibility), len(visibilities)-1)] })
	add(keyPrediction, own.Prediction != usual.Prediction, func() any { return predictions[own.Prediction] })
	return body
}

// components returns those that differ from the kind's, or the world-wide values that differ from those declared.
func (f *formatter) components(c *copied, global bool) (written fields) {
	kind, parts := c.traits.Kind, c.parts
	for typ, t := range f.catalog.Types {
		var own reflect.Value
		if len(parts) > 0 && parts[0].typ == typ {
			own, parts = parts[0].value, parts[1:]
		}
		switch usual := f.of(kind).values[typ].IsValid(); {
		case t.Global != global, !own.IsValid() && !usual, f.omissions.omitsPath(kind, t.Name):
		case !own.IsValid():
			written = append(written, field{t.Name, nil})
		default:
			start := value.Root(t, f.start(kind, typ))
			change, differs := differ{f, kind}.between(start, value.Root(t, own))
			if !differs && usual {
				continue
			}
			if change == nil { // a component that is only a reference, which null would remove
				change = ""
			}
			if err := f.context.Set(start, looseOf(change)); err != nil {
				f.fail(c, err)
			}
			written = append(written, field{t.Name, change})
		}
	}
	return written
}

func entries(listings []*listing) (list entityList) {
	for _, l := range listings {
		var entry fields
		if l.traits.Name != "" {
			entry = fields{{entityKeys[keyName], l.traits.Name}}
		} else if l.id != "" {
			entry = fields{{entityKeys[keyID], l.id}}
		}
		if entry = append(entry, l.body...); len(l.children) > 0 {
			entry = append(entry, field{entityKeys[keyChildren], entries(l.children)})
		}
		list = append(list, entry)
	}
	return list
}
