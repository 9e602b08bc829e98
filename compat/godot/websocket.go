package godot

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
)

const (
	// closePatience is how long a closing connection has to take what is queued.
	closePatience = 2 * time.Second
	// keptBuffer is the largest that a connection holds on to between messages.
	keptBuffer = 64 << 10
	// maxCloseReason is what fits in a close frame.
	maxCloseReason = 120
)

// socketLink is a WebSocket with a queue before it, so that a slow reader holds up no sender.
type socketLink struct {
	socket *websocket.Conn
	// stream is what is under it, on a server.
	stream *corkedConn
	limits *Limits
	wake   chan struct{}
	// abort breaks the connection off, and may end alive to do so.
	alive context.Context
	abort func()

	mu sync.Mutex
	// waiting is messages, each after its length. writing counts the bytes that the writer has taken.
	waiting []byte
	writing int
	closing bool
	reason  error
}

func newSocketLink(alive context.Context, socket *websocket.Conn, limits *Limits, abort func()) *socketLink {
	socket.SetReadLimit(-1) // read has its own
	return &socketLink{alive: alive, socket: socket, limits: limits, wake: make(chan struct{}, 1), abort: abort}
}

func (w *socketLink) send(l lane, message []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch held := len(w.waiting) + w.writing; {
	case w.closing:
		return ErrNoPeer
	// What is unreliable goes stale, and must leave room for what is not.
	case held+len(message) > w.limits.MaxQueue, l.mode != Reliable && held > w.limits.MaxQueue/16:
		return errQueueFull
	}
	w.waiting = append(binary.LittleEndian.AppendUint32(w.waiting, uint32(len(message))), message...)
	w.signal()
	return nil
}

func (w *socketLink) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *socketLink) queued() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.waiting) + w.writing
}

func (*socketLink) roundTrip() time.Duration { return 0 }

func (w *socketLink) close(reason error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closing {
		w.closing, w.reason = true, reason
		w.signal()
		time.AfterFunc(closePatience, w.abort)
	}
}

// run passes on each message until the connection ends, and then says why to ended.
func (w *socketLink) run(receive func(message []byte), ended func(reason error)) {
	var writer sync.WaitGroup
	writer.Go(w.write)
	reason := w.read(receive)
	ended(reason)
	w.close(reason)
	writer.Wait()
	w.abort()
}

func (w *socketLink) read(receive func([]byte)) error {
	var message bytes.Buffer
	var limited io.LimitedReader
	for {
		_, reader, err := w.socket.Reader(w.alive)
		if err == nil {
			message.Reset()
			limited = io.LimitedReader{R: reader, N: int64(w.limits.MaxMessage + headroom + 1)}
			_, err = message.ReadFrom(&limited)
		}
		if err != nil {
			return breakage(err)
		}
		if limited.N == 0 {
			return over("MaxMessage")
		}
		if receive(message.Bytes()); message.Cap() > keptBuffer {
			message = bytes.Buffer{}
		}
	}
}

// breakage is nil if the other end chose to leave.
func breakage(err error) error {
	switch websocket.CloseStatus(err) {
	case websocket.StatusNormalClosure, websocket.StatusGoingAway, websocket.StatusNoStatusRcvd:
		return nil
	default:
		return fmt.Errorf("the WebSocket broke: %w", err)
	}
}

func (w *socketLink) write() {
	var batch []byte
	for range w.wake {
		w.mu.Lock()
		batch, w.waiting = w.waiting, batch[:0]
		w.writing = len(batch)
		closing, reason := w.closing, w.reason
		w.mu.Unlock()
		if err := w.writeBatch(batch); err != nil {
			w.abort()
			return
		}
		if closing {
			_ = w.socket.Close(closeStatus(reason)) // the peer may have gone already
			return
		}
		if cap(batch) > keptBuffer {
			batch = nil
		}
	}
}

func (w *socketLink) writeBatch(batch []byte) (err error) {
	if w.stream != nil {
		w.stream.cork()
		defer func() { err = errors.Join(err, w.stream.uncork()) }()
	}
	for len(batch) > 0 && err == nil {
		end := 4 + int(binary.LittleEndian.Uint32(batch))
		err = w.socket.Write(w.alive, websocket.MessageBinary, batch[4:end])
		batch = batch[end:]
		w.mu.Lock()
		w.writing = len(batch)
		w.mu.Unlock()
	}
	return err
}

// closeStatus tells the peer only of limits. Other reasons are the game's, and may be private.
func closeStatus(reason error) (websocket.StatusCode, string) {
	if !errors.Is(reason, ErrLimit) {
		return websocket.StatusNormalClosure, ""
	}
	text := reason.Error()
	return websocket.StatusPolicyViolation, strings.ToValidUTF8(text[:min(len(text), maxCloseReason)], "")
}
