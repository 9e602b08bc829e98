//go:build !linux

package poll

import "time"

// Set stays empty on this system.
type Set struct{}

// Add reports false.
func (*Set) Add(*Conn, Handler, func()) bool { return false }

// Remove has nothing to do.
func (*Set) Remove(*Conn) {}

// Drain has nothing to do.
func (*Set) Drain(time.Duration) {}

// Empty reports true.
func (*Set) Empty() bool { return true }

func (*Conn) send(p []byte) []byte { return p }
