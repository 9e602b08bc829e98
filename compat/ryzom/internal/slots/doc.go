// Package slots keeps a client's visual slots in step with the server's, over packets
// that may be lost. A [Sender] is the server's end for one client, and a [Receiver]
// the client's. Neither has a socket, a clock or a lock.
package slots

import "github.com/tickwire/tickwire/internal/foreign/ryzomwire"

const (
	// Own is the slot of the client's character.
	Own = 0
	// None stands for no slot, and is also the number of slots.
	None = 255
)

// Entity is what a slot shows.
type Entity struct {
	// ID tells one entity from another. It is not sent.
	ID       uint64
	Position ryzomwire.Position
	ryzomwire.Properties
}
