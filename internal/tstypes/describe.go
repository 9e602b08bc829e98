package tstypes

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/schema"
)

// describe returns a field's doc comment: what it holds, and how it travels where that is not as its struct does.
func describe(f schema.Field, outer schema.Direction) string {
	var sentences []string
	add := func(applies bool, sentence string) {
		if applies {
			sentences = append(sentences, strings.ToUpper(sentence[:1])+sentence[1:]+".")
		}
	}
	holds := limits(f.Type)
	add(holds != "", holds)
	add(f.Role == schema.Position, "the entity's position")
	add(f.Role == schema.Rotation, "the entity's rotation")
	add(f.Smooth, "views blend it")
	add(f.Press, "true for one tick at each press")
	add(f.FromOwner && !outer.FromOwner, "the owner's client writes it")
	add(f.Audience != schema.Everyone && f.Audience != outer.Audience, audiences[f.Audience])
	add(f.Once && !outer.Once, "it keeps its first value")
	return strings.Join(sentences, " ")
}

var audiences = [schema.Audiences]string{
	schema.Owner:  "only the owner has it",
	schema.Team:   "only the owner and the entity's team have it",
	schema.Others: "only those outside the entity's team have it",
}

// limits says which values a type holds, or "" if its TypeScript says it all.
func limits(t *schema.Type) string {
	switch t.Kind {
	case schema.Int, schema.Uint:
		least, most := bounds(t)
		return fmt.Sprintf("an integer from %v to %v", least, most)
	case schema.Quantized:
		return fmt.Sprintf("from %v to %v, in steps of %.3g", t.Lo, t.Hi, (t.Hi-t.Lo)/float64(t.Span))
	case schema.Float32:
		return "a 32-bit float"
	case schema.Angle:
		return "radians, from -π to π"
	case schema.Unit2, schema.Unit3:
		return "of length 1"
	case schema.Const:
		return fmt.Sprintf(`the name of an entry of %s, or ""`, identifier(t.Name))
	case schema.String:
		return fmt.Sprintf("at most %d bytes of UTF-8", t.Len)
	case schema.Bytes:
		return fmt.Sprintf("at most %d bytes", t.Len)
	case schema.Codec:
		return fmt.Sprintf("the binary form of %s, in at most %d bytes", identifier(t.Name), t.Len)
	case schema.Array:
		return fmt.Sprintf("exactly %d items", t.Len) + part("each", t.Elem)
	case schema.Slice:
		return fmt.Sprintf("at most %d items", t.Len) + part("each", t.Elem)
	case schema.Map:
		return fmt.Sprintf("at most %d entries", t.Len) + part("each key", t.Key) + part("each value", t.Elem)
	case schema.Vec2, schema.Vec3:
		return axes(t)
	default:
		return ""
	}
}

func part(which string, t *schema.Type) string {
	if holds := limits(t); holds != "" {
		return "; " + which + " is " + holds
	}
	return ""
}

func axes(t *schema.Type) string {
	var each []string
	for _, f := range t.Fields {
		each = append(each, limits(f.Type))
	}
	if len(slices.Compact(slices.Clone(each))) == 1 {
		return each[0] + ", on each axis"
	}
	for i := range each {
		each[i] += ", on " + "XYZ"[i:i+1]
	}
	return strings.Join(each, "; ")
}

func bounds(t *schema.Type) (least, most *big.Int) {
	least = new(big.Int).SetUint64(t.Min)
	if t.Kind == schema.Int {
		least.SetInt64(int64(t.Min))
	}
	return least, new(big.Int).Add(least, new(big.Int).SetUint64(t.Span))
}
