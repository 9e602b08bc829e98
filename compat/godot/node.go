package godot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

// Method is one RPC of a node: what its @rpc annotation says, and what to do when it is called here.
type Method struct {
	Name string
	// AnyPeer lets anyone call it. Otherwise only the node's authority may.
	AnyPeer bool
	// Mode and Channel are for calls made from here.
	Mode    Mode
	Channel int
	// Configured marks a method set up with rpc_config() in Godot 4, and not by an annotation.
	Configured bool
	// Handler is nil, or a func whose first parameter is a [Call] and whose others take the arguments, as package
	// variant converts them. It may be variadic, and may return an error, which is logged.
	Handler any
}

// Call is an RPC that has arrived.
type Call struct {
	Sender       PeerID
	Path, Method string
}

// configuredIDs is the first id of the methods from rpc_config.
const configuredIDs = 1 << 15

type node struct {
	text     string
	pattern  pattern
	checksum string
	names    []string
	byName   map[string]*method
	byID     map[uint16]*method
}

type method struct {
	Method
	id      uint16
	lane    lane
	handler *handler
}

// Node declares the RPCs of the node at a path below /root, such as "Game/Chat". Godot 4 numbers methods by their
// sorted names, so list every RPC of its script, even those that are only called on clients.
//
// A name in the path may hold a * for any text, or {owner} for the id of the peer that is the node's authority:
// "Players/{owner}/Input". A plain path wins over a pattern, and an earlier pattern over a later one.
func (s *scene) Node(path string, methods ...Method) error {
	n, err := newNode(s.codec.Godot3, path, methods)
	if err != nil {
		return err
	}
	s.declared.Lock()
	defer s.declared.Unlock()
	switch {
	case s.plain[path] != nil || slices.ContainsFunc(s.patterned, func(other *node) bool { return other.text == path }):
		return fmt.Errorf("node %s is declared twice", path)
	case slices.ContainsFunc(n.pattern, func(name namePattern) bool { return name.wild }):
		s.patterned = append(s.patterned, n)
	default:
		s.plain[path] = n
	}
	return nil
}

func newNode(godot3 bool, path string, methods []Method) (n *node, err error) {
	n = &node{text: path, byName: map[string]*method{}, byID: map[uint16]*method{}}
	if n.pattern, err = parsePattern(path); err != nil {
		return nil, err
	}
	var configured, annotated []string
	for _, declared := range slices.SortedFunc(slices.Values(methods), func(a, b Method) int { return cmp.Compare(a.Name, b.Name) }) {
		m := &method{Method: declared}
		if m.Name == "" || strings.Contains(m.Name, "\x00") || n.byName[m.Name] != nil {
			return nil, fmt.Errorf("node %s: each method needs a name of its own, and %q is not one", path, m.Name)
		}
		if m.lane, err = laneFor(godot3, m.Mode, m.Channel); err == nil && m.Handler != nil {
			m.handler, err = newHandler(m.Handler)
		}
		if err != nil {
			return nil, fmt.Errorf("node %s, method %s: %w", path, m.Name, err)
		}
		if m.Configured {
			m.id, configured = uint16(configuredIDs+len(configured)), append(configured, m.Name)
		} else {
			m.id, annotated = uint16(len(annotated)), append(annotated, m.Name)
		}
		n.byName[m.Name], n.byID[m.id] = m, m
	}
	n.names = slices.Concat(configured, annotated)
	n.checksum = godotwire.Checksum(n.names)
	return n, nil
}

func (n *node) called(p *godotwire.Packet) *method {
	if p.Name != "" {
		return n.byName[p.Name]
	}
	return n.byID[p.MethodID]
}

func (s *scene) nodeAt(path string) *node {
	s.declared.RLock()
	defer s.declared.RUnlock()
	if n := s.plain[path]; n != nil {
		return n
	}
	for _, n := range s.patterned {
		if _, ok := n.pattern.match(path); ok {
			return n
		}
	}
	return nil
}

// SetAuthority says who owns the node at a path and those below it, as set_multiplayer_authority does. It tells no
// other peer. It lasts until the owner leaves, or until it is set to zero.
func (s *scene) SetAuthority(path string, owner PeerID) {
	s.declared.Lock()
	defer s.declared.Unlock()
	if s.owners[path] = owner; owner <= 0 {
		delete(s.owners, path)
	}
}

// Authority returns the owner of the node at a path: the peer that SetAuthority or a declared {owner} gives for it or
// for the nearest node above it, and otherwise the server.
func (s *scene) Authority(path string) PeerID { return cmp.Or(s.declaredAuthority(path), ServerID) }

// DeclaredAuthority is Authority, but zero for a node that is the server's only by default.
func (s *Server) DeclaredAuthority(path string) PeerID { return s.declaredAuthority(path) }

func (s *scene) declaredAuthority(path string) PeerID {
	s.declared.RLock()
	defer s.declared.RUnlock()
	for ; path != ""; path = path[:max(strings.LastIndexByte(path, '/'), 0)] {
		if owner, ok := s.owners[path]; ok {
			return owner
		}
		for _, n := range s.patterned {
			if owner, _ := n.pattern.match(path); owner != 0 {
				return owner
			}
		}
	}
	return s.owners["."]
}
