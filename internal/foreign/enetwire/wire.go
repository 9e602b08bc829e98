// Package enetwire decodes and encodes the datagrams of ENet 1.3. It keeps no state.
package enetwire

import (
	"encoding/binary"
	"fmt"
)

var be = binary.BigEndian

// Constants of the protocol.
const (
	NoSlot      = 0xFFF // the slot in the header of a CONNECT
	Control     = 255   // the channel of the commands that carry no message
	MaxDatagram = 4096
	MaxHeader   = 4
	MaxPieces   = 1 << 20
)

// Error says where and why decoding stopped.
type Error struct {
	Offset int
	Reason string
}

func (e *Error) Error() string {
	return fmt.Sprintf("enet: bad datagram at byte %d: %s", e.Offset, e.Reason)
}

// Header opens a datagram.
type Header struct {
	Slot       uint16 // the receiver's number for the connection
	Session    uint8
	Compressed bool
	Timed      bool
	Time       uint16 // the sender's clock in milliseconds, if Timed
}

const (
	sessionShift  = 12
	compressedBit = 1 << 14
	timedBit      = 1 << 15
)

// DecodeHeader also returns the offset of the first command.
func DecodeHeader(datagram []byte) (h Header, next int, err error) {
	if len(datagram) < 2 {
		return h, 0, &Error{0, "the header is cut short"}
	}
	word := be.Uint16(datagram)
	h = Header{Slot: word & NoSlot, Session: uint8(word >> sessionShift & 3), Compressed: word&compressedBit != 0, Timed: word&timedBit != 0}
	if !h.Timed {
		return h, 2, nil
	}
	if len(datagram) < 4 {
		return h, 0, &Error{2, "the sent time is cut short"}
	}
	h.Time = be.Uint16(datagram[2:])
	return h, 4, nil
}

// Append encodes the header.
func (h Header) Append(b []byte) []byte {
	word := h.Slot | uint16(h.Session)<<sessionShift
	if h.Compressed {
		word |= compressedBit
	}
	if !h.Timed {
		return be.AppendUint16(b, word)
	}
	return be.AppendUint16(be.AppendUint16(b, word|timedBit), h.Time)
}

// Flags of a Command.
const (
	WantsAck    = 0x80
	NoSequence  = 0x40
	flagsOfCode = 0xF0
)

// Command is one command of any Kind. Fields that its kind lacks are zero.
type Command struct {
	Kind    Kind
	Flags   uint8
	Channel uint8
	Seq     uint16
	// Sub is the second number: the acknowledged seq, unreliable seq, group or start seq.
	Sub  uint16
	Time uint16 // that an Ack echoes
	Data uint32 // of a Disconnect

	Count, Number, Total, Offset uint32 // of a fragment

	// Payload is the message or the piece of one. For Connect, Verify, Bandwidth and Throttle it is
	// the fields, undecoded. It points into the datagram.
	Payload []byte
}

// Decode reads the command at an offset, and returns the offset of the next.
func (c *Command) Decode(datagram []byte, at int) (next int, err error) {
	b := datagram[at:]
	if len(b) < commonSize {
		return at, &Error{at, "a command is cut short"}
	}
	*c = Command{Kind: Kind(b[0] &^ flagsOfCode), Flags: b[0] & flagsOfCode, Channel: b[1], Seq: be.Uint16(b[2:])}
	size := c.Kind.Size()
	if size == 0 {
		return at, &Error{at, fmt.Sprintf("%v is unknown", c.Kind)}
	}
	if len(b) < size {
		return at, &Error{at, fmt.Sprintf("%v is cut short", c.Kind)}
	}
	var length int
	switch c.Kind {
	case Ack:
		c.Sub, c.Time = be.Uint16(b[4:]), be.Uint16(b[6:])
		return at + size, nil
	case Disconnect:
		c.Data = be.Uint32(b[4:])
		return at + size, nil
	case Reliable:
		length = int(be.Uint16(b[4:]))
	case Unreliable, Unsequenced:
		c.Sub, length = be.Uint16(b[4:]), int(be.Uint16(b[6:]))
	case Fragment, UnreliableFragment:
		c.Sub, length = be.Uint16(b[4:]), int(be.Uint16(b[6:]))
		c.Count, c.Number, c.Total, c.Offset = be.Uint32(b[8:]), be.Uint32(b[12:]), be.Uint32(b[16:]), be.Uint32(b[20:])
		if c.Count > MaxPieces || c.Number >= c.Count || c.Offset >= c.Total || uint32(length) > c.Total-c.Offset {
			return at, &Error{at + 8, fmt.Sprintf("piece %d of %d, with %d bytes at %d, lies outside its message of %d", c.Number, c.Count, length, c.Offset, c.Total)}
		}
	default:
		c.Payload = b[commonSize:size:size]
		return at + size, nil
	}
	if len(b) < size+length {
		return at, &Error{at + size, fmt.Sprintf("%v promises %d bytes and has %d", c.Kind, length, len(b)-size)}
	}
	c.Payload = b[size : size+length : size+length]
	return at + size + length, nil
}

// Size is how many bytes Append adds.
func (c *Command) Size() int {
	if c.Kind.CarriesMessage() {
		return c.Kind.Size() + len(c.Payload)
	}
	return c.Kind.Size()
}

// Append encodes the command.
func (c *Command) Append(b []byte) []byte {
	b = append(b, uint8(c.Kind)|c.Flags, c.Channel, uint8(c.Seq>>8), uint8(c.Seq))
	subAndLength := uint32(c.Sub)<<16 | uint32(len(c.Payload))
	switch c.Kind {
	case Ack:
		return be.AppendUint32(b, uint32(c.Sub)<<16|uint32(c.Time))
	case Disconnect:
		return be.AppendUint32(b, c.Data)
	case Reliable:
		b = be.AppendUint16(b, uint16(len(c.Payload)))
	case Unreliable, Unsequenced:
		b = be.AppendUint32(b, subAndLength)
	case Fragment, UnreliableFragment:
		for _, v := range [...]uint32{subAndLength, c.Count, c.Number, c.Total, c.Offset} {
			b = be.AppendUint32(b, v)
		}
	}
	return append(b, c.Payload...)
}
