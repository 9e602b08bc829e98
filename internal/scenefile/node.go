package scenefile

import (
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/tickwire/tickwire/internal/value"
)

// member is a key of a mapping, and its value.
type member struct{ key, value *yaml.Node }

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// members returns a mapping's own members, and then those merged in with << that it lacks.
func (r *report) members(n *yaml.Node, what string) []member {
	if n.Kind != yaml.MappingNode {
		if !isNull(n) {
			r.add(n, "%s must be keys with values, as in key: value", what)
		}
		return nil
	}
	members, lines := make([]member, 0, len(n.Content)/2), map[string]int{}
	var merged []*yaml.Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		switch key, content := resolve(n.Content[i]), resolve(n.Content[i+1]); {
		case key.Kind != yaml.ScalarNode:
			r.add(key, "a key must be a single value")
		case key.Tag == "!!merge" && content.Kind == yaml.SequenceNode:
			merged = append(merged, content.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, content)
		case lines[key.Value] != 0:
			r.add(key, "%.48q is given twice; the first is on line %d", key.Value, lines[key.Value])
		default:
			members, lines[key.Value] = append(members, member{key, content}), key.Line
		}
	}
	for _, source := range merged {
		for _, m := range r.members(resolve(source), "what << merges") {
			if lines[m.key.Value] == 0 {
				members, lines[m.key.Value] = append(members, m), m.key.Line
			}
		}
	}
	return members
}

// each calls visit for every member with the place of its key among those known.
func (r *report) each(n *yaml.Node, what string, known []string, visit func(int, member)) {
	lines := map[int]int{}
	for _, m := range r.members(n, what) {
		switch at := value.Match(m.key.Value, known); {
		case r.full():
		case at < 0:
			r.add(m.key, "%s has no %.48q; %s", what, m.key.Value, value.Advise(m.key.Value, known))
		case lines[at] != 0:
			r.add(m.key, "%s is given twice; the other is on line %d", known[at], lines[at])
		default:
			lines[at] = m.key.Line
			visit(at, m)
		}
	}
}

// word returns a member's single value, which is "" for null.
func (r *report) word(m member) string {
	if m.value.Kind != yaml.ScalarNode {
		r.add(m.key, "%s takes a single value", m.key.Value)
	} else if !isNull(m.value) {
		return m.value.Value
	}
	return ""
}

// loose leaves every scalar as it was written, since only its field knows whether no or 007 is text.
func (r *report) loose(n *yaml.Node) any {
	switch {
	case n.Kind == yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = r.loose(resolve(item))
		}
		return items
	case n.Kind == yaml.MappingNode:
		fields := make(map[string]any, len(n.Content)/2)
		for _, m := range r.members(n, "") {
			fields[m.key.Value] = r.loose(m.value)
		}
		return fields
	case isNull(n):
		return nil
	}
	return n.Value
}

// follow returns the node that keys lead to, or as near as they get.
func (r *report) follow(m member, keys []string) *yaml.Node {
	for _, key := range keys {
		if i, err := strconv.Atoi(key); err == nil && m.value.Kind == yaml.SequenceNode && i < len(m.value.Content) {
			m = member{m.value.Content[i], resolve(m.value.Content[i])}
		} else if m.value.Kind == yaml.MappingNode {
			for _, inner := range r.members(m.value, "") {
				if inner.key.Value == key {
					m = inner
				}
			}
		}
	}
	return m.key
}
