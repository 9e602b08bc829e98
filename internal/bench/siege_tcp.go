package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/carrier"
)

// retryGap is the rest after a connection could not be made.
const retryGap = 100 * time.Millisecond

const upgradeRequest = "GET /" + carrier.Route + " HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
	"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Protocol: " + carrier.Subprotocol + "\r\n\r\n"

// openings are all that half-open connections say.
var openings = [...]string{
	"",
	"POST /join HTTP/1.1\r\nHost: localhost\r\nAuthoriz",
	"POST /rejoin HTTP/1.1\r\nHost: localhost\r\nContent-Length: 400\r\n\r\nAb",
	upgradeRequest,
	upgradeRequest + binaryFrame(make([]byte, 400))[:200],
}

// binaryFrame is a client's, of 126 bytes or more, with a mask that changes nothing.
func binaryFrame(payload []byte) string {
	return string(append([]byte{0x82, 0x80 | 126, byte(len(payload) >> 8), byte(len(payload)), 0, 0, 0, 0}, payload...))
}

// overTCP says something on a new connection, which it closes when use returns or the context ends.
func (s *siege) overTCP(ctx context.Context, opening string, use func(net.Conn)) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.server.addr)
	if err != nil {
		return err
	}
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	if _, err = io.WriteString(conn, opening); err == nil {
		use(conn)
	}
	return err
}

// holdHalfOpen replaces each connection as the server drops it. It returns how many it held in the mean, and opened in all.
func (s *siege) holdHalfOpen(ctx context.Context) (mean float64, opened int) {
	var held, count atomic.Int64
	var holding sync.WaitGroup
	start := time.Now()
	for n := range s.HalfOpen {
		holding.Go(func() {
			for ctx.Err() == nil {
				if s.overTCP(ctx, openings[n%len(openings)], func(conn net.Conn) {
					since := time.Now()
					_, _ = io.Copy(io.Discard, conn) // any end will do
					count.Add(1)
					held.Add(int64(time.Since(since)))
				}) != nil {
					wait(ctx, retryGap)
				}
			}
		})
	}
	holding.Wait()
	return float64(held.Load()) / float64(max(time.Since(start), 1)), int(count.Load())
}

// ticket asks for a guest's.
func (s *siege) ticket(ctx context.Context) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+s.server.addr+"/join", nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	var reply struct{ Ticket, Error string }
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		return "", err
	} else if reply.Ticket == "" {
		return "", fmt.Errorf("the server gave no ticket: %s", reply.Error)
	}
	return reply.Ticket, nil
}
