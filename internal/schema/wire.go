package schema

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/tickwire/tickwire/internal/bits"
)

const (
	// MaxListed bounds a game's components, its kinds, and its tables.
	MaxListed = 4096
	// maxTotalValues bounds the unrolled values in a whole schema, which a
	// client must hold before it has any say.
	maxTotalValues = 1 << 17
)

// Schema is all that a client needs to decode a game.
type Schema struct {
	Game       string
	Components []*Layout
	Kinds      []string
	Tables     []*Layout // of constants
	Inputs     []*Layout // none or one
	Events     []*Layout
	// Requests and Replies are in pairs.
	Requests, Replies []*Layout
	// EventLanes has each event's delivery, as its lane on the link.
	EventLanes []uint8
	// CommandLanes has one more than each command's lane, or zero for a free id.
	CommandLanes [256]uint8
	// Calls are never sent.
	Calls []Call
}

// Call is a function that a client in wasm offers its page.
type Call struct {
	Name         string
	Args, Result *Layout
	// Run has set fill in the arguments, and returns a pointer to the result.
	Run func(client any, set func(args unsafe.Pointer) error) (unsafe.Pointer, error)
}

var listNames = [...]string{"component", "table of constants", "input", "event", "request", "reply"}

func (s *Schema) lists() [len(listNames)]*[]*Layout {
	return [...]*[]*Layout{&s.Components, &s.Tables, &s.Inputs, &s.Events, &s.Requests, &s.Replies}
}

// Write appends the schema.
func (s *Schema) Write(w *bits.Writer) {
	w.Text(s.Game)
	for _, list := range s.lists() {
		w.Count(uint32(len(*list)))
		for _, l := range *list {
			w.Text(l.Name)
			l.Type.write(w)
		}
	}
	w.Count(uint32(len(s.Kinds)))
	for _, kind := range s.Kinds {
		w.Text(kind)
	}
	for _, lane := range s.EventLanes {
		w.Write(uint64(lane), 2)
	}
	for _, lane := range s.CommandLanes {
		w.Count(uint32(lane))
	}
}

func (t *Type) write(w *bits.Writer) {
	w.Write(uint64(t.Kind), 8)
	if t.Kind <= Quat {
		w.Write(uint64(t.Delta), 2)
	}
	switch t.Kind {
	case Int, Uint:
		w.Uint64(t.Min)
		w.Uint64(t.Span)
	case Quantized:
		w.Uint64(math.Float64bits(t.Lo))
		w.Uint64(math.Float64bits(t.Hi))
		w.Count(uint32(t.Span))
	case Angle, Unit2, Unit3, Quat:
		w.Count(uint32(t.Bits))
	case Const, Codec:
		w.Text(t.Name)
	case Struct, Vec2, Vec3, Color:
		w.Count(uint32(len(t.Fields)))
		for _, f := range t.Fields {
			w.Text(f.Name)
			w.Count(uint32(f.Audience))
			w.Bool(f.Once)
			w.Bool(f.FromOwner)
			w.Count(uint32(f.Role))
			w.Bool(f.Smooth)
			w.Bool(f.Press)
			f.Type.write(w)
		}
	}
	if t.Kind >= String && t.Kind <= Map {
		w.Count(uint32(t.Len))
	}
	for _, inner := range []*Type{t.Key, t.Elem} {
		if inner != nil {
			inner.write(w)
		}
	}
}

// Read decodes what Write wrote, and trusts none of it.
func Read(r *bits.Reader) (*Schema, error) {
	s := &Schema{Game: r.Text(MaxName)}
	types, total := typeReader{r, maxTotalValues}, int64(0)
	for _, list := range s.lists() {
		for range r.Count(MaxListed) {
			name, t := r.Text(MaxName), types.read(1, false)
			if !r.Failed() {
				_, values := t.measure()
				total += values
			}
			if types.left < 0 || total > maxTotalValues {
				return nil, fmt.Errorf("the schema holds more than %d values; use slices for large arrays", maxTotalValues)
			}
			if r.Failed() || t.Kind != Struct {
				return nil, errors.New("the schema is malformed")
			}
			l, err := newLayout(name, t)
			if err != nil {
				// Quoted, since it holds names that the peer chose.
				return nil, fmt.Errorf("the schema is malformed: %q", err.Error())
			}
			*list = append(*list, l)
		}
	}
	for range r.Count(MaxListed) {
		s.Kinds = append(s.Kinds, r.Text(MaxName))
	}
	for range s.Events {
		s.EventLanes = append(s.EventLanes, uint8(r.Read(2)))
	}
	for id := range s.CommandLanes {
		s.CommandLanes[id] = uint8(r.Count(4))
	}
	if r.Failed() || len(s.Inputs) > 1 || len(s.Requests) != len(s.Replies) {
		return nil, fmt.Errorf("the schema is malformed, has a name over %d bytes, or a list over %d items", MaxName, MaxListed)
	}
	return s, nil
}

// typeReader bounds the types in a schema before it holds them.
type typeReader struct {
	*bits.Reader
	left int
}

func (r *typeReader) read(depth int, inCollection bool) *Type {
	t := &Type{Kind: Kind(r.Read(8))}
	if r.left--; r.left < 0 || t.Kind >= kinds || depth > MaxDepth || r.Failed() {
		r.Fail()
		return &Type{}
	}
	if t.Kind <= Quat {
		t.Delta = Delta(r.Read(2))
	}
	valid := t.Delta < deltas
	switch t.Kind {
	case Int, Uint:
		t.Min, t.Span = r.Uint64(), r.Uint64()
	case Quantized:
		t.Lo, t.Hi = math.Float64frombits(r.Uint64()), math.Float64frombits(r.Uint64())
		t.Span = uint64(r.Count(math.MaxUint32))
		valid = valid && validBounds(t.Lo, t.Hi) && t.Span > 0
	case Angle, Unit2, Unit3, Quat:
		t.Bits = uint8(r.Count(maxAngleBits))
		valid = valid && t.Bits >= 2
	case Const, Codec:
		t.Name = r.Text(MaxName)
	case Struct, Vec2, Vec3, Color:
		valid = r.fields(t, depth, inCollection)
	}
	if t.Kind >= String && t.Kind <= Map {
		t.Len = int(r.Count(MaxSize))
	}
	if t.Kind == Map {
		t.Key = r.read(depth+1, true)
		valid = valid && t.Key.validKey()
	}
	if t.Kind >= Array && t.Kind <= Map {
		t.Elem = r.read(depth+1, true)
	}
	if !valid {
		r.Fail()
	}
	return t
}

func (r *typeReader) fields(t *Type, depth int, inCollection bool) (valid bool) {
	taken := map[string]bool{}
	for range r.Count(MaxValues) {
		f := Field{Name: r.Text(MaxName), Direction: Direction{Audience(r.Count(uint32(Audiences - 1))), r.Bool(), r.Bool()}}
		f.Role, f.Smooth, f.Press = Role(r.Count(uint32(roles-1))), r.Bool(), r.Bool()
		f.Type = r.read(depth+1, inCollection)
		if r.Failed() || taken[f.Name] || f.checkRole() != nil || !t.mayHold(f.Type.Kind) ||
			!f.isPlain() && (inCollection || t.Kind != Struct) {
			return false
		}
		t.Fields, taken[f.Name] = append(t.Fields, f), true
	}
	return t.Kind == Struct || len(t.Fields) == int(t.Kind-Vec2)+2
}

func (t *Type) mayHold(member Kind) bool {
	switch t.Kind {
	case Vec2, Vec3:
		return member == Quantized || member == Float32 || member == Angle
	case Color:
		return member == Uint
	default:
		return true
	}
}
