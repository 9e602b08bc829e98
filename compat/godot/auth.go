package godot

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

// So many messages, of at most such a size, may wait for Receive.
const maxAuthUnread, maxAuthMessage = 8, 32 << 10

// Auth is one side of Godot 4's authentication.
type Auth struct {
	// Peer is the other side. On a server, Info describes it.
	Peer PeerID
	Info PeerInfo
	// Identity may be set to whatever handlers should later find in [PeerInfo].
	Identity any

	conn     *conn
	ctx      context.Context
	cancel   context.CancelCauseFunc
	unread   chan []byte
	finished chan struct{}
}

func newAuth(c *conn, other PeerID) *Auth {
	a := &Auth{Peer: other, conn: c, unread: make(chan []byte, maxAuthUnread), finished: make(chan struct{})}
	a.ctx, a.cancel = context.WithCancelCause(context.Background())
	return a
}

// Receive waits for what the other side gives to send_auth. It returns io.EOF once that side has called
// complete_auth and nothing is left, and another error if time runs out or it leaves.
func (a *Auth) Receive() ([]byte, error) {
	select {
	case data, ok := <-a.unread:
		if !ok {
			return nil, io.EOF
		}
		return data, nil
	case <-a.ctx.Done():
		return nil, context.Cause(a.ctx)
	}
}

// Send is send_auth: the other side's auth_callback gets the data.
func (a *Auth) Send(data []byte) error {
	if len(data) == 0 {
		return errors.New("authentication data cannot be empty")
	}
	return a.send(data)
}

func (a *Auth) send(data []byte) error {
	return a.conn.sendPacket(mainLane(false), ServerID, ServerID, &godotwire.Packet{Kind: godotwire.Auth, Data: data})
}

func (a *Auth) otherFinished() bool {
	select {
	case <-a.finished:
		return true
	default:
		return false
	}
}

// take is called by the connection's reader.
func (a *Auth) take(data []byte) {
	switch {
	case a.otherFinished():
	case len(data) == 0:
		close(a.unread)
		close(a.finished)
	case len(data) > maxAuthMessage:
		a.cancel(fmt.Errorf("an authentication message is longer than %d bytes", maxAuthMessage))
	case len(a.unread) == maxAuthUnread:
		a.cancel(fmt.Errorf("more than %d authentication messages are unread", maxAuthUnread))
	default:
		a.unread <- bytes.Clone(data)
	}
}

// decide runs the user's function, where a panic is a refusal.
func (a *Auth) decide(s *scene, authenticate func(context.Context, *Auth) error) error {
	err := errors.New("the function panicked")
	s.safely(func() { err = authenticate(a.ctx, a) })
	if err != nil {
		return fmt.Errorf("authentication failed: %w", err)
	}
	return context.Cause(a.ctx)
}

func (s *Server) authenticate(p *peer) {
	a := p.auth
	timer := time.AfterFunc(s.limits.JoinTimeout, func() { a.cancel(fmt.Errorf("authentication went %w", over("JoinTimeout"))) })
	// Whatever the user's function is doing, a pending peer goes when its time is up.
	context.AfterFunc(a.ctx, func() {
		if timer.Stop(); !p.admitted.Load() {
			s.remove(p, context.Cause(a.ctx))
		}
	})
	if err := a.decide(&s.scene, s.options.Authenticate); err != nil {
		a.cancel(err)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	p.approved, p.identity = true, a.Identity
	// The peer may speak as soon as it has this, so its reader must find it admitted or wait for the lock.
	s.sent(p, mainLane(false), a.send(nil))
	s.admitIfAuthenticated(p)
}

// takeAuth reports whether the packet is dealt with, as all are while the peer is pending.
func (s *Server) takeAuth(p *peer, packet *godotwire.Packet) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.admitted.Load() {
		return false
	}
	if packet.Kind == godotwire.Auth {
		p.auth.take(packet.Data)
		s.admitIfAuthenticated(p)
	}
	return true
}

func (s *Server) admitIfAuthenticated(p *peer) {
	if p.approved && p.auth.otherFinished() && !p.gone.Load() {
		s.pending--
		s.admit(p)
		p.auth.cancel(context.Canceled)
	}
}
