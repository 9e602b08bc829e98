package bitstream

import (
	"errors"
	"fmt"
)

// ErrTruncated is the cause of an [Error] when the data ends before a value does.
var ErrTruncated = errors.New("the data ends too soon")

// An Error says where a [Reader] stopped, and why.
type Error struct {
	Bit int   // from the start of the data
	Err error // ErrTruncated, or what is wrong with the value at Bit
}

func (e *Error) Error() string { return fmt.Sprintf("at bit %d: %v", e.Bit, e.Err) }

func (e *Error) Unwrap() error { return e.Err }
