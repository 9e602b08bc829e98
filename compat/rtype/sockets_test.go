package rtype_test

import (
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tickwire/tickwire/compat/rtype"
	game "github.com/tickwire/tickwire/games/rtype"
	"github.com/tickwire/tickwire/games/rtype/legacy"
	"github.com/tickwire/tickwire/host"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is for a loaded machine. No test waits it out unless it fails.
const patience = time.Minute

var (
	quiet    = slog.New(slog.DiscardHandler)
	refusal  = rtype.Message{Code: rtype.Refused, ID: -1}
	launched = rtype.Message{Code: rtype.Launched, ID: -1}
	joined   = rtype.Message{Code: rtype.Joined, Count: 1}
)

func accepted(index int32) rtype.Message {
	return rtype.Message{Code: rtype.Accepted, ID: index, Count: index + 1}
}

// served is a server and its gateway, on loopback.
type served struct {
	t       *testing.T
	game    *game.Game
	server  *host.Server
	gateway *rtype.Gateway
}

func serveNatively(t *testing.T) *served {
	s := &served{t: t, game: game.New(game.Options{})}
	s.server = must(host.Listen(s.game.Game, host.Options{
		Addr: "127.0.0.1:0", NoWebTransport: true, Logger: quiet, StallLimit: -1,
		Hosting: host.Hosting{NoMain: true, Created: &host.RoomOptions{}},
	}))(t)
	t.Cleanup(func() {
		if err := errors.Join(s.gateway.Close(), s.server.Close()); err != nil {
			t.Error(err)
		}
	})
	return s
}

func serve(t *testing.T, options rtype.Options) *served {
	s := serveNatively(t)
	options.Addr, options.Logger = "127.0.0.1:0", quiet
	s.gateway = must(legacy.Listen(s.server, s.game, options))(t)
	return s
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(4 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s did not come", what)
		}
	}
}

// wire is a bare connection to the lobby.
type wire struct {
	t    *testing.T
	conn net.Conn
	// port is that of the last Launched.
	port int
}

func (s *served) connect() *wire {
	w := &wire{t: s.t, conn: must(net.Dial("tcp", s.gateway.Addr()))(s.t)}
	s.t.Cleanup(w.hangUp)
	return w
}

func (s *served) greet(kind rtype.Code, want ...rtype.Message) *wire {
	s.t.Helper()
	w := s.connect()
	w.send(hello(kind))
	w.expect(want...)
	return w
}

func (w *wire) hangUp() { _ = w.conn.Close() }

func (w *wire) send(data []byte) {
	w.t.Helper()
	must(w.conn.Write(data))(w.t)
}

// expect takes any port.
func (w *wire) expect(messages ...rtype.Message) {
	w.t.Helper()
	for _, want := range messages {
		data := want.Append(nil, rtype.FromServer)
		_ = w.conn.SetReadDeadline(time.Now().Add(patience))
		_, err := io.ReadFull(w.conn, data)
		got, _, _ := rtype.Decode(data, rtype.FromServer)
		if got.Port != 0 {
			w.port, want.Port = int(got.Port), got.Port
		}
		if err != nil || got != want {
			w.t.Fatalf("the lobby sent %v %+v, want %v %+v: %v", got.Code, got, want.Code, want, err)
		}
	}
}

func (w *wire) expectEnd() {
	w.t.Helper()
	_ = w.conn.SetReadDeadline(time.Now().Add(patience))
	if rest, err := io.ReadAll(w.conn); len(rest) > 0 || errors.Is(err, os.ErrDeadlineExceeded) {
		w.t.Fatalf("the lobby sent %x in place of closing: %v", rest, err)
	}
}

// claim sends the one Claim, from a new socket.
func (w *wire) claim(index int32) net.Conn {
	udp := must(net.DialUDP("udp", nil, &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: w.port}))(w.t)
	w.t.Cleanup(func() { _ = udp.Close() })
	must(udp.Write(header(rtype.Claim, index)))(w.t)
	return udp
}

// listen feeds a model of the client until it is content.
func (o *original) listen(udp net.Conn, done func() bool) {
	o.t.Helper()
	o.lossless = false
	_ = udp.SetReadDeadline(time.Now().Add(patience))
	for data := make([]byte, 2048); !done(); o.frame() {
		o.readUDP(data[:must(udp.Read(data))(o.t)])
	}
}
