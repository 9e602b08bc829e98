package inspect

import (
	"net/http"
	"reflect"
	"slices"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/value"
)

// catalog answers with what the game has declared, from which the page makes its editors.
func (r *room) catalog(*http.Request) (any, error) {
	types, methods := []object{}, []object{}
	for _, t := range r.declared.Types {
		types = append(types, object{"name": t.Name, "global": t.Global, "shape": value.Describe(r.declared, t)})
	}
	for _, m := range r.declared.Methods {
		arguments := []value.Description{}
		for _, t := range argumentsOf(m) {
			arguments = append(arguments, value.DescribeType(r.declared, t))
		}
		methods = append(methods, object{"name": m.Name, "help": m.Help, "on": r.receiverOf(m), "arguments": arguments})
	}
	return object{
		"game": r.game.Name(), "tickRate": r.game.TickRate(), "phases": driver.Phases,
		"kinds": append([]string{}, r.declared.Kinds...), "types": types, "methods": methods,
	}, nil
}

// argumentsOf leaves out the tick and the entity.
func argumentsOf(m driver.Method) []reflect.Type {
	all := slices.Collect(m.Func.Type().Ins())
	if m.On == nil {
		return all[1:]
	}
	return all[2:]
}

// receiverOf names a method's component, or is empty for one of the game's.
func (r *room) receiverOf(m driver.Method) string {
	if typ := r.typeOf(m.On); typ >= 0 {
		return r.declared.Types[typ].Name
	} else if m.On != nil {
		return m.On.Name()
	}
	return ""
}

func (r *room) typeOf(goType reflect.Type) int {
	return slices.IndexFunc(r.declared.Types, func(t driver.Type) bool { return t.GoType == goType && !t.Global })
}

// constants answers with the names in a table, which may grow as a room runs.
func (r *room) constants(request *http.Request) (any, error) {
	names := []string{}
	err := r.look(func(w world) error {
		names = append(names, w.editor.Constants(request.PathValue("table"))...)
		return nil
	})
	return names, err
}
