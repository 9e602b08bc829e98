package godot

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"runtime/debug"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
	"github.com/tickwire/tickwire/internal/quiet"
)

// scene is what a server and a client share: declared nodes, and handlers.
type scene struct {
	version Version
	codec   godotwire.Codec
	limits  Limits
	logger  *slog.Logger
	log     *quiet.Log
	work    dispatcher
	local   mailbox

	declared  sync.RWMutex
	plain     map[string]*node
	patterned []*node
	owners    map[string]PeerID
	strays    map[string]bool
	hooks     hooks
}

// hooks only grow, so a copy may be used without the lock.
type hooks struct {
	join   []func(PeerID)
	leave  []func(PeerID, error)
	bytes  []func(PeerID, []byte)
	guards []func(*Packet) error
}

// maxStrays is how many undeclared paths are named in the log.
const maxStrays = 32

var errBacklog = over("MaxBacklog")

func (s *scene) init(version Version, limits Limits, logger *slog.Logger) {
	s.version = version
	s.codec.Godot3, s.limits, s.logger = s.version == Godot3, limits.filled(), cmp.Or(logger, slog.Default())
	s.log, s.work.run = quiet.New(s.logger.Handler(), time.Now), s.safely
	s.plain, s.owners, s.strays = map[string]*node{}, map[string]PeerID{}, map[string]bool{}
}

// Version is the version of Godot that is spoken.
func (s *scene) Version() Version { return s.version }

// OnJoin adds a handler for Godot's peer_connected. It runs before any for that peer's packets.
func (s *scene) OnJoin(handle func(id PeerID)) {
	s.declared.Lock()
	defer s.declared.Unlock()
	s.hooks.join = append(s.hooks.join, handle)
}

// OnLeave adds a handler for Godot's peer_disconnected. The reason is nil for a peer that chose to leave. A server
// gives the id to no one else until the handler has returned.
func (s *scene) OnLeave(handle func(id PeerID, reason error)) {
	s.declared.Lock()
	defer s.declared.Unlock()
	s.hooks.leave = append(s.hooks.leave, handle)
}

// OnBytes adds a handler for what peers send with send_bytes. It may keep the data, which all handlers share.
func (s *scene) OnBytes(handle func(from PeerID, data []byte)) {
	s.declared.Lock()
	defer s.declared.Unlock()
	s.hooks.bytes = append(s.hooks.bytes, handle)
}

// Do queues a function to run as a handler does, so that a timer or another goroutine can touch the same state.
func (s *scene) Do(f func()) { s.work.post(&s.local, false, f) }

func (s *scene) currentHooks() hooks {
	s.declared.RLock()
	defer s.declared.RUnlock()
	return s.hooks
}

func (s *scene) safely(do func()) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Error("a handler panicked", "panic", cause, "stack", string(debug.Stack()))
		}
	}()
	do()
}

func (s *scene) joined(id PeerID) {
	for _, handle := range s.currentHooks().join {
		s.safely(func() { handle(id) })
	}
}

func (s *scene) left(id PeerID, reason error) {
	for _, handle := range s.currentHooks().leave {
		s.safely(func() { handle(id, reason) })
	}
	s.declared.Lock()
	defer s.declared.Unlock()
	maps.DeleteFunc(s.owners, func(_ string, owner PeerID) bool { return owner == id })
}

// identify brings a peer's path cache up to date with one of its packets, or fills in that packet's path.
func (s *scene) identify(paths *pathCache, p *godotwire.Packet) error {
	switch p.Kind {
	case godotwire.SimplifyPath:
		return paths.learn(p, s.limits.MaxPathCache)
	case godotwire.Call, godotwire.Set, godotwire.Spawn:
		return paths.resolve(p)
	default:
		return nil
	}
}

func (s *scene) checksumMatches(from PeerID, p *godotwire.Packet) bool {
	n := s.nodeAt(p.Path)
	if s.codec.Godot3 || n == nil || len(n.names) == 0 || n.checksum == p.Checksum {
		return true
	}
	s.warnOfChecksum(from, p.Path)
	return false
}

func (s *scene) warnOfChecksum(id PeerID, path string) {
	if n := s.nodeAt(path); n != nil {
		s.log.Warn("RPC checksum mismatch: the peer's script has other @rpc methods than are declared, so calls may reach the wrong one",
			"peer", id, "node", path, "declared", n.names)
	}
}

// handle takes a packet for this side, other than a SIMPLIFY_PATH.
func (s *scene) handle(from PeerID, paths *pathCache, m *mailbox, p *godotwire.Packet) error {
	switch p.Kind {
	case godotwire.ConfirmPath:
		err := paths.confirm(p)
		if err == nil && !p.Matched {
			s.warnOfChecksum(from, cmp.Or(p.Path, paths.toldPath(p.Node)))
		}
		return err
	case godotwire.Call:
		return s.queueCall(from, m, p)
	case godotwire.Raw:
		handlers := s.currentHooks().bytes
		if len(handlers) == 0 {
			return nil
		}
		data := bytes.Clone(p.Data)
		return s.queue(m, len(data), func() {
			for _, handle := range handlers {
				s.safely(func() { handle(from, data) })
			}
		})
	default:
		// There is no scene tree here to spawn, synchronize or set anything in.
		return nil
	}
}

func (s *scene) queue(m *mailbox, size int, do func()) error {
	if !s.work.offer(m, size, s.limits.MaxBacklog, do) {
		return errBacklog
	}
	return nil
}

func (s *scene) queueCall(from PeerID, box *mailbox, p *godotwire.Packet) error {
	n := s.nodeAt(p.Path)
	if n == nil {
		s.noteStray(p.Path)
		return nil
	}
	m := n.called(p)
	switch {
	case m == nil && s.codec.Godot3:
		return fmt.Errorf("node %s has no method %.64q; declared are %v", p.Path, p.Name, n.names)
	case m == nil:
		return fmt.Errorf("node %s has no method with id %d; declared are %v", p.Path, p.MethodID, n.names)
	case m.handler == nil:
		return nil
	}
	call, args := Call{from, p.Path, m.Name}, arguments{s.version, bytes.Clone(p.Data), p.Count, p.Bare}
	return s.queue(box, len(p.Data)+len(p.Path), func() { s.call(m, call, args) })
}

// noteStray is no warning: rpc() calls the server too, which need not care.
func (s *scene) noteStray(path string) {
	s.declared.RLock()
	known := len(s.strays) >= maxStrays || s.strays[path]
	s.declared.RUnlock()
	if !known {
		s.declared.Lock()
		defer s.declared.Unlock()
		s.strays[path] = true
		s.log.Info("RPCs for this node are not handled here, since it is not declared", "node", path)
	}
}

func (s *scene) call(m *method, c Call, args arguments) {
	if !m.AnyPeer {
		if owner := s.Authority(c.Path); owner != c.Sender {
			s.log.Warn("refused an RPC that only the node's authority may call", "peer", c.Sender, "node", c.Path, "method", c.Method, "authority", owner)
			return
		}
	}
	values, err := m.handler.bind(c, args)
	if err != nil {
		s.log.Warn("an RPC does not fit its handler", "peer", c.Sender, "node", c.Path, "method", c.Method, "error", err)
	} else if err = m.handler.call(values); err != nil {
		s.log.Warn("an RPC's handler failed", "peer", c.Sender, "node", c.Path, "method", c.Method, "error", err)
	}
}

// outgoing is a packet that is ready for any peer.
type outgoing struct {
	packet   godotwire.Packet
	lane     lane
	checksum string
}

func (s *scene) prepareCall(path, name string, args []any) (o outgoing, err error) {
	n := s.nodeAt(path)
	if n == nil || n.byName[name] == nil {
		return o, fmt.Errorf("cannot call %s on %s: declare it with Node first", name, path)
	}
	m := n.byName[name]
	o = outgoing{godotwire.Packet{Kind: godotwire.Call, Path: path, MethodID: m.id, Name: name}, m.lane, n.checksum}
	if err = cmp.Or(checkPath(path), putArguments(s.version, &o.packet, args), s.checkSize(len(o.packet.Data)+len(path)+len(name)+8)); err != nil {
		return o, fmt.Errorf("cannot call %s on %s: %w", name, path, err)
	}
	return o, nil
}

func (s *scene) prepareBytes(data []byte, mode Mode, channel int) (o outgoing, err error) {
	if len(data) == 0 {
		return o, errors.New("cannot send no bytes: Godot refuses an empty packet")
	}
	o.packet = godotwire.Packet{Kind: godotwire.Raw, Data: data}
	o.lane, err = laneFor(s.codec.Godot3, mode, channel)
	return o, cmp.Or(err, s.checkSize(len(data)))
}

func (s *scene) checkSize(size int) error {
	if size > s.limits.MaxMessage {
		return fmt.Errorf("%d bytes are %w", size, over("MaxMessage"))
	}
	return nil
}

// sendCall names the node by number once the peer has confirmed one, and in full until then.
func (o *outgoing) sendCall(c *conn, source, target PeerID, paths *pathCache, wanted uint32) error {
	p := o.packet
	switch id, fresh, confirmed := paths.number(p.Path, wanted); {
	case confirmed:
		p.Node, p.Path = id, ""
	case fresh:
		simplify := godotwire.Packet{Kind: godotwire.SimplifyPath, Node: id, Path: p.Path, Checksum: o.checksum}
		if err := c.sendPacket(mainLane(c.codec.Godot3), source, target, &simplify); err != nil {
			return err
		}
	}
	return c.sendPacket(o.lane, source, target, &p)
}
