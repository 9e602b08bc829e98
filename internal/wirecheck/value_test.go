package wirecheck

import "math"

// A decoded value is a bool, int64, uint64, float64, string, id, []any, map[any]any or fields.
// Bytes are a string, a constant is its name, and a direction is a []float64.
type fields = map[string]any

// tables holds the names of each table's constants, by id.
type tables map[string][]string

// assemble builds a value from its leaves in flattened order, and leaves out those that are nil.
func assemble(t *typ, next func(*typ) any) any {
	if t.isLeaf() {
		return next(t)
	}
	items, named := []any{}, fields{}
	for _, member := range t.members {
		if value := assemble(member, next); value != nil {
			items, named[member.name] = append(items, value), value
		}
	}
	switch {
	case len(items) == 0 && len(t.members) > 0:
		return nil
	case t.kind == kArray:
		return items
	}
	return named
}

func (l *layout) fromLeaves(leaves []any) fields {
	i := -1
	value, _ := assemble(l.typ, func(*typ) any { i++; return leaves[i] }).(fields)
	return value
}

func (ts tables) readValue(s *stream, l *layout) fields {
	leaves := make([]any, len(l.leaves))
	for _, p := range l.parts {
		for _, i := range p.leaves {
			leaves[i] = ts.readLeaf(s, l.leaves[i])
		}
	}
	return l.fromLeaves(leaves)
}

// putValue writes the fields that value has, of a flat struct of strings and single words.
func (s *stream) putValue(l *layout, value fields) *stream {
	for _, p := range l.parts {
		for _, i := range p.leaves {
			switch t := l.leaves[i]; v := value[t.name].(type) {
			case nil:
			case string:
				s.putText(v)
			default:
				s.put(t.word(v), t.words[0].bits)
			}
		}
	}
	return s
}

// word encodes a Bool, Int, Quantised, Float32 or Angle.
func (t *typ) word(value any) int {
	switch v, _ := value.(float64); t.kind {
	case kBool:
		return map[any]int{true: 1}[value]
	case kInt:
		return int(uint64(value.(int64)) - t.min)
	case kFloat32:
		return int(math.Float32bits(float32(v)))
	case kAngle:
		return int(math.Floor(v*(float64(int(1)<<t.bits)/(2*math.Pi))+0.5)) & (1<<t.bits - 1)
	default:
		return int(math.Floor((v-t.base())*(float64(t.steps)/(t.hi-t.lo)) + 0.5))
	}
}

func (t *typ) base() float64 {
	z := -t.lo * (float64(t.steps) / (t.hi - t.lo))
	if t.lo < 0 && t.hi >= 0 && z > 0.5 && math.Abs(z-math.Round(z)) < 1e-5 {
		return -math.Round(z) * (t.hi - t.lo) / float64(t.steps)
	}
	return t.lo
}

func divide(v []float64, by float64) []float64 {
	for i := range v {
		v[i] /= by
	}
	return v
}

func (ts tables) readLeaf(s *stream, t *typ) any {
	var w [4]int
	for i, word := range t.words {
		w[i] = s.u(word.bits)
	}
	a, wide, m := w[0], uint64(w[0])+uint64(w[1])<<32, 1<<t.bits-2
	unit := func(w int) float64 { return float64(min(w, m))/float64(m/2) - 1 }
	angle := float64(signed(a, t.bits)) / (float64(m+2) / (2 * math.Pi))
	next := func(t *typ) any { return ts.readLeaf(s, t) }
	switch t.kind {
	case kBool:
		return a == 1
	case kInt:
		return int64(t.min + min(wide, t.span))
	case kUint:
		return t.min + min(wide, t.span)
	case kQuantised:
		return t.base() + float64(min(a, t.steps))*(t.hi-t.lo)/float64(t.steps)
	case kFloat32:
		return float64(math.Float32frombits(uint32(a)))
	case kFloat64:
		return math.Float64frombits(wide)
	case kAngle:
		return angle
	case kUnit2:
		return []float64{math.Cos(angle), math.Sin(angle)}
	case kUnit3:
		x, y := unit(a), unit(w[1])
		z := 1 - math.Abs(x) - math.Abs(y)
		if z < 0 {
			x, y = math.Copysign(1-math.Abs(y), x), math.Copysign(1-math.Abs(x), y)
		}
		return divide([]float64{x, y, z}, math.Sqrt(x*x+y*y+z*z))
	case kQuaternion:
		q, rest := make([]float64, 4), 1.0
		for i := 1; i < 4; i++ {
			q[(a+i)%4] = unit(w[i]) / math.Sqrt2
			rest -= q[(a+i)%4] * q[(a+i)%4]
		}
		q[a] = math.Sqrt(max(rest, 0))
		return divide(q, math.Sqrt(1-min(rest, 0)))
	case kEntity:
		return id{a, w[1]}
	case kConstant:
		return ts[t.table][a]
	case kSlice:
		items := []any{}
		for s.bit() {
			items = append(items, assemble(t.item, next))
		}
		return items
	case kMap:
		items := map[any]any{}
		for s.bit() {
			key := next(t.key)
			items[key] = assemble(t.item, next)
		}
		return items
	}
	return s.text()
}
