package schema

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/typo"
)

// This file works out what a mistaken declaration was meant to say.

func identifiers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}

// malformed reports whether a struct tag was meant for us, but is one that
// reflect passes over in silence, in whole or in part.
func malformed(tag reflect.StructTag) bool {
	meant := 0
	for i, piece := range strings.Split(string(tag), `"`) {
		for _, word := range identifiers(piece) {
			if i%2 == 0 && strings.EqualFold(word, "net") { // outside quotes
				meant++
			}
		}
	}
	if _, found := tag.Lookup("net"); found {
		return meant > 1
	}
	bare, err := parseTag(strings.Trim(string(tag), `"`))
	return meant > 0 || err == nil && len(bare) > 0
}

// runsTogether reports whether one part of a tag holds several options.
func runsTogether(part string) bool {
	pieces := strings.FieldsFunc(part, func(r rune) bool { return strings.ContainsRune(" \t;|", r) })
	return len(pieces) > 1 && slices.ContainsFunc(pieces[1:], func(piece string) bool {
		name, _, _ := strings.Cut(piece, "=")
		return optionExamples[name[strings.LastIndexByte(name, '.')+1:]] != ""
	})
}

// synonyms holds what other libraries call our options.
var synonyms = map[string]string{
	"min": "range", "precision": "step", "resolution": "step", "owner": "to",
	"len": "max", "length": "max", "maxlen": "max", "size": "max",
	"lerp": "smooth", "interp": "smooth", "interpolate": "smooth", "interpolated": "smooth", "latch": "press", "trigger": "press",
}

func suggest(unknown string) string {
	typed := ""
	if all := identifiers(strings.ToLower(unknown)); len(all) > 0 {
		typed = all[0]
	}
	if typed == "net" {
		return "write only what stands between the quotes of a tag, like range=0..100"
	}
	if name, ok := synonyms[typed]; ok {
		typed = name
	}
	names := slices.Sorted(maps.Keys(optionExamples))
	nearest := slices.MinFunc(names, func(a, b string) int { return typo.Distance(typed, a) - typo.Distance(typed, b) })
	letters := func(s string) []byte { return slices.Sorted(slices.Values([]byte(s))) }
	if typo.Distance(typed, nearest) <= len(nearest)/3+len(nearest)/5 || slices.Equal(letters(typed), letters(nearest)) {
		return "did you mean " + optionExamples[nearest] + "?"
	}
	return "the options are " + strings.Join(names, ", ")
}

// unclaimed describes an option that t has no use for.
func (o options) unclaimed(t *Type) error {
	option, mend := slices.Min(slices.Collect(maps.Keys(o))), "remove it"
	switch t.Kind {
	case Int, Uint:
		mend = "an integer takes range, like range=0..100, or bits"
	case Quantized, Float32, Float64, Vec2, Vec3:
		mend = "it takes a range with bits or step, like range=0..100,bits=16"
	case Angle, Unit2, Unit3, Quat:
		mend = fmt.Sprintf("as a whole %s it takes only bits and delta", kindNames[t.Kind])
	case String, Bytes:
		mend = "limit its bytes with max, like max=32"
	case Codec:
		mend = "it is sent through its MarshalBinary, and takes only max"
	case Struct:
		mend = "tag the fields inside it"
		for _, known := range []any{geom.Vec2{}, geom.Vec3{}, geom.Quat{}} {
			if t.goType.ConvertibleTo(reflect.TypeOf(known)) {
				mend = fmt.Sprintf("use %T itself, or an alias like `type Mine = %[1]T`", known)
			}
		}
	}
	return fmt.Errorf("%s does not apply to %v; %s", option, t.goType, mend)
}

func cannotSend(goType reflect.Type) error {
	mend := "hold plain data instead"
	switch goType.Kind() {
	case reflect.Pointer:
		mend = fmt.Sprintf("hold the %v itself or an Entity", goType.Elem())
	case reflect.Interface:
		mend = "hold a concrete type, or one component for each case"
	}
	return fmt.Errorf(`%v cannot be sent; %s, or tag the field net:"-"`, goType, mend)
}
