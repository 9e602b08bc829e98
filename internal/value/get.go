package value

import (
	"encoding/base64"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/geom"
)

// Get returns a value in the loose form that its [Sort] describes, which Set reads back.
func (c Context) Get(p Place) any { return c.get(p, 0) }

func (c Context) get(p Place, depth int) any {
	if depth > maxDepth {
		return nil
	}
	switch v, s := p.Value, shapeOf(p.Value.Type()); s.sort {
	case Bool:
		return v.Bool()
	case Int:
		if v.CanInt() {
			return v.Int()
		}
		return v.Uint()
	case Float, Angle:
		return looseFloat(v)
	case Duration:
		return time.Duration(v.Int()).String()
	case String:
		return v.String()
	case Bytes:
		return base64.StdEncoding.EncodeToString(v.Bytes())
	case Text, Binary:
		if data, err := marshal(v, s.sort); err == nil && s.sort == Text {
			return string(data)
		} else if err == nil {
			return base64.StdEncoding.EncodeToString(data)
		}
	case Entity:
		if c.Refer == nil {
			return entityIn(v)
		}
		if text := c.Refer(entityIn(v)); text != "" {
			return text
		}
	case Constant:
		return c.getConstant(p)
	case Color:
		color := v.Interface().(geom.Color)
		return fmt.Sprintf("#%02x%02x%02x%02x", color.R, color.G, color.B, color.A)
	case Vec2, Vec3, Quat:
		axes := make([]any, v.NumField())
		for i := range axes {
			axes[i] = looseFloat(v.Field(i))
		}
		return axes
	case Array, List:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = c.get(Place{Value: v.Index(i)}, depth+1)
		}
		return items
	case Map:
		return c.getEntries(p, depth)
	case Struct:
		fields := make(map[string]any, len(s.names))
		for i, name := range s.names {
			fields[name] = c.get(Place{Value: v}.member(s, i), depth+1)
		}
		return fields
	}
	return nil
}

func (c Context) getEntries(p Place, depth int) map[string]any {
	entries := make(map[string]any, p.Value.Len())
	for key, item := range p.Value.Seq2() {
		if name, ok := c.Key(Place{Value: key}); ok {
			entries[name] = c.get(Place{Value: item}, depth+1)
		}
	}
	return entries
}

// Key returns a map's key as text, which is "" for none, unless it is an entity that Refer leaves out.
func (c Context) Key(p Place) (string, bool) {
	if key := c.get(p, 0); key != nil {
		return fmt.Sprint(key), true
	}
	return "", p.Value.IsZero()
}
