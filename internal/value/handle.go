package value

import (
	"fmt"
	"reflect"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
)

var entityType = reflect.TypeFor[tickwire.Entity]()

// entityIn also takes a type defined from Entity.
func entityIn(v reflect.Value) tickwire.Entity {
	return v.Convert(entityType).Interface().(tickwire.Entity)
}

func (c Context) setEntity(p Place, loose any) error {
	e, isHandle := loose.(tickwire.Entity)
	text, isText := textOf(loose)
	var err error
	switch {
	case loose == nil || isText && text == "":
	case isHandle:
		// A reference that has gone stale may be left as it is.
		if e != (tickwire.Entity{}) && e != entityIn(p.Value) && !c.Editor.Tick().World.Alive(e) {
			err = fmt.Errorf("entity %v is not alive", e)
		}
	case !isText:
		return p.refuse(loose, "an entity's name, or none")
	case c.Entity != nil:
		e, err = c.Entity(text)
	default:
		e, err = c.Find(text)
	}
	if err != nil {
		return p.errorf("cannot be %s: %v", show(loose), err)
	}
	p.Value.Set(reflect.ValueOf(e).Convert(p.Value.Type()))
	return nil
}

// Find returns the living entity with a name, or with a handle like 12.3. It takes "none" too.
func (c Context) Find(text string) (tickwire.Entity, error) {
	const searched = 4096 // so that a slip in a big world does not stall its tick
	w := c.Editor.Tick().World
	if e := w.Named(text); e != (tickwire.Entity{}) || Fold(text) == "none" {
		return e, nil
	}
	if e, ok := c.Editor.Parse(text); ok && w.Alive(e) {
		return e, nil
	} else if ok {
		return tickwire.Entity{}, fmt.Errorf("entity %v is not alive", e)
	}
	var names []string
	c.Editor.Scan(0, searched, func(row edit.Row) {
		if row.Name != "" {
			names = append(names, row.Name)
		}
	})
	if meant := Suggest(text, names); meant != "" {
		return tickwire.Entity{}, fmt.Errorf("no entity is named %s; did you mean %q?", quote(text), meant)
	}
	return tickwire.Entity{}, fmt.Errorf("no entity is named %s", quote(text))
}

// constant returns a Const's id, and the names in its table.
func (c Context) constant(p Place) (id *uint16, table string, names []string) {
	_, table, _ = c.Editor.Catalog().Handle(p.Value.Type())
	return (*uint16)(addressable(p.Value).Addr().UnsafePointer()), table, c.Editor.Constants(table)
}

func (c Context) setConstant(p Place, loose any) error {
	id, table, names := c.constant(p)
	text, isText := textOf(loose)
	at := Match(text, names)
	switch {
	case loose == nil || isText && at < 0 && (text == "" || Fold(text) == "none"):
		*id = 0
	case len(names) == 0:
		return p.errorf("cannot be %s, as the table %s is empty; add constants before anything names them", show(loose), table)
	case !isText || at < 0:
		return p.refuse(loose, fmt.Sprintf("the name of a constant in the table %s; %s", table, Advise(text, names)))
	default:
		*id = uint16(at + 1)
	}
	return nil
}

func (c Context) getConstant(p Place) any {
	id, _, names := c.constant(p)
	if *id == 0 || int(*id) > len(names) {
		return nil
	}
	return names[*id-1]
}
