package dissect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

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
	switch s.packet.from {
	case unknown: // hex with no labels has both ends as one
		key.way = s.way
	case client:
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

// maxPath is how much of a path is shown for its id. Thousands of calls in one packet may each name it in a byte.
const maxPath = 256

func brief(path string) string {
	if len(path) <= maxPath {
		return path
	}
	return strings.ToValidUTF8(path[:maxPath], "") + "..."
}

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
		n := node{brief(p.Path), p.Checksum}
		s.memory.keep(s.senders("path", uint64(p.Node)), n, len(n.path)+len(n.checksum))
		s.memory.keep(s.named(p.Path), n, len(p.Path)+len(n.path)+len(n.checksum))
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
