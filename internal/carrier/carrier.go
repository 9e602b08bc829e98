// Package carrier runs connections over the transports that a library or a
// browser provides, and encrypts: WebSocket and WebTransport. docs/wire-web.md
// gives the protocol. Its own packages hold each transport.
package carrier

import (
	"errors"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
)

// Numbers and names of the protocol.
const (
	Route       = "play"
	Subprotocol = "tickwire.1"
	MaxHello    = 1024
	// HelloTimeout is how long either side waits for the other's first word.
	HelloTimeout = 5 * time.Second
	// FlushTime lets the last datagrams leave, since QUIC drops what is queued when it closes.
	FlushTime = 20 * time.Millisecond
	// WebSocketLeft and WebTransportLeft are the closing codes of a client that has left.
	WebSocketLeft    = 4001
	WebTransportLeft = 1
)

// The overheads are those of IPv4 with TCP and TLS, or with UDP and QUIC.
var (
	WebSocket    = driver.Medium{Transport: driver.WebSocket, MaxPacket: 8000, Overhead: 78}
	WebTransport = driver.Medium{Transport: driver.WebTransport, MaxPacket: 1024, Overhead: 58}
)

// ErrLeft is how Read ends after a closing code that says so.
var ErrLeft = errors.New("the client has left")

// Conn is an open transport. One goroutine reads, and another writes.
type Conn interface {
	Medium() driver.Medium
	// Read waits for a packet, which is valid until the next call.
	Read() ([]byte, error)
	// Write sends a packet, and may wait for room.
	Write(packet []byte) error
	// Close lets what was written go first, and may wait for that.
	Close()
	// Abort ends it at once, and with it every call. Any goroutine may call it, any number of times.
	Abort()
}

// ClientConn is a client's end.
type ClientConn interface {
	Conn
	// Greet shows a ticket, and waits for the verdict.
	Greet(ticket string) (verdict byte, err error)
}

// ServerConn is the server's end.
type ServerConn interface {
	Conn
	// Hello waits for a ticket, and Answer gives the verdict.
	Hello() (ticket []byte, err error)
	Answer(verdict byte) error
}

// GreetInBand is Greet for a transport that loses nothing.
func GreetInBand(c Conn, ticket string) (verdict byte, err error) {
	if err := c.Write([]byte(ticket)); err != nil {
		return 0, err
	}
	answer, err := c.Read()
	if err != nil || len(answer) != 1 {
		return 0, errors.Join(err, errors.New("no verdict"))
	}
	return answer[0], nil
}
