package dissect

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/foreign/foxwire"
	"github.com/tickwire/tickwire/internal/foreign/godotwire"
	"github.com/tickwire/tickwire/internal/foreign/trace"
	"github.com/tickwire/tickwire/internal/foreign/varianthook"
)

// netfox's commands, by their stock ids.
const (
	foxPing = iota
	foxPong
	foxRequestTime
	foxSetTime
	foxFullState
	foxDiffState
	foxInput
	foxFullSync
	foxDiffSync
	foxIdentities
	// NetfoxCommands is how many there are.
	NetfoxCommands
)

var foxNames = [NetfoxCommands]string{
	"ping", "pong", "request time", "set time", "full state", "diff state", "input", "full sync", "diff sync", "identities",
}

const (
	commandServer = "NetworkCommandServer/"
	submitState   = "_submit_state"
)

// foxNodes are netfox's nodes that have RPCs, with those in the order of their ids. A RewindableAction may be anywhere.
var foxNodes = [...]struct {
	path    string
	methods []string
}{
	{commandServer, []string{"_submit_reliable", "_submit_unreliable", "_submit_unreliable_ordered"}},
	{"NetworkTime", []string{"_submit_sync_success"}},
	{"NetworkTime/NetworkTickrateHandshake", []string{"_submit_tickrate"}},
	{"NetworkTimeSynchronizer", []string{"_request_timestamp", "_send_ping", "_send_pong", "_set_timestamp"}},
	{"", []string{submitState}},
}

// netfoxMethod names a method if the node is one of netfox's. Godot 4 sends no names, only a checksum of them.
func netfoxMethod(n node, id uint16) string {
	for _, known := range foxNodes {
		matches := n.path != "" && (n.path == known.path || known.path == commandServer && strings.HasPrefix(n.path, commandServer))
		if int(id) < len(known.methods) && (matches || known.path == "" && n.checksum != "" && n.checksum == godotwire.Checksum(known.methods)) {
			return known.methods[id]
		}
	}
	return ""
}

func foxFault(err error) *fault {
	if bad, ok := errors.AsType[*foxwire.Error](err); ok {
		return &fault{8 * bad.Offset, bad.Reason}
	}
	return nil
}

// raw opens the bytes of a RAW if they are a command.
func (s scene) raw(r *reading, f *trace.Field) {
	data := bytesOf(f)
	id, payload, ok := foxwire.CutRaw(data)
	if !ok || s.godot3 {
		r.name(godotwire.Raw.String())
		return
	}
	var t trace.Trace
	start := 8 * (len(data) - len(payload))
	trace.Add(&t, "netfox prefix", 0, start-8, data[:start/8-1])
	trace.Add(&t, "command", start-8, start, id)
	trace.Add(&t, "payload", start, 8*len(data), payload)
	inner, command := conclude(data, &t, nil), s.command(id, payload)
	remark(inner.fields[1], command.names[0])
	inner.open(inner.fields[2], command)
	r.open(f, inner)
}

// commandCall opens the arguments of a call if they are a command. One on a node whose path the capture
// lacks is taken for a command if it reads as one of netfox's own.
func (s scene) commandCall(arguments *values, n node) bool {
	if len(arguments.list) != 2 || n.path != "" && !strings.HasPrefix(n.path, commandServer) {
		return false
	}
	id, isInt := arguments.list[0].(int64)
	payload, isBytes := arguments.list[1].([]byte)
	if !isInt || !isBytes || id < 0 || id > math.MaxUint8 {
		return false
	}
	if n.path == "" {
		tried := scene{visit: s.trial(unknown)}.command(uint8(id), payload)
		if s.stockID(uint8(id)) < 0 || tried.doubt() != clean {
			return false
		}
	}
	command := s.command(uint8(id), payload)
	if remark(arguments.fields[0], command.names[0]); n.path == "" {
		remark(arguments.fields[0], "a guess, since the node's path is not known")
	}
	arguments.open(find(arguments.fields[1].Fields, "bytes"), command)
	return true
}

// stockID is -1 for a command of the game's own.
func (s scene) stockID(id uint8) int {
	if s.NetfoxIDs != nil {
		return slices.Index(s.NetfoxIDs, id)
	}
	if id >= NetfoxCommands {
		return -1
	}
	return int(id)
}

func (s scene) command(id uint8, payload []byte) (r reading) {
	kind := s.stockID(id)
	switch kind {
	case -1:
		r.data = payload
		r.tail("bytes", "the game's own")
		r.name(fmt.Sprint("netfox command ", id))
		return r
	case foxPing, foxPong, foxSetTime:
		r = readClock(kind, payload)
	case foxRequestTime:
		r = conclude(payload, nil, nil)
	case foxIdentities:
		r = s.identities(payload)
	default:
		r = s.snapshots(kind, payload)
	}
	r.name("netfox " + foxNames[kind])
	return r
}

func readClock(kind int, payload []byte) reading {
	var err error
	r := readValues(payload, "value", 1, false, false).reading
	switch {
	case r.fault != nil:
	case kind == foxPing:
		_, err = foxwire.DecodePing(payload)
		r.fields[0].Name = "sample"
	case kind == foxSetTime:
		_, err = foxwire.DecodeTime(payload)
		r.fields[0].Name = "time"
	default:
		if _, err = foxwire.DecodePong(payload); err == nil && len(r.fields[0].Fields) > 3 {
			elements := r.fields[0].Fields[len(r.fields[0].Fields)-3:]
			elements[0].Name, elements[1].Name, elements[2].Name = "sample", "received", "sent"
		}
	}
	if err != nil {
		r.fail(faultAt(0, "it is no %s: %v", foxNames[kind], err))
	}
	return r
}

func (s scene) format(t *trace.Trace) (format foxwire.Format) {
	if s.Netfox != nil {
		format = *s.Netfox
	}
	format.Trace = t
	return format
}

func (s scene) identities(payload []byte) reading {
	var t trace.Trace
	offers, err := s.format(&t).Identities(payload)
	for _, offer := range offers {
		path := brief(offer.Path)
		s.memory.keep(s.senders("identity", offer.ID), path, len(path))
	}
	return conclude(payload, &t, foxFault(err))
}

func (s scene) tickSet(payload []byte) reading {
	var t trace.Trace
	_, err := s.format(&t).TickSet(payload)
	return conclude(payload, &t, foxFault(err))
}

func (s scene) snapshots(kind int, payload []byte) reading {
	r := readSnapshots(s.format(nil), kind, payload)
	if s.Netfox == nil && r.doubt() != clean {
		if old := readSnapshots(foxwire.Format{CountedPaths: true}, kind, payload); old.doubt() == clean {
			r = old
			remark(r.fields[0], "from a netfox before 1.45")
		}
	}
	for f := range walk(r.fields) {
		if f.Name != "node" {
			continue
		}
		// A sender uses the number that the receiver has offered.
		if id, _ := f.Fields[0].Value.(uint64); id != 0 {
			path, _ := recall[string](s.memory, s.receivers("identity", id))
			remark(f.Fields[0], path)
		}
		if mask := find(f.Fields, "mask"); mask != nil {
			remark(mask, changedProperties(bytesOf(mask)))
		}
		if values := find(f.Fields, "values"); values != nil {
			if inner, ok := readStockValues(bytesOf(values)); ok {
				r.open(values, inner)
			} else {
				remark(values, "in the game's own schemas")
			}
		}
	}
	return r
}

func readSnapshots(format foxwire.Format, kind int, payload []byte) reading {
	var err error
	if format.Trace = new(trace.Trace); kind == foxInput {
		_, err = format.Bundle(payload)
	} else {
		_, err = format.Snapshot(payload, kind == foxDiffState || kind == foxDiffSync)
	}
	r := conclude(payload, format.Trace, foxFault(err))
	for f := range walk(r.fields) {
		if path, ok := f.Value.(string); ok && !strings.HasPrefix(path, "/") {
			r.odd = true
		}
	}
	return r
}

func changedProperties(mask foxwire.Mask) string {
	var changed []int
	for property := range 7 * len(mask) {
		if mask.Has(property) {
			changed = append(changed, property)
		}
	}
	return fmt.Sprint("properties ", changed)
}

// readStockValues reads properties in the default schema, which is a length and a Variant. Nothing on the wire
// names a schema, so they count as that only if all of them fit it exactly.
func readStockValues(data []byte) (r reading, ok bool) {
	var t trace.Trace
	for at := 0; at < len(data); {
		in := foxwire.Format{}.Read(data[at:])
		size := len(in.Counted("value"))
		if in.Err != nil {
			return r, false
		}
		end := at + in.Offset()
		trace.Add(&t, "length", 8*at, 8*(end-size), size)
		if _, next, err := varianthook.Decode(&t, "value", data[:end], end-size, false, false); err != nil || next != end {
			return r, false
		}
		at = end
	}
	return conclude(data, &t, nil), true
}
