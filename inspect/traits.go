package inspect

import (
	"fmt"
	"math"
	"net/http"
	"reflect"
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/value"
)

var (
	visibilities = []string{"Nearby", "Always", "OwnerOnly"}
	predictions  = []string{"Inherited", "PredictedByOwner", "PredictedByAll", "Unpredicted"}
)

func shownTraits(c value.Context, t edit.Traits) object {
	return object{
		"Name": t.Name, "Parent": c.Refer(t.Parent), "Holder": c.Refer(t.Holder), "Owner": t.Owner, "Team": t.Team, "Zone": t.Zone,
		"Radius": t.Radius, "Priority": t.Priority, "Visibility": visibilities[t.Visibility], "Prediction": predictions[t.Prediction],
	}
}

func (r *room) setTrait(request *http.Request) (any, error) {
	var body struct{ Value any }
	if err := readJSON(request, &body); err != nil {
		return nil, err
	}
	return object{}, r.change(func(w world) error {
		e, err := w.entity(request)
		if err != nil {
			return err
		}
		name := request.PathValue("trait")
		if name == "Parent" || name == "Holder" {
			under, err := read[tickwire.Entity](w, name, body.Value)
			if err != nil {
				return err
			}
			return w.editor.Hang(e, under, name == "Holder")
		}
		trait, err := w.trait(e, name, body.Value)
		if err == nil {
			w.Set(e, trait)
		}
		return err
	})
}

// trait refuses what the world would ignore or clamp.
func (w world) trait(e tickwire.Entity, name string, loose any) (tickwire.Trait, error) {
	text, err := read[string](w, name, loose)
	if err != nil {
		return nil, err
	}
	switch name {
	case "Name":
		if holder := w.Named(text); handleOf(holder) != "" && holder != e {
			return nil, fmt.Errorf("entity %v has that name", holder)
		} else if len(text) > schema.MaxName {
			return nil, fmt.Errorf("a name has at most %d bytes", schema.MaxName)
		}
		return tickwire.Name(text), nil
	case "Owner":
		if text != "" && w.Player(text) == nil {
			return nil, fmt.Errorf("there is no player %.128q in the room", text)
		}
		return tickwire.OwnedBy(w.Player(text)), nil
	case "Team":
		return read[tickwire.Team](w, name, loose)
	case "Zone":
		return read[tickwire.Zone](w, name, loose)
	case "Radius":
		return readWithin[tickwire.Radius](w, name, loose, 0, math.MaxInt32)
	case "Priority":
		return readWithin[tickwire.Priority](w, name, loose, 1.0/16, 16)
	case "Visibility":
		return choose[tickwire.Visibility](name, text, visibilities)
	case "Prediction":
		return choose[tickwire.Prediction](name, text, predictions)
	}
	return nil, missing(fmt.Sprintf("there is no trait %.64q", name))
}

func read[T any](w world, name string, loose any) (v T, err error) {
	err = w.values().Set(value.Bare(name, reflect.ValueOf(&v).Elem()), loose)
	return v, err
}

func readWithin[T ~float32](w world, name string, loose any, low, high T) (T, error) {
	v, err := read[T](w, name, loose)
	if err == nil && (v < low || v > high) {
		err = fmt.Errorf("%s takes a number from %g to %g", name, low, high)
	}
	return v, err
}

func choose[T ~uint8](name, text string, choices []string) (T, error) {
	if at := value.Match(text, choices); at >= 0 {
		return T(at), nil
	}
	return 0, fmt.Errorf("%s is one of %s", name, strings.Join(choices, ", "))
}
