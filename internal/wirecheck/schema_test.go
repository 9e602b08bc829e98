package wirecheck

import (
	"math"
	"math/bits"
	"slices"
)

const (
	kBool, kInt, kUint, kQuantised, kFloat32, kFloat64, kAngle, kUnit2, kUnit3, kQuaternion = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9

	kEntity, kConstant, kString, kBytes, kCodec, kArray, kSlice, kMap, kStruct = 10, 11, 12, 13, 14, 15, 16, 17, 18

	deltaNone, deltaLast, deltaLinear = 0, 1, 2
)

type word struct{ bits, delta int }

type direction struct {
	audience        int
	once, fromOwner bool
}

type typ struct {
	direction          // as a field
	name        string // likewise
	smooth      bool   // likewise
	press       bool   // likewise
	kind        int
	min, span   uint64
	lo, hi      float64
	steps, bits int
	table       string
	words       []word // none for a blob
	key, item   *typ
	members     []*typ // of an array or a struct
}

func readType(s *stream) *typ {
	t, delta := &typ{kind: s.u(8)}, deltaNone
	if t.kind <= kQuaternion {
		delta = s.u(2)
	}
	switch t.kind {
	case kBool:
		t.words = []word{{1, deltaNone}}
	case kInt, kUint:
		t.min, t.span = uint64(s.u(64)), uint64(s.u(64))
		n := bits.Len64(t.span)
		if t.words = []word{{min(max(n, 1), 32), delta}}; n > 32 {
			t.words = append(t.words, word{n - 32, min(delta, deltaLast)})
		}
	case kQuantised:
		t.lo, t.hi, t.steps = math.Float64frombits(uint64(s.u(64))), math.Float64frombits(uint64(s.u(64))), s.count()
		t.words = []word{{bits.Len(uint(t.steps)), delta}}
	case kFloat32, kFloat64:
		t.words = []word{{32, deltaNone}, {32, delta}}[kFloat64-t.kind:]
	case kAngle, kUnit2, kUnit3, kQuaternion:
		t.bits = s.count()
		w := word{t.bits, delta}
		t.words = [][]word{{w}, {w}, {w, w}, {{2, deltaNone}, w, w, w}}[t.kind-kAngle]
	case kEntity:
		t.words = []word{{24, deltaNone}, {24, deltaNone}}
	case kConstant:
		t.table, t.words = s.text(), []word{{16, deltaNone}}
	case kString, kBytes:
		s.count()
	case kCodec:
		_, _ = s.text(), s.count()
	case kArray:
		length := s.count()
		t.members = slices.Repeat([]*typ{readType(s)}, length)
	case kSlice:
		_, t.item = s.count(), readType(s)
	case kMap:
		_, t.key, t.item = s.count(), readType(s), readType(s)
	default:
		for range s.count() {
			name, d, _ := s.text(), direction{s.count(), s.bit(), s.bit()}, s.count()
			smooth, press, field := s.bit(), s.bit(), readType(s)
			field.name, field.direction, field.smooth, field.press = name, d, smooth, press
			t.members = append(t.members, field)
		}
	}
	return t
}

func (t *typ) isLeaf() bool { return t.kind != kArray && t.kind < kStruct }

type part struct {
	direction
	leaves []int
	words  []word
}

// A layout is one of the schema's structs.
type layout struct {
	*typ
	leaves []*typ
	parts  []*part
}

func readLayout(s *stream) *layout {
	name, l := s.text(), &layout{typ: readType(s)}
	l.name = name
	l.flatten(l.typ, direction{}, map[direction]*part{})
	if slices.ContainsFunc(l.parts, func(p *part) bool { return p.fromOwner }) {
		l.parts = append(l.parts, &part{direction: direction{audience: 1}, words: []word{{16, deltaLast}}})
	}
	return l
}

func (l *layout) flatten(t *typ, d direction, newest map[direction]*part) {
	d = direction{max(d.audience, t.audience), d.once || t.once, d.fromOwner || t.fromOwner}
	for _, member := range t.members {
		l.flatten(member, d, newest)
	}
	if !t.isLeaf() {
		return
	}
	p := newest[d]
	if p == nil || t.words == nil || len(p.words)+len(t.words) > 8 {
		p = &part{direction: d}
		if l.parts = append(l.parts, p); t.words != nil {
			newest[d] = p
		}
	}
	p.leaves, p.words, l.leaves = append(p.leaves, len(l.leaves)), append(p.words, t.words...), append(l.leaves, t)
}
