// Package trace is how the decoders of foreign protocols say where each field lay.
// A gateway passes a nil *Trace, on which every method does nothing.
package trace

// A Field is a named run of bits. A group has Fields, and no Value.
type Field struct {
	Name  string
	Bit   int // from the start of what was decoded
	Bits  int
	Value any    // a bool, integer, float, string or []byte, or a slice of those
	Note  string // what the value means, such as a code's name

	Fields []*Field
}

// A Trace collects the fields of one packet.
type Trace struct {
	top  Field
	open []*Field
}

// Fields returns what has been read. A group that is still open ends with its last field.
func (t *Trace) Fields() []*Field {
	if t == nil {
		return nil
	}
	return t.top.Fields
}

// Add records that the bits from start up to end held value.
// It is generic so that a value is not boxed for a nil Trace.
func Add[T any](t *Trace, name string, start, end int, value T) {
	if t != nil {
		t.add(&Field{Name: name, Bit: start, Bits: end - start, Value: value})
	}
}

// Note explains the latest field, or the open group if that has none yet.
func (t *Trace) Note(text string) {
	if t == nil {
		return
	}
	f := t.group()
	if n := len(f.Fields); n > 0 {
		f = f.Fields[n-1]
	}
	f.Note = text
}

// Open starts a group, which holds the fields up to the matching Close.
func (t *Trace) Open(name string, start int) {
	if t != nil {
		f := &Field{Name: name, Bit: start}
		t.add(f)
		t.open = append(t.open, f)
	}
}

// Close ends the innermost group.
func (t *Trace) Close() {
	if t != nil && len(t.open) > 0 {
		t.open = t.open[:len(t.open)-1]
	}
}

func (t *Trace) group() *Field {
	if len(t.open) == 0 {
		return &t.top
	}
	return t.open[len(t.open)-1]
}

func (t *Trace) add(f *Field) {
	parent := t.group()
	parent.Fields = append(parent.Fields, f)
	for _, g := range t.open {
		g.Bits = max(g.Bits, f.Bit+f.Bits-g.Bit)
	}
}
