package inspect

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/value"
)

// call runs one of the game's methods, once all its arguments have been read.
func (r *room) call(request *http.Request) (any, error) {
	var body struct {
		On        string
		Arguments []any
	}
	if err := readJSON(request, &body); err != nil {
		return nil, err
	}
	name := request.PathValue("method")
	at := slices.IndexFunc(r.declared.Methods, func(m driver.Method) bool { return m.Name == name && r.receiverOf(m) == body.On })
	if at < 0 {
		return nil, missing(fmt.Sprintf("the game has no such method as %.128q", name))
	}
	m, out := r.declared.Methods[at], object{}
	types := argumentsOf(m)
	if len(body.Arguments) != len(types) {
		return nil, fmt.Errorf("%s takes %d arguments, not %d", name, len(types), len(body.Arguments))
	}
	return out, r.change(func(w world) error {
		in := []reflect.Value{reflect.ValueOf(w.editor.Tick())}
		if m.On != nil {
			e, err := w.entity(request)
			if err != nil {
				return err
			} else if typ := r.typeOf(m.On); typ < 0 || !w.editor.Has(e, typ) {
				return missing("the entity has no " + body.On)
			}
			in = append(in, reflect.ValueOf(e))
		}
		for i, t := range types {
			argument := value.Bare(fmt.Sprint("argument ", i+1), reflect.New(t).Elem())
			if err := w.values().Set(argument, body.Arguments[i]); err != nil {
				return err
			}
			in = append(in, argument.Value)
		}
		for _, result := range m.Func.Call(in) {
			if result.Type() != reflect.TypeFor[error]() {
				out["result"] = shown(w.values(), value.Bare(name, result))
			} else if !result.IsNil() {
				return result.Interface().(error)
			}
		}
		return nil
	})
}
