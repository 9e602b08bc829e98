package godot

import (
	"errors"
	"fmt"
	"net/netip"
	"time"
)

// PeerID is a peer's id, as multiplayer.get_unique_id() gives it. As a target, its negative means everyone else.
type PeerID int32

// The ids that no client has.
const (
	Everyone PeerID = 0
	ServerID PeerID = 1
)

// includes reports whether a target takes in a peer.
func (to PeerID) includes(id PeerID) bool { return to == id || to <= 0 && -to != id }

// PeerInfo describes a client.
type PeerInfo struct {
	Addr      netip.AddrPort
	WebSocket bool
	// RTT is ENet's smoothed measure. It is zero on a WebSocket.
	RTT time.Duration
	// Identity is what Options.Authenticate left in [Auth.Identity].
	Identity any
}

// Why a send fails, or a peer leaves.
var (
	ErrNoPeer = errors.New("no such peer is connected")
	ErrClosed = errors.New("this side closed the connection")
	// ErrLimit is wrapped with the name of the field of [Limits].
	ErrLimit = errors.New("over a limit")
)

func over(limit string) error { return fmt.Errorf("%w: %s", ErrLimit, limit) }

var errQueueFull = over("MaxQueue")

// Mode is a transfer mode. On a WebSocket all are reliable.
type Mode uint8

// The modes, as in an @rpc annotation.
const (
	Reliable Mode = iota
	Unreliable
	UnreliableOrdered
)

// lane is a mode and an ENet channel.
type lane struct {
	mode    Mode
	channel uint8
}

// laneFor places one of Godot's channels. Channel 0 takes two of ENet's, and Godot 3 keeps one more for itself.
func laneFor(godot3 bool, mode Mode, channel int) (lane, error) {
	first, last := 1, 253
	if godot3 {
		first, last = 3, 254
	}
	switch {
	case mode > UnreliableOrdered:
		return lane{}, fmt.Errorf("there is no mode %d", mode)
	case channel == 0 && mode == Reliable:
		return mainLane(godot3), nil
	case channel == 0:
		return lane{mode, mainLane(godot3).channel + 1}, nil
	case channel < first || channel > last:
		return lane{}, fmt.Errorf("channel %d must be 0, or from %d to %d", channel, first, last)
	case godot3:
		return lane{mode, uint8(channel)}, nil
	}
	return lane{mode, uint8(channel + 1)}, nil
}

func mainLane(godot3 bool) lane {
	if godot3 {
		return lane{Reliable, 1}
	}
	return lane{Reliable, 0}
}

func (l lane) godotChannel(godot3 bool) int {
	switch {
	case l.channel <= mainLane(godot3).channel+1:
		return 0
	case godot3:
		return int(l.channel)
	}
	return int(l.channel) - 1
}
