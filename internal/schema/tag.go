package schema

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// optionExamples lists every option, as an error message shows it.
var optionExamples = map[string]string{
	"range": "range=0..100", "bits": "bits=16", "step": "step=0.01", "max": "max=32", "delta": "delta=linear",
	"to": "to=owner", "from": "from=owner",
	"angle": "angle", "unit": "unit", "once": "once", "position": "position", "rotation": "rotation",
	"smooth": "smooth", "press": "press",
}

// options are the parts of a tag that no type has claimed yet.
type options map[string]string

func parseTag(tag string) (options, error) {
	o, last := options{}, ""
	for part := range strings.SplitSeq(tag, ",") {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		key, value, hasValue := strings.Cut(part, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		name := key
		for strings.HasPrefix(name, "elem.") || strings.HasPrefix(name, "key.") {
			_, name, _ = strings.Cut(name, ".")
		}
		example, known := optionExamples[name]
		switch {
		case runsTogether(part):
			return nil, fmt.Errorf("cannot read %q; put commas between options, like range=0..100,bits=16", part)
		case !known && last != "" && strings.Trim(part, "+-.0123456789[]()") == "":
			return nil, fmt.Errorf("a comma before %q ends the option; write it like %s", part, optionExamples[last])
		case !known:
			return nil, fmt.Errorf("unknown option %q; %s", part, suggest(name))
		}
		if wantsValue := strings.Contains(example, "="); wantsValue != hasValue || hasValue && value == "" {
			return nil, fmt.Errorf("cannot read %q; write it like %s", part, example)
		}
		if _, repeated := o[key]; repeated {
			return nil, fmt.Errorf("%s is given twice; remove one", key)
		}
		o[key], last = value, name
	}
	return o, nil
}

func (o options) take(key string) (string, bool) {
	value, ok := o[key]
	delete(o, key)
	return value, ok
}

func (o options) flag(key string) bool {
	_, ok := o.take(key)
	return ok
}

// under takes the options with a prefix, and returns them without it.
func (o options) under(prefix string) options {
	inner := options{}
	for key, value := range o {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			inner[rest] = value
			delete(o, key)
		}
	}
	return inner
}

// forElements takes all that is left, which describes a collection's elements.
func (o options) forElements() options {
	prefixed := o.under("elem.")
	inner := maps.Clone(o)
	maps.Copy(inner, prefixed)
	clear(o)
	return inner
}

func (o options) integer(key string, fallback, least, most int) (int, error) {
	text, ok := o.take(key)
	if !ok {
		return fallback, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%s=%s is not allowed; use a whole number from %d to %d", key, text, least, most)
	}
	return n, nil
}

func (o options) delta(fallback Delta) (Delta, error) {
	text, ok := o.take("delta")
	if !ok {
		return fallback, nil
	}
	if i := slices.Index(deltaNames[:], text); i >= 0 {
		return Delta(i), nil
	}
	return 0, fmt.Errorf("delta=%s is not allowed; use none, last or linear", text)
}

func splitRange(text string) (lo, hi string) {
	if strings.Contains(text, "...") {
		return "", "" // or 0...5 would end at .5
	}
	lo, hi, _ = strings.Cut(text, "..")
	return strings.TrimSpace(lo), strings.TrimSpace(hi)
}

// integerRange sets Min and Span for an integer of the given width.
func (o options) integerRange(t *Type, width int) error {
	signed := t.Kind == Int
	natural := func(width int) {
		if t.Min, t.Span = 0, math.MaxUint64>>(64-width); signed {
			t.Min = math.MaxUint64 << (width - 1)
		}
	}
	text, ranged := o.take("range")
	if _, sized := o["bits"]; sized && ranged {
		return errors.New("an integer takes range or bits, not both; remove bits")
	}
	n, err := o.integer("bits", width, 1, width)
	if err != nil {
		return err
	}
	if natural(n); !ranged {
		return nil
	}
	parse := func(s string) (uint64, error) {
		if signed {
			v, err := strconv.ParseInt(s, 10, width)
			return uint64(v), err
		}
		return strconv.ParseUint(s, 10, width)
	}
	loText, hiText := splitRange(text)
	lo, loErr := parse(loText)
	hi, hiErr := parse(hiText)
	if loErr != nil || hiErr != nil || lo-t.Min >= hi-t.Min {
		numbers := "whole numbers"
		if t.goType == reflect.TypeFor[time.Duration]() {
			numbers = "counts of nanoseconds"
		}
		return fmt.Errorf("range=%s is not allowed; write two rising %s that fit %s, like range=0..100", text, numbers, t.limits())
	}
	t.Min, t.Span = lo, hi-lo
	return nil
}

// floatRange sets Lo, Hi and Span from a range and either bits or step.
func (o options) floatRange(t *Type, text string, single bool) error {
	loText, hiText := splitRange(text)
	var loErr, hiErr error
	t.Lo, loErr = strconv.ParseFloat(loText, 64)
	t.Hi, hiErr = strconv.ParseFloat(hiText, 64)
	if loErr != nil || hiErr != nil || !validBounds(t.Lo, t.Hi) {
		return fmt.Errorf("range=%s is not allowed; write two rising numbers, like range=-1..2.5", text)
	}
	stepText, stepped := o.take("step")
	if _, sized := o["bits"]; sized == stepped {
		return errors.New("a float with a range takes one of bits and step; write it like bits=16 or step=0.01")
	}
	if stepped {
		step, err := strconv.ParseFloat(stepText, 64)
		steps := math.Round((t.Hi - t.Lo) / step)
		if err != nil || !(steps >= 1 && steps <= math.MaxUint32) {
			return fmt.Errorf("step=%s is not allowed; it must cut the range into 1 to %d steps", stepText, uint32(math.MaxUint32))
		}
		t.Span = uint64(steps)
	} else {
		n, err := o.integer("bits", 0, 1, 32)
		if err != nil {
			return err
		}
		// An even number of steps gives a range around zero an exact zero.
		if t.Span = 1<<n - 1; t.Lo == -t.Hi && n > 1 {
			t.Span--
		}
	}
	precision := 0x1p-48 // leaves room for the rounding of the sums that scale a value
	if single {
		precision = 0x1p-23
	}
	if (t.Hi-t.Lo)/float64(t.Span) < max(max(-t.Lo, t.Hi)*precision, math.SmallestNonzeroFloat32) {
		return fmt.Errorf("its steps are finer than a %v holds; use fewer bits, a larger step, or no range at all", t.goType.Kind())
	}
	return nil
}

func validBounds(lo, hi float64) bool {
	return lo < hi && lo >= -math.MaxFloat32 && hi <= math.MaxFloat32
}
