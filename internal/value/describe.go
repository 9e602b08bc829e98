package value

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/schema"
)

// Description says what a value may be, for an editor or a help text.
type Description struct {
	Name string `json:"name,omitempty"`
	Sort Sort   `json:"sort"`
	// GoType is as the game's source names it.
	GoType string `json:"goType"`
	// Min and Max are set for every integer and duration, the second in nanoseconds, and for a float with a range.
	Min  json.Number `json:"min,omitempty"`
	Max  json.Number `json:"max,omitempty"`
	Step float64     `json:"step,omitempty"`
	// MaxLength counts bytes, or a collection's items. It is an array's length.
	MaxLength int `json:"maxLength,omitempty"`
	// Unit marks a vector that is only a direction.
	Unit bool `json:"unit,omitempty"`
	// Audience is "all", "owner", "team" or "others", or "server" for what is not replicated.
	Audience  string `json:"audience"`
	Once      bool   `json:"once,omitempty"`
	FromOwner bool   `json:"fromOwner,omitempty"`
	// Role is "position", "rotation" or "".
	Role string `json:"role,omitempty"`
	// Fields are a struct's, or the axes of a vector, rotation or colour.
	Fields  []Description `json:"fields,omitempty"`
	Key     *Description  `json:"key,omitempty"`
	Element *Description  `json:"element,omitempty"`
	// Table is a constant's.
	Table string `json:"table,omitempty"`
}

// Describe describes a component or a world-wide value.
func Describe(c *edit.Catalog, t driver.Type) Description {
	d := Description{Name: t.Name, Audience: "server"}
	var sent *schema.Type
	if t.Layout != nil {
		d.Audience, sent = schema.Everyone.String(), t.Layout.Type
	}
	d.fill(c, t.GoType, sent, nil)
	return d
}

// DescribeType describes a type that has no tags, such as a method's argument.
func DescribeType(c *edit.Catalog, t reflect.Type) Description {
	return Describe(c, driver.Type{GoType: t})
}

// fill takes the types that this one is within. One that contains itself is opaque the second time.
func (d *Description) fill(c *edit.Catalog, goType reflect.Type, t *schema.Type, open []reflect.Type) {
	s := shapeOf(goType)
	if d.Sort, d.GoType = s.sort, goType.String(); slices.Contains(open, goType) {
		d.Sort = Opaque
		return
	}
	open = append(open, goType)
	var tags schema.Type
	if t != nil {
		tags = *t
	}
	d.MaxLength, d.Unit = tags.Len, tags.Kind == schema.Unit2 || tags.Kind == schema.Unit3
	inner := func(goType reflect.Type, t *schema.Type) *Description {
		part := &Description{Audience: d.Audience, Once: d.Once, FromOwner: d.FromOwner}
		part.fill(c, goType, t, open)
		return part
	}
	switch d.Sort {
	case Int, Duration:
		lo, hi := integerRange(goType, t)
		d.Min, d.Max, d.Step = json.Number(lo.String()), json.Number(hi.String()), 1
	case Float, Angle:
		switch tags.Kind {
		case schema.Angle:
			d.Sort = Angle
		case schema.Quantized:
			d.Min, d.Max, d.Step = json.Number(FormatFloat(tags.Lo)), json.Number(FormatFloat(tags.Hi)), (tags.Hi-tags.Lo)/float64(tags.Span)
		}
	case Constant:
		_, d.Table, _ = c.Handle(goType)
	case Map:
		d.Key, d.Element = inner(goType.Key(), tags.Key), inner(goType.Elem(), tags.Elem)
	case Array:
		d.MaxLength, d.Element = goType.Len(), inner(goType.Elem(), tags.Elem)
	case List:
		d.Element = inner(goType.Elem(), tags.Elem)
	}
	for i, name := range s.names {
		field, sent := d.field(name, sentField(t, name))
		field.fill(c, goType.Field(s.indices[i]).Type, sent, open)
		d.Fields = append(d.Fields, field)
	}
}

// field describes how a field travels, which it inherits from its struct.
func (d *Description) field(name string, sent *schema.Field) (Description, *schema.Type) {
	field := Description{Name: name, Audience: d.Audience, Once: d.Once, FromOwner: d.FromOwner}
	if sent == nil {
		if d.Sort == Struct {
			field = Description{Name: name, Audience: "server"}
		}
		return field, nil
	}
	if sent.Audience != schema.Everyone {
		field.Audience = sent.Audience.String()
	}
	field.Once, field.FromOwner = d.Once || sent.Once, d.FromOwner || sent.FromOwner
	field.Role = map[schema.Role]string{schema.Position: "position", schema.Rotation: "rotation"}[sent.Role]
	return field, sent.Type
}
