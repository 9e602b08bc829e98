package value

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/schema"
)

// maxNumber bounds the text of a number.
const maxNumber = 400

// textOf returns a single value as someone would write it.
func textOf(loose any) (string, bool) {
	switch v := loose.(type) {
	case string:
		return v, true
	case float64:
		return FormatFloat(v), true
	case bool, int, int64, uint64, json.Number:
		return fmt.Sprint(v), true
	}
	return "", false
}

// wordOf is textOf in lower case, without the space around it. It is "" for what is no single value.
func wordOf(loose any) string {
	text, _ := textOf(loose)
	return strings.ToLower(strings.TrimSpace(text))
}

// FormatFloat writes the shortest form that reads back the same, with an exponent only where it must.
func FormatFloat(f float64) string {
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

func isNumber(text string) bool {
	_, ok := parseFloat(text, 64)
	return ok
}

// parseFloat refuses what is not finite.
func parseFloat(text string, bits int) (float64, bool) {
	if len(text) > maxNumber {
		return 0, false
	}
	f, err := strconv.ParseFloat(text, bits)
	return f, err == nil && f-f == 0
}

// parseInteger takes 1_000, 0xff, 3.0 and 1e6. A leading zero does not mean octal.
func parseInteger(text string) (*big.Int, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return big.NewInt(n), true
	}
	digits := strings.TrimLeft(text, "+-")
	if len(digits) > 2 && len(digits) < maxNumber && digits[0] == '0' && strings.ContainsAny(digits[1:2], "xbo") {
		return new(big.Int).SetString(text, 0)
	}
	// The float bounds the exponent, which big.Rat would take its time over.
	f, ok := parseFloat(text, 64)
	if !ok || math.Abs(f) < 0.5 {
		mantissa, _, _ := strings.Cut(digits, "e")
		return new(big.Int), ok && strings.Trim(mantissa, "0._") == ""
	}
	exact, ok := new(big.Rat).SetString(text)
	if !ok || !exact.IsInt() {
		return nil, false
	}
	return exact.Num(), true
}

// integerRange is the tag's, within what the Go type holds here.
func integerRange(goType reflect.Type, t *schema.Type) (lo, hi *big.Int) {
	if goType.Kind() >= reflect.Uint {
		least, most := uint64(0), uint64(math.MaxUint64)>>(64-goType.Bits())
		if t != nil && t.Kind == schema.Uint {
			least, most = t.Min, min(most, t.Min+t.Span)
		}
		return new(big.Int).SetUint64(least), new(big.Int).SetUint64(most)
	}
	most := int64(math.MaxInt64) >> (64 - goType.Bits())
	least := -most - 1
	if t != nil && t.Kind == schema.Int {
		least, most = max(least, int64(t.Min)), min(most, int64(t.Min+t.Span))
	}
	return big.NewInt(least), big.NewInt(most)
}

func (p Place) setInteger(loose any) error {
	n, ok := parseInteger(wordOf(loose))
	lo, hi := integerRange(p.Value.Type(), p.Type)
	switch {
	case !ok || n.Cmp(lo) < 0 || n.Cmp(hi) > 0:
		return p.refuse(loose, fmt.Sprintf("a whole number from %v to %v", lo, hi))
	case p.Value.CanInt():
		p.Value.SetInt(n.Int64())
	default:
		p.Value.SetUint(n.Uint64())
	}
	return nil
}

func (p Place) setDuration(loose any) error {
	d, err := time.ParseDuration(strings.ReplaceAll(wordOf(loose), " ", ""))
	if err != nil {
		return p.refuse(loose, "a time with its unit, like 250ms, 1.5s or 2m")
	}
	if lo, hi := integerRange(p.Value.Type(), p.Type); int64(d) < lo.Int64() || int64(d) > hi.Int64() {
		return p.refuse(loose, fmt.Sprintf("a time from %v to %v", time.Duration(lo.Int64()), time.Duration(hi.Int64())))
	}
	p.Value.SetInt(int64(d))
	return nil
}

// cutUnit splits the unit off an angle. Its size in radians is zero if there is none.
func cutUnit(word string) (number string, size float64) {
	for _, unit := range [...]string{"degrees", "deg", "°", "radians", "rad"} {
		if number, ok := strings.CutSuffix(word, unit); ok {
			if unit[0] == 'r' {
				return strings.TrimSpace(number), 1
			}
			return strings.TrimSpace(number), math.Pi / 180
		}
	}
	return word, 0
}

func (p Place) setFloat(loose any) error {
	word, bits, allowed := wordOf(loose), p.Value.Type().Bits(), "a finite number"
	unit := 0.0
	if p.Sort() == Angle || p.Type != nil && p.Type.Kind == schema.Angle {
		word, unit = cutUnit(word)
		allowed = "an angle, like 90deg, or radians"
	}
	f, ok := parseFloat(word, bits)
	if unit != 0 {
		f = rounded(f*unit, bits)
	}
	if t := p.Type; t != nil && t.Kind == schema.Quantized && (!ok || f < rounded(t.Lo, bits) || f > rounded(t.Hi, bits)) {
		return p.refuse(loose, fmt.Sprintf("%s from %s to %s", strings.Replace(allowed, "finite ", "", 1), FormatFloat(t.Lo), FormatFloat(t.Hi)))
	}
	if !ok {
		return p.refuse(loose, allowed)
	}
	p.Value.SetFloat(f)
	return nil
}

func rounded(f float64, bits int) float64 {
	if bits == 32 {
		return float64(float32(f))
	}
	return f
}

// looseFloat turns a float32's 0.1 into a float64's 0.1. What JSON cannot hold becomes text.
func looseFloat(v reflect.Value) any {
	f := v.Float()
	if f-f != 0 {
		return FormatFloat(f)
	}
	if v.Kind() == reflect.Float32 {
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', -1, 32), 64)
	}
	return f
}
