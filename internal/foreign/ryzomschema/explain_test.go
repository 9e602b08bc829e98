package ryzomschema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

func outline(fields []*trace.Field) string {
	var parts []string
	for _, f := range fields {
		if f.Value == nil {
			parts = append(parts, fmt.Sprintf("%s(%s)", f.Name, outline(f.Fields)))
		} else {
			parts = append(parts, strings.TrimSpace(fmt.Sprintf("%d+%d %s=%v %s", f.Bit, f.Bits, f.Name, f.Value, f.Note)))
		}
	}
	return strings.Join(parts, ", ")
}

func TestExplainPlacesEveryField(t *testing.T) {
	messages, err := ParseMessages("m.xml", []byte(`<m><leaf name="HELLO" format="u3 u16"/><leaf name="DB_UPD_PLR"/></m>`))
	if err != nil {
		t.Fatal(err)
	}
	db, err := ParseDatabase("d.xml", []byte(`<d><branch name="A" bank="PLR" atom="1"><leaf name="L" count="2" type="S4"/></branch></d>`))
	if err != nil {
		t.Fatal(err)
	}
	var update bitstream.Writer
	update.Bool(true)
	update.U32(7)
	db.WriteDelta(&update, [][]Entry{{{Leaf: 1, Value: -3}}})

	const prefix = "header(0+1 index=1 DB_UPD_PLR), 1+32 tick=7"
	for _, c := range []struct {
		db   *Database
		data []byte
		want string
	}{
		{db, []byte{0x50, 0, 0x90}, "HELLO 20 <nil>: header(0+1 index=0 HELLO), 1+3 u3=5, 4+16 u16=9"},
		{db, []byte{0x50}, "HELLO 4 at bit 4: the data ends too soon: header(0+1 index=0 HELLO), 1+3 u3=5"},
		{nil, update.Bytes(), "DB_UPD_PLR 33 <nil>: " + prefix},
		{db, update.Bytes(), "DB_UPD_PLR 56 <nil>: " + prefix + ", 33+16 changes=1, change(path(49+1 index=0 A), 50+2 mask=01 first leaf first, 52+4 A:L1=-3)"},
	} {
		var fields trace.Trace
		name, bits, err := Explain(&fields, messages, c.db, c.data)
		if got := fmt.Sprintf("%s %d %v: %s", name, bits, err, outline(fields.Fields())); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}
