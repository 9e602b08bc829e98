package torque

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/geom"
)

// A Dialect is a family of engines that encode alike. Nothing in a stream says which one wrote it.
type Dialect uint8

// The dialects differ in floats, points and the framing of strings.
const (
	Classic  Dialect = iota // Torque2D, which keeps the Torque Game Engine's truncating encoders
	Torque3D                // Torque3D as of March 2024
	OpenTNL                 // the Torque Network Library
)

// String returns "classic", "torque3d" or "opentnl".
func (d Dialect) String() string {
	switch d {
	case Classic:
		return "classic"
	case Torque3D:
		return "torque3d"
	case OpenTNL:
		return "opentnl"
	}
	return fmt.Sprintf("Dialect(%d)", uint8(d))
}

// stream is what both ends must keep in step, and their checks of parameters.
type stream struct {
	dialect Dialect
	offset  int
	err     error

	origin    geom.Vec3
	hasOrigin bool

	sharesPrefixes bool
	previous       string
}

func (s *stream) start(d Dialect) {
	*s = stream{dialect: d, sharesPrefixes: d == OpenTNL}
	s.ClearOrigin()
	if d > OpenTNL {
		s.fail("%v is not Classic, Torque3D or OpenTNL", d)
	}
}

// Offset returns the number of bits so far. After an error it stays at the bit that the error names.
func (s *stream) Offset() int { return s.offset }

// Err returns the first error. If the data ended too soon, it matches [io.ErrUnexpectedEOF].
func (s *stream) Err() error { return s.err }

// SetOrigin sets the point that compressed points are relative to. It is not sent: both ends make
// this call at the same place in the stream.
func (s *stream) SetOrigin(origin geom.Vec3) { s.origin, s.hasOrigin = origin, true }

// ClearOrigin returns to how a stream starts: with the origin at zero in Torque3D, and with none
// in the other dialects.
func (s *stream) ClearOrigin() { s.origin, s.hasOrigin = geom.Vec3{}, s.dialect == Torque3D }

// EnablePrefix lets each later string leave out the start that it shares with the one before. Both
// ends make this call at the same place. It matters only in Classic, where it is setStringBuffer:
// OpenTNL always shares prefixes, and Torque3D never does.
func (s *stream) EnablePrefix() { s.sharesPrefixes = s.dialect != Torque3D }

func (s *stream) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("torque: bit %d: %w", s.offset, fmt.Errorf(format, args...))
	}
}

// offers reports whether the stream is sound and its dialect has a kind of value.
func (s *stream) offers(kind string, dialects ...Dialect) bool {
	if !slices.Contains(dialects, s.dialect) {
		s.fail("the dialect %v has no %s", s.dialect, kind)
	}
	return s.err == nil
}

// width reports whether the stream is sound and a width is allowed.
func (s *stream) width(bits, least, most int) bool {
	if bits < least || bits > most {
		s.failWidth(bits, least, most)
	}
	return s.err == nil
}

func (s *stream) failWidth(bits, least, most int) {
	s.fail("the width is %d bits, but must be from %d to %d", bits, least, most)
}

// largest returns the largest code of a width.
func largest(bits int) uint64 { return 1<<uint(bits) - 1 }

// sound returns v, or zero if the stream failed while v was being read.
func sound[T any](r *Reader, v T) T {
	if r.err != nil {
		var zero T
		return zero
	}
	return v
}
