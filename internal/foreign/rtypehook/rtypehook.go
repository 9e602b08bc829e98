// Package rtypehook lets the dissector see how package rtype lays a message out.
package rtypehook

import "iter"

// Field is a part of a message on the wire.
type Field struct {
	Name string
	// Offset, from the start of the message, and Size are in bytes.
	Offset, Size int
	// Value is an int32, float32 or float64, or the string of a TextReply.
	Value any
}

// Fields yields those of the message at the start of data, as far as rtype.Decode
// reads, and a footer that is wrong. Importing package rtype sets this.
var Fields func(data []byte, fromServer bool) iter.Seq[Field]
