//go:build js

package browser

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"

	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/driver"
)

// maxBuffered is how many bytes may wait to be sent before packets are dropped.
const maxBuffered = 16 << 10

type webSocket struct {
	events
	socket js.Value
}

// OpenWebSocket opens one at a ws or wss URL.
func OpenWebSocket(ctx context.Context, url string) (carrier.ClientConn, error) {
	w := new(webSocket)
	if !js.Global().Get("WebSocket").Truthy() {
		return nil, errors.New("there is no WebSocket here")
	}
	if err := Try(func() { w.socket = js.Global().Get("WebSocket").New(url, carrier.Subprotocol) }); err != nil {
		return nil, fmt.Errorf("open a WebSocket: %w", err)
	}
	w.socket.Set("binaryType", "arraybuffer")
	w.start(func(left bool) {
		if left {
			w.socket.Call("close", carrier.WebSocketLeft)
		} else {
			w.socket.Call("close")
		}
	})
	opened := make(chan struct{})
	w.listen(w.socket, "open", func(js.Value) { close(opened) })
	w.listen(w.socket, "close", func(js.Value) { w.end() })
	w.listen(w.socket, "message", func(event js.Value) {
		if data := event.Get("data"); data.Type() == js.TypeObject {
			w.arrive(uint8Array.New(data))
		}
	})
	select {
	case <-opened:
		return w, nil
	case <-w.ended:
		return nil, fmt.Errorf("no WebSocket opened at %s", url)
	case <-ctx.Done():
		w.end()
		return nil, fmt.Errorf("open a WebSocket at %s: %w", url, ctx.Err())
	}
}

func (w *webSocket) Medium() driver.Medium { return carrier.WebSocket }
func (w *webSocket) Close()                { w.end() }

func (w *webSocket) Write(packet []byte) error {
	const open = 1
	if w.socket.Get("readyState").Int() != open {
		return errClosed
	}
	if w.socket.Get("bufferedAmount").Int() <= maxBuffered {
		w.socket.Call("send", Bytes(packet))
	}
	return nil
}

func (w *webSocket) Greet(ticket string) (verdict byte, err error) {
	return carrier.GreetInBand(w, ticket)
}
