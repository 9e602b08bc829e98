package scenefile

import (
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/value"
)

// The keys of an entity, which its components' names follow.
const (
	keyName = iota
	keyID
	keyKind
	keyParent
	keyHolder
	keyTeam
	keyZone
	keyRadius
	keyPriority
	keyVisibility
	keyPrediction
	keyComponents
	keyChildren
)

var (
	entityKeys = []string{
		"name", "id", "kind", "parent", "holder", "team", "zone", "radius", "priority", "visibility", "prediction", "components", "children",
	}
	visibilities = []string{"nearby", "always", "owner-only"}
	predictions  = []string{"default", "by-owner", "by-all", "none"}

	radii      = &schema.Type{Kind: schema.Quantized, Hi: 1e18}
	priorities = &schema.Type{Kind: schema.Quantized, Lo: 1.0 / 16, Hi: 16}
)

// list takes in the entities of a list, and their children. The parent is a place plus one.
func (c *compiler) list(m member, parent int) {
	if m.value.Kind != yaml.SequenceNode {
		if !isNull(m.value) {
			c.add(m.key, "%s must be a list, in which each entity starts with a dash, as in - kind: ball", m.key.Value)
		}
		return
	}
	for _, n := range m.value.Content {
		switch {
		case c.full():
			return
		case len(c.pending) == maxEntities:
			c.add(m.key, "a scene may have at most %d entities", maxEntities)
			return
		case isNull(resolve(n)):
			c.add(n, "this entity is empty; remove its dash, or write {}")
		default:
			c.enter(n, parent)
		}
	}
}

// enter reads what others may need to know of an entity.
func (c *compiler) enter(n *yaml.Node, parent int) {
	place := len(c.pending)
	c.plan.entities, c.pending = append(c.plan.entities, entity{line: n.Line}), append(c.pending, nil)
	e := &c.plan.entities[place]
	e.above[0] = link{place: parent, line: n.Line}
	var children member
	c.each(resolve(n), "an entity", c.keys, func(key int, m member) {
		switch key {
		case keyName:
			e.name = c.label(m, place)
		case keyID:
			c.label(m, place)
		case keyKind:
			e.kind = c.kindNamed(m)
		case keyChildren:
			children = m
		case keyComponents:
			c.each(m.value, "the list of components", c.keys[len(entityKeys):], func(at int, m member) {
				c.pending[place] = append(c.pending[place], keyed{len(entityKeys) + at, m})
			})
		default:
			c.pending[place] = append(c.pending[place], keyed{key, m})
		}
	})
	if children.key != nil {
		c.list(children, place+1)
	}
}

func (c *compiler) label(m member, place int) string {
	label := c.word(m)
	switch other, taken := c.plan.labels[label]; {
	case label == "":
	case len(label) > schema.MaxName:
		c.add(m.key, "a name may have at most %d bytes", schema.MaxName)
	case taken && other != place:
		c.add(m.key, "the name %q is taken by the entity on line %d", label, c.plan.entities[other].line)
	default:
		c.plan.labels[label] = place
	}
	return label
}

func (c *compiler) kindNamed(m member) string {
	kind := c.word(m)
	if at := value.Match(kind, c.catalog.Kinds); at >= 0 {
		return c.catalog.Kinds[at]
	}
	if kind != "" && !c.full() {
		c.add(m.key, "the game has no kind %.48q; %s", kind, value.Advise(kind, c.catalog.Kinds))
	}
	return ""
}

func (c *compiler) fill(e *entity, members []keyed) {
	for _, m := range members {
		switch m.which {
		case keyParent, keyHolder:
			c.hang(&e.above[m.which-keyParent], m)
		case keyTeam:
			e.traits = append(e.traits, number[tickwire.Team](c, m, nil))
		case keyZone:
			e.traits = append(e.traits, number[tickwire.Zone](c, m, nil))
		case keyRadius:
			e.traits = append(e.traits, number[tickwire.Radius](c, m, radii))
		case keyPriority:
			e.traits = append(e.traits, number[tickwire.Priority](c, m, priorities))
		case keyVisibility:
			e.traits = append(e.traits, tickwire.Visibility(c.choice(m, visibilities)))
		case keyPrediction:
			e.traits = append(e.traits, tickwire.Prediction(c.choice(m, predictions)))
		default:
			c.component(e, c.components[m.which-len(entityKeys)], m.member)
		}
	}
}

func (c *compiler) hang(above *link, m keyed) {
	if above.place != 0 {
		c.add(m.key, "an entity among another's children has a parent already")
	} else if label := c.word(m.member); label != "" {
		var err error
		if *above, err = c.find(label); err != nil {
			c.add(m.key, "the %s cannot be %.48q: %v", entityKeys[m.which], label, err)
		}
		above.line = m.key.Line
	}
}

func number[T any](c *compiler, m keyed, within *schema.Type) (trait T) {
	c.set(value.Place{Value: reflect.ValueOf(&trait).Elem(), Type: within, Path: entityKeys[m.which]}, m.member)
	return trait
}

// goNames are the root package's for the predictions.
var goNames = map[string]string{"predictedbyowner": "by-owner", "predictedbyall": "by-all", "unpredicted": "none"}

func (c *compiler) choice(m keyed, words []string) int {
	word := c.word(m.member)
	at := max(value.Match(word, words), slices.Index(words, goNames[value.Fold(word)]))
	if at < 0 {
		c.add(m.key, "the %s cannot be %.48q; %s", entityKeys[m.which], word, value.Advise(word, words))
	}
	return max(at, 0)
}

func (c *compiler) component(e *entity, typ int, m member) {
	t := c.catalog.Types[typ]
	switch {
	case slices.ContainsFunc(e.parts, func(other part) bool { return other.typ == typ }):
		c.add(m.key, "%s is given twice", t.Name)
	case isNull(m.value) && m.value.Value == "":
		c.add(m.key, "%s has nothing after it; indent its fields, write {} to add it as it is, or null to remove it", t.Name)
	case isNull(m.value):
		e.parts = append(e.parts, part{typ: typ})
	default:
		made := part{typ: typ, value: c.start(e.kind, typ)}
		if c.read(value.Root(t, made.value), m) {
			made.value, made.late = c.start(e.kind, typ), m
		}
		e.parts = append(e.parts, made)
	}
}
