//go:build js

// Package browser is a page's own WebSocket and WebTransport, for a client in wasm.
package browser

import (
	"context"
	"errors"
	"sync"
	"syscall/js"

	"github.com/tickwire/tickwire/internal/carrier"
)

var errClosed = errors.New("the transport has closed")

// ignore is a promise's handler that is never released.
var ignore = js.FuncOf(func(js.Value, []js.Value) any { return nil })

// Try turns an exception into an error.
func Try(run func()) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			exception, ok := thrown.(js.Error)
			if !ok {
				panic(thrown)
			}
			err = errorOf(exception.Value)
		}
	}()
	run()
	return nil
}

func errorOf(reason js.Value) error {
	if reason.Type() == js.TypeObject && reason.Get("message").Truthy() {
		reason = reason.Get("message")
	}
	return errors.New(js.Global().Call("String", reason).String())
}

// Await waits for the promise that start returns. It must not be called from a JavaScript callback.
func Await(ctx context.Context, start func() js.Value) (js.Value, error) {
	type outcome struct {
		value js.Value
		err   error
	}
	settled := make(chan outcome, 1)
	var fulfil, reject js.Func
	settle := func(o outcome) any {
		fulfil.Release()
		reject.Release()
		settled <- o
		return nil
	}
	fulfil = js.FuncOf(func(_ js.Value, args []js.Value) any { return settle(outcome{value: args[0]}) })
	reject = js.FuncOf(func(_ js.Value, args []js.Value) any { return settle(outcome{err: errorOf(args[0])}) })
	if err := Try(func() { start().Call("then", fulfil, reject) }); err != nil {
		settle(outcome{err: err})
	}
	select {
	case o := <-settled:
		return o.value, o.err
	case <-ctx.Done():
		return js.Undefined(), ctx.Err()
	}
}

// Bytes copies data to a new Uint8Array.
func Bytes(data []byte) js.Value {
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

var uint8Array = js.Global().Get("Uint8Array")

// maxArrivals bounds the packets that wait for Read, which runs before the next event does.
const maxArrivals = 64

// events is what both transports share: packets that come by callback, and an end.
type events struct {
	arrivals chan js.Value
	ended    chan struct{}
	end      func()
	cleanUp  []func()
	packet   []byte
}

// start arranges for hangUp to be called once, when the transport is done with or the page unloads.
func (e *events) start(hangUp func(left bool)) {
	e.arrivals, e.ended = make(chan js.Value, maxArrivals), make(chan struct{})
	left := false
	e.end = sync.OnceFunc(func() {
		_ = Try(func() { hangUp(left) }) // it has failed already
		for _, undo := range e.cleanUp {
			undo()
		}
		close(e.ended)
	})
	if js.Global().Get("addEventListener").Truthy() {
		e.listen(js.Global(), "pagehide", func(js.Value) {
			left = true
			e.end()
		})
	}
}

func (e *events) listen(target js.Value, name string, handle func(event js.Value)) {
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	target.Call("addEventListener", name, listener)
	e.cleanUp = append(e.cleanUp, func() {
		target.Call("removeEventListener", name, listener)
		listener.Release()
	})
}

func (e *events) arrive(array js.Value) {
	select {
	case e.arrivals <- array:
	default:
	}
}

func (e *events) Read() ([]byte, error) {
	var array js.Value
	select {
	case array = <-e.arrivals:
	case <-e.ended:
		if len(e.arrivals) == 0 {
			return nil, errClosed
		}
		array = <-e.arrivals
	}
	if e.packet == nil {
		e.packet = make([]byte, carrier.WebSocket.MaxPacket+1) // the extra byte shows up one that is too long
	}
	return e.packet[:js.CopyBytesToGo(e.packet, array)], nil
}

func (e *events) Abort() { e.end() }
