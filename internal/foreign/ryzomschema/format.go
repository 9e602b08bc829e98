package ryzomschema

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// A Format is the fields that a format attribute lists.
type Format []field

type field struct {
	token string // in its one usual spelling
	kind  fieldKind
	bits  int
}

type fieldKind uint8

const (
	unusable fieldKind = iota
	boolean
	unsigned
	signed
	float
	text
	wideText
)

var formatToken = regexp.MustCompile(`[uU]c|[uUsS][0-9]*|[bBfFdDeE]`)

var namedFields = map[string]field{
	"b": {"b", boolean, 1}, "f": {"f", float, 32}, "d": {"d", float, 64}, "e": {"e", unsigned, 64},
	"u": {"u32", unsigned, 32}, "u64": {"u64", unsigned, 64}, "uc": {"uc", wideText, 0}, "s": {"s", text, 0},
	"s8": {"s8", signed, 8}, "s16": {"s16", signed, 16}, "s32": {"s32", signed, 32}, "s64": {"s64", signed, 64},
}

func parseFormat(attribute string) (format Format) {
	for _, token := range formatToken.FindAllString(attribute, -1) {
		token = strings.ToLower(token[:1]) + strings.TrimLeft(token[1:], "0")
		if f, ok := namedFields[token]; ok {
			format = append(format, f)
		} else if token[0] == 'u' {
			f := field{token: token}
			if n, err := strconv.Atoi(token[1:]); err == nil && n <= 32 {
				f.kind, f.bits = unsigned, n
			}
			format = append(format, f)
		}
	}
	return format
}

func (format Format) String() string {
	tokens := make([]string, len(format))
	for i, f := range format {
		tokens[i] = f.token
	}
	return strings.Join(tokens, " ")
}

var errUnusable = errors.New("the format has an unsigned field that is neither u1 to u32 nor u64")

// Read returns one value for each field, or those before the one at which r failed.
func (format Format) Read(r *bitstream.Reader, t *trace.Trace) []any {
	values := make([]any, 0, min(len(format), r.Remaining()))
	for _, f := range format {
		start := r.Offset()
		v := f.read(r)
		if r.Err() != nil {
			break
		}
		trace.Add(t, f.token, start, r.Offset(), v)
		values = append(values, v)
	}
	return values
}

func (f field) read(r *bitstream.Reader) any {
	switch f.kind {
	case boolean:
		return r.Bool()
	case text:
		return r.Str()
	case wideText:
		return r.UCStr()
	case float:
		if f.bits == 32 {
			return r.F32()
		}
		return r.F64()
	case signed:
		switch f.bits {
		case 8:
			return r.S8()
		case 16:
			return r.S16()
		case 32:
			return r.S32()
		}
		return r.S64()
	case unsigned:
		switch f.bits {
		case 8:
			return r.U8()
		case 16:
			return r.U16()
		case 64:
			return r.U64()
		}
		return uint32(r.Bits(f.bits))
	}
	r.Fail(r.Offset(), errUnusable)
	return nil
}

// Write writes one value for each field. A value may be of any Go type of the right kind.
func (format Format) Write(w *bitstream.Writer, values []any) error {
	if len(values) != len(format) {
		if len(format) == 0 {
			return errors.New("its format lists no fields; write its body after WriteHeader")
		}
		return fmt.Errorf("got %d values for the format %q", len(values), format)
	}
	for i, f := range format {
		if err := f.write(w, values[i]); err != nil {
			return fmt.Errorf("field %d of %q: %w", i+1, format, err)
		}
	}
	return nil
}

// The original refuses to write a longer string.
const maxStringBytes = 1_000_000

func (f field) write(w *bitstream.Writer, value any) error {
	switch v := reflect.ValueOf(value); {
	case f.kind == unusable:
		return errUnusable
	case f.kind == boolean && v.Kind() == reflect.Bool:
		w.Bool(v.Bool())
	case f.kind == text && v.Kind() == reflect.String:
		if v.Len() > maxStringBytes {
			return fmt.Errorf("the string has %d bytes, over the limit of %d", v.Len(), maxStringBytes)
		}
		w.Str(v.String())
	case f.kind == wideText && v.Kind() == reflect.String:
		w.UCStr(v.String())
	case f.kind == float && v.CanFloat():
		if single, ok := value.(float32); ok && f.bits == 32 {
			w.F32(single) // by way of a float64, a NaN could change its bits
			return nil
		}
		return f.writeFloat(w, v.Float())
	case f.kind == float && v.CanInt():
		return f.writeFloat(w, float64(v.Int()))
	case f.kind == float && v.CanUint():
		return f.writeFloat(w, float64(v.Uint()))
	case (f.kind == signed || f.kind == unsigned) && v.CanInt():
		return f.writeInteger(w, uint64(v.Int()), v.Int() < 0)
	case (f.kind == signed || f.kind == unsigned) && v.CanUint():
		return f.writeInteger(w, v.Uint(), false)
	default:
		return fmt.Errorf("%s cannot hold a value of type %T", f.token, value)
	}
	return nil
}

func (f field) writeFloat(w *bitstream.Writer, v float64) error {
	switch {
	case f.bits == 64:
		w.F64(v)
	case math.IsInf(float64(float32(v)), 0) && !math.IsInf(v, 0):
		return fmt.Errorf("%v does not fit in 32 bits", v)
	default:
		w.F32(float32(v))
	}
	return nil
}

func (f field) writeInteger(w *bitstream.Writer, v uint64, negative bool) error {
	switch {
	case negative && (f.kind == unsigned || ^v>>(f.bits-1) != 0):
		return fmt.Errorf("%d does not fit in %s", int64(v), f.token)
	case !negative && (v>>f.bits != 0 || f.kind == signed && v>>(f.bits-1) != 0):
		return fmt.Errorf("%d does not fit in %s", v, f.token)
	case f.bits == 64:
		w.U64(v)
	default:
		w.Bits(v, f.bits)
	}
	return nil
}
