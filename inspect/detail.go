package inspect

import (
	"cmp"
	"fmt"
	"net/http"
	"reflect"
	"strconv"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/value"
)

const (
	// wholeWorld stands for an entity, in the routes of world-wide values and the game's methods.
	wholeWorld = "world"
	// maxShown bounds the values in a field that is shown, and 32 bytes of text count as one.
	maxShown = 1024
	// maxExact is the largest integer that JavaScript keeps. Larger ones travel as text.
	maxExact = 1<<53 - 1
)

// subject returns the living entity that a route names, or none for the world.
func (w world) subject(request *http.Request) (tickwire.Entity, error) {
	text := request.PathValue("entity")
	if e, _ := w.editor.Parse(text); w.Alive(e) || text == wholeWorld {
		return e, nil
	}
	return tickwire.Entity{}, missing(fmt.Sprintf("entity %.32s is not alive", text))
}

// entity is subject for a route that the world does not have.
func (w world) entity(request *http.Request) (tickwire.Entity, error) {
	e, err := w.subject(request)
	if err == nil && handleOf(e) == "" {
		err = missing("this needs an entity, not the world")
	}
	return e, err
}

// values reads references as handles first, since a name may look like one.
func (w world) values() value.Context {
	c := value.Context{Editor: w.editor, Refer: handleOf}
	c.Entity = func(text string) (tickwire.Entity, error) {
		if e, _ := w.editor.Parse(text); w.Alive(e) {
			return e, nil
		}
		return c.Find(text)
	}
	return c
}

// detail answers with an entity's traits and fields, and with a client, why that has or lacks them.
func (r *room) detail(request *http.Request) (any, error) {
	components, labels := object{}, map[string]string{}
	out := object{"components": components, "labels": labels}
	return out, r.look(func(w world) error {
		e, err := w.subject(request)
		if err != nil {
			return err
		}
		c := w.values()
		c.Refer = func(to tickwire.Entity) string {
			if labels[to.String()] = cmp.Or(w.Name(to), w.Kind(to), "entity"); !w.Alive(to) {
				labels[to.String()] = "gone"
			}
			return handleOf(to)
		}
		for typ, t := range r.declared.Types {
			if t.Global == (handleOf(e) == "") && w.editor.Has(e, typ) {
				components[t.Name] = shownFields(c, value.Root(t, w.editor.Get(e, typ)))
			}
		}
		if handleOf(e) == "" {
			return nil
		}
		out["kind"], out["traits"], out["zone"] = w.Kind(e), shownTraits(c, w.editor.Traits(e)), w.Zone(e)
		if at, placed := w.Position(e); isDrawn(&edit.Row{At: at, Placed: placed}) {
			out["at"] = axesOf(at)
		}
		if id := request.URL.Query().Get("client"); id != "" {
			if p, err := r.client(w, id); err != nil {
				out["why"] = err.Error()
			} else {
				out["sees"], out["why"], out["hidden"] = p.Sees(e), p.Explain(e), w.editor.Hidden(p, e)
			}
		}
		return nil
	})
}

func shownFields(c value.Context, root value.Place) any {
	if root.Sort() != value.Struct {
		return shown(c, root)
	}
	fields := object{}
	for _, name := range root.Names() {
		if field, err := root.Field(name); err == nil {
			fields[name] = shown(c, field)
		}
	}
	return fields
}

// shown is nil for what is too large.
func shown(c value.Context, p value.Place) any {
	if spend(p.Value, maxShown) < 0 {
		return nil
	}
	return exact(c.Get(p))
}

// spend takes a value's size from a budget, and stops once that is negative.
func spend(v reflect.Value, budget int) int {
	switch budget--; v.Kind() {
	case reflect.String:
		budget -= v.Len() / 32
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 {
			return budget - v.Len()/32
		}
		for i := 0; i < v.Len() && budget >= 0; i++ {
			budget = spend(v.Index(i), budget)
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && budget >= 0; i++ {
			budget = spend(v.Field(i), budget)
		}
	case reflect.Map:
		for entry := v.MapRange(); budget >= 0 && entry.Next(); {
			budget = spend(entry.Value(), spend(entry.Key(), budget))
		}
	}
	return budget
}

func exact(loose any) any {
	switch v := loose.(type) {
	case int64:
		if v > maxExact || v < -maxExact {
			return strconv.FormatInt(v, 10)
		}
	case uint64:
		if v > maxExact {
			return strconv.FormatUint(v, 10)
		}
	case []any:
		for i, item := range v {
			v[i] = exact(item)
		}
	case map[string]any:
		for key, item := range v {
			v[key] = exact(item)
		}
	}
	return loose
}
