package godot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/netip"
	"slices"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

// network is what MaxPerAddress counts by.
func network(addr netip.AddrPort) netip.Prefix {
	ip := addr.Addr().Unmap()
	prefix, _ := ip.Prefix(min(ip.BitLen(), 64)) // the length fits
	return prefix
}

// refusal says why there is no room for a peer. The lock is held.
func (s *Server) refusal(addr netip.AddrPort) error {
	exempt := s.limits.MaxPerAddress == 0 && addr.Addr().Unmap().IsLoopback()
	switch {
	case s.closed:
		return ErrClosed
	case s.invalid != nil:
		return s.invalid
	case len(s.peers) >= s.limits.MaxPeers:
		return over("MaxPeers")
	case s.pending >= s.limits.MaxPending:
		return over("MaxPending")
	case !exempt && s.perAddress[network(addr)] >= cmp.Or(s.limits.MaxPerAddress, defaultPerAddress):
		return over("MaxPerAddress")
	}
	return nil
}

// idRefusal says why an ENet client cannot have the id that it chose. The lock is held.
func (s *Server) idRefusal(id PeerID) error {
	switch {
	case id <= ServerID:
		return fmt.Errorf("%d is no client's id", id)
	case s.peers[id] != nil:
		return fmt.Errorf("id %d is in use", id)
	}
	return nil
}

func (s *Server) refused(addr netip.AddrPort, err error) error {
	if err != nil && !errors.Is(err, ErrClosed) {
		s.log.Warn("refused a connection", "addr", addr, "reason", err)
	}
	return err
}

// connect takes a new connection. On a WebSocket the server chooses the id.
func (s *Server) connect(l link, addr netip.AddrPort, webSocket bool, id PeerID) (*peer, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for webSocket && (id <= ServerID || s.peers[id] != nil) {
		id = rand.N[PeerID](math.MaxInt32)
	}
	if err := s.refused(addr, cmp.Or(s.refusal(addr), s.idRefusal(id))); err != nil {
		return nil, err
	}
	p := &peer{conn: conn{link: l, codec: s.codec, webSocket: webSocket}, id: id, addr: addr, rejoined: s.departed.recent(id)}
	s.peers[id] = p
	s.perAddress[network(addr)]++
	switch {
	case webSocket && s.codec.Godot3:
		s.notify(p, godotwire.FrameID, id)
		s.notify(p, godotwire.FrameAdd, ServerID)
	case webSocket:
		s.sent(p, lane{}, l.send(lane{}, godotwire.AppendGreeting(nil, int32(id))))
	}
	if s.options.Authenticate == nil {
		s.admit(p)
		return p, nil
	}
	s.pending++
	p.auth = newAuth(&p.conn, id)
	p.auth.Info = PeerInfo{Addr: addr, WebSocket: webSocket}
	go s.authenticate(p)
	return p, nil
}

// admit brings a peer into the game. The lock is held.
func (s *Server) admit(p *peer) {
	if !s.options.NoRelay {
		for _, other := range s.present {
			s.notify(other, godotwire.FrameAdd, p.id)
			s.notify(p, godotwire.FrameAdd, other.id)
		}
	}
	s.present = append(s.present, p)
	s.log.Debug("a peer joined", "peer", p.id, "addr", p.addr, "websocket", p.webSocket)
	s.work.post(&p.mailbox, false, func() { s.joined(p.id) })
	p.admitted.Store(true)
}

// remove ends a peer's connection, once. The reason is nil if the peer ended it.
func (s *Server) remove(p *peer, reason error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.gone.Swap(true) {
		return
	}
	p.close(reason)
	admitted := p.admitted.Load()
	if errors.Is(reason, ErrLimit) || !admitted && reason != nil && !s.closed {
		s.log.Warn("disconnected a peer", "peer", p.id, "addr", p.addr, "reason", reason)
	} else {
		s.log.Debug("a peer left", "peer", p.id, "reason", reason)
	}
	if !admitted {
		s.pending--
		p.auth.cancel(cmp.Or(reason, ErrNoPeer))
		s.release(p)
		return
	}
	s.departed.note(p.id)
	s.present = slices.DeleteFunc(s.present, func(other *peer) bool { return other == p })
	if !s.options.NoRelay && !s.closed {
		for _, other := range s.present {
			s.notify(other, godotwire.FrameRemove, p.id)
		}
	}
	s.work.post(&p.mailbox, true, func() {
		defer func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.release(p)
		}()
		s.left(p.id, reason)
	})
}

func (s *Server) release(p *peer) {
	delete(s.peers, p.id)
	from := network(p.addr)
	if s.perAddress[from]--; s.perAddress[from] == 0 {
		delete(s.perAddress, from)
	}
}
