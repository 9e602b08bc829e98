package godot

import (
	"errors"
	"net/netip"
	"sync"
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

// Server is peer 1 of a Godot game. Declare its nodes and handlers, and then call Listen.
type Server struct {
	scene
	options Options
	// invalid is what is wrong with the options.
	invalid error

	// listening is held through Listen and Close.
	listening sync.Mutex
	sockets   atomic.Pointer[sockets]

	mu sync.RWMutex
	// peers holds an id from the connection until its OnLeave has run. present is those that are in the game.
	peers      map[PeerID]*peer
	present    []*peer
	pending    int
	perAddress map[netip.Prefix]int
	departed   departures
	closed     bool
	// webSockets counts their goroutines.
	webSockets sync.WaitGroup
}

type peer struct {
	conn
	id        PeerID
	addr      netip.AddrPort
	paths     pathCache
	confirmer confirmer
	mailbox   mailbox
	auth      *Auth
	// rejoined says that other peers may still hold the path cache of an earlier peer with this id.
	rejoined bool
	// These change under the server's lock, but for failing.
	admitted, gone, failing atomic.Bool
	approved                bool
	identity                any
	// These belong to the connection's reader.
	rate, bulk bucket
	relayed    Packet
}

// NewServer returns a server that is not listening yet. Close releases it.
func NewServer(o Options) *Server {
	s := &Server{options: o, peers: map[PeerID]*peer{}, perAddress: map[netip.Prefix]int{}}
	s.init(o.Version, o.Limits, o.Logger)
	s.invalid = errors.Join(checkVersion(s.version, o.Authenticate != nil), s.limits.check())
	return s
}

// Peers returns the clients that are in the game, in the order that they joined.
func (s *Server) Peers() []PeerID {
	s.mu.RLock()
	defer s.mu.RUnlock()
	ids := make([]PeerID, len(s.present))
	for i, p := range s.present {
		ids[i] = p.id
	}
	return ids
}

// Peer describes a client, from its joining until its OnLeave has returned.
func (s *Server) Peer(id PeerID) (PeerInfo, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	p := s.peers[id]
	if p == nil || !p.admitted.Load() {
		return PeerInfo{}, false
	}
	return PeerInfo{p.addr, p.webSocket, p.roundTrip(), p.identity}, true
}

// Kick disconnects a client, after sending what is queued for it. OnLeave is given the reason, or ErrClosed for nil.
func (s *Server) Kick(id PeerID, reason error) {
	s.mu.RLock()
	p := s.peers[id]
	s.mu.RUnlock()
	if reason == nil {
		reason = ErrClosed
	}
	if p != nil {
		s.remove(p, reason)
	}
}

// RPC calls a declared method on a client, on Everyone, or with a negative id on all but one. It does not wait, and
// does not run the server's own handler.
func (s *Server) RPC(to PeerID, path, method string, args ...any) error {
	o, err := s.prepareCall(path, method, args)
	if err != nil {
		return err
	}
	return s.sendTo(ServerID, to, o.lane, func(p *peer) error { return o.sendCall(&p.conn, ServerID, p.id, &p.paths, 0) })
}

// SendBytes is send_bytes, with targets as for RPC. It copies the data, and does not wait.
func (s *Server) SendBytes(to PeerID, data []byte, mode Mode, channel int) error {
	return s.RelayBytes(ServerID, to, data, mode, channel)
}

// RelayBytes is SendBytes in the name of a client, which gets no copy. It delivers what a guard has held back, and no
// guard sees it. The error is ErrNoPeer if that client has left.
func (s *Server) RelayBytes(from, to PeerID, data []byte, mode Mode, channel int) error {
	o, err := s.prepareBytes(data, mode, channel)
	if err != nil {
		return err
	}
	return s.sendTo(from, to, o.lane, func(p *peer) error { return p.sendPacket(o.lane, from, p.id, &o.packet) })
}

// sendTo returns one peer's failure only if it is the only target.
func (s *Server) sendTo(from, to PeerID, l lane, send func(*peer) error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if from == to || from != ServerID && (s.options.NoRelay || s.presentPeer(from) == nil) {
		return ErrNoPeer
	}
	if to > 0 {
		p := s.presentPeer(to)
		if p == nil {
			return ErrNoPeer
		}
		err := send(p)
		s.sent(p, l, err)
		return err
	}
	for _, p := range s.present {
		if to.includes(p.id) && p.id != from {
			s.sent(p, l, send(p))
		}
	}
	return nil
}

func (s *Server) presentPeer(id PeerID) *peer {
	if p := s.peers[id]; p != nil && p.admitted.Load() && !p.gone.Load() {
		return p
	}
	return nil
}

func (s *Server) tell(p *peer, packet *godotwire.Packet) {
	l := mainLane(s.codec.Godot3)
	s.sent(p, l, p.sendPacket(l, ServerID, p.id, packet))
}

// sent deals with the outcome of a send. A peer never stays on with a gap in what was reliable.
func (s *Server) sent(p *peer, l lane, err error) {
	switch {
	case err == nil || errors.Is(err, ErrNoPeer):
	case !errors.Is(err, errQueueFull):
		s.log.Warn("could not send to a peer", "peer", p.id, "error", err)
	case l.mode == Reliable:
		s.fail(p, err)
	}
}

// fail removes a peer soon. It may be called with the lock held.
func (s *Server) fail(p *peer, reason error) {
	if !p.failing.Swap(true) {
		go s.remove(p, reason)
	}
}

func (s *Server) notify(p *peer, kind godotwire.FrameKind, about PeerID) {
	l := mainLane(s.codec.Godot3)
	s.sent(p, l, p.sendFrame(l, godotwire.Frame{Kind: kind, Source: int32(ServerID), Peer: int32(about)}))
}
