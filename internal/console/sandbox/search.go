package sandbox

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func (m *matcher) value(l *lua.LState, index int) lua.LValue {
	if index == 1 && len(m.captures) == 1 {
		index = 0
	}
	if index >= len(m.captures) {
		l.RaiseError("the pattern has no capture %d", index)
	}
	c := m.captures[index]
	if c.position {
		return lua.LNumber(c.from + 1)
	}
	return m.box.own(l, m.subject[c.from:c.to])
}

// push gives the captures, or the whole match if there are none.
func (m *matcher) push(l *lua.LState) int {
	count := max(len(m.captures)-1, 1)
	for i := range count {
		l.Push(m.value(l, i+1))
	}
	return count
}

// next returns where to look after a match, which is further on even if that was empty.
func (m *matcher) next() int { return max(m.captures[0].to, m.captures[0].from+1) }

func startOf(l *lua.LState, subject string) int {
	start := l.OptInt(3, 1)
	if start < 0 {
		start += len(subject) + 1
	}
	return min(max(start, 1)-1, len(subject))
}

func (b *Box) find(l *lua.LState) int {
	subject, pattern := l.CheckString(1), l.CheckString(2)
	start := startOf(l, subject)
	if plain := l.ToBool(4); plain {
		if at := strings.Index(subject[start:], pattern); at >= 0 {
			l.Push(lua.LNumber(start + at + 1))
			l.Push(lua.LNumber(start + at + len(pattern)))
			return 2
		}
	} else if m := b.newMatcher(l, subject, pattern); m.search(start) {
		l.Push(lua.LNumber(m.captures[0].from + 1))
		if l.Push(lua.LNumber(m.captures[0].to)); len(m.captures) == 1 {
			return 2
		}
		return 2 + m.push(l)
	}
	l.Push(lua.LNil)
	return 1
}

func (b *Box) match(l *lua.LState) int {
	if m := b.newMatcher(l, l.CheckString(1), l.CheckString(2)); m.search(startOf(l, m.subject)) {
		return m.push(l)
	}
	l.Push(lua.LNil)
	return 1
}

// gmatch keeps its strings as upvalues, where they are weighed.
func (b *Box) gmatch(l *lua.LState) int {
	at := 0
	l.Push(l.NewClosure(func(l *lua.LState) int {
		m := b.newMatcher(l, l.ToString(lua.UpvalueIndex(1)), l.ToString(lua.UpvalueIndex(2)))
		if m.anchored && at > 0 || !m.search(at) {
			return 0
		}
		at = m.next()
		return m.push(l)
	}, lua.LString(l.CheckString(1)), lua.LString(l.CheckString(2))))
	return 1
}

func (b *Box) gsub(l *lua.LState) int {
	m := b.newMatcher(l, l.CheckString(1), l.CheckString(2))
	l.CheckTypes(3, lua.LTString, lua.LTNumber, lua.LTTable, lua.LTFunction)
	var text strings.Builder
	copied, count := 0, 0
	for at, most := 0, l.OptInt(4, maxText+1); count < most && (at == 0 || !m.anchored) && m.search(at); at = m.next() {
		text.WriteString(m.subject[copied:m.captures[0].from])
		m.replace(l, &text, l.Get(3))
		b.checkText(l, text.Len())
		copied, count = m.captures[0].to, count+1
	}
	l.Push(lua.LString(text.String() + m.subject[copied:]))
	l.Push(lua.LNumber(count))
	return 2
}

func (m *matcher) replace(l *lua.LState, text *strings.Builder, with lua.LValue) {
	switch with.Type() {
	case lua.LTTable:
		with = l.GetTable(with, m.value(l, 1))
	case lua.LTFunction:
		l.Push(with)
		l.Call(m.push(l), 1)
		with = l.Get(-1)
		l.Pop(1)
	default:
		m.expand(l, text, lua.LVAsString(with))
		return
	}
	if lua.LVIsFalse(with) {
		with = m.value(l, 0)
	} else if !lua.LVCanConvToString(with) {
		l.RaiseError("a replacement must be a string or a number, not a %v", with.Type())
	}
	text.WriteString(lua.LVAsString(with))
}

func (m *matcher) expand(l *lua.LState, text *strings.Builder, template string) {
	for template != "" {
		before, after, _ := strings.Cut(template, "%")
		if text.WriteString(before); after == "" {
			return
		}
		if isDigit(after[0]) {
			text.WriteString(lua.LVAsString(m.value(l, int(after[0]-'0'))))
		} else {
			text.WriteByte(after[0])
		}
		m.box.checkText(l, text.Len())
		template = after[1:]
	}
}
