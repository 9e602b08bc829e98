package console

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/value"
)

const manual = `This is Lua 5.1. An expression alone prints its value.
  NAME, entity("12.3")        an entity, by its name or its handle
  e.field, e.Component.field  read or set a field, in any letter case
  e.Component = {...} or nil  add, set or remove a component
  e.name, e.kind, e.id, e.at, e.parent, e.holder, e.owner, e.team, e.zone
  world.field                 a world-wide value
  find{kind=, has=, owner=, zone=, near=, within=}
  spawn("kind", {field = value}), despawn(e), move(e, x, y, z), rename(e, "name")
  alive(e), has(e, "Component"), copy(e.field)
  players(), why(player, e)   who is here, and why they have or lack an entity
  help(e), help(world)        its fields and methods`

func (s *Session) help(l *lua.LState) int {
	switch topic := l.Get(1).(type) {
	case method:
		s.println(s.text(l, topic))
	case ref:
		s.println(s.fetch(l, func(w *world) (any, error) { return w.helpOn(topic), w.checkAlive(topic) }).(string))
	default:
		names := s.entityNames(l)
		s.println(s.fetch(l, func(w *world) (any, error) { return w.overview(names), nil }).(string))
	}
	return 0
}

func (w *world) overview(names []string) string {
	text := manual + listed("Named entities", names) + listed("Kinds", w.catalog.Kinds) + listed("World-wide values", present(w.typeNames(ref{})))
	var methods []string
	for _, m := range w.catalog.Methods {
		methods = append(methods, w.methodHelp(m))
	}
	if methods != nil {
		text += indented("\nMethods:", methods, "")
	}
	return text
}

func listed(title string, names []string) string {
	const most = 40
	if len(names) > most {
		names = append(names[:most:most], "…")
	} else if len(names) == 0 {
		return ""
	}
	return "\n" + title + ": " + strings.Join(names, ", ")
}

func (w *world) methodHelp(m driver.Method) string {
	on := ""
	if typ := w.typeOf(m); typ >= 0 {
		on = w.catalog.Types[typ].Name + ":"
	}
	return strings.TrimSpace(on + w.signature(m) + "  " + m.Help)
}

// helpOn describes all of an entity, or the one component that a ref is in.
func (w *world) helpOn(r ref) string {
	var lines []string
	for typ, name := range w.typeNames(r) {
		if name != "" && w.editor.Has(r.entity, typ) && (r.whole() || r.steps()[0] == name) {
			lines = append(lines, fieldHelp(name, value.Describe(w.catalog, w.catalog.Types[typ]))...)
		}
	}
	for i, name := range w.methodNames(r) {
		if name != "" {
			lines = append(lines, w.methodHelp(w.catalog.Methods[i]))
		}
	}
	return indented(w.label(r), lines, "")
}

func fieldHelp(path string, d value.Description) (lines []string) {
	if d.Sort == value.Struct && len(d.Fields) > 0 {
		for _, field := range d.Fields {
			lines = append(lines, fieldHelp(path+"."+field.Name, field)...)
		}
		return lines
	}
	line := fmt.Sprintf("%-26s %s", path, d.Sort)
	if d.Min != "" && d.Sort != value.Duration {
		line += fmt.Sprintf(", %s to %s", d.Min, d.Max)
	}
	if d.MaxLength > 0 {
		line += fmt.Sprintf(", at most %d long", d.MaxLength)
	}
	if d.Once {
		line += ", set once"
	}
	if d.Audience != "all" {
		line += ", seen by " + d.Audience
	}
	return []string{line}
}
