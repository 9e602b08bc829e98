package enetwire

import (
	"fmt"
	"slices"
)

// Kind is a command's number.
type Kind uint8

// The kinds of Command.
const (
	Ack Kind = iota + 1
	Connect
	Verify
	Disconnect
	Ping
	Reliable
	Unreliable
	Fragment
	Unsequenced
	Bandwidth
	Throttle
	UnreliableFragment
)

const commonSize = 4

type column struct {
	name string
	size int
}

var (
	common    = []column{{"channel", 1}, {"seq", 2}} // after the code
	bandwidth = []column{{"bandwidth_in", 4}, {"bandwidth_out", 4}}
	throttle  = []column{{"throttle_interval", 4}, {"throttle_accel", 4}, {"throttle_decel", 4}}
	fragment  = []column{{"start_seq", 2}, {"length", 2}, {"count", 4}, {"number", 4}, {"total", 4}, {"offset", 4}}
	offer     = slices.Concat(
		[]column{{"peer_id", 2}, {"session_in", 1}, {"session_out", 1}, {"mtu", 4}, {"window", 4}, {"channels", 4}},
		bandwidth, throttle, []column{{"connect_id", 4}},
	)
)

var layouts = [16]struct {
	name    string
	size    int
	columns []column
}{
	Ack:                {"ACK", 8, []column{{"acked_seq", 2}, {"acked_time", 2}}},
	Connect:            {"CONNECT", 48, slices.Concat(offer, []column{{"data", 4}})},
	Verify:             {"VERIFY_CONNECT", 44, offer},
	Disconnect:         {"DISCONNECT", 8, []column{{"data", 4}}},
	Ping:               {"PING", 4, nil},
	Reliable:           {"SEND_RELIABLE", 6, []column{{"length", 2}}},
	Unreliable:         {"SEND_UNRELIABLE", 8, []column{{"unreliable_seq", 2}, {"length", 2}}},
	Fragment:           {"SEND_FRAGMENT", 24, fragment},
	Unsequenced:        {"SEND_UNSEQUENCED", 8, []column{{"group", 2}, {"length", 2}}},
	Bandwidth:          {"BANDWIDTH_LIMIT", 12, bandwidth},
	Throttle:           {"THROTTLE_CONFIGURE", 16, throttle},
	UnreliableFragment: {"SEND_UNRELIABLE_FRAGMENT", 24, fragment},
}

// Size is that of the kind's fixed part, or 0 for an unknown kind.
func (k Kind) Size() int { return layouts[k&15].size }

// CarriesMessage reports whether a message, or a piece of one, follows the fixed part.
func (k Kind) CarriesMessage() bool {
	return k >= Reliable && k <= Unsequenced || k == UnreliableFragment
}

func (k Kind) String() string {
	if k.Size() == 0 {
		return fmt.Sprintf("command %d", uint8(k))
	}
	return layouts[k&15].name
}
