package torquedesc

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/tickwire/tickwire/compat/torque"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

type op uint8

const (
	readValue op = iota
	readBytes
	repeat
	whileFlag
	branch
	setOrigin
	clearOrigin
	enablePrefix
)

type statement struct {
	op   op
	name string
	line int
	slot int // where a field's latest value is kept

	valueType
	arguments arguments
	factor    float32

	source *statement // the field that gives a count or an origin, or is tested
	number int64      // the count if there is no source, or what the source is compared with
	equal  bool       // whether the body is for a source that equals number, or for one that differs

	body, otherwise []*statement
}

// A reading is one pass over a packet.
type reading struct {
	*Description
	stream *torque.Reader
	trace  *trace.Trace
	values []any
	steps  int
}

// Read records the fields of one packet in t, and returns the bit at which it ended or stopped. An
// error names the field and the cause. Whole bytes after the last field become the field "trailing".
func (d *Description) Read(data []byte, t *trace.Trace) (bit int, err error) {
	r := reading{Description: d, stream: torque.NewReader(d.dialect, data), trace: t, values: make([]any, d.fields)}
	err = r.block(d.body)
	bit = r.stream.Offset()
	if left := r.stream.Remaining(); err == nil && left >= 8 {
		rest := append(r.stream.ReadBytes(left/8), byte(r.stream.ReadInt(left%8)))
		trace.Add(t, "trailing", bit, bit+left, rest[:(left+7)/8])
		t.Note("the description ends before the data does")
	}
	return bit, err
}

func (r *reading) block(body []*statement) error {
	for _, s := range body {
		if err := r.step(s); err != nil {
			return err
		}
		if err := r.statement(s); err != nil {
			return err
		}
	}
	return nil
}

func (r *reading) step(s *statement) error {
	if r.steps++; r.steps > maxSteps {
		return r.failure(s, fmt.Errorf("one packet may take at most %d statements and rounds", maxSteps))
	}
	return nil
}

func (r *reading) failure(s *statement, cause error) error {
	return fmt.Errorf("%s (%s:%d): %w", s.name, r.name, s.line, cause)
}

func (r *reading) statement(s *statement) error {
	start := r.stream.Offset()
	switch s.op {
	case readValue:
		v := s.read(r.stream, s.arguments)
		if f, isFloat := v.(float32); isFloat {
			v = f * s.factor
		}
		r.values[s.slot] = v
		return r.record(s, s.name, start, v)
	case readBytes:
		n, err := r.count(s)
		if err != nil {
			return err
		}
		return r.record(s, s.name, start, r.stream.ReadBytes(n))
	case repeat, whileFlag:
		return r.rounds(s)
	case branch:
		if (r.integer(s.source) == s.number) == s.equal {
			return r.block(s.body)
		}
		return r.block(s.otherwise)
	case setOrigin:
		if s.source == nil {
			r.stream.SetOrigin(geom.V3(s.arguments[0], s.arguments[1], s.arguments[2]))
		} else if p, ok := r.values[s.source.slot].([]float32); ok {
			r.stream.SetOrigin(geom.V3(p[0], p[1], p[2]))
		}
	case clearOrigin:
		r.stream.ClearOrigin()
	case enablePrefix:
		r.stream.EnablePrefix()
	}
	return nil
}

// record traces a value that has just been read, or says why it could not be.
func (r *reading) record(s *statement, name string, start int, v any) error {
	if err := r.stream.Err(); err != nil {
		return r.failure(s, errors.Unwrap(err))
	}
	trace.Add(r.trace, name, start, r.stream.Offset(), v)
	return nil
}

func (r *reading) rounds(s *statement) error {
	n, err := r.count(s)
	if err != nil {
		return err
	}
	r.trace.Open(s.name, r.stream.Offset())
	defer r.trace.Close()
	for i := 0; i < n || s.op == whileFlag; i++ {
		if err := r.step(s); err != nil {
			return err
		}
		if start := r.stream.Offset(); s.op == whileFlag {
			more := r.stream.ReadFlag()
			if err := r.record(s, "more", start, more); err != nil || !more {
				return err
			}
		}
		r.trace.Open(strconv.Itoa(i), r.stream.Offset())
		err := r.block(s.body)
		r.trace.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reading) count(s *statement) (int, error) {
	n := s.number
	if s.source != nil {
		n = r.integer(s.source)
	}
	if n < 0 || n > math.MaxInt32 {
		return 0, r.failure(s, fmt.Errorf("%d cannot be a count", n))
	}
	return int(n), nil
}

func (r *reading) integer(field *statement) int64 {
	switch v := r.values[field.slot].(type) {
	case uint32:
		return int64(v)
	case int32:
		return int64(v)
	case bool:
		if v {
			return 1
		}
	}
	return 0
}
