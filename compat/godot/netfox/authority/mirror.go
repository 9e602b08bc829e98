package authority

import (
	"slices"
	"strings"

	"github.com/tickwire/tickwire"
)

const root = "/root/"

// mirror keeps a peer's scene in step with its client's world.
type mirror struct {
	*mapping
	client *tickwire.Client
	link   link

	shown  []*shown // parents before their children
	byKey  map[nodeKey]*shown
	byPath map[string]*shown
	// controlled is the node that the peer's input is for, or nil.
	controlled    *shown
	updates, made int

	batches []batch
	scratch []byte
}

type nodeKey struct {
	*node
	entity tickwire.Entity
}

// shown is a node that the peer has.
type shown struct {
	nodeKey
	path   string
	seenIn int // the last update that found its entity
	sending
}

func (s *shown) relative() string { return s.path[len(root):] }

// update sends what has changed. The world-wide values are of a tick, or if that is zero are left for the next time.
func (m *mirror) update(worldTick int64) {
	m.updates++
	w, controlled := m.client.World(), m.client.Controlled()
	var fresh []nodeKey
	found := func(key nodeKey) {
		if s := m.byKey[key]; s != nil {
			s.seenIn = m.updates
		} else {
			fresh = append(fresh, key)
		}
	}
	for _, n := range m.nodes {
		if n.For == nil {
			found(nodeKey{node: n})
			continue
		}
		for e := range w.Entities() {
			if n.For(w, e) {
				found(nodeKey{n, e})
			}
		}
	}
	m.despawnUnseen() // first, since a new node may take an old one's path
	for _, key := range fresh {
		m.spawn(key)
	}
	m.controlled = nil
	for _, s := range m.shown {
		if s.For == nil {
			m.collect(s, worldTick, false)
			continue
		}
		if s.entity == controlled && len(s.inputs) > 0 && m.controlled == nil {
			m.controlled = s
		}
		m.collect(s, m.client.KnownThrough(s.entity), s.entity == controlled)
	}
	m.flush()
}

func (m *mirror) despawnUnseen() {
	for _, s := range slices.Backward(m.shown) {
		if s.seenIn == m.updates {
			continue
		}
		delete(m.byKey, s.nodeKey)
		if delete(m.byPath, s.path); s.Scene != "" {
			m.link.call("despawn", s.path)
		}
	}
	m.shown = slices.DeleteFunc(m.shown, func(s *shown) bool { return s.seenIn != m.updates })
}

func (m *mirror) spawn(key nodeKey) {
	path := root + key.Path
	if strings.Contains(path, entityMark) {
		path = strings.ReplaceAll(path, entityMark, m.nameOf(key.entity))
	}
	if m.byPath[path] != nil {
		m.link.warn("an entity has no node", &pathTakenError{path})
		return
	}
	m.made++
	s := &shown{nodeKey: key, path: path, seenIn: m.updates, sending: newSending(key.node, m.made)}
	m.shown, m.byKey[key], m.byPath[path] = append(m.shown, s), s, s
	if key.Scene != "" {
		m.link.call("spawn", key.Scene, path)
	}
}

type pathTakenError struct{ path string }

func (e *pathTakenError) Error() string {
	return "another entity has " + e.path + "; put {entity} in the path, or have Name tell them apart"
}

func (m *mirror) nameOf(e tickwire.Entity) string {
	var name string
	if m.name != nil {
		name = m.name(m.client.World(), e)
	}
	if name == "" {
		name = e.String()
	}
	// Godot does the same to a node's name, and it keeps a player's text from leading elsewhere in the tree.
	return strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(notInNames+"/", r) {
			return '_'
		}
		return r
	}, name)
}

// learn takes the ids that the peer offers. Each also proves that it has the node.
func (m *mirror) learn(payload []byte) error {
	offers, err := m.format.Identities(payload)
	for _, offer := range offers {
		if s := m.byPath[offer.Path]; s != nil && s.id != offer.ID {
			s.id, s.newUntil = offer.ID, s.sends+repeats
		}
	}
	return err
}
