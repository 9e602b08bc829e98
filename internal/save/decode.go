package save

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// decoder is one call of Decode.
type decoder struct {
	shape *snapshot.Shape
	doc   document
	world *snapshot.World
	// size is the input's, and structs counts the loose ones that are held.
	size, structs int
	losses        map[loss]bool

	// Migrations see constants by name: storedNames has them as they were, and ids as they are
	// now, by table. What names a constant that they deleted becomes none.
	storedNames map[string][]string
	ids         map[string]map[string]uint16
	deleted     map[string]bool
}

// loss is something that the game no longer has. Only a field has a path and a name of its own.
type loss struct{ what, name, path, field string }

func (l loss) String() string {
	name := l.name + l.path
	if l.what == "field" {
		name += "." + l.field
	}
	// It goes to a log, and came from a file.
	if quoted := strconv.Quote(name); strings.Contains(quoted, `\`) {
		name = quoted
	}
	return l.what + " " + name
}

func (d *decoder) drop(l loss) {
	if d.losses == nil {
		d.losses = map[loss]bool{}
	}
	d.losses[l] = true
}

func (d *decoder) migrating() bool { return d.doc.Migrations < uint64(len(d.shape.Migrations)) }

// Decode reads what [Encode] wrote for this or an earlier version of a game. It names what the game
// no longer has in dropped, sorted, as in "field Body.Speed", "component Aura", "table Spell" and
// "kind ghost". An entity whose kind is gone stays, with none.
//
// An error that matches neither [ErrDamaged] nor [ErrNewer] means that the data is sound, but does not
// fit the game.
func Decode(shape *snapshot.Shape, data []byte) (w *snapshot.World, dropped []string, err error) {
	d := &decoder{shape: shape, size: len(data)}
	if err := d.parse(data); err != nil {
		return nil, nil, err
	}
	if err := d.outline(); err != nil {
		return nil, nil, err
	}
	if d.migrating() {
		err = d.migrate()
	} else {
		err = d.fill()
	}
	if err != nil {
		return nil, nil, err
	}
	d.dropKinds()
	for l := range d.losses {
		dropped = append(dropped, l.String())
	}
	slices.Sort(dropped)
	return d.world, slices.Compact(dropped), nil
}

func (d *decoder) parse(data []byte) error {
	if len(data) == 0 {
		return damaged("it is empty")
	}
	// The library fills what it can, so a later format is known even if the rest of it differs.
	err := fromCBOR.Unmarshal(data, &d.doc)
	switch doc := &d.doc; {
	case doc.Version > formatVersion:
		return newerFormat(doc.Version)
	case err != nil:
		return damaged("%v", err)
	case doc.Version != formatVersion:
		return damaged("it has no version")
	case doc.Migrations > uint64(len(d.shape.Migrations)):
		return fmt.Errorf("%w of the game: it has been through %d migrations, and this one has %d", ErrNewer, doc.Migrations, len(d.shape.Migrations))
	}
	return nil
}

// outline makes and checks the world, with its stored columns and tables but no values.
func (d *decoder) outline() (err error) {
	w := &snapshot.World{Tick: d.doc.Tick, Seed: d.doc.Seed, OwnSeed: d.doc.OwnSeed}
	if w.Generations, err = unpackGenerations(d.doc.Generations); err != nil {
		return within("the slots", err)
	}
	if w.Entities, err = unpackEntities(d.doc.Entities, d.doc.Kinds); err != nil {
		return within("the entities", err)
	}
	for i := range d.doc.Players {
		w.Players = append(w.Players, d.doc.Players[i].load())
	}
	for _, c := range d.doc.Columns {
		rows, err := unpackRows(c.Rows)
		if err != nil {
			return within(strconv.Quote(c.Name), err)
		}
		w.Columns = append(w.Columns, snapshot.Column{Name: c.Name, Viewer: c.Viewer, Rows: rows})
	}
	for _, t := range d.doc.Tables {
		names := make([]string, len(t.Names))
		for i, name := range t.Names {
			names[i] = string(name)
		}
		w.Tables = append(w.Tables, snapshot.Table{Name: t.Name, Names: names})
	}
	if err := validate(w); err != nil {
		return damaged("%v", err)
	}
	d.world = w
	return nil
}

// fill reads the values when no migration is pending.
func (d *decoder) fill() (err error) {
	columns, tables := d.world.Columns, d.world.Tables
	d.world.Columns, d.world.Tables = nil, nil
	for i, c := range columns {
		if t := d.shape.Columns[c.Name]; t != nil {
			if c.Values, err = d.values(c.Name, t, d.doc.Columns[i].Type, d.doc.Columns[i].Values, len(c.Rows)); err != nil {
				return err
			}
			d.world.Columns = append(d.world.Columns, c)
		} else if len(c.Rows) > 0 {
			d.drop(loss{what: "component", name: c.Name})
		}
	}
	for i, table := range tables {
		if t := d.shape.Tables[table.Name]; t != nil {
			if table.Values, err = d.values(table.Name, t, d.doc.Tables[i].Type, d.doc.Tables[i].Values, len(table.Names)); err != nil {
				return err
			}
			d.world.Tables = append(d.world.Tables, table)
		} else if len(table.Names) > 0 {
			d.drop(loss{what: "table", name: table.Name})
		}
	}
	return nil
}

// values reads straight into memory if the type is described as it was, and else by way of loose values.
func (d *decoder) values(name string, t reflect.Type, description, data []byte, n int) (any, error) {
	c := compile(d.shape, t)
	if err := c.check(name); err != nil {
		return nil, err
	}
	if n > len(data) {
		return nil, within(name, errShort)
	}
	r, slice := newReader(data), reflect.MakeSlice(reflect.SliceOf(t), n, n)
	first := slice.UnsafePointer()
	if bytes.Equal(description, c.description) {
		for i := 0; i < n && r.err == nil; i++ {
			r.value(c.codec, c.nth(first, i))
		}
	} else {
		stored, err := parseDescription(description)
		a := assigner{decoder: d, name: name}
		for i := 0; i < n && err == nil && r.err == nil; i++ {
			d.structs = 0
			if value := d.loose(&r, stored); r.err == nil {
				err = a.assign(c.codec, c.nth(first, i), value)
			}
		}
		if err != nil {
			r.fail(err)
		}
	}
	if err := r.finish(); err != nil {
		return nil, within(name, err)
	}
	return slice.Interface(), nil
}

func (d *decoder) dropKinds() {
	if len(d.world.Entities) == 0 {
		return
	}
	known := map[string]bool{"": true}
	for _, kind := range d.shape.Kinds {
		known[kind] = true
	}
	for i := range d.world.Entities {
		if e := &d.world.Entities[i]; !known[e.Kind] {
			d.drop(loss{what: "kind", name: e.Kind})
			e.Kind = ""
		}
	}
}
