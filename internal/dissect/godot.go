package dissect

import (
	"cmp"
	"errors"
	"fmt"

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
		return readValues(data, "value", 1, v.Godot == "3", false).reading
	}
	return readENet(v, data)
}

// likelyLayer takes hex for ENet, unless it is not that, and reads further as a packet.
func (v *visit) likelyLayer(data []byte) string {
	asENet, _ := traceENet(data)
	if asENet.fault == nil {
		return "enet"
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
		return faultAt(8*bad.Offset, "the %s %s", bad.Field, bad.Cause)
	}
	return nil
}

// A scene reads the packets that one peer sends another. Each numbers its own paths.
type scene struct {
	*visit
	godot3 bool
	// far is the other client, if the server relays the packet.
	far     int32
	relayed bool
}

// senders is the key of something that the packet's sender has said, and receivers of what its receiver has.
func (s scene) senders(topic string, number uint64) slot {
	key := s.own(topic, number)
	if s.packet.from == server {
		key.peer = s.far
	}
	return key
}

func (s scene) receivers(topic string, number uint64) slot {
	key := s.others(topic, number)
	if s.packet.from == unknown { // hex with no labels has both ends as one
		key.way = s.way
	} else if s.packet.from == client {
		key.peer = s.far
	}
	return key
}

func (s scene) through(peer int32) scene {
	if s.relayed = true; peer > 1 {
		s.far = peer
	}
	return s
}

// message reads a packet, with the frame that Godot 3 puts around it.
func (s scene) message(data []byte, on carrier) reading {
	if !s.godot3 || on.bare {
		return s.read(data)
	}
	var t trace.Trace
	var frame godotwire.Frame
	var err error
	if codec := (godotwire.Codec{Godot3: true, Trace: &t}); on.webSocket {
		frame, err = codec.DecodeWebSocketFrame(data)
	} else {
		frame, err = codec.DecodeENetFrame(data, on.channel)
	}
	r := conclude(data, &t, godotFault(err))
	switch {
	case err != nil:
	case frame.Kind != godotwire.FramePacket:
		r.name([...]string{godotwire.FrameAdd: "ADD_PEER", godotwire.FrameRemove: "DEL_PEER", godotwire.FrameID: "peer id"}[frame.Kind])
		remark(r.fields[0], r.names[0])
	case s.packet.from == server:
		r.open(find(r.fields, "packet"), s.through(frame.Source).read(frame.Packet))
	default:
		r.open(find(r.fields, "packet"), s.through(frame.Target).read(frame.Packet))
	}
	return r
}

// node is what a SIMPLIFY_PATH said.
type node struct{ path, checksum string }

func (s scene) read(data []byte) reading {
	var t trace.Trace
	p, err := godotwire.Codec{Godot3: s.godot3, Trace: &t}.Decode(data)
	r := conclude(data, &t, godotFault(err))
	if p.Kind != 0 {
		remark(cmp.Or(find(r.fields, "system command"), find(r.fields, "command")), p.Kind.String())
	}
	if err != nil {
		return r
	}
	switch p.Kind {
	case godotwire.Call, godotwire.Set:
		s.call(&r, &p)
	case godotwire.SimplifyPath:
		n := node{p.Path, p.Checksum}
		s.memory.keep(s.senders("path", uint64(p.Node)), n, len(p.Path)+len(p.Checksum))
		s.memory.keep(s.named(p.Path), n, len(p.Path)+len(p.Checksum))
		r.name("SIMPLIFY_PATH " + p.Path)
	case godotwire.ConfirmPath:
		n, _ := recall[node](s.memory, s.receivers("path", uint64(p.Node)))
		remark(find(r.fields, "cache id"), n.path)
		r.name(p.Kind.String())
	case godotwire.Raw:
		s.raw(&r, find(r.fields, "bytes"))
	case godotwire.Relay:
		if s.relayed {
			r.fail(faultAt(0, "a relayed packet cannot be a RELAY"))
			break
		}
		r.open(find(r.fields, "packet"), s.through(p.Peer).read(p.Data))
		if len(r.names) > 0 {
			r.names[0] = "RELAY of " + r.names[0]
		}
	default:
		r.name(p.Kind.String())
		s.replication(&r, &p)
	}
	return r
}

// named is the key of a node by its path, for the calls that carry that in full.
func (s scene) named(path string) slot { return s.shared("node " + path) }

func (s scene) call(r *reading, p *godotwire.Packet) {
	n, _ := recall[node](s.memory, s.senders("path", uint64(p.Node)))
	if p.Path != "" {
		n, _ = recall[node](s.memory, s.named(p.Path))
		n.path = p.Path
		remark(find(r.fields, "node"), "the top bit, and the offset of the path")
	} else {
		remark(find(r.fields, "node"), n.path)
	}
	method := p.Name
	if !s.godot3 {
		method = netfoxMethod(n, p.MethodID)
		remark(find(r.fields, "method id"), method)
	}
	r.name(fmt.Sprintf("%v %s.%s", p.Kind, cmp.Or(n.path, fmt.Sprint("node ", p.Node)), cmp.Or(method, fmt.Sprint("method ", p.MethodID))))
	switch f := find(r.fields, "arguments"); {
	case f == nil && p.Count > 0:
		r.fail(faultAt(8*len(r.data), "%d arguments are missing", p.Count))
	case f == nil:
	case p.Bare && method == submitState:
		r.open(f, s.tickSet(p.Data))
	case p.Bare:
		remark(f, "one PackedByteArray")
	default:
		arguments := readValues(p.Data, "argument", p.Count, s.godot3, true)
		if !s.godot3 && arguments.fault == nil && s.commandCall(&arguments, n) {
			r.names = nil // the command says more than its carrier
		}
		r.open(f, arguments.reading)
	}
}

// customScene is the index of a spawn that the game's own function makes.
const customScene = 255

// replication opens the values of a SPAWN or a SYNC, which have no count.
func (s scene) replication(r *reading, p *godotwire.Packet) {
	if f := find(r.fields, "spawner's cache id"); f != nil {
		n, _ := recall[node](s.memory, s.senders("path", uint64(p.Node)))
		remark(f, n.path)
	}
	groups := [][]*trace.Field{r.fields}
	for _, f := range r.fields {
		groups = append(groups, f.Fields)
	}
	for _, fields := range groups {
		switch f := find(fields, "values"); {
		case f == nil:
		case p.Kind == godotwire.Spawn && p.Scene == customScene:
			r.open(f, readCustomSpawn(bytesOf(f)))
		default:
			r.open(f, readValues(bytesOf(f), "value", untilEnd, false, true).reading)
		}
	}
}
