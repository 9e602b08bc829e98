package console

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire"
)

const (
	// The tick converts what a script hands over, so that is bounded: in values, bytes and depth.
	maxValues, maxBytes, maxDepth = 10_000, 1 << 20, 32
	// maxExact is the last of the whole numbers that Lua's can all hold.
	maxExact = 1 << 53
)

// loosener turns Lua's values into the loose ones of package value.
type loosener struct {
	s             *Session
	l             *lua.LState
	values, bytes int
}

func (s *Session) loosen(l *lua.LState, v lua.LValue) any {
	return (&loosener{s: s, l: l}).convert(v, 0)
}

func (s *Session) arguments(l *lua.LState) (all []any) {
	c := loosener{s: s, l: l}
	for i := range l.GetTop() {
		all = append(all, c.convert(l.Get(i+1), 0))
	}
	return all
}

func argument(all []any, i int) any {
	if i >= len(all) {
		return nil
	}
	return all[i]
}

func (c *loosener) convert(v lua.LValue, depth int) any {
	if c.values++; c.values > maxValues || c.bytes > maxBytes || depth > maxDepth {
		c.l.RaiseError("the value is too large for the world, or a table is inside itself")
	}
	switch v := v.(type) {
	case *lua.LNilType:
		return nil
	case lua.LBool:
		return bool(v)
	case lua.LString:
		c.bytes += len(v)
		return string(v)
	case lua.LNumber:
		if n := float64(v); n == math.Trunc(n) && math.Abs(n) <= maxExact {
			return int64(n)
		}
		return float64(v)
	case *lua.LTable:
		return c.table(v, depth+1)
	case ref:
		if v.whole() && !v.global() {
			return v.entity
		}
		return c.convert(c.s.copyOf(c.l, v), depth)
	}
	c.l.RaiseError("a function cannot be given to the world")
	return nil
}

func (c *loosener) table(t *lua.LTable, depth int) any {
	var list []any
	fields, isList := map[string]any{}, true
	for key, v := t.Next(lua.LNil); key != lua.LNil; key, v = t.Next(key) {
		c.s.box.Step()
		name, item := keyOf(c.l, key), c.convert(v, depth)
		c.bytes += len(name)
		fields[name], list = item, append(list, item)
		isList = isList && key == lua.LNumber(len(list))
	}
	if isList && list != nil {
		return list
	}
	return fields
}

func keyOf(l *lua.LState, key lua.LValue) string {
	r, isRef := key.(ref)
	usable := lua.LVCanConvToString(key) || key.Type() == lua.LTBool || isRef && r.whole()
	if !usable || strings.Contains(key.String(), separator) {
		l.RaiseError("a key must be a name, a number or an entity")
	}
	return key.String()
}

// toLua gives a whole number that Lua's cannot hold as its digits, which can be written back.
func (s *Session) toLua(l *lua.LState, loose any) lua.LValue {
	s.box.Step()
	switch v := loose.(type) {
	case lua.LValue:
		return v
	case bool:
		return lua.LBool(v)
	case string:
		s.box.Charge(len(v))
		return lua.LString(v)
	case float64:
		return lua.LNumber(v)
	case int64:
		if v > maxExact || v < -maxExact {
			return lua.LString(strconv.FormatInt(v, 10))
		}
		return lua.LNumber(v)
	case uint64:
		if v > maxExact {
			return lua.LString(strconv.FormatUint(v, 10))
		}
		return lua.LNumber(v)
	case tickwire.Entity:
		if v != (tickwire.Entity{}) {
			return ref{entity: v}
		}
	case []any:
		list := l.CreateTable(len(v), 0)
		for i, item := range v {
			list.RawSetInt(i+1, s.toLua(l, item))
		}
		return list
	case map[string]any:
		fields := l.CreateTable(0, len(v))
		for _, name := range slices.Sorted(maps.Keys(v)) {
			fields.RawSetString(name, s.toLua(l, v[name]))
		}
		return fields
	}
	return lua.LNil
}

func describe(loose any) string {
	switch loose.(type) {
	case nil:
		return "nil"
	case []any, map[string]any:
		return "a table"
	}
	return fmt.Sprintf("%.40s", fmt.Sprint(loose))
}
