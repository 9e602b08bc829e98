// Package varianthook lets the dissector trace package variant's decoder, whose public API names no trace.
package varianthook

import "github.com/tickwire/tickwire/internal/foreign/trace"

// Decode reads the Variant at an offset into a field of that name, and returns the offset after it. A compact one is
// an argument of an RPC. An error is a *variant.SyntaxError. Importing package variant sets this.
var Decode func(t *trace.Trace, name string, data []byte, at int, godot3, compact bool) (value any, next int, err error)
