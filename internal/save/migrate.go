package save

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"unsafe"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// soleField is where a migration finds a value whose type is not a struct.
const soleField = "Value"

// migrate reads the values by way of the pending migrations.
func (d *decoder) migrate() error {
	if err := Check(d.shape); err != nil {
		return err
	}
	if err := d.migrateTables(); err != nil {
		return err
	}
	return d.migrateColumns()
}

func (d *decoder) runMigrations(s *snapshot.Stored) error {
	for i := d.doc.Migrations; i < uint64(len(d.shape.Migrations)); i++ {
		if s.Values == nil {
			s.Values = map[string]map[string]any{}
		}
		if err := guard(func() error { return d.shape.Migrations[i](s) }); err != nil {
			return fmt.Errorf("migration %d failed: %w", i+1, err)
		}
	}
	return nil
}

// looseFields reads a value as a migration sees it.
func (d *decoder) looseFields(r *reader, t *storedType) map[string]any {
	value := d.loose(r, t)
	if t.kind != kindStruct {
		return map[string]any{soleField: value}
	}
	fields, _ := value.(map[string]any)
	return fields
}

// assignFields is the way back from looseFields.
func (d *decoder) assignFields(name string, c *codec, p unsafe.Pointer, fields map[string]any) error {
	if c.kind != kindStruct {
		c = &codec{kind: kindStruct, fields: []field{{name: soleField, codec: c}}}
	}
	a := assigner{decoder: d, name: name}
	if err := a.fields(c, p, fields); err != nil {
		return within(name, err)
	}
	return nil
}

// migrateTables puts each constant in every table that its Stored names afterwards. Values are
// assigned last, since they may name constants that come later.
func (d *decoder) migrateTables() error {
	stored := d.world.Tables
	d.world.Tables = nil
	d.storedNames, d.ids, d.deleted = map[string][]string{}, map[string]map[string]uint16{}, map[string]bool{}
	for _, t := range stored {
		d.storedNames[t.Name] = t.Names
	}
	values := map[string][]map[string]any{}
	for i, table := range stored {
		t, err := parseDescription(d.doc.Tables[i].Type)
		if err != nil {
			return within(strconv.Quote(table.Name), err)
		}
		r := newReader(d.doc.Tables[i].Values)
		for _, name := range table.Names {
			s := snapshot.Stored{Values: map[string]map[string]any{table.Name: d.looseFields(&r, t)}}
			if r.err != nil {
				break
			}
			if err := d.runMigrations(&s); err != nil {
				return fmt.Errorf("the constant %q of %q: %w", name, table.Name, err)
			}
			if err := d.addConstant(name, &s, values); err != nil {
				return err
			}
		}
		if err := r.finish(); err != nil {
			return within(strconv.Quote(table.Name), err)
		}
	}
	for i := range d.world.Tables {
		table := &d.world.Tables[i]
		c := compile(d.shape, d.shape.Tables[table.Name])
		slice := reflect.MakeSlice(reflect.SliceOf(c.goType), len(table.Names), len(table.Names))
		for at, fields := range values[table.Name] {
			if err := d.assignFields(table.Name, c.codec, c.nth(slice.UnsafePointer(), at), fields); err != nil {
				return err
			}
		}
		table.Values = slice.Interface()
	}
	return nil
}

func (d *decoder) addConstant(name string, s *snapshot.Stored, values map[string][]map[string]any) error {
	if len(s.Values) == 0 {
		d.deleted[name] = true
	}
	for _, table := range slices.Sorted(maps.Keys(s.Values)) {
		switch ids := d.ids[table]; {
		case d.shape.Tables[table] == nil:
			// A migration that gives all it sees a component does not mean that to be a table.
			if d.shape.Columns[table] == nil || d.storedNames[table] != nil {
				d.drop(loss{what: "table", name: table})
			}
			continue
		case ids[name] != 0:
			return fmt.Errorf("after the migrations, the table %s has two constants named %q", table, name)
		case len(ids) == maxConstants:
			return fmt.Errorf("after the migrations, the table %s has more than %d constants", table, maxConstants)
		case ids == nil:
			d.ids[table] = map[string]uint16{}
			d.world.Tables = append(d.world.Tables, snapshot.Table{Name: table})
		}
		t := &d.world.Tables[slices.IndexFunc(d.world.Tables, func(t snapshot.Table) bool { return t.Name == table })]
		t.Names, values[table] = append(t.Names, name), append(values[table], s.Values[table])
		d.ids[table][name] = uint16(len(t.Names))
	}
	return nil
}

// cell is where one stored value lies.
type cell struct {
	viewer, row, column int32
	from, to            int
}

// columnMigration visits the stored values entity by entity, so that few are loose at a time.
type columnMigration struct {
	*decoder
	types []*storedType
	// built has the new columns' places in the world, and values their slices.
	built  map[columnKey]int
	values []reflect.Value
}

func (d *decoder) migrateColumns() error {
	m := columnMigration{decoder: d, built: map[columnKey]int{}}
	cells, err := m.findCells()
	if err != nil {
		return err
	}
	d.world.Columns = nil
	next := func(viewer, row int32) (group []cell) {
		n := 0
		for n < len(cells) && cells[n].viewer == viewer && cells[n].row == row {
			n++
		}
		group, cells = cells[:n], cells[n:]
		return group
	}
	// Players' own versions come last but see the stored kind, so the new ones wait.
	kinds := make([]string, len(d.world.Entities))
	if globals := next(0, snapshot.Global); len(globals) > 0 {
		_, err = m.visit(0, snapshot.Global, globals)
	}
	for row := int32(0); int(row) < len(kinds) && err == nil; row++ {
		kinds[row], err = m.visit(0, row, next(0, row))
	}
	for len(cells) > 0 && err == nil {
		viewer, row := cells[0].viewer, cells[0].row
		_, err = m.visit(viewer, row, next(viewer, row))
	}
	for row, kind := range kinds {
		d.world.Entities[row].Kind = kind
	}
	for i, values := range m.values {
		d.world.Columns[i].Values = values.Interface()
	}
	return err
}

func (m *columnMigration) findCells() (cells []cell, err error) {
	for i, c := range m.world.Columns {
		data := m.doc.Columns[i].Values
		t, err := parseDescription(m.doc.Columns[i].Type)
		if err != nil {
			return nil, within(strconv.Quote(c.Name), err)
		}
		m.types = append(m.types, t)
		r := newReader(data)
		for _, row := range c.Rows {
			from := len(data) - len(r.data)
			r.skip(t)
			cells = append(cells, cell{c.Viewer, row, int32(i), from, len(data) - len(r.data)})
		}
		if err := r.finish(); err != nil {
			return nil, within(strconv.Quote(c.Name), err)
		}
	}
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Or(cmp.Compare(a.viewer, b.viewer), cmp.Compare(a.row, b.row)) })
	return cells, nil
}

// visit migrates the values of one row, and returns its kind afterwards.
func (m *columnMigration) visit(viewer, row int32, cells []cell) (string, error) {
	s := snapshot.Stored{Values: make(map[string]map[string]any, len(cells))}
	if row != snapshot.Global {
		s.Kind = m.world.Entities[row].Kind
	}
	m.structs = 0
	for _, c := range cells {
		column := &m.doc.Columns[c.column]
		r := newReader(column.Values[c.from:c.to])
		if s.Values[column.Name] = m.looseFields(&r, m.types[c.column]); r.err != nil {
			return "", within(strconv.Quote(column.Name), r.err)
		}
	}
	if err := m.runMigrations(&s); err != nil {
		if row != snapshot.Global {
			id := m.world.Entities[row].ID
			err = fmt.Errorf("the entity %d.%d: %w", id.Index, id.Generation, err)
		}
		return "", err
	}
	for _, name := range slices.Sorted(maps.Keys(s.Values)) {
		if err := m.add(columnKey{name, viewer}, row, s.Values[name]); err != nil {
			return "", err
		}
	}
	return s.Kind, nil
}

func (m *columnMigration) add(key columnKey, row int32, fields map[string]any) error {
	t := m.shape.Columns[key.name]
	if t == nil {
		m.drop(loss{what: "component", name: key.name})
		return nil
	}
	at, ok := m.built[key]
	if !ok {
		at, m.built[key] = len(m.values), len(m.values)
		m.values = append(m.values, reflect.New(reflect.SliceOf(t)).Elem())
		m.world.Columns = append(m.world.Columns, snapshot.Column{Name: key.name, Viewer: key.viewer})
	}
	c, column, values := compile(m.shape, t), &m.world.Columns[at], m.values[at]
	column.Rows = append(column.Rows, row)
	values.Grow(1)
	values.SetLen(len(column.Rows))
	return m.assignFields(key.name, c.codec, c.nth(values.UnsafePointer(), len(column.Rows)-1), fields)
}
