package scenefile

import (
	"cmp"
	"errors"
	"reflect"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/value"
)

var errClient = errors.New("scenes are for a server's world, not a client's")

// Load adds a file's scene to a world, whose named entities it may refer to.
func (f *File) Load(w *tickwire.World) error {
	editor := edit.Of(w)
	if editor == nil {
		return errClient
	}
	plan, err := f.compile(editor.Game(), editor)
	if err != nil {
		return err
	}
	return plan.Fill(w)
}

// filling is a plan on its way into a world.
type filling struct {
	*reader
	world  *tickwire.World
	editor edit.Editor
}

// Fill adds the scene to a server's world. All that can be wrong with it is found before the first spawn.
func (p *Plan) Fill(w *tickwire.World) error {
	f := filling{newReader(p, edit.Of(w)), w, edit.Of(w)}
	for i := 0; i < len(p.entities) && !f.full(); i++ {
		f.rehearse(&p.entities[i])
	}
	before := make([]reflect.Value, len(p.globals))
	for i, global := range p.globals {
		before[i] = f.editor.Get(tickwire.Entity{}, global.typ)
	}
	// Only setting a world-wide value tells whether it may be set.
	if f.setGlobals(before); !f.failed() {
		f.spawn()
	}
	if f.failed() {
		for _, e := range f.spawned {
			w.Despawn(e)
		}
		for i, global := range p.globals {
			_ = f.editor.Set(tickwire.Entity{}, global.typ, before[i]) // it was so a moment ago
		}
		return f.err()
	}
	f.setGlobals(before)
	return f.err()
}

// rehearse checks what depends on the world.
func (f *filling) rehearse(e *entity) {
	if f.world.Named(e.name) != (tickwire.Entity{}) {
		f.addAt(e.line, "the world already has an entity named %q", e.name)
	}
	for i := 0; !f.plan.open && i < len(e.parts); i++ {
		f.valueOf(e.parts[i])
	}
}

func (f *filling) valueOf(p part) reflect.Value {
	if p.late.key == nil {
		return p.value
	}
	v := reflect.New(p.value.Type()).Elem()
	v.Set(p.value)
	f.read(value.Root(f.editor.Catalog().Types[p.typ], v), p.late)
	return v
}

func (f *filling) setGlobals(before []reflect.Value) {
	for i, global := range f.plan.globals {
		global.value = before[i]
		if v := f.valueOf(global); !f.failed() {
			if err := f.editor.Set(tickwire.Entity{}, global.typ, v); err != nil {
				f.add(global.late.key, "%v", err)
			}
		}
	}
}

// spawn can fail only if the world is full, or the game's hooks despawn what is being made.
func (f *filling) spawn() {
	entities := f.plan.entities
	f.spawned = make([]tickwire.Entity, len(entities))
	for i := 0; i < len(entities) && !f.failed(); i++ {
		var err error
		f.spawned[i], err = f.editor.Spawn(entities[i].kind)
		f.check(i, err)
	}
	for _, i := range f.plan.order {
		if f.failed() {
			return
		}
		f.check(i, f.dress(f.spawned[i], &entities[i]))
	}
}

func (f *filling) check(place int, err error) {
	if err != nil {
		f.addAt(f.plan.entities[place].line, "%v", err)
	}
}

func (f *filling) dress(e tickwire.Entity, as *entity) (err error) {
	if f.world.Set(e, as.traits...); as.name != "" {
		f.world.Set(e, tickwire.Name(as.name))
	}
	for i, above := range as.above {
		if under := f.handle(above); under != (tickwire.Entity{}) {
			err = cmp.Or(err, f.editor.Hang(e, under, i == 1))
		}
	}
	for _, p := range as.parts {
		if p.value.IsValid() {
			err = cmp.Or(err, f.editor.Set(e, p.typ, f.valueOf(p)))
		} else {
			f.editor.Remove(e, p.typ)
		}
	}
	return err
}
