package godot

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire/compat/godot/internal/vectors"
	"github.com/tickwire/tickwire/compat/godot/internal/vectors/values"
	"github.com/tickwire/tickwire/compat/godot/variant"
	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

type sceneVector struct {
	Kind, Path, MD5  string
	Hex, Inner, Data vectors.Hex
	Value            values.Value
	Args             []values.Value
	Methods          []string
	MethodsByID      []string `json:"methods_by_id"`
	CacheID          uint32   `json:"cache_id"`
	MethodID         uint16   `json:"method_id"`
	ChecksumOK       bool     `json:"checksum_ok"`
	Peer             int32
}

func TestConformanceSceneMultiplayer(t *testing.T) {
	vectors.Each(t, vectors.SceneMultiplayer, func(t *testing.T, v sceneVector) {
		var codec variant.Codec
		switch v.Kind {
		case "variant":
			v.checkValue(t, codec.Append, codec.Decode)
		case "compact_variant":
			v.checkValue(t, codec.AppendCompact, codec.DecodeCompact)
		case "checksum":
			v.checkMethods(t)
		case "rpc":
			v.checkCall(t)
		case "simplify_path":
			v.checkPacket(t, godotwire.Packet{Kind: godotwire.SimplifyPath, Node: v.CacheID, Path: v.Path, Checksum: v.MD5})
		case "confirm_path", "confirm_path_4_2":
			v.checkPacket(t, *confirmation(v.CacheID, v.Path, v.ChecksumOK, v.Kind == "confirm_path_4_2"))
		case "add_peer":
			v.checkPacket(t, godotwire.Packet{Kind: godotwire.AddPeer, Peer: v.Peer})
		case "del_peer":
			v.checkPacket(t, godotwire.Packet{Kind: godotwire.DelPeer, Peer: v.Peer})
		case "relay":
			v.checkPacket(t, godotwire.Packet{Kind: godotwire.Relay, Peer: v.Peer, Data: v.Inner})
		case "auth":
			v.checkPacket(t, godotwire.Packet{Kind: godotwire.Auth, Data: v.Data})
		case "raw":
			v.checkPacket(t, godotwire.Packet{Kind: godotwire.Raw, Data: v.Data})
		default:
			t.Fatalf("the kind %q is unknown", v.Kind)
		}
	})
}

func (v sceneVector) checkValue(t *testing.T, encode func([]byte, any) ([]byte, error), decode func([]byte) (any, int, error)) {
	if data, err := encode(nil, v.Value.Go); err != nil || !bytes.Equal(data, v.Hex) {
		t.Errorf("it is written as %x, not %x: %v", data, v.Hex, err)
	}
	if value, size, err := decode(v.Hex); err != nil || size != len(v.Hex) || !values.Equal(value, v.Value.Go) {
		t.Errorf("%d bytes are read as %#v, not %#v: %v", size, value, v.Value.Go, err)
	}
}

func (v sceneVector) checkMethods(t *testing.T) {
	var methods []Method
	for _, name := range v.Methods {
		methods = append(methods, Method{Name: name})
	}
	n, err := newNode(false, "Node", methods)
	if must(t, err); n.checksum != v.MD5 || len(n.byID) != len(v.MethodsByID) {
		t.Fatalf("%d methods have the checksum %s", len(n.byID), n.checksum)
	}
	for id, name := range v.MethodsByID {
		if got := n.byID[uint16(id)].Name; got != name {
			t.Errorf("method %d is %s, not %s", id, got, name)
		}
	}
}

func (v sceneVector) checkCall(t *testing.T) {
	var args []any
	for _, arg := range v.Args {
		args = append(args, arg.Go)
	}
	if len(args) == 1 && values.Equal(args[0], []byte{}) {
		args = nil // Godot writes the two alike
	}
	want := godotwire.Packet{Kind: godotwire.Call, Node: v.CacheID, Path: v.Path, MethodID: v.MethodID}
	must(t, putArguments(Godot4, &want, args))
	p := v.checkPacket(t, want)
	if got, err := (arguments{Godot4, p.Data, p.Count, p.Bare}).decode(); err != nil || !slices.EqualFunc(got, args, values.Equal) {
		t.Errorf("the arguments are read as %#v, not %#v: %v", got, args, err)
	}
}

func (v sceneVector) checkPacket(t *testing.T, want godotwire.Packet) godotwire.Packet {
	var codec godotwire.Codec
	if data := codec.Append(nil, &want); !bytes.Equal(data, v.Hex) {
		t.Errorf("it is written as %x, not %x", data, v.Hex)
	}
	got, err := codec.Decode(v.Hex)
	if err != nil || fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", want) {
		t.Errorf("it is read as %+v, not %+v: %v", got, want, err)
	}
	return got
}

// captured is a message of a capture, or with no data the start or the end of a connection.
type captured struct {
	client   int
	toServer bool
	lane     lane
	data     []byte
	connect  PeerID
	// order is a reliable message's sequence number.
	order int
}

// messages puts a capture's messages together from the recorder's own account of its commands.
func messages(t *testing.T, c vectors.Capture) (all []captured) {
	seen, pieces := map[string]bool{}, map[string]map[int][]byte{}
	for _, d := range c.Datagrams {
		for _, command := range d.Commands {
			number := func(key string) int { n, _ := command[key].(float64); return int(n) }
			name, _ := command["cmd"].(string)
			stream := fmt.Sprint(d.Client, d.Dir, name, number("channel"), " ")
			key := fmt.Sprint(stream, number("seq"), number("unreliable_seq"), number("group"), number("start_seq"), number("number"))
			if d.Dropped || seen[key] {
				continue
			}
			seen[key] = true
			m := captured{client: d.Client, toServer: d.Dir == "c2s", lane: lane{Reliable, uint8(number("channel"))}}
			m.order = number("seq")
			payload, _ := command["payload"].(string)
			_, m.data = parse(t, payload)
			switch name {
			case "CONNECT":
				m.connect = PeerID(number("data"))
			case "DISCONNECT", "SEND_RELIABLE":
			case "SEND_UNSEQUENCED":
				m.lane.mode = Unreliable
			case "SEND_UNRELIABLE":
				m.lane.mode = UnreliableOrdered
			case "SEND_FRAGMENT":
				key = fmt.Sprint(stream, number("start_seq"))
				if pieces[key] == nil {
					pieces[key] = map[int][]byte{}
				}
				if pieces[key][number("offset")] = m.data; len(pieces[key]) < number("count") {
					continue
				}
				m.data = make([]byte, number("total"))
				for offset, piece := range pieces[key] {
					copy(m.data[offset:], piece)
				}
			case "ACK", "VERIFY_CONNECT", "PING", "BANDWIDTH_LIMIT", "THROTTLE_CONFIGURE":
				continue
			default:
				t.Fatalf("Godot 3 sends no %s", name)
			}
			all = append(all, m)
		}
	}
	// What was resent is delivered before what overtook it.
	for i := range all {
		for j := i + 1; j < len(all); j++ {
			if a, b := all[i], all[j]; a.client == b.client && a.toServer == b.toServer && a.lane == b.lane && a.lane.mode == Reliable && b.order < a.order && len(b.data) > 0 {
				all[i], all[j] = b, a
			}
		}
	}
	return all
}

// rewrite3 reads a message down to its values, and writes it again.
func rewrite3(t *testing.T, m captured) (godotwire.Frame, godotwire.Packet) {
	c := conn{codec: godotwire.Codec{Godot3: true}}
	f, p, err := c.decode(0, m.lane, m.data)
	must(t, err)
	if p.Kind == godotwire.Call || p.Kind == godotwire.Set {
		args, err := arguments{Godot3, p.Data, p.Count, false}.decode()
		must(t, err)
		p.Data = nil
		must(t, putArguments(Godot3, &p, args))
	}
	if f.Kind == godotwire.FramePacket {
		f.Packet = c.codec.Append(nil, &p)
	}
	if again := f.AppendENet(nil); !bytes.Equal(again, m.data) {
		t.Fatalf("%x is written again as %x", m.data, again)
	}
	return f, p
}

// The real clients' messages are played to a Server. It must relay, announce and confirm as the real server did, and
// its handlers must see what the real server's script logged.
func TestConformanceGodot3Captures(t *testing.T) {
	vectors.Each(t, vectors.Captures, func(t *testing.T, c vectors.Capture) {
		if !strings.HasPrefix(c.Peers, "Godot 3") {
			if !strings.HasPrefix(c.Peers, "libenet") {
				t.Fatalf("the peers %q are unknown", c.Peers)
			}
			return // its payloads are filler, and package enet replays it
		}
		synctest.Test(t, func(t *testing.T) { replay3(t, c) })
	})
}

func replay3(t *testing.T, c vectors.Capture) {
	r := &rig{t: t}
	r.Server = NewServer(Options{Version: Godot3, Logger: r.logged.logger()})
	defer func() { must(t, r.Close()) }()
	r.OnJoin(func(id PeerID) { r.seen.add("peer_connected %d", id) })
	r.OnLeave(func(id PeerID, _ error) { r.seen.add("peer_disconnected %d", id) })
	r.OnBytes(func(from PeerID, data []byte) { r.seen.add("bytes from %d len %d", from, len(data)) })

	all, methods := messages(t, c), []Method{}
	wanted := map[int][]string{}
	for _, m := range all {
		if len(m.data) == 0 {
			continue
		}
		f, p := rewrite3(t, m)
		// The rest came from the server's script.
		if !m.toServer && (f.Kind != godotwire.FramePacket || f.Source != 1 || p.Kind == godotwire.ConfirmPath) {
			wanted[m.client] = append(wanted[m.client], spell(m.lane, m.data))
		}
		if p.Kind == godotwire.Call && !slices.ContainsFunc(methods, func(known Method) bool { return known.Name == p.Name }) {
			methods = append(methods, Method{Name: p.Name, AnyPeer: true, Handler: func(c Call, _ ...any) { r.seen.add("rpc %s from %d", c.Method, c.Sender) }})
		}
	}
	for depth := range 8 {
		must(t, r.Node("*"+strings.Repeat("/*", depth), methods...))
	}

	clients := map[int]*puppet{}
	for _, m := range all {
		switch p := clients[m.client]; {
		case m.connect != 0:
			clients[m.client] = r.join(m.connect)
		case len(m.data) == 0:
			r.remove(p.peer, nil)
		case m.toServer:
			r.receive(p.peer, m.lane, m.data)
		}
		synctest.Wait()
	}
	for n, p := range clients {
		got := slices.DeleteFunc(p.sent.take(), func(line string) bool { return line == "closed" })
		// A capture may end before the last peers are told who left.
		for len(got) > len(wanted[n]) && strings.HasPrefix(got[len(got)-1], "01000000") {
			got = got[:len(got)-1]
		}
		if !slices.Equal(got, wanted[n]) {
			t.Errorf("client %d was sent\n%q, not\n%q", n, got, wanted[n])
		}
	}
	seen := r.seen.take()
	logged := slices.DeleteFunc(c.ScriptLog["server"], func(line string) bool {
		word, _, _ := strings.Cut(line, " ")
		return !slices.Contains([]string{"peer_connected", "peer_disconnected", "bytes", "rpc"}, word)
	})
	// The script may have ended before its last peers left.
	for len(seen) > len(logged) && strings.HasPrefix(seen[len(seen)-1], "peer_disconnected") {
		seen = seen[:len(seen)-1]
	}
	if !slices.EqualFunc(seen, logged, func(ours, theirs string) bool { return strings.HasPrefix(theirs+" ", ours+" ") }) {
		t.Errorf("handlers saw\n%q, and the real server\n%q; the log has:\n%s", seen, logged, &r.logged)
	}
}
