//go:build !js

package tickwire

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/schema"
)

func init() {
	driver.CatalogOf = func(game any) (*driver.Catalog, error) {
		if err := game.(*Game).freeze(); err != nil {
			return nil, err
		}
		return game.(*Game).catalog(), nil
	}
	driver.AddCheck = func(game any, check func() error) { addHook(game.(*Game), &game.(*Game).checks, check) }
	driver.AddStart = func(game any, start func(any) error) {
		game.(*Game).OnStart(func(w *World) {
			if w.server.startErr == nil {
				w.server.startErr = start(w)
			}
		})
	}
	driver.EditorOf = func(world any) any {
		if w := world.(*World); w.IsServer() {
			return editor{w.server}
		}
		return nil
	}
}

// editor is an edit.Editor.
type editor struct{ s *server }

// editable leaves out the component of names, which is the first.
func (g *Game) editable() []storedType { return g.saved[1:] }

func (g *Game) catalog() *driver.Catalog {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.listed == nil {
		g.listed = &driver.Catalog{Game: g.Name(), Kinds: g.schema.Kinds, Methods: g.methods, Handle: recogniseHandle}
		for _, t := range g.editable() {
			listed := driver.Type{Name: t.name, GoType: t.goType, Global: t.global}
			if wire := slices.Index(g.components, t.store); wire >= 0 {
				listed.Layout = g.schema.Components[wire]
			}
			g.listed.Types = append(g.listed.Types, listed)
		}
	}
	return g.listed
}

func (ed editor) Catalog() *driver.Catalog { return ed.s.game.catalog() }
func (ed editor) Game() *Game              { return ed.s.game }
func (ed editor) Tick() *Tick              { return &ed.s.tick }

func (editor) Parse(text string) (Entity, bool) {
	first, second, _ := strings.Cut(text, ".")
	index, err := strconv.ParseUint(first, 10, schema.RefBits)
	generation, secondErr := strconv.ParseUint(second, 10, schema.RefBits)
	if err != nil || secondErr != nil || index == 0 || generation == 0 {
		return Entity{}, text == Entity{}.String()
	}
	return Entity{uint32(index), uint32(generation)}, true
}

func (ed editor) Scan(from, n int, yield func(driver.Row[Entity])) (next int) {
	w := ed.s.world
	for next = max(from, 1); next < len(w.ids) && n > 0; next, n = next+1, n-1 {
		if e := w.ids[next]; e != vacant {
			row := driver.Row[Entity]{Entity: e, Kind: w.Kind(e), Name: w.Name(e), Zone: uint32(w.Zone(e))}
			if row.At, row.Placed = w.position(int32(next)); w.records[next].owner != nil {
				row.Owner = w.records[next].owner.id
			}
			yield(row)
		}
	}
	if next >= len(w.ids) {
		return 0
	}
	return next
}

func (ed editor) Traits(e Entity) driver.Traits[Entity] {
	w := ed.s.world
	r := &w.records[w.find(e)]
	traits := driver.Traits[Entity]{
		Kind: w.Kind(e), Name: w.Name(e), Parent: w.Parent(e), Holder: w.Holder(e), Team: uint16(r.team), Zone: uint32(r.zone),
		Radius: float32(r.radius), Priority: float32(r.priority), Visibility: uint8(r.visibility), Prediction: uint8(r.foresight),
	}
	if r.player != nil {
		traits.Owner = r.player.id
	}
	return traits
}

// locate returns where a component is, or would be. The index is -1 if the entity is not alive.
func (ed editor) locate(e Entity, typ int) (t *storedType, column *column, index, row int32) {
	t = &ed.s.game.editable()[typ]
	column = t.store.in(ed.s.world)
	if !t.global {
		if index = ed.s.world.find(e); index == 0 {
			return t, column, -1, -1
		}
	}
	return t, column, index, column.row(index)
}

func (ed editor) Has(e Entity, typ int) bool {
	_, _, _, row := ed.locate(e, typ)
	return row >= 0
}

func (ed editor) Get(e Entity, typ int) reflect.Value {
	t, column, _, row := ed.locate(e, typ)
	if row < 0 {
		return reflect.Value{}
	}
	return reflect.ValueOf(t.deepen(column.gather([]int32{row}))).Index(0)
}

func (ed editor) Set(e Entity, typ int, value reflect.Value) error {
	s := ed.s
	t, column, index, row := ed.locate(e, typ)
	if index < 0 {
		return fmt.Errorf("entity %v is not alive", e)
	}
	values := reflect.Append(reflect.Zero(reflect.SliceOf(t.goType)), value)
	if wire := slices.Index(s.game.components, t.store); wire >= 0 && row >= 0 {
		out := s.committing(int32(wire))
		for _, table := range out.tables {
			if table.Part.Once && table.Changed(row) != s.tick.Number && !out.holds(table, row, values.UnsafePointer()) {
				return fmt.Errorf("%s is tagged once, so clients would keep the old value", table.Part.Name())
			}
		}
	}
	column.put(s.world, index, nil, t.deepen(values.Interface()), 0)
	return nil
}

func (ed editor) Remove(e Entity, typ int) bool {
	t, column, index, row := ed.locate(e, typ)
	if row < 0 || t.global {
		return false
	}
	column.remove(ed.s.world, index)
	return true
}

func (ed editor) Spawn(kind string) (Entity, error) {
	var traits []Trait
	if at := slices.Index(ed.s.game.schema.Kinds, kind); at >= 0 {
		traits = append(traits, ed.s.game.kinds[at])
	} else if kind != "" {
		return Entity{}, fmt.Errorf("the game has no kind %.128q", kind)
	}
	if e := ed.s.world.Spawn(traits...); e != (Entity{}) {
		return e, nil
	}
	return Entity{}, errors.New("the world is full")
}

func (ed editor) Hang(e, under Entity, held bool) error {
	w := ed.s.world
	switch index, above := w.find(e), w.find(under); {
	case index == 0:
		return fmt.Errorf("entity %v is not alive", e)
	case above == 0 && under != Entity{}:
		return fmt.Errorf("entity %v is not alive", under)
	case w.liesUnder(above, index):
		return errors.New("it would be under itself")
	case held:
		w.hand(index, above, nil)
	default:
		w.reparent(index, above)
	}
	return nil
}

func (ed editor) Place(e Entity, at geom.Vec3) error {
	w := ed.s.world
	if origin, turn, placed := w.View().Pose(w.Parent(e)); placed {
		at = geom.Quat{X: -turn.X, Y: -turn.Y, Z: -turn.Z, W: turn.W}.Rotate(at.Sub(origin))
	}
	for typ, t := range ed.Catalog().Types {
		if t.Global || t.Layout == nil || !t.Layout.Has(schema.Position) || !ed.Has(e, typ) {
			continue
		}
		value := ed.Get(e, typ)
		if err := t.Layout.SetPosition(value.Addr().UnsafePointer(), at); err != nil {
			return err
		}
		err := ed.Set(e, typ, value)
		if err == nil {
			w.Teleport(e)
		}
		return err
	}
	return fmt.Errorf("entity %v has no field tagged position", e)
}

func (ed editor) Constants(table string) []string {
	if t := ed.s.world.tableNamed(table); t >= 0 {
		return slices.Clone(ed.s.world.constants[t].names)
	}
	return nil
}

func (ed editor) Hidden(p *Player, e Entity) map[string]string {
	w, hidden := ed.s.world, map[string]string{}
	view := w.viewFor(w.find(e), p)
	for typ, t := range ed.Catalog().Types {
		switch {
		case t.Global || !ed.Has(e, typ):
		case t.Layout == nil:
			hidden[t.Name] = "it is a Saved component, which stays on the server"
		case p.findOverride(w.find(e), int32(slices.Index(w.schema.Components, t.Layout))) >= 0:
			hidden[t.Name] = "the player is sent their own version instead, from EditFor"
		default:
			for _, part := range t.Layout.Parts {
				for _, path := range part.Fields() {
					if !view.Sees(part.Audience) {
						hidden[fieldOf(t.Layout, path)] = fmt.Sprintf("it is tagged to=%v, and %s", part.Audience, outsiders[part.Audience])
					}
				}
			}
		}
	}
	return hidden
}

var outsiders = map[schema.Audience]string{
	schema.Owner: "the player does not own the entity", schema.Team: "the player is not on the entity's team",
	schema.Others: "the player owns the entity or is on its team",
}
