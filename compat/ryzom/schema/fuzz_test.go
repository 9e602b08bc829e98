package schema

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/internal/vectors"
	"github.com/tickwire/tickwire/internal/foreign/ryzomschema"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

func FuzzMessagesXML(f *testing.F) {
	f.Add(sampleMessagesXML)
	f.Add([]byte(`<m><leaf name="A" format="u3s"/><branch name="B"><leaf name="C"/></branch></m>`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if s, err := ParseMessages("m.xml", text); err == nil {
			wantHeadersToReturn(t, s)
		} else if !strings.HasPrefix(err.Error(), "m.xml:") {
			t.Fatalf("the error has no file: %v", err)
		}
	})
}

func FuzzDatabaseXML(f *testing.F) {
	f.Add(sampleDatabaseXML, []byte{0, 1, 0, 1, 2, 3})
	f.Add([]byte(`<d><branch count="9" bank="PLR" atom="1"><branch count="3"/><leaf count="5" type="S3"/></branch></d>`), []byte{0, 1, 0x1f, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, text, delta []byte) {
		d, err := ParseDatabase("d.xml", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "d.xml:") {
				t.Fatalf("the error has no file: %v", err)
			}
			return
		}
		for id := 0; id < d.tree.Leaves(); id += 1 + d.tree.Leaves()/16 {
			var w bitstream.Writer
			want := []ryzomschema.Entry{{Leaf: id}}
			d.tree.WriteDelta(&w, [][]ryzomschema.Entry{want})
			if got := d.tree.ReadDelta(bitstream.NewReader(w.Bytes()), nil, d.tree.Leaf(id).Bank); !slices.Equal(got, want) {
				t.Fatalf("%s came back as %v", d.tree.Path(id), got)
			}
		}
		if changes, err := d.NewValues().ApplyDelta(bitstream.NewReader(delta), Player, 0); err != nil && changes != nil {
			t.Fatalf("a broken delta changed %v", changes)
		}
	})
}

func FuzzMessage(f *testing.F) {
	s := SampleMessages()
	f.Add(must(s.Encode("POSITION", 1, 2, 3, 4, 0.5)))
	f.Add(must(s.Encode("CHAT:HEARD", 1, "héllo")))
	f.Add(must(s.Encode("STRING:SET", 1, "text")))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := s.Decode(data)
		var fields []any
		if err == nil {
			fields, err = m.Fields()
		}
		if err != nil {
			if at, ok := errors.AsType[*bitstream.Error](err); !ok || at.Bit > 8*len(data) {
				t.Fatalf("the error has no place in the data: %v", err)
			}
			return
		}
		again := must(s.Decode(must(s.Encode(m.Name, fields...))))
		if got := must(again.Fields()); again.Name != m.Name || !slices.EqualFunc(got, fields, vectors.Same) {
			t.Fatalf("%s %v came back as %s %v", m.Name, fields, again.Name, got)
		}
	})
}

func FuzzDelta(f *testing.F) {
	s, d := SampleMessages(), SampleDatabase()
	server := d.NewValues()
	for path := range d.Paths() {
		check(f, server.Set(path, 3))
	}
	for bank := range Outpost + 1 {
		f.Add(must(server.Update(s, bank, 5)))
		f.Add(must(server.Reset(s, bank, 6)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := s.Decode(data)
		if err != nil || !ryzomschema.IsCarrier(m.Name) {
			return
		}
		client := d.NewValues()
		changes, err := client.Apply(m)
		if _, _, traced := ryzomschema.Explain(new(trace.Trace), s.tree, d.tree, data); (traced == nil) != (err == nil) {
			t.Fatalf("Apply gave %v, and a trace %v", err, traced)
		}
		// What arrived must be fit to send on.
		relay, last := d.NewValues(), d.NewValues()
		for _, c := range changes {
			check(t, relay.Set(c.Path, c.New))
		}
		for bank := range Outpost + 1 {
			apply(last, must(relay.Init(s, bank, 1)))
		}
		for path := range d.Paths() {
			if got, want := must(last.Get(path)), must(client.Get(path)); got != want && path != "SCREEN:ZOOM" {
				t.Fatalf("%s is %d, want %d", path, got, want)
			}
		}
	})
}
