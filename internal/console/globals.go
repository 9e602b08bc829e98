package console

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/value"
)

const (
	// scanStep is how many entities one access looks through.
	scanStep = 2048
	// maxCandidates bounds the names that are searched for a suggestion.
	maxCandidates = 5000
)

// withheld are the parts of Lua that someone may miss.
var withheld = strings.Fields("io os debug package require module load loadstring loadfile dofile getfenv setfenv coroutine collectgarbage")

func (s *Session) openGlobals() {
	l := s.box.State
	s.openRefs(l)
	globals := l.SetFuncs(l.G.Global, map[string]lua.LGFunction{
		"print": s.print, "help": s.help, "find": s.find,
		"copy":    func(l *lua.LState) int { return give(l, s.copyOf(l, l.CheckAny(1))) },
		"entity":  s.verb(func(w *world, all []any) (any, error) { return w.entityOf(argument(all, 0)) }),
		"alive":   s.verb((*world).alive),
		"spawn":   s.verb((*world).spawn),
		"players": s.verb((*world).players),
		"why":     s.verb((*world).why),
		"has":     s.verb((*world).has),
		"despawn": s.command(func(w *world, e tickwire.Entity, _ any) error { w.Despawn(e); return nil }),
		"move":    s.command((*world).move),
		"rename":  s.command((*world).rename),
	})
	globals.RawSetString("world", ref{})
	// assigned lets a variable that was set to nil be read, though a misspelt one cannot.
	assigned, meta := l.NewTable(), l.NewTable()
	meta.RawSetString("__index", l.NewClosure(s.readGlobal, assigned))
	meta.RawSetString("__newindex", l.NewClosure(s.writeGlobal, assigned))
	meta.RawSetString("__metatable", lua.LString("locked"))
	l.SetMetatable(globals, meta)
}

// global returns the entity, method or world-wide value of a name, or nil.
func (w *world) global(name string) (any, error) {
	if e := w.Named(name); e != (tickwire.Entity{}) {
		return e, nil
	}
	if at := slices.Index(w.methodNames(ref{}), name); at >= 0 && name != "" {
		return method(at), nil
	}
	if slices.Contains(present(w.typeNames(ref{})), name) {
		return w.valueAt(ref{}.down(name))
	}
	return nil, nil
}

func (s *Session) readGlobal(l *lua.LState) int {
	name := l.CheckString(2)
	s.ask(l, func(w *world) (any, error) { return w.global(name) })
	if l.Get(-1) != lua.LNil || l.CheckTable(lua.UpvalueIndex(1)).RawGetString(name) != lua.LNil {
		return 1
	}
	if slices.Contains(withheld, name) {
		l.RaiseError("the console has no %s", name)
	}
	advice := "help() lists what there is"
	if meant := value.Suggest(name, s.globalNames(l)); meant != "" {
		advice = fmt.Sprintf("did you mean %q?", meant)
	}
	l.RaiseError("nothing is named %.40q; %s", name, advice)
	return 0
}

func (s *Session) writeGlobal(l *lua.LState) int {
	name, v := l.CheckString(2), l.Get(3)
	taken := s.toLua(l, s.fetch(l, func(w *world) (any, error) {
		if slices.Contains(present(w.typeNames(ref{})), name) {
			return ref{}, nil
		}
		return w.global(name)
	}))
	switch taken {
	case lua.LNil:
		l.CheckTable(lua.UpvalueIndex(1)).RawSetString(name, lua.LTrue)
		l.G.Global.RawSetString(name, v)
	case ref{}:
		l.SetField(taken, name, v)
	case v:
	default:
		l.RaiseError("%s is the name of an entity or a method; choose another for the variable", name)
	}
	return 0
}

func (s *Session) globalNames(l *lua.LState) []string {
	names := s.entityNames(l)
	s.with(l, func(w *world) error {
		names = slices.Concat(names, present(w.methodNames(ref{})), present(w.typeNames(ref{})))
		return nil
	})
	for key, _ := l.G.Global.Next(lua.LNil); key != lua.LNil && len(names) < 2*maxCandidates; key, _ = l.G.Global.Next(key) {
		if identifier.MatchString(key.String()) {
			names = append(names, key.String())
		}
	}
	return names
}

func (s *Session) entityNames(l *lua.LState) (names []string) {
	s.scan(l, func(_ *world, row edit.Row) {
		if row.Name != "" && len(names) < maxCandidates {
			names = append(names, row.Name)
		}
	})
	return names
}

// scan visits every entity, in steps between which the world can be given back.
func (s *Session) scan(l *lua.LState, visit func(w *world, row edit.Row)) {
	for next, first := 0, true; first || next != 0; first = false {
		s.with(l, func(w *world) error {
			next = w.editor.Scan(next, scanStep, func(row edit.Row) { visit(w, row) })
			return nil
		})
	}
}

// choose returns the place of a word among names, of which some may be "".
func choose(what string, loose any, names []string) (int, error) {
	word, _ := loose.(string)
	if at := value.Match(word, names); at >= 0 && names[at] != "" {
		return at, nil
	}
	return 0, fmt.Errorf("there is no %s %q; %s", what, describe(loose), value.Advise(word, present(slices.Clone(names))))
}
