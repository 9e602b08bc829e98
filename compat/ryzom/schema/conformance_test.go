package schema

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/internal/vectors"
	"github.com/tickwire/tickwire/internal/foreign/ryzomschema"
)

// cached parses each schema once, however many cases name it.
func cached[T any](file string, parse func(string, []byte) (*T, error)) func(*testing.T, vectors.Case) *T {
	seen := map[[2]string]*T{}
	return func(t *testing.T, c vectors.Case) *T {
		t.Helper()
		key := [2]string{c.XML, c.Schema}
		if seen[key] == nil {
			parsed, err := parse(file, c.SchemaText(t, file))
			check(t, err)
			seen[key] = parsed
		}
		return seen[key]
	}
}

var (
	messagesOf = cached("msg.xml", ParseMessages)
	databaseOf = cached("database.xml", ParseDatabase)
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantEncoding(t *testing.T, w *bitstream.Writer, c vectors.Case) {
	t.Helper()
	if !bytes.Equal(w.Bytes(), c.Hex) || w.Len() != c.Bits {
		t.Errorf("wrote %x (%d bits), want %x (%d)", w.Bytes(), w.Len(), c.Hex, c.Bits)
	}
}

func TestConformanceMessage(t *testing.T) {
	vectors.Run(t, "message", func(t *testing.T, c vectors.Case) {
		var v struct {
			Message    string
			HeaderBits int `json:"header_bits"`
			Fields     []vectors.Field
		}
		c.Decode(t, &v)
		s := messagesOf(t, c)
		var want []any
		for _, f := range v.Fields {
			value := f.Go(t)
			if f.Type == "bits" {
				value = uint32(value.(uint64))
			}
			want = append(want, value)
		}

		var w bitstream.Writer
		check(t, s.Write(&w, v.Message, want...))
		wantEncoding(t, &w, c)

		m, err := s.Decode(c.Hex)
		check(t, err)
		got, err := m.Fields()
		check(t, err)
		if m.Name != v.Message || m.Body().Offset() != v.HeaderBits || !slices.EqualFunc(got, want, vectors.Same) {
			t.Errorf("read %s (%d bits) %v, want %s (%d) %v", m.Name, m.Body().Offset(), got, v.Message, v.HeaderBits, want)
		}
	})
}

func TestConformanceBadMessage(t *testing.T) {
	vectors.Run(t, "bad_message", func(t *testing.T, c vectors.Case) {
		var v struct{ Error string }
		c.Decode(t, &v)
		m, err := messagesOf(t, c).Decode(c.Hex)
		switch {
		case err == nil:
			t.Errorf("read %s, want the error %q", m.Name, v.Error)
		case v.Error == "truncated" && errors.Is(err, bitstream.ErrTruncated):
		case v.Error == "index" && strings.Contains(err.Error(), "is out of range"):
		default:
			t.Errorf("got %v, want the error %q", err, v.Error)
		}
	})
}

type deltaCase struct {
	Message string
	Tick    uint32
	Bank    Bank
	Changes [][]struct {
		Path  string
		Value int64 `json:",string"`
	}
}

// entries are the case's changes in wire order, for the encoder below Values, which chooses its own.
func (v deltaCase) entries(t *testing.T, d *Database) (changes [][]ryzomschema.Entry) {
	for _, change := range v.Changes {
		var entries []ryzomschema.Entry
		for _, e := range change {
			leaf, err := d.tree.Find(e.Path)
			check(t, err)
			check(t, leaf.Check(e.Value))
			entries = append(entries, ryzomschema.Entry{Leaf: leaf.ID, Value: e.Value})
		}
		changes = append(changes, entries)
	}
	return changes
}

// wantApplied applies the case to leaves that all hold other values, so each must be reported.
func (v deltaCase) wantApplied(t *testing.T, d *Database, apply func(*Values) ([]Change, error)) {
	values, held := d.NewValues(), map[string]int64{}
	var want []Change
	for _, e := range slices.Concat(v.Changes...) {
		if _, ok := held[e.Path]; !ok {
			leaf, err := d.tree.Find(e.Path)
			check(t, err)
			held[e.Path], values.banks[leaf.Bank].leaves[leaf.ID] = ^e.Value, leafValue{value: ^e.Value}
		}
		if held[e.Path] != e.Value {
			want = append(want, Change{e.Path, held[e.Path], e.Value})
		}
		held[e.Path] = e.Value
	}
	got, err := apply(values)
	check(t, err)
	if !slices.Equal(got, want) {
		t.Errorf("applied %v, want %v", got, want)
	}
}

func TestConformanceDelta(t *testing.T) {
	vectors.Run(t, "db_delta", func(t *testing.T, c vectors.Case) {
		var v deltaCase
		c.Decode(t, &v)
		d := databaseOf(t, c)

		var w bitstream.Writer
		d.tree.WriteDelta(&w, v.entries(t, d))
		wantEncoding(t, &w, c)

		r := bitstream.NewReader(c.Hex)
		v.wantApplied(t, d, func(values *Values) ([]Change, error) { return values.ApplyDelta(r, v.Bank, 0) })
		if r.Offset() != c.Bits {
			t.Errorf("read %d bits, want %d", r.Offset(), c.Bits)
		}
	})
}

func TestConformanceDatabaseMessage(t *testing.T) {
	vectors.Run(t, "db_message", func(t *testing.T, c vectors.Case) {
		var v deltaCase
		c.Decode(t, &v)
		d := databaseOf(t, c)
		s := messagesOf(t, vectors.Case{Schema: c.Schema}) // a text in the case is the database's

		w, err := startMessage(s, v.Bank, v.Tick, v.Message, v.Message)
		check(t, err)
		if v.Message != ryzomschema.ResetBank {
			d.tree.WriteDelta(w, v.entries(t, d))
			if c.Bits > w.Len() { // a case may stop before a guild's inventory
				endMessage(w, v.Bank, v.Tick)
			}
		}
		wantEncoding(t, w, c)

		m, err := s.Decode(c.Hex)
		check(t, err)
		if tick, bank := ryzomschema.ReadPrefix(m.Body(), nil, m.Name); m.Name != v.Message || tick != v.Tick || Bank(bank) != v.Bank {
			t.Errorf("read %s at tick %d for bank %d", m.Name, tick, bank)
		}
		v.wantApplied(t, d, func(values *Values) ([]Change, error) { return values.Apply(m) })
	})
}

// The cases are only a sample: every name in the games' schemas must lead back to itself.
func TestConformanceWholeSchemas(t *testing.T) {
	seen := map[any]bool{}
	for _, c := range vectors.Load(t, "message") {
		if s := messagesOf(t, c); !seen[s] {
			seen[s] = true
			wantHeadersToReturn(t, s)
		}
	}
	for _, c := range vectors.Load(t, "db_delta") {
		if d := databaseOf(t, c); !seen[d] && c.XML == "" {
			seen[d] = true
			for id := range d.tree.Leaves() {
				if leaf, err := d.tree.Find(d.tree.Path(id)); err != nil || leaf != d.tree.Leaf(id) {
					t.Fatalf("%s: %s leads to %+v, not leaf %d: %v", c.Name, d.tree.Path(id), leaf, id, err)
				}
			}
		}
	}
}
