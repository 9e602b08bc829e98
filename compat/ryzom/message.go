package ryzom

import (
	"errors"

	"github.com/tickwire/tickwire/compat/ryzom/internal/conn"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
)

// Why a connection ends, or a send fails. Test for them with [errors.Is].
var (
	ErrClosed     = conn.ErrClosed
	ErrKicked     = conn.ErrKicked
	ErrServerDown = conn.ErrServerDown
	ErrTimeout    = conn.ErrTimeout
	// ErrNoAnswer ends a login. A server that refuses one never says so.
	ErrNoAnswer = conn.ErrNoAnswer
	// ErrLimit is wrapped with the name of the option that sets the bound.
	ErrLimit = conn.ErrLimit
)

var (
	errNoMessages = errors.New("the options have no Messages, so only raw bytes can be sent")
	errNoDatabase = errors.New("the options have no Database")
)

// A Message has arrived. Its handler may keep it.
type Message struct {
	// Message has the Name, and reads the Fields or the Body. The Name is empty
	// if the options have no Messages, or the header is none of theirs.
	schema.Message
	// Data is the whole message, with its header. A client ends one of up to 221 bytes
	// with a zero byte, unless its last byte had bits to spare.
	Data []byte
	// Tick is the server's, as the client knew it: when it sent the message, or when the message came.
	Tick uint32
}

func newMessage(messages *schema.Messages, data []byte, tick uint32) Message {
	m := Message{Data: data, Tick: tick}
	if messages != nil {
		if named, err := messages.Decode(data); err == nil {
			m.Message = named
		}
	}
	return m
}

// A Level is one of the three streams from a server to a client. They keep no order between them.
type Level uint8

// The levels.
const (
	// Urgent keeps its order, and so sends one batch for each round trip: one message
	// of up to 195 bytes, or up to three tiny ones. Longer ones go 10 bytes at a time.
	Urgent Level = iota
	// Ordinary has two batches of up to 195 bytes in flight. After a loss, messages may pass each other.
	Ordinary
	// Bulk is like Ordinary with four batches. The database travels on it.
	Bulk
)

// A Target is the entity that a player has picked.
type Target struct {
	// Slot is 0 for the player's own character, and 255 for none.
	Slot uint8
	// Mode is 0 to select, 1 to loot and 2 to harvest. The wire has room for 3.
	Mode uint8
}
