// Package ws is WebSocket for native programs, at both ends.
package ws

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http/httptrace"

	"github.com/coder/websocket"

	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/driver"
)

// conn is a client's end. It passes no context to the library, which would cost allocations for each
// packet. Closing the socket under it interrupts any call.
type conn struct {
	socket  *websocket.Conn
	raw     net.Conn
	message bytes.Buffer
}

// underTLS returns what to close at once, since closing TLS would first try to write.
func underTLS(stream net.Conn) net.Conn {
	if secured, ok := stream.(interface{ NetConn() net.Conn }); ok {
		return secured.NetConn()
	}
	return stream
}

// Dial opens a WebSocket at an http or https URL.
func Dial(ctx context.Context, url string) (carrier.ClientConn, error) {
	var raw net.Conn
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) { raw = info.Conn }})
	socket, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{Subprotocols: []string{carrier.Subprotocol}}) //nolint:bodyclose // the library does
	if err != nil {
		return nil, fmt.Errorf("open a WebSocket: %w", err)
	}
	socket.SetReadLimit(int64(carrier.WebSocket.MaxPacket))
	return &conn{socket: socket, raw: underTLS(raw)}, nil
}

func (c *conn) Medium() driver.Medium { return carrier.WebSocket }

func (c *conn) Read() ([]byte, error) {
	kind, reader, err := c.socket.Reader(context.Background())
	if c.message.Reset(); err == nil {
		_, err = c.message.ReadFrom(reader)
	}
	if err == nil && kind != websocket.MessageBinary {
		return nil, errors.New("a message is text")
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

func (c *conn) Greet(ticket string) (verdict byte, err error) { return carrier.GreetInBand(c, ticket) }
