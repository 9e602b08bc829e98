package ws

import (
	"encoding/binary"
	"unicode/utf8"
)

// The bits and opcodes of RFC 6455, and its closing codes.
const (
	final, masked = 0x80, 0x80

	opContinue, opText, opBinary, opClose, opPing, opPong = 0, 1, 2, 8, 9, 10

	maxControl = 125

	closeNormal, closeProtocol, closeUnsupported, closeBadText, closeTooLong = 1000, 1002, 1003, 1007, 1009
)

// violation is a client's breach of the protocol, with the code that closes its connection.
type violation struct {
	code uint16
	text string
}

func (v *violation) Error() string { return v.text }

var (
	errFrame     = &violation{closeProtocol, "a WebSocket frame is malformed"}
	errText      = &violation{closeUnsupported, "a WebSocket message is text"}
	errTooLong   = &violation{closeTooLong, "a WebSocket message is too long"}
	errCloseCode = &violation{closeProtocol, "a WebSocket's closing code is not one that may be sent"}
	errCloseText = &violation{closeBadText, "a WebSocket's closing reason is not UTF-8"}
)

// appendFrame writes a server's frame of under 64 KiB.
func appendFrame(dst []byte, op byte, payload []byte) []byte {
	if len(payload) <= maxControl {
		return append(append(dst, final|op, byte(len(payload))), payload...)
	}
	return append(binary.BigEndian.AppendUint16(append(dst, final|op, 126), uint16(len(payload))), payload...)
}

// parser takes a client's frames in pieces of any size. The library's reader
// would do, but that it cannot be used without waiting.
type parser struct {
	maxMessage int
	// partial is the start of a frame, and message the fragments so far of one that is open.
	partial, message []byte
	open             bool
}

// next consumes data up to the end of a frame. It returns a control frame or a whole message,
// which is valid until the next call, or else opContinue. It unmasks data in place.
func (p *parser) next(data []byte) (op byte, payload, rest []byte, err error) {
	frame := data
	header, size, err := p.measure(data)
	if len(p.partial) > 0 || size > len(data) {
		// Each pass gets as far as is known to be needed: two bytes, the header, the frame.
		for header, size, err = p.measure(p.partial); err == nil && len(p.partial) < size; header, size, err = p.measure(p.partial) {
			if len(data) == 0 {
				return opContinue, nil, nil, nil
			}
			n := min(size-len(p.partial), len(data))
			p.partial, data = append(p.partial, data[:n]...), data[n:]
		}
		frame, p.partial = p.partial, p.partial[:0]
	} else if err == nil {
		data = data[size:]
	}
	if err != nil {
		return 0, nil, nil, err
	}
	key, payload := [4]byte(frame[header-4:]), frame[header:size]
	for i := range payload {
		payload[i] ^= key[i%4]
	}
	op, last := frame[0]&^final, frame[0]&final != 0
	if op == opClose {
		if err := checkClose(payload); err != nil {
			return 0, nil, nil, err
		}
	}
	if op >= opClose || last && !p.open {
		return op, payload, data, nil
	}
	if p.message, p.open = append(p.message, payload...), !last; p.open {
		return opContinue, nil, data, nil
	}
	payload, p.message = p.message, p.message[:0]
	return opBinary, payload, data, nil
}

// measure returns the sizes of a frame's header and of all of it, or at least more than it was given.
func (p *parser) measure(start []byte) (header, size int, err error) {
	if len(start) < 2 {
		return 0, 2, nil
	}
	length, room := uint64(start[1]&^masked), p.maxMessage-len(p.message)
	switch op := start[0] &^ final; {
	case start[1]&masked == 0:
		return 0, 0, errFrame
	case op >= opClose && op <= opPong && start[0]&final != 0 && length <= maxControl:
		room = maxControl
	case op == opBinary && !p.open, op == opContinue && p.open:
	case op == opText && !p.open:
		return 0, 0, errText
	default:
		return 0, 0, errFrame
	}
	switch header = 6; length {
	case 126:
		if header += 2; len(start) >= header {
			length = uint64(binary.BigEndian.Uint16(start[2:]))
		}
	case 127:
		if header += 8; len(start) >= header {
			length = binary.BigEndian.Uint64(start[2:])
		}
	}
	if len(start) < header {
		return 0, header, nil
	} else if length > uint64(room) {
		return 0, 0, errTooLong
	}
	return header, header + int(length), nil
}

// checkClose takes the payload of a closing frame.
func checkClose(payload []byte) error {
	if len(payload) == 0 {
		return nil
	} else if len(payload) == 1 {
		return errCloseCode
	}
	switch code := binary.BigEndian.Uint16(payload); {
	case code < 1000, code >= 1004 && code <= 1006, code >= 1015 && code < 3000, code >= 5000:
		return errCloseCode
	case !utf8.Valid(payload[2:]):
		return errCloseText
	}
	return nil
}
