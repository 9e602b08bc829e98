// Package console runs Lua against a room's world, for the inspector and `tickwire console`.
package console

import (
	"context"
	"errors"

	"github.com/tickwire/tickwire"
)

// Session keeps Lua's globals between runs. Its methods may be called from any goroutine.
type Session struct {
	do func(func(w *tickwire.World)) error
}

// New returns a session that reaches its world through do, which is a room's Do.
func New(do func(func(w *tickwire.World)) error) *Session { return &Session{do: do} }

// Run returns what code printed, with the value of an expression, even if it then failed.
func (s *Session) Run(_ context.Context, _ string) (output string, err error) {
	return "", errors.ErrUnsupported
}

// Close stops a script that is running, and frees the session.
func (s *Session) Close() {}
