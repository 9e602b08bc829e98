// Package godotwire reads and writes the packets of Godot's high-level multiplayer, for Godot 3 and 4. It keeps no state.
package godotwire

import (
	"crypto/md5"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// Kind is what a packet does.
type Kind uint8

// The kinds. Godot 3 has Set, and none from Spawn on.
const (
	Call Kind = iota + 1
	Set
	SimplifyPath
	ConfirmPath
	Raw
	Spawn
	Despawn
	Sync
	SyncDelta
	Auth
	AddPeer
	DelPeer
	Relay
)

var kindNames = [...]string{
	"none", "REMOTE_CALL", "REMOTE_SET", "SIMPLIFY_PATH", "CONFIRM_PATH", "RAW", "SPAWN", "DESPAWN", "SYNC", "SYNC delta",
	"AUTH", "ADD_PEER", "DEL_PEER", "RELAY",
}

func (k Kind) String() string { return kindNames[k] }

// System reports whether the kind is one of Godot 4's SYS packets.
func (k Kind) System() bool { return k >= Auth }

// Packet is any packet. Its slices point into the bytes that it was read from.
type Packet struct {
	Kind Kind
	// Node is the sender's number for a path. A Call, Set or ConfirmPath has this or Path, and a SimplifyPath both.
	Node uint32
	Path string
	// MethodID names a method in Godot 4, and Name does in Godot 3. Name is also a property, or a spawned node.
	MethodID uint16
	Name     string
	// Count values are in the Data of a Call or Set. With Bare, Data is the one argument, a byte array.
	Count int
	Bare  bool
	// Checksum is that of a SimplifyPath, and Matched the answer in a ConfirmPath. Godot 3 has neither.
	Checksum string
	Matched  bool
	// Peer is the one added or removed, or a Relay's target on the way to the server and source on the way from it.
	Peer int32
	// Data is the rest of the packet: values, the user's bytes, a relayed packet or synchronizers' states.
	Data []byte
	// Scene, Object and Synchronizers, four bytes each, describe a Spawn. Counter orders Syncs.
	Scene         uint8
	Object        uint32
	Synchronizers []byte
	Counter       uint16
}

// Codec is one version's format.
type Codec struct {
	Godot3 bool
	// Trace, if set, is told of each field that is read.
	Trace *trace.Trace
}

// Error says where a bad packet stopped.
type Error struct {
	Offset       int
	Field, Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%s at byte %d %s", e.Field, e.Offset, e.Cause) }

// Checksum is that of a node's methods, given in the order of their ids with those of rpc_config first.
func Checksum(names []string) string {
	sum := md5.Sum([]byte(strings.Join(names, "")))
	return hex.EncodeToString(sum[:])
}

// Godot 4's commands, its SYS commands, and the flags of its first byte.
const (
	commandCall, commandSimplify, commandConfirm, commandRaw = 0, 1, 2, 3
	commandSpawn, commandDespawn, commandSync, commandSystem = 4, 5, 6, 7
	commandMask                                              = 7

	systemAuth, systemAdd, systemDel, systemRelay = 0, 1, 2, 3

	nodeWidthShift = 4
	flagDelta      = 0x10
	flagWideMethod = 0x40
	flagNoCount    = 0x80

	// pathFollows marks a node field that is the offset of a trailing path.
	pathFollows  = 1 << 31
	checksumSize = 32
)

// Godot 3's commands.
const call3, set3, simplify3, confirm3, raw3 = 0, 1, 2, 3, 4
