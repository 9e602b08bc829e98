package sandbox

import "reflect"

const valueSize = 16

// weigh estimates the bytes that Lua states keep alive, and gives up once they pass a limit.
// Only reflection sees the stack, a table's spare room, and the keys that it keeps after their removal.
func weigh(states any, limit int) int {
	s := scale{seen: map[uintptr]struct{}{}}
	s.add(reflect.ValueOf(states))
	for len(s.queue) > 0 && s.total <= limit {
		next := s.queue[len(s.queue)-1]
		s.queue = s.queue[:len(s.queue)-1]
		s.add(next)
	}
	return s.total
}

type scale struct {
	total int
	seen  map[uintptr]struct{}
	// queue spares a long chain of tables from being followed by recursion.
	queue []reflect.Value
}

func (s *scale) first(v reflect.Value) bool {
	before := len(s.seen)
	s.seen[v.Pointer()] = struct{}{}
	return len(s.seen) > before
}

func (s *scale) add(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && s.first(v) {
			s.total += int(v.Type().Elem().Size())
			s.queue = append(s.queue, v.Elem())
		}
	case reflect.Interface:
		if !v.IsNil() {
			if v = v.Elem(); v.Kind() != reflect.Pointer {
				s.total += int(v.Type().Size())
			}
			s.add(v)
		}
	case reflect.String:
		if worthSharing := v.Len() > 64; !worthSharing || s.first(v) {
			s.total += v.Len()
		}
	case reflect.Struct:
		for i := range v.NumField() {
			s.add(v.Field(i))
		}
	case reflect.Slice:
		s.total += v.Cap() * int(v.Type().Elem().Size())
		for i := range v.Len() {
			s.add(v.Index(i))
		}
	case reflect.Map:
		// A table makes a map with room for 32 at its first key.
		const bytesPerEntry, leastEntries = 64, 32
		if !v.IsNil() {
			s.total += max(v.Len(), leastEntries) * bytesPerEntry
		}
		// Its keys are in the table's list of them too.
		for entries := v.MapRange(); v.Type().Elem().Kind() == reflect.Interface && entries.Next(); {
			s.add(entries.Value())
		}
	}
}
