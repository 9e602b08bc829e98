package dissect

import (
	"encoding/hex"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// maxShown is how many of a field's bytes the text shows. JSON has them all.
	maxShown = 64
	// maxExact is the largest integer that every reader of JSON keeps. One beyond it is written as a string.
	maxExact = 1<<53 - 1
)

// appendValue writes bytes as hex, and any other slice or a struct, such as a vector, as a list.
func appendValue(b []byte, value any, asJSON bool) []byte {
	data, isBytes := value.([]byte)
	switch {
	case !isBytes:
		return appendReflected(b, reflect.ValueOf(value), asJSON)
	case asJSON:
		return append(hex.AppendEncode(append(b, '"'), data), '"')
	case len(data) == 0:
		return append(b, "no bytes"...)
	case len(data) > maxShown:
		return fmt.Appendf(b, "0x%x...", data[:maxShown])
	}
	return hex.AppendEncode(append(b, "0x"...), data)
}

func appendReflected(b []byte, v reflect.Value, asJSON bool) []byte {
	var exact bool
	start := len(b)
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return strconv.AppendBool(b, v.Bool())
	case kind == reflect.String && asJSON:
		return appendJSONString(b, v.String())
	case kind == reflect.String:
		return strconv.AppendQuote(b, v.String())
	case kind == reflect.Slice || kind == reflect.Array:
		return appendList(b, v.Len(), v.Index, asJSON)
	case kind == reflect.Struct:
		return appendList(b, v.NumField(), v.Field, asJSON)
	case kind == reflect.Interface:
		return appendReflected(b, v.Elem(), asJSON)
	case v.CanInt():
		b, exact = strconv.AppendInt(b, v.Int(), 10), v.Int() >= -maxExact && v.Int() <= maxExact
	case v.CanUint():
		b, exact = strconv.AppendUint(b, v.Uint(), 10), v.Uint() <= maxExact
	case v.CanFloat():
		b, exact = strconv.AppendFloat(b, v.Float(), 'g', -1, v.Type().Bits()), !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0)
	default:
		return append(b, "null"...)
	}
	if asJSON && !exact {
		return appendJSONString(b[:start], string(b[start:]))
	}
	return b
}

func appendList(b []byte, length int, item func(int) reflect.Value, asJSON bool) []byte {
	b = append(b, '[')
	for i := range length {
		if i > 0 && asJSON {
			b = append(b, ',')
		} else if i > 0 {
			b = append(b, ", "...)
		}
		b = appendReflected(b, item(i), asJSON)
	}
	return append(b, ']')
}

// appendEscaped adds text that may be a peer's, with nothing in it that a terminal would act on.
func appendEscaped(b []byte, text string) []byte {
	for _, c := range text {
		if strconv.IsPrint(c) {
			b = utf8.AppendRune(b, c)
		} else {
			quoted := strconv.QuoteRune(c)
			b = append(b, quoted[1:len(quoted)-1]...)
		}
	}
	return b
}

// appendJSONString escapes as much, since JSON is also read in terminals.
func appendJSONString(b []byte, text string) []byte {
	b = append(b, '"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			b = append(b, '\\', byte(c))
		case strconv.IsPrint(c):
			b = utf8.AppendRune(b, c)
		default:
			for _, unit := range utf16.AppendRune(nil, c) {
				b = fmt.Appendf(b, `\u%04x`, unit)
			}
		}
	}
	return append(b, '"')
}
