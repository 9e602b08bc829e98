package dissect

import (
	"cmp"
	"errors"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

func godotProtocol() protocol {
	return protocol{
		usual: func(uint16) bool { return false }, sender: enetSender, datagram: readGodot,
		stream: &streamProtocol{opens: webSocketOpens, cut: webSocketCut},
	}
}

// godotLink is what is known of a connection.
type godotLink struct {
	version     string
	clientID    int32
	greetingDue bool
}

func (v *visit) godotLink() *godotLink { return state[godotLink](v.memory, v.shared("link"), 0) }

// carrier is what a message came on.
type carrier struct {
	webSocket, bare bool
	channel         uint8 // of ENet
}

// readGodot reads a datagram. Hex may also be a packet with no transport, or a Variant.
func readGodot(v *visit, data []byte) reading {
	layer := v.Layer
	if layer == "" && v.packet.transport == "" {
		layer = v.likelyLayer(data)
	}
	switch layer {
	case "packet":
		return v.godotMessage(data, carrier{bare: true})
	case "variant":
		r, version := v.loneVariant(data)
		if v.Godot == "" && version == "3" {
			v.note("it reads only as a Variant of Godot 3")
		}
		return r
	}
	return readENet(v, data)
}

// loneVariant reads one as Godot 4's, unless it is known to be 3's, or is whole only as that.
func (v *visit) loneVariant(data []byte) (r reading, version string) {
	r = readValues(data, "value", 1, v.Godot == "3", false).reading
	if v.Godot == "" && r.doubt() != clean {
		if old := readValues(data, "value", 1, true, false).reading; old.doubt() == clean {
			return old, "3"
		}
	}
	return r, cmp.Or(v.Godot, "4")
}

// likelyLayer takes hex for ENet, unless it is not that, and is exactly one Variant or reads further as a packet.
func (v *visit) likelyLayer(data []byte) string {
	asENet, _ := traceENet(data)
	if asENet.fault == nil {
		return "enet"
	}
	if len(data) >= 4 && data[1] == 0 && data[3] == 0 { // bits that a decoder ignores, and no encoder sets
		if r, _ := v.loneVariant(data); r.doubt() == clean {
			v.note("this is no ENet datagram, so it is read as a Variant")
			return "variant"
		}
	}
	asPacket := v.trial(unknown).godotMessage(data, carrier{bare: true})
	if startsWithCommand(data) || asPacket.fault != nil && asPacket.fault.bit <= asENet.fault.bit {
		return "enet"
	}
	v.note("this is no ENet datagram, so it is read as the packet inside one")
	return "packet"
}

// godotMessage reads what a transport delivered, in the version that the conversation has shown.
func (v *visit) godotMessage(data []byte, on carrier) reading {
	link := v.godotLink()
	greeting := on.webSocket && v.packet.from == server && link.greetingDue
	if link.greetingDue = link.greetingDue && !greeting; greeting && link.version == "" {
		if link.version = "3"; len(data) == 4 {
			link.version = "4"
		}
	}
	version := cmp.Or(v.Godot, link.version)
	if version == "" {
		var sure bool
		if version, sure = v.likelyVersion(data, on, link.clientID); sure && !on.bare {
			link.version = version
		}
	}
	s := scene{visit: v, godot3: version == "3"}
	if greeting && !s.godot3 {
		var t trace.Trace
		_, err := godotwire.Codec{Trace: &t}.DecodeGreeting(data)
		r := conclude(data, &t, godotFault(err))
		r.name("peer id")
		return r
	}
	return s.message(data, on)
}

// likelyVersion tries both. Godot 3 starts a message with the id of its sender, and 4 with a command.
func (v *visit) likelyVersion(data []byte, on carrier, clientID int32) (version string, sure bool) {
	as3 := scene{visit: v.trial(v.packet.from), godot3: true}.message(data, on)
	as4 := scene{visit: v.trial(v.packet.from)}.message(data, on)
	source := find(as3.fields, "source")
	fromKnown := source != nil && (source.Value == int32(1) || source.Value == clientID && clientID != 0)
	switch doubt3, doubt4 := as3.doubt(), as4.doubt(); {
	case doubt3 == clean && (doubt4 != clean || fromKnown):
		return "3", fromKnown || source == nil
	case doubt3 == faulty && doubt4 == faulty && fromKnown && clientID == source.Value:
		return "3", false
	default:
		return "4", doubt4 == clean && doubt3 == faulty && !fromKnown
	}
}

func godotFault(err error) *fault {
	if bad, ok := errors.AsType[*godotwire.Error](err); ok {
		return faultAt(8*bad.Offset, "the field %q %s", bad.Field, bad.Cause)
	}
	return nil
}
