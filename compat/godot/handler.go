package godot

import (
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/tickwire/tickwire/compat/godot/variant"
	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

// arguments are those of an RPC, still encoded.
type arguments struct {
	version Version
	data    []byte
	count   int
	bare    bool
}

func (a arguments) decode() ([]any, error) {
	if a.bare {
		return []any{a.data}, nil
	}
	values, data := make([]any, a.count), a.data
	for i := range values {
		value, size, err := variant.Codec{Version: a.version}.DecodeCompact(data)
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
		values[i], data = value, data[size:]
	}
	if len(data) > 0 {
		return nil, fmt.Errorf("%d bytes come after the last argument", len(data))
	}
	return values, nil
}

func putArguments(version Version, p *godotwire.Packet, args []any) (err error) {
	if p.Count = len(args); p.Count > math.MaxUint8 {
		return errors.New("there are more than 255 arguments")
	}
	if len(args) == 1 && version == Godot4 {
		// An empty one would read as no argument.
		if data, _ := args[0].([]byte); len(data) > 0 {
			p.Data, p.Bare = data, true
			return nil
		}
	}
	for i, arg := range args {
		if p.Data, err = (variant.Codec{Version: version}).AppendCompact(p.Data, arg); err != nil {
			return fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	return nil
}

// handler is a user's function for an RPC.
type handler struct {
	function reflect.Value
	fixed    []reflect.Type
	// rest is the type of each further argument, if it is variadic.
	rest reflect.Type
}

func newHandler(function any) (*handler, error) {
	h := &handler{function: reflect.ValueOf(function)}
	t := h.function.Type()
	switch {
	case t.Kind() != reflect.Func || h.function.IsNil():
		return nil, fmt.Errorf("the handler must be a func, and is %#v", function)
	case t.NumIn() == 0 || t.In(0) != reflect.TypeFor[Call]():
		return nil, fmt.Errorf("the first parameter of the handler, a %v, must be a godot.Call", t)
	case t.NumOut() > 1 || t.NumOut() == 1 && t.Out(0) != reflect.TypeFor[error]():
		return nil, fmt.Errorf("the handler, a %v, must return nothing or an error", t)
	}
	for i := 1; i < t.NumIn(); i++ {
		if t.IsVariadic() && i == t.NumIn()-1 {
			h.rest = t.In(i).Elem()
		} else {
			h.fixed = append(h.fixed, t.In(i))
		}
	}
	return h, nil
}

func (h *handler) bind(c Call, args arguments) ([]reflect.Value, error) {
	values, err := args.decode()
	if err != nil {
		return nil, err
	}
	// Godot 4 sends a lone empty byte array as no arguments.
	if len(values) == 0 && len(h.fixed) == 1 && h.fixed[0] == reflect.TypeFor[[]byte]() && args.version == Godot4 {
		values = []any{[]byte{}}
	}
	if len(values) < len(h.fixed) || len(values) > len(h.fixed) && h.rest == nil {
		return nil, fmt.Errorf("it has %d arguments, and the handler takes %d", len(values), len(h.fixed))
	}
	bound := append(make([]reflect.Value, 0, 1+len(values)), reflect.ValueOf(c))
	for i, value := range values {
		t := h.rest
		if i < len(h.fixed) {
			t = h.fixed[i]
		}
		into := reflect.New(t)
		if err := variant.Convert(value, into.Interface()); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
		bound = append(bound, into.Elem())
	}
	return bound, nil
}

func (h *handler) call(values []reflect.Value) (err error) {
	if results := h.function.Call(values); len(results) > 0 {
		err, _ = results[0].Interface().(error)
	}
	return err
}
