// Package authority makes a tickwire room the server of a Godot game that uses netfox.
//
// A list of [Node] maps components to Godot's node paths and property lists. Each Godot peer is then a player like any
// other: it has a client of its own in this process, is sent only what that client sees, and its input labelled T
// drives the room's tick T. docs/netfox.md has the script for the Godot side.
//
// It has been run against a model of a netfox client, and not against netfox or Godot 4.
package authority

import (
	"crypto/rand"
	"errors"
	"fmt"
	"sync"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/compat/godot/netfox"
	"github.com/tickwire/tickwire/host"
)

// Options describe the Godot game.
type Options struct {
	// Nodes lists parents before their children.
	Nodes []Node
	// Name gives what stands for {entity} in a path. It is asked once, when the node comes into a peer's scope,
	// and on many goroutines. By default, or if it returns "", that is the entity's handle, such as 12_1.
	Name func(w *tickwire.World, e tickwire.Entity) string
	// Player names the player that a peer is, for instance by its Identity. It is called on many goroutines.
	// An error disconnects the peer. By default each connection is a new player, whose name starts with "godot:".
	Player func(peer godot.PeerID, info godot.PeerInfo) (string, error)
	// FirstCommand is the netfox id of the game's command 0, and the others follow. The default is 10.
	FirstCommand uint8

	// Version, IDs and SendAsRPC are as in [netfox.Options].
	Version   string
	IDs       netfox.IDs
	SendAsRPC bool
}

// autoload is the Godot game's node for what netfox has no message for.
const autoload = "Tickwire"

type gateway struct {
	*mapping
	godot  *godot.Server
	fox    *netfox.Server
	room   *host.Room
	player func(godot.PeerID, godot.PeerInfo) (string, error)

	mu       sync.RWMutex
	peers    map[godot.PeerID]*peer
	byPlayer map[string]*peer
}

// Attach seats each of a server's peers in a room, for as long as both last. Call it in place of [netfox.Attach],
// before the server listens. It returns every mistake in the options at once. The result is for commands of your own.
func Attach(server *godot.Server, room *host.Room, options Options) (*netfox.Server, error) {
	if room == nil {
		return nil, errors.New("there is no room; the main one is server.Room(game.Name())")
	}
	m, err := newMapping(room.Game(), options)
	if err != nil {
		return nil, err
	}
	fox, err := netfox.Attach(server, netfox.Options{
		TickRate: room.Game().TickRate(), RequireTickRate: true, DeclaredOwners: true,
		Version: options.Version, IDs: options.IDs, SendAsRPC: options.SendAsRPC,
	})
	if err != nil {
		return nil, err
	}
	g := &gateway{
		mapping: m, godot: server, fox: fox, room: room, player: options.Player,
		peers: map[godot.PeerID]*peer{}, byPlayer: map[string]*peer{},
	}
	if g.player == nil {
		// An ENet client picks its own id, so that alone would let it come as someone who has left.
		g.player = func(id godot.PeerID, _ godot.PeerInfo) (string, error) {
			return fmt.Sprintf("godot:%d:%.10s", id, rand.Text()), nil
		}
	}
	server.OnJoin(func(id godot.PeerID) { g.join(id) })
	server.OnLeave(g.leave)
	fox.OnSync(func(from godot.PeerID) { g.post(from, message{kind: synced}) })
	fox.Guard(g.takeRelayed)
	for id := range m.commands {
		g.handle(id)
	}
	for _, id := range []uint8{m.ids.Ping, m.ids.RequestTime, m.ids.Input, m.ids.Identities} {
		g.handle(id)
	}
	return fox, server.Node(autoload,
		godot.Method{Name: "spawn"}, godot.Method{Name: "despawn"}, godot.Method{Name: "control"}, godot.Method{Name: "relayed"},
		godot.Method{Name: "relay", AnyPeer: true, Handler: func(call godot.Call, player string, id uint8, payload []byte) {
			g.post(call.Sender, message{kind: forPlayer, id: id, payload: payload, player: player})
		}},
	)
}

func (g *gateway) handle(id uint8) {
	g.fox.Handle(id, func(from godot.PeerID, payload []byte) { g.post(from, message{id: id, payload: payload}) })
}

// takeRelayed sends a command between Godot peers through the room, so that the game's AllowRelay is asked.
func (g *gateway) takeRelayed(c netfox.Command) error {
	if g.commands[c.ID] == nil {
		return nil
	}
	m := message{kind: forPlayer, id: c.ID, payload: append([]byte{}, c.Payload...)}
	if c.To >= -godot.ServerID {
		m.to = max(c.To, godot.Everyone)
		g.post(c.From, m)
	} else { // the engine has no "all but one", so only Godot peers are reached
		for _, m.to = range g.godot.Peers() {
			if m.to != c.From && m.to != -c.To {
				g.post(c.From, m)
			}
		}
	}
	if c.To <= godot.Everyone && c.To != -godot.ServerID {
		g.post(c.From, message{id: c.ID, payload: m.payload})
	}
	return godot.ErrDrop
}

func (g *gateway) playerOf(id godot.PeerID) string {
	g.mu.RLock()
	defer g.mu.RUnlock()
	if p := g.peers[id]; p != nil {
		return p.player
	}
	return ""
}
