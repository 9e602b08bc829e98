// Package ws is WebSocket for native programs, at both ends.
package ws

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"

	"github.com/coder/websocket"

	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/driver"
)

// conn passes no context to the library, which would cost allocations for each
// packet. Closing the socket under it interrupts any call.
type conn struct {
	socket  *websocket.Conn
	raw     net.Conn
	message bytes.Buffer
}

func newConn(socket *websocket.Conn, raw net.Conn) *conn {
	// Closing TLS would first try to write.
	if secured, ok := raw.(interface{ NetConn() net.Conn }); ok {
		raw = secured.NetConn()
	}
	socket.SetReadLimit(int64(carrier.WebSocket.MaxPacket))
	return &conn{socket: socket, raw: raw}
}

// Accept upgrades a request, whose origin the caller has checked, and which came on raw.
// It answers the request itself if it fails.
func Accept(w http.ResponseWriter, r *http.Request, raw net.Conn) (carrier.ServerConn, error) {
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{carrier.Subprotocol}, InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	if socket.Subprotocol() == "" {
		return nil, errors.Join(errors.ErrUnsupported, socket.Close(websocket.StatusProtocolError, "the subprotocol must be "+carrier.Subprotocol))
	}
	return newConn(socket, raw), nil
}

// Dial opens a WebSocket at an http or https URL.
func Dial(ctx context.Context, url string) (carrier.ClientConn, error) {
	var raw net.Conn
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) { raw = info.Conn }})
	socket, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{Subprotocols: []string{carrier.Subprotocol}}) //nolint:bodyclose // the library does
	if err != nil {
		return nil, fmt.Errorf("open a WebSocket: %w", err)
	}
	return newConn(socket, raw), nil
}

func (c *conn) Medium() driver.Medium { return carrier.WebSocket }

func (c *conn) Read() ([]byte, error) {
	kind, reader, err := c.socket.Reader(context.Background())
	if c.message.Reset(); err == nil {
		_, err = c.message.ReadFrom(reader)
	}
	switch {
	case err == nil && kind != websocket.MessageBinary:
		return nil, errors.New("a message is text")
	case err != nil && websocket.CloseStatus(err) == carrier.WebSocketLeft:
		return nil, carrier.ErrLeft
	}
	return c.message.Bytes(), err
}

func (c *conn) Write(packet []byte) error {
	return c.socket.Write(context.Background(), websocket.MessageBinary, packet)
}

// The errors say only that it had closed already.
func (c *conn) Close() { _ = c.socket.Close(websocket.StatusNormalClosure, "") }

func (c *conn) Abort() {
	if c.raw != nil {
		_ = c.raw.Close()
	}
	_ = c.socket.CloseNow()
}

func (c *conn) Hello() ([]byte, error)    { return c.Read() }
func (c *conn) Answer(verdict byte) error { return c.Write([]byte{verdict}) }

func (c *conn) Greet(ticket string) (verdict byte, err error) { return carrier.GreetInBand(c, ticket) }
