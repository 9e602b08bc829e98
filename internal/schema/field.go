package schema

import (
	"fmt"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
)

// Fields returns the path of the value that each word is of, or for a blob the one. A Revision has none.
func (p *Part) Fields() (paths []string) {
	for i := range p.leaves {
		for range max(p.leaves[i].count, 1) {
			paths = append(paths, p.leaves[i].path)
		}
	}
	return paths
}

// SetPosition sets the position field of the Go value at p, if its range allows.
func (l *Layout) SetPosition(p unsafe.Pointer, to geom.Vec3) error {
	at := l.roles[Position]
	for i, axis := range at.t.Fields {
		value, t := float64([...]float32{to.X, to.Y, to.Z}[i]), axis.Type
		if value-value != 0 {
			return fmt.Errorf("%s.%s must be a finite number", at.path, axis.Name)
		}
		if t.Kind == Quantized && (float32(value) < float32(t.Lo) || float32(value) > float32(t.Hi)) {
			return fmt.Errorf("%s.%s would be %.6g; it must be from %v to %v", at.path, axis.Name, value, t.Lo, t.Hi)
		}
	}
	if at.kind == Vec2 {
		*(*geom.Vec2)(unsafe.Add(p, at.offset)) = geom.V2(to.X, to.Y)
	} else {
		*(*geom.Vec3)(unsafe.Add(p, at.offset)) = to
	}
	return nil
}
