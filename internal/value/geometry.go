package value

import (
	"encoding/hex"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/schema"
)

var joinUnits = strings.NewReplacer(" deg", "deg", " rad", "rad")

// numbersOf takes a list, or text like "1 2 3" or "(1, 2, 3)".
func numbersOf(loose any) []any {
	if list, ok := loose.([]any); ok {
		return list
	}
	var list []any
	text := joinUnits.Replace(strings.Trim(wordOf(loose), "()[]"))
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		if list = append(list, word); len(list) > 4 {
			break
		}
	}
	return list
}

// setAxes sets the first of a vector's fields from a list.
func (c Context) setAxes(p Place, numbers []any) error {
	s := shapeOf(p.Value.Type())
	for i, number := range numbers {
		if err := c.set(p.member(s, i), number, 0); err != nil {
			return under(strconv.Itoa(i), err)
		}
	}
	return nil
}

func (c Context) setVector(p Place, loose any) (err error) {
	axes := len(p.Names())
	if fields, ok := loose.(map[string]any); ok {
		err = c.setFields(p, fields, 0)
	} else if numbers := numbersOf(loose); len(numbers) == axes {
		err = c.setAxes(p, numbers)
	} else {
		err = p.refuse(loose, strconv.Itoa(axes)+" numbers, like "+"[1, 2, 3"[:3*axes-1]+"]")
	}
	if err == nil && p.Type != nil && (p.Type.Kind == schema.Unit2 || p.Type.Kind == schema.Unit3) {
		normalise(p.Value)
	}
	return err
}

// normalise gives a direction the length of 1 that clients will see. Zero, and what is that long already, stay exact.
func normalise(v reflect.Value) {
	length := 0.0
	for i := range v.NumField() {
		length = math.Hypot(length, v.Field(i).Float())
	}
	for i := 0; length != 0 && math.Abs(length-1) > 1e-3 && i < v.NumField(); i++ {
		v.Field(i).SetFloat(v.Field(i).Float() / length)
	}
}

func (c Context) setQuat(p Place, loose any) (err error) {
	var turn struct {
		Axis  geom.Vec3
		Angle geom.Angle
	}
	turning := Bare(p.Path, reflect.ValueOf(&turn).Elem())
	fields, named := loose.(map[string]any)
	numbers, byAxis := numbersOf(loose), false
	for key := range fields {
		byAxis = byAxis || Match(key, turning.Names()) >= 0
	}
	if len(numbers) == 4 {
		if _, unit := cutUnit(wordOf(numbers[3])); unit != 0 {
			fields, byAxis = map[string]any{"axis": numbers[:3], "angle": numbers[3]}, true
		}
	}
	switch {
	case byAxis:
		if err = c.setFields(turning, fields, 0); err == nil && turn.Axis == (geom.Vec3{}) {
			err = p.errorf("needs an axis to turn about, like [0, 0, 1]")
		}
		normalise(reflect.ValueOf(&turn.Axis).Elem())
		p.Value.Set(reflect.ValueOf(geom.AxisAngle(turn.Axis, turn.Angle)))
	case named:
		err = c.setFields(p, fields, 0)
	case len(numbers) == 4:
		err = c.setAxes(p, numbers)
	default:
		err = p.refuse(loose, "an axis and an angle, like [0, 0, 1, 90deg], or a quaternion's x, y, z and w")
	}
	normalise(p.Value)
	return err
}

func (c Context) setColor(p Place, loose any) error {
	const allowed = `a colour like "#f80", "#ff8800" or "#ff880080", in quotes, or 3 or 4 numbers from 0 to 255`
	if fields, ok := loose.(map[string]any); ok {
		if p.Value.IsZero() { // so that {r: 255} is not invisible
			p.Value.Set(reflect.ValueOf(geom.Color{A: 255}))
		}
		return c.setFields(p, fields, 0)
	}
	if numbers := numbersOf(loose); len(numbers) == 3 || len(numbers) == 4 {
		p.Value.Set(reflect.ValueOf(geom.Color{A: 255}))
		return c.setAxes(p, numbers)
	}
	digits, marked := strings.CutPrefix(wordOf(loose), "#")
	if len(digits) == 3 || len(digits) == 4 {
		var doubled []byte
		for _, digit := range []byte(digits) {
			doubled = append(doubled, digit, digit)
		}
		digits = string(doubled)
	}
	if len(digits) == 6 {
		digits += "ff"
	}
	channels, err := hex.DecodeString(digits)
	if !marked || err != nil || len(channels) != 4 {
		return p.refuse(loose, allowed)
	}
	p.Value.Set(reflect.ValueOf(geom.Color{R: channels[0], G: channels[1], B: channels[2], A: channels[3]}))
	return nil
}
