//go:build js

package browser

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"
	"time"

	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/driver"
)

// queuedDatagrams may wait each way. By default a browser keeps one, and so loses bursts.
const queuedDatagrams = 128

type webTransport struct {
	events
	session, writer js.Value
}

// HasWebTransport reports whether the browser offers it to this page.
func HasWebTransport() bool { return js.Global().Get("WebTransport").Truthy() }

// OpenWebTransport opens a session, pinning its certificate if there are hashes.
func OpenWebTransport(ctx context.Context, url string, hashes [][]byte) (carrier.ClientConn, error) {
	w, options := new(webTransport), map[string]any{"requireUnreliable": true, "congestionControl": "low-latency"}
	var pins []any
	for _, hash := range hashes {
		pins = append(pins, map[string]any{"algorithm": "sha-256", "value": Bytes(hash)})
		options["serverCertificateHashes"] = pins
	}
	w.start(func(left bool) {
		if left {
			w.session.Call("close", map[string]any{"closeCode": carrier.WebTransportLeft})
		} else if w.session.Truthy() {
			w.session.Call("close")
		}
	})
	_, err := Await(ctx, func() js.Value {
		w.session = js.Global().Get("WebTransport").New(url, options)
		w.session.Get("closed").Call("catch", ignore)
		return w.session.Get("ready")
	})
	if err == nil && w.session.Get("datagrams").Get("maxDatagramSize").Int() < carrier.WebTransport.MaxPacket {
		err = errors.New("its datagrams are too small")
	}
	if err == nil {
		err = Try(w.openDatagrams)
	}
	if err != nil {
		w.end()
		return nil, fmt.Errorf("open WebTransport at %s: %w", url, err)
	}
	return w, nil
}

func (w *webTransport) openDatagrams() {
	datagrams := w.session.Get("datagrams")
	for _, name := range [...]string{"incomingHighWaterMark", "outgoingHighWaterMark", "incomingMaxBufferedDatagrams", "outgoingMaxBufferedDatagrams"} {
		datagrams.Set(name, queuedDatagrams) // browsers have one pair of names or the other
	}
	if datagrams.Get("createWritable").Truthy() {
		w.writer = datagrams.Call("createWritable").Call("getWriter")
	} else {
		w.writer = datagrams.Get("writable").Call("getWriter")
	}
	reader := datagrams.Get("readable").Call("getReader")
	var next js.Func
	next = js.FuncOf(func(_ js.Value, args []js.Value) any {
		// An error has no value, and nor has the end.
		if result := args[0]; result.Type() == js.TypeObject && result.Get("value").Truthy() {
			w.arrive(result.Get("value"))
			reader.Call("read").Call("then", next, next)
		} else {
			next.Release()
			w.end()
		}
		return nil
	})
	reader.Call("read").Call("then", next, next)
}

func (w *webTransport) Medium() driver.Medium { return carrier.WebTransport }

func (w *webTransport) Write(packet []byte) error {
	room := w.writer.Get("desiredSize")
	if room.IsNull() {
		return errClosed
	}
	if room.Int() > -queuedDatagrams {
		w.writer.Call("write", Bytes(packet)).Call("catch", ignore)
	}
	return nil
}

func (w *webTransport) Close() {
	select {
	case <-time.After(carrier.FlushTime):
	case <-w.ended:
	}
	w.end()
}

// Greet needs no context, since ending the session rejects every promise.
func (w *webTransport) Greet(ticket string) (verdict byte, err error) {
	stream, err := Await(context.Background(), func() js.Value { return w.session.Call("createBidirectionalStream") })
	if err != nil {
		return 0, err
	}
	answer, err := Await(context.Background(), func() js.Value {
		writer := stream.Get("writable").Call("getWriter")
		writer.Call("write", Bytes([]byte(ticket))).Call("catch", ignore)
		writer.Call("close").Call("catch", ignore)
		return stream.Get("readable").Call("getReader").Call("read")
	})
	var first [1]byte
	if err != nil || !answer.Get("value").Truthy() || js.CopyBytesToGo(first[:], answer.Get("value")) == 0 {
		return 0, errors.Join(err, errClosed)
	}
	return first[0], nil
}
