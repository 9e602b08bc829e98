package dissect

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/godot/variant"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/foreign/enetwire"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

func enet(commands ...enetwire.Command) []byte {
	data := enetwire.Header{Timed: true}.Append(nil)
	for _, c := range commands {
		data = c.Append(data)
	}
	return data
}

func reliable(seq uint16, payload []byte) enetwire.Command {
	return enetwire.Command{Kind: enetwire.Reliable, Flags: enetwire.WantsAck, Seq: seq, Payload: payload}
}

func piece(number, count int, whole []byte) enetwire.Command {
	size := (len(whole) + count - 1) / count
	return enetwire.Command{
		Kind: enetwire.Fragment, Seq: uint16(100 + number), Sub: 100, Number: uint32(number), Count: uint32(count),
		Total: uint32(len(whole)), Offset: uint32(number * size), Payload: whole[number*size : min((number+1)*size, len(whole))],
	}
}

func encoded(p godotwire.Packet) []byte { return godotwire.Codec{}.Append(nil, &p) }

func simplify(id uint32, path string, methods ...string) []byte {
	return encoded(godotwire.Packet{Kind: godotwire.SimplifyPath, Node: id, Path: path, Checksum: godotwire.Checksum(methods)})
}

// rpc calls the first method of node 1.
func rpc(arguments ...any) []byte {
	p := godotwire.Packet{Kind: godotwire.Call, Node: 1, Count: len(arguments)}
	for _, a := range arguments {
		var err error
		p.Data, err = variant.Codec{}.AppendCompact(p.Data, a)
		must(err)
	}
	return encoded(p)
}

func relay(peer int32, packet []byte) []byte {
	return encoded(godotwire.Packet{Kind: godotwire.Relay, Peer: peer, Data: packet})
}

func (c *tap) enetConnect(id uint32) {
	c.udp(client, enet(enetwire.Command{Kind: enetwire.Connect, Payload: enetwire.Offer{ConnectID: id, Data: id}.Append(nil, enetwire.Connect)}))
}

func TestEachGodotPeerHasItsOwnPaths(t *testing.T) {
	c := newTap()
	c.enetConnect(77)
	c.udp(client, enet(reliable(1, simplify(1, "Mine"))))
	c.udp(server, enet(reliable(1, simplify(1, "Servers")), reliable(2, relay(9, simplify(1, "Nines")))))
	c.udp(server, enet(reliable(3, rpc()), reliable(4, relay(9, rpc())), reliable(5, relay(8, rpc()))))
	c.udp(client, enet(reliable(2, rpc()), reliable(3, relay(9, unhex("02 01 01000000")))))
	c.udp(client, enet(reliable(2, rpc()), reliable(4, relay(9, relay(9, rpc())))))
	c.enetConnect(78)
	c.udp(client, enet(reliable(2, rpc())))
	r := run(t, godotOnly, c.Bytes())
	r.want(t, "client CONNECT", "client SIMPLIFY_PATH Mine", "server SIMPLIFY_PATH Servers, RELAY of SIMPLIFY_PATH Nines",
		"server REMOTE_CALL Servers.method 0, RELAY of REMOTE_CALL Nines.method 0, RELAY of REMOTE_CALL node 1.method 0",
		"client REMOTE_CALL Mine.method 0, RELAY of CONFIRM_PATH",
		"client REMOTE_CALL Mine.method 0 (repeat) ! 200: a relayed packet cannot be a RELAY", "client CONNECT", "client REMOTE_CALL node 1.method 0")
	if got := r.Packets[4].values("cache id"); got != "1 Nines" {
		t.Error(got)
	}
}

func TestENetFragmentsAreJoined(t *testing.T) {
	c, whole := newTap(), rpc(map[string]any{"at": []any{geom.V2(1, 2.5), true}}, 1<<60)
	huge := piece(0, 2, whole)
	huge.Total = maxMessage + 1
	c.enetConnect(77)
	for _, command := range []enetwire.Command{piece(2, 3, whole), piece(0, 3, whole), piece(0, 3, whole), piece(1, 3, whole), piece(2, 3, whole), huge} {
		c.udp(client, enet(command))
	}
	r := run(t, godotOnly, c.Bytes())
	r.want(t, "client CONNECT", "client fragment 3 of 3", "client fragment 1 of 3", "client fragment 1 of 3 (repeat)",
		"client fragment 2 of 3 + 3: REMOTE_CALL node 1.method 0", "client fragment 3 of 3 (repeat)",
		"client fragment 1 of 2 ! 32: the message is over the limit of 1048576 bytes")
	call := r.Packets[4].Joined[0]
	if got := call.values("key") + "; " + call.values("element"); got != "at String; [1 2.5] Vector2, true bool" || all(call.Fields, "argument")[1].Value != "1152921504606846976" {
		t.Errorf("got %s, and %s", got, call.values("argument"))
	}
}

func snapshot(format foxwire.Format, ref foxwire.Ref, mask foxwire.Mask, values string) []byte {
	return format.AppendSnapshot(nil, foxwire.Snapshot{Tick: 101, Frames: []foxwire.Frame{{Ref: ref, Mask: mask, Values: unhex(values)}}})
}

func raw(id uint8, payload []byte) []byte { return foxwire.AppendRaw([]byte{3}, id, payload) }

func TestNetfox(t *testing.T) {
	c, newest := newTap(), foxwire.Format{}
	c.enetConnect(77)
	c.udp(client, enet(reliable(1, raw(9, foxwire.AppendIdentity(nil, foxwire.Ref{ID: 1, Path: "/root/Player"})))))
	c.udp(server, enet(reliable(1, simplify(1, "NetworkCommandServer/Node")), reliable(2, simplify(2, "Gun", submitState))))
	c.udp(server, enet(reliable(3, rpc(5, snapshot(newest, foxwire.Ref{ID: 1}, foxwire.Mask{2}, "08000000 02000000 40000000")))))
	c.udp(server, enet(reliable(4, raw(4, snapshot(foxwire.Format{CountedPaths: true}, foxwire.Ref{Path: "/root/Old"}, nil, "0102")))))
	c.udp(server, enet(reliable(5, unhex("80 02 00 0f000000 14 05")), reliable(6, rpc(1, foxwire.EncodePong(foxwire.Pong{Sample: 3, Sent: 0.1})))))
	r := run(t, godotOnly, c.Bytes())
	r.want(t, "client CONNECT", "client netfox identities", "server SIMPLIFY_PATH NetworkCommandServer/Node, SIMPLIFY_PATH Gun",
		"server netfox diff state", "server netfox full state", "server REMOTE_CALL Gun._submit_state, netfox pong")
	diff, old, last := r.Packets[3], r.Packets[4], r.Packets[5]
	got := fmt.Sprintln(diff.values("node id"), diff.values("mask"), diff.values("value"), old.values("node path"), old.values("values"), last.values("active tick"), last.values("sent"))
	if got != "1 /root/Player 02 properties [1] 64 int /root/Old 0102 in the game's own schemas 5 0.1 float\n" {
		t.Error(got)
	}
	run(t, Options{Protocol: "godot", NetfoxIDs: []uint8{1, 2, 0, 3, 4, 5, 6, 7, 8, 9}}, "03 004e46 00").want(t, "netfox request time")
}

func TestABadVariantStopsOnlyItsOwnCommand(t *testing.T) {
	call := rpc([]any{1, "text"})
	p := run(t, godotOnly, fmt.Sprintf("%x", enet(reliable(1, call[:len(call)-1]), reliable(2, unhex("05 07000000"))))).Packets[0]
	if got := p.outline(); got != "REMOTE_CALL node 1.method 0, DESPAWN ! 272: bad Variant: the count is 4, and 3 bytes are left" || p.values("element") != "1 int" {
		t.Error(got, p.values("element"))
	}
}

func TestSpawnsAndSyncs(t *testing.T) {
	spawn := godotwire.Packet{Kind: godotwire.Spawn, Scene: customScene, Name: "A", Data: unhex("02000000 0205 81")}
	r := run(t, Options{Protocol: "godot", Layer: "packet"}, fmt.Sprintf("%x\n\n06 0100 07000000 02000000 0209 08000000 01000000 01", encoded(spawn)))
	if r.want(t, "SPAWN", "SYNC"); r.Packets[0].values("value")+r.Packets[1].values("value") != "5 compact int, true compact bool9 compact int, false compact bool" {
		t.Errorf("%+v", r)
	}
}

func TestALongPathIsNotRepeatedForEachUse(t *testing.T) {
	c, path := newTap(), "/"+strings.Repeat("é", 5000)
	c.enetConnect(77)
	c.udp(client, enet(reliable(1, simplify(1, path)), reliable(2, raw(9, foxwire.AppendIdentity(nil, foxwire.Ref{ID: 1, Path: path})))))
	c.udp(client, enet(reliable(3, rpc())))
	c.udp(server, enet(reliable(1, raw(4, snapshot(foxwire.Format{}, foxwire.Ref{ID: 1}, nil, "01")))))
	got, start := run(t, godotOnly, c.Bytes()).Packets, path[:255]+"..."
	if got[1].values("path") != path || got[2].outline() != "REMOTE_CALL "+start+".method 0" || got[3].values("node id") != "1 "+start {
		t.Errorf("%.400s\n%.400s", got[2].outline(), got[3].values("node id"))
	}
}

func TestALoneVariantNeedsNoFlag(t *testing.T) {
	for hex, want := range map[string]string{
		"02000000 2a000000":                   "42 int",
		"04000000 02000000 68690000":          "hi String",
		"07000000 0000803f 00000040 00004040": "[1 2 3] Vector3", // as Godot 3 numbers it
		"03004e46 07010203":                   "",                // a RAW, which would also pass for a float
	} {
		if p := run(t, godotOnly, hex).Packets[0]; p.values("value") != want {
			t.Errorf("%s: %+v", hex, p)
		}
	}
}
