package schema

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
)

// MaxWords is the most words in a part.
const MaxWords = 8

// Words holds a part's words.
type Words [MaxWords]uint32

// Layout is a struct's plan for the wire.
type Layout struct {
	Name  string
	Type  *Type
	Parts []*Part
	// Revision is the last of Parts if any is FromOwner, and otherwise nil.
	Revision *Part

	leaves int // in all parts
	roles  [roles]*leaf
	smooth []*leaf
	lossy  bool
	cloner cloner
}

// Part is the unit in which changes are tracked and sent: a few words, or one
// blob, with one audience.
type Part struct {
	Words    []Word // none for a blob
	MaxBytes int    // of a blob
	Direction

	leaves []leaf
}

// Direction says how a field travels.
type Direction struct {
	Audience Audience
	// Once fields keep the value of their first tick.
	Once bool
	// FromOwner fields are written by the owner's client.
	FromOwner bool
}

// within returns the direction of a field inside a struct that has outer.
func (d Direction) within(outer Direction) Direction {
	return Direction{cmp.Or(d.Audience, outer.Audience), d.Once || outer.Once, d.FromOwner || outer.FromOwner}
}

// RevisionBits is the width of the one word of a Revision part. It belongs to
// no field, and counts the times that the server has overridden the owner.
const RevisionBits = 16

// IsBlob reports whether the part holds a blob.
func (p *Part) IsBlob() bool { return len(p.Words) == 0 }

// leaf is a blob, or a fixed-size value that contains no other.
type leaf struct {
	offset   uintptr
	kind     Kind
	shortcut shortcut
	size     uint8 // of the Go value, for numbers
	word     uint8 // its first word in the part
	count    uint8 // of words
	// A Quantized value is lo plus its word over scale.
	lo, scale, steps, extent float64
	min, span                uint64

	t     *Type
	words []Word
	path  string
	order int // among the layout's leaves, as declared
	Direction
	smooth, press bool
	// key and elem are the leaves of one item of a slice or map.
	key, elem []leaf
}

func newLayout(name string, t *Type) (*Layout, error) {
	if len(name) > MaxName {
		return nil, fmt.Errorf("%s: %w", name, errLongName)
	}
	if err := t.checkSize(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	l := &Layout{Name: name, Type: t, cloner: planClone(t)}
	if err := l.checkFields(t, leaf{path: name}); err != nil {
		return nil, err
	}
	open := map[Direction]*Part{}
	for _, lf := range flatten(nil, t, leaf{path: name}) {
		part := open[lf.Direction]
		if part == nil || lf.count == 0 || len(part.Words)+int(lf.count) > MaxWords {
			part = &Part{Direction: lf.Direction}
			if l.Parts = append(l.Parts, part); lf.count > 0 {
				open[lf.Direction] = part
			} else {
				part.MaxBytes = lf.t.maxBlob()
			}
		}
		lf.word, lf.order = uint8(len(part.Words)), l.leaves
		l.leaves++
		part.Words = append(part.Words, lf.words...)
		part.leaves = append(part.leaves, lf)
	}
	for _, part := range l.Parts {
		for i := range part.leaves {
			lf := &part.leaves[i]
			if l.lossy = l.lossy || lf.count > 0 && lf.lossy(); lf.smooth {
				l.smooth = append(l.smooth, lf)
			}
		}
	}
	if slices.ContainsFunc(l.Parts, FromOwner) {
		counter := Type{Kind: Uint, Span: 1<<RevisionBits - 1, Delta: DeltaLast}
		l.Revision = &Part{Words: counter.words(), Direction: Direction{Audience: Owner}}
		l.Parts = append(l.Parts, l.Revision)
	}
	return l, nil
}

func (t *Type) maxBlob() int {
	if t.Elem == nil {
		return t.Len
	}
	size, _ := t.measure()
	return int(size / 8)
}

// maxForeignPath is the length from which a path in a schema from the wire
// stops growing, lest long names be copied for each item of an array.
const maxForeignPath = 64

// pathTo returns the path of a value inside the t at path.
func (t *Type) pathTo(path, separator, name string) string {
	if t.goType == nil && len(path) >= maxForeignPath {
		return path
	}
	return path + separator + name
}

// flatten appends the leaves of t, which is found where at says.
func flatten(leaves []leaf, t *Type, at leaf) []leaf {
	switch t.Kind {
	case Array:
		for i := range t.Len {
			item := at
			if item.path = t.pathTo(at.path, "[", strconv.Itoa(i)+"]"); t.goType != nil {
				item.offset += uintptr(i) * t.Elem.goType.Size()
			}
			leaves = flatten(leaves, t.Elem, item)
		}
		return leaves
	case Struct, Vec2, Vec3, Color:
		for _, f := range t.Fields {
			leaves = flatten(leaves, f.Type, leaf{
				offset: at.offset + f.offset, path: t.pathTo(at.path, ".", f.Name),
				Direction: f.within(at.Direction), smooth: at.smooth || f.Smooth, press: at.press || f.Press,
			})
		}
		return leaves
	case Slice, Map:
		if at.elem = flatten(nil, t.Elem, leaf{path: t.pathTo(at.path, "", "[]")}); t.Key != nil {
			at.key = flatten(nil, t.Key, leaf{path: t.pathTo(at.path, "", "[key]")})
		}
	case Quantized:
		at.lo, at.steps = t.Lo, float64(t.Span)
		at.extent = t.Hi - t.Lo
		at.scale = at.steps / at.extent
		// If a step falls on zero, rounding must not move it off.
		if zero := float64(-t.Lo * at.scale); t.Lo < 0 && t.Hi >= 0 && zero > 0.5 && math.Abs(zero-math.Round(zero)) < 1e-5 {
			at.lo = -math.Round(zero) * at.extent / at.steps
		}
	case Angle, Unit2:
		at.steps = float64(int(1) << t.Bits)
		at.scale = at.steps / (2 * math.Pi)
	case Unit3, Quat:
		at.steps = float64(int(1)<<t.Bits - 2)
	}
	if at.t, at.kind, at.min, at.span = t, t.Kind, t.Min, t.Span; t.Bits > 0 {
		at.span = 1<<t.Bits - 1
	}
	at.smooth, at.press = at.smooth && t.Kind.blends(), at.press && t.Kind == Bool
	if !t.isBlob() {
		at.words = t.words()
		if at.count = uint8(len(at.words)); t.goType != nil {
			at.size = uint8(t.goType.Size())
			at.shortcut = at.findShortcut()
		}
	}
	return append(leaves, at)
}

// checkFields finds the roles, and refuses directions that contradict each other.
func (l *Layout) checkFields(t *Type, outer leaf) error {
	for _, f := range t.Fields {
		at := leaf{
			offset: outer.offset + f.offset, kind: f.Type.Kind, t: f.Type,
			path: t.pathTo(outer.path, ".", f.Name), Direction: f.within(outer.Direction),
		}
		switch {
		case outer.Audience != Everyone && at.Audience != outer.Audience:
			return fmt.Errorf("%s: to=%v is inside a field tagged to=%v; keep one of them", at.path, at.Audience, outer.Audience)
		case at.FromOwner && (at.Once || at.Audience == Others):
			return fmt.Errorf("%s: from=owner does not go with once or to=others; remove one", at.path)
		}
		if f.Role != NoRole {
			if other := l.roles[f.Role]; other != nil {
				return fmt.Errorf("%s: %s has the same role; keep position and rotation on one field each", at.path, other.path)
			}
			if l.roles[f.Role] = &at; f.Type.goType != nil {
				at.size = uint8(f.Type.goType.Size())
			}
		}
		if err := l.checkFields(f.Type, at); err != nil {
			return err
		}
	}
	return nil
}

// Has reports whether a field has the role.
func (l *Layout) Has(role Role) bool { return l.roles[role] != nil }

// Position returns the position field of the Go value at p.
func (l *Layout) Position(p unsafe.Pointer) geom.Vec3 {
	at := l.roles[Position]
	if at.kind == Vec2 {
		return (*geom.Vec2)(unsafe.Add(p, at.offset)).Vec3()
	}
	return *(*geom.Vec3)(unsafe.Add(p, at.offset))
}

// Rotation returns the rotation field of the Go value at p. An angle turns
// about the Z axis.
func (l *Layout) Rotation(p unsafe.Pointer) geom.Quat {
	at := l.roles[Rotation]
	if at.kind == Quat {
		return *(*geom.Quat)(unsafe.Add(p, at.offset))
	}
	return geom.AxisAngle(geom.Vec3{Z: 1}, geom.Angle(at.loadFloat(unsafe.Add(p, at.offset))))
}

// PositionBytes returns the memory of the position field in the Go value at p.
func (l *Layout) PositionBytes(p unsafe.Pointer) []byte {
	return l.roles[Position].bytesAt(unsafe.Add(p, l.roles[Position].offset))
}

// Name lists the paths of the part's fields.
func (p *Part) Name() string {
	paths := make([]string, len(p.leaves))
	for i := range p.leaves {
		paths[i] = p.leaves[i].path
	}
	return strings.Join(paths, " or ")
}

// maxBits returns the most that Packer.WritePart can take.
func (p *Part) maxBits() (total int) {
	for i := range p.leaves {
		size, _ := p.leaves[i].t.measure()
		total += int(size)
	}
	return total
}

// Zero clears the part's fields in the Go value at base.
func (p *Part) Zero(base unsafe.Pointer) {
	for i := range p.leaves {
		lf := &p.leaves[i]
		if at := unsafe.Add(base, lf.offset); lf.count > 0 {
			clear(unsafe.Slice((*byte)(at), lf.size))
		} else {
			reflect.NewAt(lf.t.goType, at).Elem().SetZero()
		}
	}
}

// MaxBytes returns the most that the fields of the chosen parts take.
func (l *Layout) MaxBytes(chosen func(*Part) bool) int {
	total := 0
	for _, p := range l.Parts {
		if chosen(p) {
			total += p.maxBits()
		}
	}
	return (total + 7) / 8
}

// AnyPart chooses all parts.
func AnyPart(*Part) bool { return true }

// FromOwner chooses the parts that an owner writes.
func FromOwner(p *Part) bool { return p.FromOwner }
