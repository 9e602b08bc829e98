package tstypes

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// member is a property of an object type.
type member struct {
	name, value, doc string
	optional         bool
}

// object leaves out a member whose name is taken, which only a faulty server can cause.
func object(members []member) string {
	if len(members) == 0 {
		return "{}"
	}
	var out strings.Builder
	taken := map[string]bool{}
	for _, m := range members {
		key := m.name
		if key != identifier(key) {
			key = quote(key)
		}
		if taken[key] {
			continue
		}
		if taken[key] = true; m.optional {
			key += "?"
		}
		if m.doc != "" {
			fmt.Fprintf(&out, "  /** %s */\n", m.doc)
		}
		fmt.Fprintf(&out, "  %s: %s;\n", key, strings.ReplaceAll(m.value, "\n", "\n  "))
	}
	return "{\n" + out.String() + "}"
}

// visible letters are safe in identifiers, and show as what they are in a terminal.
func visibleLetter(r rune) bool {
	return unicode.IsLetter(r) && !unicode.In(r, unicode.Pattern_Syntax, unicode.Other_Default_Ignorable_Code_Point)
}

// identifier keeps what it can of a name: Pair[int,string] becomes Pair_int_string.
func identifier(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r != '_' && (r < '0' || r > '9') && !visibleLetter(r) })
	name = strings.Join(words, "_")
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

// quote returns a string literal. Bytes that are not UTF-8 become U+FFFD, as they do in clients.
func quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r >= ' ' && r <= '~' || visibleLetter(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, `\u{%x}`, r)
		}
	}
	return `"` + out.String() + `"`
}

// reserved are the words that cannot name a type, and the names that the module uses.
var reserved = strings.Fields(`
	abstract any arguments as asserts async await bigint boolean break case catch class const continue debugger declare
	default delete do else enum eval export extends false finally for function globalThis if implements import in infer
	instanceof interface intrinsic is keyof let module namespace never new null number object out package private protected
	public readonly return satisfies static string super switch symbol this throw true try type typeof undefined unique
	unknown var void while with yield
	Array Color EntityId Game GameTypes Map Quat Record Uint8Array Vec2 Vec3`)

// names counts how often each name has been wanted.
type names map[string]int

// take returns a type's name that is not yet in use.
func (n names) take(goName string) string {
	base := identifier(goName)
	if slices.Contains(reserved, base) {
		base += "_"
	}
	name := base
	for n[name] > 0 {
		n[base]++
		name = base + strconv.Itoa(n[base])
	}
	n[name] = 1
	return name
}
