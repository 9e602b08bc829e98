package console

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire"
)

// ref is a script's handle on an entity, on the world-wide values, or on a part of either. It
// holds no data, so it is always current, and being comparable it can be a table's key.
type ref struct {
	// entity is none for the world-wide values.
	entity tickwire.Entity
	// path is a type's name and then fields, each after a separator. It is empty for the whole.
	path string
}

const separator = "\x00"

func (ref) Type() lua.LValueType { return lua.LTUserData }

func (r ref) String() string {
	if r.global() {
		return "world" + strings.ReplaceAll(r.path, separator, ".")
	}
	return r.entity.String() + strings.ReplaceAll(r.path, separator, ".")
}

func (r ref) global() bool         { return r.entity == tickwire.Entity{} }
func (r ref) whole() bool          { return r.path == "" }
func (r ref) steps() []string      { return strings.Split(r.path, separator)[1:] }
func (r ref) down(name string) ref { return ref{r.entity, r.path + separator + name} }

// method is a place in the catalog's Methods.
type method int

func (method) Type() lua.LValueType { return lua.LTUserData }
func (method) String() string       { return "method" }

// openRefs gives refs and methods their metatable, which is one for all of their Lua type.
func (s *Session) openRefs(l *lua.LState) {
	meta := l.SetFuncs(l.NewTable(), map[string]lua.LGFunction{
		"__index": s.index, "__newindex": s.assign, "__call": s.call,
		"__len":      func(l *lua.LState) int { return give(l, lua.LNumber(l.ObjLen(s.copyOf(l, l.Get(1))))) },
		"__tostring": func(l *lua.LState) int { return give(l, lua.LString(s.text(l, l.Get(1)))) },
	})
	meta.RawSetString("__metatable", lua.LString("locked"))
	l.SetMetatable(ref{}, meta)
	for _, name := range []string{"pairs", "ipairs", "unpack"} {
		function := l.GetGlobal(name).(*lua.LFunction)
		inner := function.GFunction
		function.GFunction = func(l *lua.LState) int {
			l.Replace(1, s.copyOf(l, l.CheckAny(1)))
			return inner(l)
		}
	}
}

func give(l *lua.LState, v lua.LValue) int {
	l.Push(v)
	return 1
}

func checkRef(l *lua.LState) ref {
	r, ok := l.Get(1).(ref)
	if !ok {
		l.RaiseError("a method has no fields; call it, with ()")
	}
	return r
}

func (s *Session) index(l *lua.LState) int {
	r, key := checkRef(l), keyOf(l, l.Get(2))
	return s.ask(l, func(w *world) (any, error) { return w.read(r, key) })
}

func (s *Session) assign(l *lua.LState) int {
	r, key, loose := checkRef(l), keyOf(l, l.Get(2)), s.loosen(l, l.Get(3))
	s.with(l, func(w *world) error { return w.write(r, key, loose) })
	return 0
}

// ask gives the script what a function on the world returns.
func (s *Session) ask(l *lua.LState, question func(w *world) (any, error)) int {
	return give(l, s.toLua(l, s.fetch(l, question)))
}

func (s *Session) fetch(l *lua.LState, question func(w *world) (any, error)) any {
	var answer any
	s.with(l, func(w *world) (err error) {
		answer, err = question(w)
		return err
	})
	return answer
}

// copyOf returns what a ref holds now as plain Lua, and any other value as it is.
func (s *Session) copyOf(l *lua.LState, v lua.LValue) lua.LValue {
	if r, ok := v.(ref); ok {
		return s.toLua(l, s.fetch(l, func(w *world) (any, error) { return w.contents(r) }))
	}
	return v
}
