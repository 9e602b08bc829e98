// Package foxwire reads and writes the payloads of netfox's commands. It keeps no state, and knows no property's
// schema: a frame's values stay bytes.
package foxwire

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// Format is what differs between versions of netfox. The zero value is the newest.
type Format struct {
	ShortVaruint bool // a varuint stops at 8 bytes
	CountedPaths bool // a path in a ref has a length, and no final zero
	Unsplit      bool // a snapshot is one packet
	NoIdentities bool // refs are always paths
	NoSnapshots  bool // state and input go by RPCs of their own
	NoCommands   bool // so does the clock

	// Trace, if set, hears where each field of a payload lay.
	Trace *trace.Trace
}

// FormatOf takes a version such as "1.40.2", or "" for the newest. One such as "1.40" means its first release.
func FormatOf(version string) (Format, error) {
	if version == "" {
		return Format{}, nil
	}
	var numbers [3]uint64
	parts := strings.Split(strings.TrimPrefix(version, "v"), ".")
	valid := len(parts) == 2 || len(parts) == 3
	for i := 0; valid && i < len(parts); i++ {
		var err error
		numbers[i], err = strconv.ParseUint(parts[i], 10, 16)
		valid = err == nil
	}
	if !valid || numbers[0] != 1 {
		return Format{}, fmt.Errorf("%q is no version of netfox 1; give the one in its plugin.cfg, such as 1.40.2", version)
	}
	before := func(minor, patch uint64) bool { return slices.Compare(numbers[1:], []uint64{minor, patch}) < 0 }
	return Format{
		ShortVaruint: before(46, 1), CountedPaths: before(45, 0), Unsplit: before(44, 0),
		NoIdentities: before(42, 3), NoSnapshots: before(40, 0), NoCommands: before(38, 0),
	}, nil
}

const prefix = "\x00NF"

// HasPrefix reports whether bytes from send_bytes start as a raw command does.
func HasPrefix(data []byte) bool { return bytes.HasPrefix(data, []byte(prefix)) }

// AppendRaw adds a raw command.
func AppendRaw(dst []byte, id uint8, payload []byte) []byte {
	return append(append(append(dst, prefix...), id), payload...)
}

// CutRaw splits a raw command.
func CutRaw(data []byte) (id uint8, payload []byte, ok bool) {
	if !HasPrefix(data) || len(data) == len(prefix) {
		return 0, nil, false
	}
	return data[len(prefix)], data[len(prefix)+1:], true
}
