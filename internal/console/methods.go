package console

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/value"
)

// methodNames has a name for each method in the catalog: "" unless it is one of the ref's.
func (w *world) methodNames(r ref) []string {
	names := make([]string, len(w.catalog.Methods))
	for i, m := range w.catalog.Methods {
		if (m.On == nil) == r.global() && (m.On == nil || w.typeOf(m) >= 0 && w.editor.Has(r.entity, w.typeOf(m))) {
			names[i] = m.Name
		}
	}
	return names
}

func (w *world) typeOf(m driver.Method) int {
	return slices.IndexFunc(w.catalog.Types, func(t driver.Type) bool { return t.GoType == m.On && !t.Global })
}

// parameters leaves out the tick and the entity.
func parameters(m driver.Method) []reflect.Type {
	if m.On == nil {
		return slices.Collect(m.Func.Type().Ins())[1:]
	}
	return slices.Collect(m.Func.Type().Ins())[2:]
}

func (w *world) signature(m driver.Method) string {
	var sorts []string
	for _, t := range parameters(m) {
		sorts = append(sorts, string(value.DescribeType(w.catalog, t).Sort))
	}
	return fmt.Sprintf("%s(%s)", m.Name, strings.Join(sorts, ", "))
}

func (s *Session) call(l *lua.LState) int {
	m, ok := l.Get(1).(method)
	if !ok {
		l.RaiseError("%s is not a function or a method", s.text(l, l.Get(1)))
	}
	if l.Remove(1); l.Get(1) == (ref{}) { // as in world:reset()
		l.Remove(1)
	}
	arguments := s.arguments(l)
	results := s.fetch(l, func(w *world) (any, error) { return w.call(w.catalog.Methods[m], arguments) }).([]any)
	for _, result := range results {
		l.Push(s.toLua(l, result))
	}
	return len(results)
}

func (w *world) call(m driver.Method, arguments []any) (results []any, err error) {
	in := []reflect.Value{reflect.ValueOf(w.editor.Tick())}
	if m.On != nil {
		e, ok := argument(arguments, 0).(tickwire.Entity)
		if !ok {
			return nil, fmt.Errorf("call it with a colon, as in thing:%s", w.signature(m))
		}
		if _, _, _, err := w.locate(ref{entity: e}.down(w.catalog.Types[w.typeOf(m)].Name)); err != nil {
			return nil, err
		}
		in, arguments = append(in, reflect.ValueOf(e)), arguments[1:]
	}
	types := parameters(m)
	if len(arguments) != len(types) {
		return nil, fmt.Errorf("%s takes %d, but was given %d", w.signature(m), len(types), len(arguments))
	}
	for i, t := range types {
		place := value.Bare(fmt.Sprintf("argument %d of %s", i+1, m.Name), zero(t))
		if err := w.values.Set(place, arguments[i]); err != nil {
			return nil, err
		}
		in = append(in, place.Value)
	}
	for _, out := range m.Func.Call(in) {
		if out.Type() != reflect.TypeFor[error]() {
			results = append(results, w.values.Get(value.Bare(m.Name, out)))
		} else if !out.IsNil() {
			return nil, fmt.Errorf("%s: %w", m.Name, out.Interface().(error))
		}
	}
	return results, nil
}
