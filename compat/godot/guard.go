package godot

import (
	"errors"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

// Kind is what a relayed packet does.
type Kind uint8

// The kinds. KindPath is the path cache's own traffic, and KindSet is Godot 3's rset.
const (
	KindRPC Kind = iota + 1
	KindBytes
	KindPath
	KindSpawn
	KindDespawn
	KindSync
	KindSet
)

var kinds = [...]Kind{
	godotwire.Call: KindRPC, godotwire.Set: KindSet, godotwire.SimplifyPath: KindPath, godotwire.ConfirmPath: KindPath, godotwire.Raw: KindBytes,
	godotwire.Spawn: KindSpawn, godotwire.Despawn: KindDespawn, godotwire.Sync: KindSync, godotwire.SyncDelta: KindSync,
}

// Packet is one that a client wants relayed. It is valid only while a guard runs, which must not change it.
type Packet struct {
	// From is the true sender. To may be Everyone, or negative.
	From, To PeerID
	Kind     Kind
	// Path is the node of a KindRPC or KindSet, or the spawner of a KindSpawn, whichever way the packet names it.
	Path string
	// Method is an RPC's name, which Godot 4 leaves empty unless the node is declared, or the property that is set.
	Method  string
	Mode    Mode
	Channel int
	// Data is the bytes of a KindBytes.
	Data []byte

	args arguments
}

// Args decodes the arguments of a KindRPC, or the value of a KindSet.
func (p *Packet) Args() ([]any, error) { return p.args.decode() }

// ErrDrop is for a guard to drop a packet without a line in the log.
var ErrDrop = errors.New("a guard dropped the packet")

// Guard adds a check on every packet that a client sends to other clients. An error drops the packet, for the
// server's handlers too, and is logged. Guards run as packets arrive, several at once and alongside handlers, so they
// must be quick and lock what they share.
func (s *Server) Guard(check func(p *Packet) error) {
	s.declared.Lock()
	defer s.declared.Unlock()
	s.hooks.guards = append(s.hooks.guards, check)
}

var errGuardPanicked = errors.New("the guard panicked")

func (s *Server) guardsAllow(from *peer, to PeerID, l lane, packet *godotwire.Packet) bool {
	guards := s.currentHooks().guards
	if len(guards) == 0 {
		return true
	}
	p := &from.relayed
	*p = Packet{From: from.id, To: to, Kind: kinds[packet.Kind], Mode: l.mode, Channel: l.godotChannel(s.codec.Godot3)}
	switch p.Kind {
	case KindBytes:
		p.Data = packet.Data
	case KindSpawn:
		p.Path = packet.Path
	case KindRPC, KindSet:
		p.Path, p.Method, p.args = packet.Path, packet.Name, arguments{s.version, packet.Data, packet.Count, packet.Bare}
		if n := s.nodeAt(p.Path); n != nil && n.called(packet) != nil {
			p.Method = n.called(packet).Name
		}
	}
	for _, check := range guards {
		err := errGuardPanicked
		if s.safely(func() { err = check(p) }); err != nil {
			if !errors.Is(err, ErrDrop) {
				s.log.Warn("a guard refused a packet", "peer", from.id, "to", to, "reason", err)
			}
			return false
		}
	}
	return true
}
