package godot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/compat/godot/variant"
)

// Version is a major version of Godot. The two cannot talk to each other.
type Version = variant.Version

// The versions. Godot 4 is the default.
const (
	Godot4 = variant.Godot4
	Godot3 = variant.Godot3
)

// DefaultAddr is where a server listens when it is given no address.
const DefaultAddr = "127.0.0.1:7000"

// Options configure a server. The zero value relays for Godot 4.
type Options struct {
	Version Version
	// Authenticate, if set, decides on each new peer, which must have an auth_callback. It runs on a goroutine of its
	// own and may block until ctx ends. An error disconnects the peer. Godot 3 has no authentication.
	Authenticate func(ctx context.Context, a *Auth) error
	// NoRelay is Godot's server_relay turned off: clients know only the server.
	NoRelay bool
	Limits  Limits
	// Logger defaults to slog.Default. Warnings are limited in rate.
	Logger *slog.Logger
}

// Limits bound what peers can make a server do and hold. Zero is the default. Past MaxRate, MaxQueue or MaxBacklog an
// unreliable packet is dropped, and a reliable one ends the connection.
type Limits struct {
	_ [0]func() // rules out ==, so that any field can be added

	// MaxPeers counts the pending too. The default is 2048, and ENet allows 4095.
	MaxPeers int
	// MaxPerAddress is for one IPv4 address or IPv6 /64. The default is 64, with loopback exempt.
	MaxPerAddress int
	// MaxPending bounds the TCP connections that are not yet WebSockets, and also the peers that are
	// authenticating. The default is 1024. ENet has a bound of its own on handshakes.
	MaxPending int
	// JoinTimeout is for a WebSocket's handshake, and for authentication. The default is Godot's 3 s.
	JoinTimeout time.Duration
	// AckTimeout is how long an ENet peer may acknowledge nothing, as while it loads a scene. The default is 10 s,
	// and the most a minute.
	AckTimeout time.Duration
	// MaxMessage is the size of a packet in bytes. The default is 1 MiB, and the most 16 MiB.
	MaxMessage int
	// MaxRate is one peer's packets a second, with two seconds' worth at once. Each relayed copy counts, and counts
	// once more for each KiB. The default is 20,000.
	MaxRate int
	// MaxQueue is the bytes that wait to be sent to one peer. The default is four times MaxMessage, and at least 4 MiB.
	MaxQueue int
	// MaxBacklog is the bytes from one peer that wait for handlers. The default is as for MaxQueue.
	MaxBacklog int
	// MaxPathCache is the bytes of node paths that one peer may number, with 64 more for each. Godot never says that
	// a node has gone, so this is for the whole connection, which ends past it. The default is 2 MiB.
	MaxPathCache int
}

const (
	defaultPerAddress = 64
	// largestMessage leaves headroom below the most that ENet takes.
	largestMessage = 16 << 20
)

// filled leaves MaxPerAddress alone, whose default depends on the address.
func (l Limits) filled() Limits {
	l.MaxPeers, l.MaxPending = cmp.Or(l.MaxPeers, 2048), cmp.Or(l.MaxPending, 1024)
	l.JoinTimeout = cmp.Or(l.JoinTimeout, 3*time.Second)
	l.MaxMessage, l.MaxRate = cmp.Or(l.MaxMessage, 1<<20), cmp.Or(l.MaxRate, 20_000)
	room := max(4*l.MaxMessage, 4<<20)
	l.MaxQueue, l.MaxBacklog = cmp.Or(l.MaxQueue, room), cmp.Or(l.MaxBacklog, room)
	l.MaxPathCache = cmp.Or(l.MaxPathCache, 2<<20)
	return l
}

func (l Limits) check() error {
	if min(l.JoinTimeout, l.AckTimeout) < 0 || min(l.MaxPeers, l.MaxPerAddress, l.MaxPending, l.MaxMessage, l.MaxRate, l.MaxQueue, l.MaxBacklog, l.MaxPathCache) < 0 {
		return fmt.Errorf("a limit is negative: %+v", l)
	}
	if l.MaxMessage > largestMessage {
		return errors.New("MaxMessage may be at most 16 MiB")
	}
	if l.AckTimeout > time.Minute {
		return errors.New("AckTimeout may be at most a minute")
	}
	if min(l.MaxQueue, l.MaxBacklog) < 2*l.MaxMessage {
		return errors.New("MaxQueue and MaxBacklog must be at least twice MaxMessage")
	}
	return nil
}

func checkVersion(version Version, authenticates bool) error {
	switch {
	case version != Godot3 && version != Godot4:
		return fmt.Errorf("version %d is neither Godot3 nor Godot4", version)
	case version == Godot3 && authenticates:
		return errors.New("there is no authentication in Godot 3: leave out Authenticate")
	}
	return nil
}
