package inspect

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/value"
)

// point is a place in the world. An axis that is null stays as it is.
type point [3]*float32

func (w world) place(e tickwire.Entity, to point) error {
	from, _ := w.Position(e)
	at := axesOf(from)
	for axis, v := range to {
		if v != nil {
			at[axis] = *v
		}
	}
	return w.editor.Place(e, geom.V3(at[0], at[1], at[2]))
}

// create places the new entity only if its kind gives it a position.
func (r *room) create(request *http.Request) (any, error) {
	var body struct {
		Kind string
		At   *point
		Zone *tickwire.Zone
	}
	if err := readJSON(request, &body); err != nil {
		return nil, err
	}
	out := object{}
	return out, r.change(func(w world) error {
		e, err := w.editor.Spawn(body.Kind)
		if err != nil {
			return err
		}
		_, placed := w.Position(e)
		if placed && body.At != nil {
			if err := w.place(e, *body.At); err != nil {
				// No tick has passed, so no client hears of it.
				w.Despawn(e)
				return err
			}
		}
		if body.Zone != nil {
			w.Set(e, *body.Zone)
		}
		out["id"], out["placed"] = e.String(), placed
		return nil
	})
}

func (r *room) move(request *http.Request) (any, error) {
	var body struct{ At point }
	if err := readJSON(request, &body); err != nil {
		return nil, err
	}
	return object{}, r.change(func(w world) error {
		e, err := w.entity(request)
		if err != nil {
			return err
		}
		return w.place(e, body.At)
	})
}

func (r *room) despawn(request *http.Request) (any, error) {
	return object{}, r.change(func(w world) error {
		e, err := w.entity(request)
		if err == nil {
			w.Despawn(e)
		}
		return err
	})
}

// changeComponent runs a function on the entity and type that a route names, if the entity has the type just when it should.
func (r *room) changeComponent(request *http.Request, has bool, run func(w world, e tickwire.Entity, typ int) error) (any, error) {
	name, global := request.PathValue("type"), request.PathValue("entity") == wholeWorld
	typ := slices.IndexFunc(r.declared.Types, func(t driver.Type) bool { return t.Name == name && t.Global == global })
	if typ < 0 {
		return nil, missing(fmt.Sprintf("the game has no such type as %.128q", name))
	}
	return object{}, r.change(func(w world) error {
		switch e, err := w.subject(request); {
		case err != nil:
			return err
		case w.editor.Has(e, typ) == has:
			return run(w, e, typ)
		case has:
			return missing("the entity has no " + name)
		}
		return errors.New("there is a " + name + " already")
	})
}

// setField edits a copy, taken in the same visit, so the other fields keep what the game has just made them.
func (r *room) setField(request *http.Request) (any, error) {
	var body struct {
		Path  []string
		Value any
	}
	if err := readJSON(request, &body); err != nil {
		return nil, err
	}
	return r.changeComponent(request, true, func(w world, e tickwire.Entity, typ int) (err error) {
		root := value.Root(r.declared.Types[typ], w.editor.Get(e, typ))
		field := root
		for _, name := range body.Path {
			if field, err = field.Field(name); err != nil {
				return err
			}
		}
		if err := w.values().Set(field, body.Value); err != nil {
			return err
		}
		return w.editor.Set(e, typ, root.Value)
	})
}

func (r *room) addComponent(request *http.Request) (any, error) {
	var body struct{ Value any }
	if err := readJSON(request, &body); err != nil {
		return nil, err
	}
	return r.changeComponent(request, false, func(w world, e tickwire.Entity, typ int) error {
		t := r.declared.Types[typ]
		root := value.Root(t, reflect.New(t.GoType).Elem())
		if body.Value != nil {
			if err := w.values().Set(root, body.Value); err != nil {
				return err
			}
		}
		return w.editor.Set(e, typ, root.Value)
	})
}

func (r *room) removeComponent(request *http.Request) (any, error) {
	return r.changeComponent(request, true, func(w world, e tickwire.Entity, typ int) error {
		if !w.editor.Remove(e, typ) {
			return errors.New("a world-wide value cannot be removed")
		}
		return nil
	})
}
