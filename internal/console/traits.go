package console

import (
	"fmt"
	"reflect"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/value"
)

// traitNames read as an entity's fields, unless the game has fields of those names.
var traitNames = []string{"name", "kind", "id", "at", "parent", "holder", "owner", "team", "zone"}

func (w *world) trait(r ref, key string) (any, error) {
	e := r.entity
	if r.global() {
		return nil, w.unknown(r, key)
	}
	switch value.Fold(key) {
	case "name":
		return w.Name(e), nil
	case "kind":
		return w.Kind(e), nil
	case "id":
		return e.String(), nil
	case "at":
		if at, placed := w.Position(e); placed {
			return w.values.Get(value.Bare("at", reflect.ValueOf(at))), nil
		}
		return nil, nil
	case "parent":
		return w.Parent(e), nil
	case "holder":
		return w.Holder(e), nil
	case "owner":
		if owner := w.Owner(e); owner != nil {
			return owner.ID(), nil
		}
		return nil, nil
	case "team":
		return int64(w.Team(e)), nil
	case "zone":
		return int64(w.Zone(e)), nil
	}
	return nil, w.unknown(r, key)
}

func (w *world) setTrait(r ref, key string, loose any) (err error) {
	if _, err := w.trait(r, key); err != nil {
		return err
	}
	switch e, key := r.entity, value.Fold(key); key {
	case "name":
		return w.rename(e, loose)
	case "at":
		return w.move(e, loose)
	case "parent", "holder":
		var under tickwire.Entity
		if loose != nil {
			if under, err = w.entityOf(loose); err != nil {
				return err
			}
		}
		return w.editor.Hang(e, under, key == "holder")
	case "team":
		return giveTrait[tickwire.Team](w, e, key, loose)
	case "zone":
		return giveTrait[tickwire.Zone](w, e, key, loose)
	}
	return fmt.Errorf("an entity's %s cannot be changed here", key)
}

func giveTrait[T tickwire.Trait](w *world, e tickwire.Entity, name string, loose any) error {
	trait, err := parse[T](w, name, loose)
	if err == nil {
		w.Set(e, trait)
	}
	return err
}

func zero(t reflect.Type) reflect.Value { return reflect.New(t).Elem() }

func parse[T any](w *world, name string, loose any) (parsed T, err error) {
	err = w.values.Set(value.Bare(name, reflect.ValueOf(&parsed).Elem()), loose)
	return parsed, err
}

func (w *world) rename(e tickwire.Entity, loose any) error {
	name, isText := loose.(string)
	switch holder := w.Named(name); {
	case !isText && loose != nil || len(name) > schema.MaxName:
		return fmt.Errorf("a name is a string of at most %d bytes, or nil", schema.MaxName)
	case holder != e && holder != tickwire.Entity{}:
		return fmt.Errorf("the name is taken by %s", w.label(ref{entity: holder}))
	}
	w.Set(e, tickwire.Name(name))
	return nil
}

// point takes an entity for where it is, and two numbers for a point with no Z.
func (w *world) point(name string, loose any) (geom.Vec3, error) {
	if e, ok := loose.(tickwire.Entity); ok {
		at, placed := w.Position(e)
		if !placed {
			return at, fmt.Errorf("%s has no position", w.label(ref{entity: e}))
		}
		return at, nil
	}
	if list, ok := loose.([]any); ok && len(list) == 2 {
		loose = []any{list[0], list[1], 0.0}
	}
	return parse[geom.Vec3](w, name, loose)
}

func (w *world) move(e tickwire.Entity, loose any) error {
	at, err := w.point("the place", loose)
	if err != nil {
		return err
	}
	return w.editor.Place(e, at)
}
