package ws

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/poll"
)

const (
	// readSize is the buffer of a connection that has a goroutine to read it.
	readSize = 1024
	// Read rests for a millisecond after so many frames that complete no message, which slows a flood of them.
	idleFrames = 16
)

// ServerConn is the server's end. A goroutine may read it, or a [poll.Set].
type ServerConn struct {
	// stream is TLS over raw, or only adds to its closing.
	stream net.Conn
	raw    *poll.Conn

	parser         parser
	buffer, unread []byte
	// ping is the latest, if one is unanswered. RFC 6455 asks for no answer to those before it.
	ping   []byte
	pinged bool

	mu     sync.Mutex
	frame  []byte
	closed bool
}

// Accept upgrades a request, whose origin the caller has checked, and which came on raw.
// It answers the request itself if it fails.
func Accept(w http.ResponseWriter, r *http.Request, raw *poll.Conn) (*ServerConn, error) {
	c := &ServerConn{raw: raw, parser: parser{maxMessage: carrier.WebSocket.MaxPacket}}
	socket, err := websocket.Accept(upgrade{w, c}, r, &websocket.AcceptOptions{Subprotocols: []string{carrier.Subprotocol}, InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	if _ = socket.CloseNow(); socket.Subprotocol() == "" { // that closes only the stand-in
		c.closeWith(closeProtocol, "the subprotocol must be "+carrier.Subprotocol)
		return nil, errors.Join(errors.ErrUnsupported, c.stream.Close())
	}
	return c, nil
}

// upgrade lets the library do the handshake, and then gives it a stand-in for the connection.
type upgrade struct {
	http.ResponseWriter
	conn *ServerConn
}

func (u upgrade) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	stream, buffers, err := http.NewResponseController(u.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	early, _ := buffers.Peek(buffers.Reader.Buffered()) // it cannot fail for so few
	u.conn.stream, u.conn.unread = stream, slices.Clone(early)
	standIn, _ := net.Pipe()
	return standIn, buffers, nil
}

// Medium is [carrier.WebSocket].
func (c *ServerConn) Medium() driver.Medium { return carrier.WebSocket }

// Raw returns the connection under any TLS.
func (c *ServerConn) Raw() *poll.Conn { return c.raw }

// Read waits for a message.
func (c *ServerConn) Read() ([]byte, error) {
	if c.buffer == nil {
		c.buffer = make([]byte, readSize)
	}
	for idle := 1; ; idle++ {
		message, whole, err := c.ReadFrame(c.buffer)
		if len(c.unread) == 0 {
			c.pong() // the next read would wait
		}
		if whole || err != nil {
			return message, err
		}
		if idle%idleFrames == 0 {
			time.Sleep(time.Millisecond)
		}
	}
}

// ReadFrame reads a frame or a part of one, and returns any message that it completes.
// What is left stays in buffer, for the next call.
func (c *ServerConn) ReadFrame(buffer []byte) (message []byte, whole bool, err error) {
	if len(c.unread) == 0 {
		// An error that comes with data comes again without.
		n, err := c.stream.Read(buffer)
		if c.unread = buffer[:n]; n == 0 {
			c.pong()
			return nil, false, err
		}
	}
	op, payload, rest, err := c.parser.next(c.unread)
	switch c.unread = rest; {
	case err != nil:
		if v, ok := errors.AsType[*violation](err); ok {
			c.closeWith(v.code, v.text)
		}
	case op == opPing:
		c.ping, c.pinged = append(c.ping[:0], payload...), true
	case op == opClose:
		if err = io.EOF; len(payload) >= 2 && binary.BigEndian.Uint16(payload) == carrier.WebSocketLeft {
			err = carrier.ErrLeft
		}
		c.pong()
		c.Close()
	}
	return payload, op == opBinary, err
}

// pong waits until there is nothing more to read, or a flood of pings would cost the tick a system call for each six bytes.
func (c *ServerConn) pong() {
	if c.pinged {
		c.pinged = false
		_ = c.write(opPong, c.ping) // reading finds out why it has failed
	}
}

func (c *ServerConn) Write(packet []byte) error { return c.write(opBinary, packet) }

func (c *ServerConn) write(op byte, payload []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || op != opClose && c.raw.Unsent() > carrier.MaxQueued {
		return nil // lost, as on any network
	}
	c.closed, c.frame = op == opClose, appendFrame(c.frame[:0], op, payload)
	_, err := c.stream.Write(c.frame)
	return err
}

// Close sends the closing frame. Reading ends when the client has answered it.
func (c *ServerConn) Close() { c.closeWith(closeNormal, "") }

func (c *ServerConn) closeWith(code uint16, reason string) {
	// A client that has stopped reading must not keep the caller. The errors say only that it has gone.
	_ = c.stream.SetWriteDeadline(time.Now().Add(carrier.ClosePatience))
	_ = c.write(opClose, append(binary.BigEndian.AppendUint16(nil, code), reason...))
}

// Abort closes the socket, unless a set has taken it.
func (c *ServerConn) Abort() {
	_ = underTLS(c.stream).Close() // it may have closed already
}

// Hello waits for a ticket.
func (c *ServerConn) Hello() ([]byte, error) { return c.Read() }

// Answer gives the verdict.
func (c *ServerConn) Answer(verdict byte) error { return c.Write([]byte{verdict}) }
