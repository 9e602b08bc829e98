package godot

import (
	"fmt"
	"sync"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

const (
	pathOverhead = 64
	// maxOwnPaths is how many paths get a number from this side. Later ones always travel in full.
	maxOwnPaths = 4096
)

// pathCache holds the numbers that stand for node paths between this side and one peer.
type pathCache struct {
	mu sync.Mutex
	// heard is the peer's numbering. Godot uses the same toward everyone, so relayed packets add to it too.
	heard map[uint32]string
	bytes int
	// told is this side's numbering, and confirmed the part of it that the peer has.
	told      map[string]uint32
	confirmed map[uint32]bool
}

// learn takes a SIMPLIFY_PATH. A number never changes its meaning, or a guard could be shown one node and the target
// another.
func (c *pathCache) learn(p *godotwire.Packet, limit int) error {
	if err := checkPath(p.Path); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if known, ok := c.heard[p.Node]; ok {
		if known != p.Path {
			return fmt.Errorf("cache id %d is %q, and cannot become %q", p.Node, known, p.Path)
		}
		return nil
	}
	if c.bytes += len(p.Path) + pathOverhead; c.bytes > limit {
		return over("MaxPathCache")
	}
	if c.heard == nil {
		c.heard = map[uint32]string{}
	}
	c.heard[p.Node] = p.Path
	return nil
}

// resolve fills in the path of a packet that names a node.
func (c *pathCache) resolve(p *godotwire.Packet) error {
	if p.Path != "" {
		return checkPath(p.Path)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if p.Path = c.heard[p.Node]; p.Path == "" {
		return fmt.Errorf("cache id %d was never given a path", p.Node)
	}
	return nil
}

// number returns this side's number for a path, or zero. A fresh one has yet to be sent. It is the next in turn,
// unless one is wanted.
func (c *pathCache) number(path string, wanted uint32) (id uint32, fresh, confirmed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if id, ok := c.told[path]; ok || len(c.told) >= maxOwnPaths {
		return id, false, c.confirmed[id]
	}
	if c.told == nil {
		c.told, c.confirmed = map[string]uint32{}, map[uint32]bool{}
	}
	if id = wanted; id == 0 {
		id = uint32(len(c.told) + 1)
	}
	c.told[path], c.confirmed[id] = id, false
	return id, true, false
}

// confirm takes a CONFIRM_PATH of either form.
func (c *pathCache) confirm(p *godotwire.Packet) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	id := p.Node
	if p.Path != "" {
		id = c.told[p.Path]
	}
	if _, ok := c.confirmed[id]; !ok {
		return fmt.Errorf("it confirms a path that was never sent (cache id %d, path %.64q)", p.Node, p.Path)
	}
	c.confirmed[id] = true
	return nil
}

// toldPath is the path that this side gave a number.
func (c *pathCache) toldPath(id uint32) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	for path, number := range c.told {
		if number == id {
			return path
		}
	}
	return ""
}

// confirmation answers a SIMPLIFY_PATH. Godot 3, and Godot 4 before 4.3, want the path back and not the number.
func confirmation(id uint32, path string, matched, byPath bool) *godotwire.Packet {
	if byPath {
		return &godotwire.Packet{Kind: godotwire.ConfirmPath, Matched: matched, Path: path}
	}
	return &godotwire.Packet{Kind: godotwire.ConfirmPath, Matched: matched, Node: id}
}
