// Package wt is WebTransport for native programs, at both ends. Importing it
// lets the Go client dial that transport.
package wt

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/webtransport-go"

	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/driver"
)

// quicConfig leaves room for HTTP/3's own streams and one session, and little else.
func quicConfig() *quic.Config {
	quieten()
	return &quic.Config{
		EnableDatagrams: true, EnableStreamResetPartialDelivery: true, RequireStreamCreditRelease: true,
		HandshakeIdleTimeout: carrier.HelloTimeout,
		MaxIdleTimeout:       3 * time.Minute, // the link's own time-out comes first
		MaxIncomingStreams:   4, MaxIncomingUniStreams: 8,
		InitialStreamReceiveWindow: 16 << 10, MaxStreamReceiveWindow: 16 << 10,
		InitialConnectionReceiveWindow: 64 << 10, MaxConnectionReceiveWindow: 64 << 10,
	}
}

// quieten stops quic-go from logging, on nearly every desktop, that the kernel will
// not give it the socket buffers that a bulk download would want.
var quieten = sync.OnceFunc(func() {
	const name = "QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING"
	if _, set := os.LookupEnv(name); !set {
		_ = os.Setenv(name, "true") // failing that, it warns
	}
})

// conn is a session that has its QUIC connection to itself.
type conn struct {
	session *webtransport.Session
	quic    *quic.Conn
	hello   *webtransport.Stream
}

func (c *conn) Medium() driver.Medium     { return carrier.WebTransport }
func (c *conn) Write(packet []byte) error { return c.session.SendDatagram(packet) }

func (c *conn) Read() ([]byte, error) {
	packet, err := c.session.ReceiveDatagram(c.session.Context())
	if err == nil {
		return packet, nil
	}
	// Only a stream's calls tell the closing code, and it may come just after the datagrams end.
	ctx, cancel := context.WithTimeout(context.Background(), carrier.FlushTime)
	defer cancel()
	_, why := c.session.AcceptUniStream(ctx)
	if closed, ok := errors.AsType[*webtransport.SessionError](why); ok && closed.Remote && closed.ErrorCode == carrier.WebTransportLeft {
		return nil, carrier.ErrLeft
	}
	return nil, err
}

func (c *conn) Close() {
	select {
	case <-time.After(carrier.FlushTime):
	case <-c.session.Context().Done():
	}
	c.Abort()
}

func (c *conn) Abort() { _ = c.quic.CloseWithError(0, "") } // it never fails

func (c *conn) Hello() (ticket []byte, err error) {
	if c.hello, err = c.session.AcceptStream(c.session.Context()); err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(c.hello, carrier.MaxHello+1))
}

func (c *conn) Answer(verdict byte) error {
	_, err := c.hello.Write([]byte{verdict})
	if err = errors.Join(err, c.hello.Close()); err == nil && verdict != 0 {
		<-c.session.Context().Done() // closing first could lose the verdict
	}
	return err
}

func (c *conn) Greet(ticket string) (verdict byte, err error) {
	stream, err := c.session.OpenStreamSync(c.session.Context())
	if err != nil {
		return 0, err
	}
	_, err = io.WriteString(stream, ticket)
	var answer [1]byte
	if err = errors.Join(err, stream.Close()); err == nil {
		_, err = io.ReadFull(stream, answer[:])
	}
	return answer[0], err
}
