package enet

import (
	"cmp"
	"fmt"
	"math"
	"net/netip"
	"time"

	core "github.com/tickwire/tickwire/compat/godot/internal/enetcore"
)

// Options sets up a server or a client. Every field may be left zero.
type Options struct {
	// Accept lets a server refuse a client at once, by its address and connect data; the client is
	// told refusal. The address may be forged and the call repeated, so reserve nothing before OnConnect.
	Accept func(from netip.AddrPort, data uint32) (refusal uint32, ok bool)
	// OnConnect comes before any other call about a peer.
	OnConnect func(*Peer)
	// OnMessage is given each message.
	OnMessage func(*Peer, Message)
	// OnDisconnect comes once for each OnConnect, and last. The error is the peer's Err.
	OnDisconnect func(*Peer, error)
	// OnWarning is told of faults that ended no connection, such as [ErrCompressed] from a client that
	// tries to connect, or a malformed datagram. It is called at most twice a second.
	OnWarning func(from netip.AddrPort, err error)

	// Channels is how many a client asks for, and the most that a server grants. The default is 255.
	Channels int
	// UnreliableFragments sends an unreliable message that is too long for a datagram in ordered,
	// unreliable pieces, as Godot 4 does. Otherwise it goes reliably, as in Godot 3.
	UnreliableFragments bool
	// Timeout is how long anything reliable, the keep-alive included, may go unacknowledged. The
	// default is 10 seconds.
	Timeout time.Duration

	// MaxPeers bounds a server's connections. Further clients are refused. The default is 4095.
	MaxPeers int
	// MaxHandshakes bounds the half-open connections, which do not count as peers. A new one
	// replaces the oldest. The default is 32768.
	MaxHandshakes int
	// MaxMessage bounds the bytes of a message, each way. The default is 1 MiB, and the most 32 MiB.
	// A peer's early arrivals and partial messages may take three times this, or 256 KiB more than
	// it if that is greater; beyond that they go unacknowledged, and the peer sends them again.
	MaxMessage int
	// MaxQueue bounds a peer's [Stats].Queued, though an empty queue takes any message. The default
	// is 4 MiB.
	MaxQueue int
	// MaxMemory bounds what is queued and held for all peers together. Beyond it, the peer with the
	// most is dropped. Buffers are rounded up, and can take twice this. The default is 256 MiB.
	MaxMemory int
}

func (o *Options) resolve(listening bool) (core.Config, error) {
	var err error
	setting := func(name string, value, usual, most int) int {
		if value < 0 || value > most {
			err = fmt.Errorf("enet: Options.%s is %d, but must be from 1 to %d, or 0 for the default", name, value, most)
		}
		return cmp.Or(value, usual)
	}
	resolved := core.Config{
		Listening:           listening,
		UnreliableFragments: o.UnreliableFragments,
		Timeout:             cmp.Or(o.Timeout, 10*time.Second),
		Channels:            setting("Channels", o.Channels, 255, 255),
		MaxPeers:            setting("MaxPeers", o.MaxPeers, 4095, 1<<20),
		MaxHandshakes:       setting("MaxHandshakes", o.MaxHandshakes, 1<<15, 1<<24),
		MaxMessage:          setting("MaxMessage", o.MaxMessage, 1<<20, 32<<20),
		MaxQueue:            setting("MaxQueue", o.MaxQueue, 4<<20, math.MaxInt),
		MaxMemory:           setting("MaxMemory", o.MaxMemory, 256<<20, math.MaxInt),
	}
	// The wire's clock wraps after 65 seconds, so a later acknowledgement could not be placed.
	if resolved.Timeout < time.Millisecond || resolved.Timeout > time.Minute {
		err = fmt.Errorf("enet: Options.Timeout is %v, but must be from 1ms to 1m, or 0 for the default", o.Timeout)
	}
	return resolved, err
}
