package enetcore

import (
	"errors"
	"fmt"
	"net/netip"
)

// Package enet says when each of these is given.
var (
	ErrClosed     = errors.New("enet: the connection is closed")
	ErrChannel    = errors.New("enet: no such channel")
	ErrQueueFull  = errors.New("enet: the peer's send queue is full")
	ErrTooLarge   = errors.New("enet: message too large")
	ErrTimeout    = errors.New("enet: timed out waiting for the peer to acknowledge")
	ErrMemory     = errors.New("enet: the memory allowed for all peers ran out, and this one used the most")
	ErrCompressed = errors.New("enet: the peer compresses its datagrams, which is not supported: turn that off " +
		"(Godot 4: host.compress(ENetConnection.COMPRESS_NONE); Godot 3: compression_mode = COMPRESS_NONE; " +
		"netfox: the compression option of autoconnect)")
)

var (
	errFull    = errors.New("enet: a client was refused, as the server is full or closing")
	errPieces  = errors.New("enet: the pieces of a message do not fit together")
	errVerify  = errors.New("enet: the server's VERIFY_CONNECT has impossible terms")
	errUntimed = errors.New("enet: a command wants an acknowledgement, but its datagram has no time")
)

// DisconnectError says that the other end left, or refused the connection.
type DisconnectError struct {
	Data    uint32 // what it gave with its DISCONNECT
	refused bool
}

func (e *DisconnectError) Error() string {
	if e.refused {
		return fmt.Sprintf("enet: the server refused the connection (data %d)", e.Data)
	}
	return fmt.Sprintf("enet: the peer disconnected (data %d)", e.Data)
}

// Warning is a fault in a datagram that ended no connection.
type Warning struct {
	From netip.AddrPort
	Err  error
}

func (w *Warning) Error() string { return fmt.Sprintf("from %v: %v", w.From, w.Err) }
func (w *Warning) Unwrap() error { return w.Err }

func (h *Host) tooLarge(size uint64) error {
	return fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, size, h.config.MaxMessage)
}
