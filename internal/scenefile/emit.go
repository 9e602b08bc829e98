package scenefile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire/internal/value"
)

const (
	lineWidth = 120
	// maxKey is under the 1,024 characters that YAML allows a key without a question mark before it.
	maxKey = 1000
)

type (
	// block is fields that have a line each, even if they would fit on one.
	block fields
	// entityList is written with a dash for each, and a line for each of its keys.
	entityList []fields
)

// emitter writes YAML. The library's own cannot keep short things on one line, and takes far longer.
type emitter struct {
	text []byte
}

func (e *emitter) indent(depth int) {
	for range depth {
		e.text = append(e.text, "  "...)
	}
}

// fields writes a line for each. With dashed, the first is on a line that has been started.
func (e *emitter) fields(all fields, depth int, dashed bool) {
	for i, f := range all {
		start := len(e.text)
		if i > 0 || !dashed {
			e.indent(depth)
		} else {
			start -= 2 * depth
		}
		e.flow(f.key)
		e.text = append(e.text, ':')
		e.value(f.value, depth, start)
	}
}

// value ends a line that began at start.
func (e *emitter) value(written any, depth, start int) {
	end := len(e.text)
	switch v := written.(type) {
	case block:
		e.text = append(e.text, '\n')
		e.fields(fields(v), depth+1, false)
		return
	case entityList:
		e.entities(v, depth+1)
		return
	}
	e.text = append(e.text, ' ')
	e.flow(written)
	inner, _ := written.(fields)
	items, _ := written.([]any)
	switch {
	case len(e.text)-start <= lineWidth:
	case len(inner) > 0 && !slices.ContainsFunc(inner, func(f field) bool { return hasLongForm(f.key) }):
		e.text = append(e.text[:end], '\n')
		e.fields(inner, depth+1, false)
		return
	case len(items) > 0:
		e.text = append(e.text[:end], '\n')
		for _, item := range items {
			start = len(e.text)
			e.indent(depth + 1)
			e.text = append(e.text, '-')
			e.value(item, depth+1, start)
		}
		return
	}
	e.text = append(e.text, '\n')
}

func (e *emitter) entities(list entityList, depth int) {
	if len(list) == 0 {
		e.text = append(e.text, " []"...)
	}
	e.text = append(e.text, '\n')
	for _, entry := range list {
		e.indent(depth)
		if e.text = append(e.text, "- "...); len(entry) == 0 {
			e.text = append(e.text, "{}\n"...)
		}
		e.fields(entry, depth+1, true)
	}
}

func hasLongForm(key string) bool { return len(key) > maxKey/4 && len(strconv.Quote(key)) > maxKey }

// flow writes a value on one line.
func (e *emitter) flow(written any) {
	switch v := written.(type) {
	case nil:
		e.text = append(e.text, "null"...)
	case float64:
		e.text = append(e.text, value.FormatFloat(v)...)
	case string:
		if isPlain(v) {
			e.text = append(e.text, v...)
		} else {
			e.text = strconv.AppendQuote(e.text, v) // YAML has all of Go's escapes
		}
	case []any:
		e.text = append(e.text, '[')
		for i, item := range v {
			e.comma(i)
			e.flow(item)
		}
		e.text = append(e.text, ']')
	case fields:
		e.text = append(e.text, '{')
		for i, f := range v {
			if e.comma(i); hasLongForm(f.key) {
				e.text = append(e.text, "? "...)
			}
			e.flow(f.key)
			e.text = append(e.text, ": "...)
			e.flow(f.value)
		}
		e.text = append(e.text, '}')
	default:
		e.text = fmt.Append(e.text, v)
	}
}

func (e *emitter) comma(i int) {
	if i > 0 {
		e.text = append(e.text, ", "...)
	}
}

var keywords = []string{"null", "true", "false", "yes", "no", "on", "off"}

// isPlain reports whether text needs no quotes: it is words, or a number with a unit.
func isPlain(text string) bool {
	if text == "" || text[len(text)-1] == ' ' || len(text) <= 5 && slices.Contains(keywords, strings.ToLower(text)) {
		return false
	}
	if unit := strings.TrimLeft(text, "-.0123456789"); unit != text {
		return slices.Contains([]string{"deg", "s", "ms"}, unit) && !strings.HasPrefix(text, "--") && !strings.HasPrefix(text, ".")
	}
	for i, r := range text {
		if !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune(" _-.", r)) {
			return false
		}
	}
	return true
}
