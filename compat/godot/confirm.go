package godot

import (
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

// probePatience is how long a Godot 4 peer has to show its form of CONFIRM_PATH before that of 4.3 is assumed.
const probePatience = time.Second

// confirmer learns which CONFIRM_PATH a Godot 4 peer reads, since the wrong one prints an error there. It offers the
// peer's first path back to it, and holds its own answers until it has seen the peer's.
type confirmer struct {
	mu            sync.Mutex
	known, byPath bool
	held          map[uint32]heldPath
}

type heldPath struct {
	path    string
	matched bool
}

func (s *Server) confirmPath(p *peer, simplify *godotwire.Packet) {
	matched := s.checksumMatches(p.id, simplify)
	c := &p.confirmer
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known || s.codec.Godot3 {
		s.tell(p, confirmation(simplify.Node, simplify.Path, matched, c.byPath || s.codec.Godot3))
		return
	}
	if c.held == nil {
		c.held = map[uint32]heldPath{}
		// The peer has this node, with this checksum.
		if id, fresh, _ := p.paths.number(simplify.Path, 0); fresh {
			s.tell(p, &godotwire.Packet{Kind: godotwire.SimplifyPath, Node: id, Path: simplify.Path, Checksum: simplify.Checksum})
		}
		time.AfterFunc(probePatience, func() { s.settleForm(p, nil) })
	}
	c.held[simplify.Node] = heldPath{simplify.Path, matched}
}

// settleForm takes the peer's own CONFIRM_PATH, or nil when patience has run out.
func (s *Server) settleForm(p *peer, example *godotwire.Packet) {
	c := &p.confirmer
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known = true; example != nil {
		c.byPath = example.Path != ""
	}
	for id, held := range c.held {
		s.tell(p, confirmation(id, held.path, held.matched, c.byPath))
	}
	c.held = nil
}
