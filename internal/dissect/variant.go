package dissect

import (
	"encoding/binary"
	"errors"

	"github.com/tickwire/tickwire/compat/godot/variant"
	"github.com/tickwire/tickwire/internal/foreign/trace"
	"github.com/tickwire/tickwire/internal/foreign/varianthook"
)

// untilEnd is the count of values that have none.
const untilEnd = -1

// values is a reading of Variants, with what they are.
type values struct {
	reading
	list []any
}

func variantFault(err error) *fault {
	if bad, ok := errors.AsType[*variant.SyntaxError](err); ok {
		return faultAt(8*bad.Offset, "bad Variant: %s", bad.Reason)
	}
	return nil
}

func readValues(data []byte, name string, count int, godot3, compact bool) values {
	var t trace.Trace
	list, err := traceValues(&t, data, 0, name, count, godot3, compact)
	return values{conclude(data, &t, variantFault(err)), list}
}

func traceValues(t *trace.Trace, data []byte, at int, name string, count int, godot3, compact bool) (list []any, err error) {
	for err == nil && (len(list) < count || count == untilEnd && at < len(data)) {
		var value any
		value, at, err = varianthook.Decode(t, name, data, at, godot3, compact)
		list = append(list, value)
	}
	return list, err
}

// readCustomSpawn reads values of which the first, the argument of the game's function, has a size before it.
func readCustomSpawn(data []byte) reading {
	var t trace.Trace
	if len(data) < 4 {
		return conclude(data, &t, faultAt(0, "the size of the spawn's argument runs past the end"))
	}
	trace.Add(&t, "argument size", 0, 32, binary.LittleEndian.Uint32(data))
	_, err := traceValues(&t, data, 4, "value", untilEnd, false, true)
	return conclude(data, &t, variantFault(err))
}
