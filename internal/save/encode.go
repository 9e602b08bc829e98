package save

import (
	"fmt"
	"reflect"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// Encode returns the same bytes for the same world. It refuses a world that [Decode] would,
// so that a good save is never replaced by one that does not open. The bytes have
// no checksum; [Seal] adds one.
func Encode(shape *snapshot.Shape, w *snapshot.World) ([]byte, error) {
	if err := validate(w); err != nil {
		return nil, fmt.Errorf("the world cannot be saved: %w", err)
	}
	doc := document{
		Version: formatVersion, Migrations: uint64(len(shape.Migrations)),
		Tick: w.Tick, Seed: w.Seed, OwnSeed: w.OwnSeed, Generations: packGenerations(w.Generations),
	}
	doc.Entities, doc.Kinds = packEntities(w.Entities)
	for _, p := range w.Players {
		doc.Players = append(doc.Players, storePlayer(p))
	}
	for _, c := range w.Columns {
		description, values, err := packValues(shape, c.Name, shape.Columns[c.Name], c.Values, len(c.Rows))
		if err != nil {
			return nil, err
		}
		doc.Columns = append(doc.Columns, storedColumn{Name: c.Name, Viewer: c.Viewer, Type: description, Rows: packRows(c.Rows), Values: values})
	}
	for _, t := range w.Tables {
		description, values, err := packValues(shape, t.Name, shape.Tables[t.Name], t.Values, len(t.Names))
		if err != nil {
			return nil, err
		}
		doc.Tables = append(doc.Tables, storedTable{Name: t.Name, Type: description, Names: storeNames(t.Names), Values: values})
	}
	return toCBOR.Marshal(&doc)
}

func packValues(shape *snapshot.Shape, name string, t reflect.Type, values any, n int) (description, data []byte, err error) {
	if t == nil {
		return nil, nil, fmt.Errorf("%s is not declared in the game", name)
	}
	c := compile(shape, t)
	if err := c.check(name); err != nil {
		return nil, nil, err
	}
	if values == nil && n == 0 {
		return c.description, []byte{}, nil
	}
	slice := reflect.ValueOf(values)
	if slice.Kind() != reflect.Slice || slice.Type().Elem() != t || slice.Len() != n {
		return nil, nil, fmt.Errorf("%s needs a slice of %d %v, which its %T is not", name, n, t, values)
	}
	w, first := writer{data: make([]byte, 0, n*int(min(c.size, 32)))}, slice.UnsafePointer()
	for i := range n {
		if w.value(c.codec, c.nth(first, i)); w.err != nil {
			return nil, nil, within(name, w.err)
		}
	}
	return c.description, w.data, nil
}
