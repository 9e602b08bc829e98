// Package netfox makes a Godot 4 server the host of games that use the netfox add-on.
//
// [Attach] gives a server netfox's clock and handshake, and checks what clients relay to each other.
// [Server.Handle] adds Go handlers for a game's own commands. Package authority goes further, and runs the game.
//
// It follows the source of netfox 1.48.4 and its history. It has not been run against netfox, nor against Godot 4.
package netfox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

// Options must agree with the Godot project's settings. The zero value is for the newest netfox, as it comes.
type Options struct {
	_ [0]func() // rules out ==, so that any field can be added

	// TickRate is the project's netfox/time/tickrate. The default is 30.
	TickRate int
	// RequireTickRate disconnects a client that announces another. Otherwise that is only logged.
	RequireTickRate bool
	// Version is that of the project's netfox, such as "1.40.2". The default is the newest.
	Version string
	// IDs replaces StockIDs.
	IDs IDs
	// SendAsRPC sends commands as RPCs, and not as raw packets. netfox takes both, whatever its own setting.
	SendAsRPC bool
	// ClientState lets clients send each other the state of nodes that they own, as they may its input.
	ClientState bool
	// DeclaredOwners lets a client own only what [godot.Server.Authority] gives it.
	// Otherwise it also owns a node that has its id in the path, and any other that it is the first to send for.
	DeclaredOwners bool
}

// IDs numbers netfox's own commands. They follow the order of a project's autoloads, and are never negotiated.
type IDs struct {
	Ping, Pong, RequestTime, SetTime uint8
	FullState, DiffState, Input      uint8
	// FullSync and DiffSync are StateSynchronizer's.
	FullSync, DiffSync uint8
	Identities         uint8
}

// StockIDs returns those of a new project.
func StockIDs() IDs { return IDs{0, 1, 2, 3, 4, 5, 6, 7, 8, 9} }

func (ids IDs) list() []uint8 {
	return []uint8{ids.Ping, ids.Pong, ids.RequestTime, ids.SetTime, ids.FullState, ids.DiffState, ids.Input, ids.FullSync, ids.DiffSync, ids.Identities}
}

// Has reports whether an id is one of them.
func (ids IDs) Has(id uint8) bool { return slices.Contains(ids.list(), id) }

// Server is netfox's side of a Godot server. Its methods may be called from any goroutine, and its handlers run as
// the Godot server's do.
type Server struct {
	godot   *godot.Server
	options Options
	format  foxwire.Format
	started time.Time
	owners  owners

	mu       sync.RWMutex
	handlers [256]func(from godot.PeerID, payload []byte)
	guards   []func(Command) error
	synced   []func(godot.PeerID)
}

// Attach starts the clock, and declares netfox's nodes and guards. Call it once, before the server listens.
func Attach(server *godot.Server, options Options) (*Server, error) {
	format, err := foxwire.FormatOf(options.Version)
	options.TickRate, options.IDs = cmp.Or(options.TickRate, 30), cmp.Or(options.IDs, StockIDs())
	switch ids := options.IDs.list(); {
	case err != nil:
		return nil, err
	case server.Version() != godot.Godot4:
		return nil, errors.New("netfox needs Godot 4, and the server is for Godot 3")
	case options.TickRate < 1 || options.TickRate > 1000:
		return nil, fmt.Errorf("netfox's tick rate is from 1 to 1000, and not %d", options.TickRate)
	case len(slices.Compact(slices.Sorted(slices.Values(ids)))) < len(ids):
		return nil, fmt.Errorf("two of netfox's commands have one id in %+v; start from StockIDs", options.IDs)
	}
	s := &Server{godot: server, options: options, format: format, started: time.Now()}
	s.owners.init(server, options.DeclaredOwners)
	if err := errors.Join(s.declareCommands(), s.declareClock()); err != nil {
		return nil, fmt.Errorf("attaching netfox: %w", err)
	}
	server.Guard(s.guard)
	server.OnLeave(func(peer godot.PeerID, _ error) { s.owners.forget(peer) })
	return s, nil
}

// IDs returns the table in use.
func (s *Server) IDs() IDs { return s.options.IDs }
