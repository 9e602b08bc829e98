package console

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

const lineWidth, maxItems, maxShownDepth = 80, 100, 8

// shower writes values much as they would be typed.
type shower struct {
	s    *Session
	l    *lua.LState
	size int
	// within has the tables that are being shown.
	within []*lua.LTable
}

// text is a value as print shows it.
func (s *Session) text(l *lua.LState, v lua.LValue) string {
	if text, ok := v.(lua.LString); ok {
		return string(text)
	}
	return (&shower{s: s, l: l}).show(v)
}

// showWhole gives an entity's label, or the world's, and a line for each of its components.
func (s *Session) showWhole(l *lua.LState, r ref) string {
	lines := []string{s.text(l, r)}
	components := s.toLua(l, s.fetch(l, func(w *world) (any, error) {
		if !r.global() && !w.Alive(r.entity) {
			return nil, nil
		}
		return w.contents(r)
	}))
	if table, ok := components.(*lua.LTable); ok {
		lines = append(lines, (&shower{s: s, l: l}).items(table)...)
	}
	return indented(lines[0], lines[1:], "")
}

func indented(head string, lines []string, end string) string {
	for _, line := range lines {
		head += "\n  " + strings.ReplaceAll(line, "\n", "\n  ") + end
	}
	return head
}

func (sh *shower) show(v lua.LValue) (text string) {
	sh.s.box.Step()
	switch v := v.(type) {
	case lua.LString:
		text = strconv.Quote(string(v))
	case method:
		text = sh.s.fetch(sh.l, func(w *world) (any, error) { return w.methodHelp(w.catalog.Methods[v]), nil }).(string)
	case ref:
		if !v.whole() {
			return sh.show(sh.s.copyOf(sh.l, v))
		}
		text = sh.s.fetch(sh.l, func(w *world) (any, error) { return w.label(v), nil }).(string)
	case *lua.LTable:
		if sh.l.GetMetaField(v, "__tostring") == lua.LNil {
			return sh.table(v)
		}
		text = sh.l.ToStringMeta(v).String()
	case *lua.LFunction:
		text = "function"
	default:
		text = v.String()
	}
	sh.size += len(text) + 1
	return text
}

func (sh *shower) table(t *lua.LTable) string {
	if sh.size += len("{}"); len(sh.within) >= maxShownDepth || slices.Contains(sh.within, t) {
		return "{…}"
	}
	sh.within = append(sh.within, t)
	items := sh.items(t)
	sh.within = sh.within[:len(sh.within)-1]
	if line := "{" + strings.Join(items, ", ") + "}"; utf8.RuneCountInString(line) <= lineWidth && !strings.Contains(line, "\n") {
		return line
	}
	return indented("{", items, ",") + "\n}"
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w{0,127}$`)

func (sh *shower) items(t *lua.LTable) (items []string) {
	more := 0
	for key, v := t.Next(lua.LNil); key != lua.LNil; key, v = t.Next(key) {
		switch name, isText := key.(lua.LString); {
		case len(items) >= maxItems || sh.size > maxOutput:
			sh.s.box.Step()
			more++
		case key == lua.LNumber(len(items)+1):
			items = append(items, sh.show(v))
		case isText && identifier.MatchString(string(name)):
			items = append(items, string(name)+" = "+sh.show(v))
			sh.size += len(name)
		default:
			items = append(items, "["+sh.show(key)+"] = "+sh.show(v))
		}
	}
	if more > 0 {
		items = append(items, fmt.Sprintf("… %d more", more))
	}
	return items
}
