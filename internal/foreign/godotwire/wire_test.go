package godotwire

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// A packet that is read is traced from end to end and survives being written; a bad one says where it stopped.
func FuzzDecode(f *testing.F) {
	for _, p := range []Packet{
		{Kind: Call, Path: "Game", Name: "f", MethodID: 300, Count: 1, Data: []byte{0x81}},
		{Kind: Call, Node: 300, Name: "f", Count: 1, Bare: true, Data: []byte{1}},
		{Kind: SimplifyPath, Node: 1, Path: "Game", Checksum: Checksum(nil)},
		{Kind: ConfirmPath, Path: "Hub"},
		{Kind: Spawn, Node: 1, Object: 2, Name: "A", Synchronizers: make([]byte, 8), Data: []byte{1}},
		{Kind: Despawn, Object: 2},
		{Kind: Sync, Counter: 9, Data: make([]byte, 8)},
		{Kind: SyncDelta, Data: make([]byte, 16)},
		{Kind: Relay, Peer: -1, Data: []byte{3, 1}},
	} {
		for _, godot3 := range []bool{false, true} {
			data := Codec{Godot3: godot3}.Append(nil, &p)
			f.Add(data, godot3)
			f.Add(data[:len(data)-1], godot3)
			f.Add(Frame{Source: 2, Packet: data}.AppendWebSocket(nil), godot3)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, godot3 bool) {
		c := Codec{Godot3: godot3}
		if frame, err := c.DecodeWebSocketFrame(data); err == nil && string(frame.AppendWebSocket(nil)) != string(data) {
			t.Fatalf("%+v is written otherwise on a WebSocket", frame)
		}
		for channel := range uint8(2) {
			if frame, err := c.DecodeENetFrame(data, channel); err == nil && string(frame.AppendENet(nil)) != string(data) {
				t.Fatalf("%+v is written otherwise on channel %d", frame, channel)
			}
		}
		var traced trace.Trace
		p, err := Codec{godot3, &traced}.Decode(data)
		end := 0
		for _, field := range traced.Fields() {
			if field.Bit != end {
				t.Fatalf("%+v does not begin at %d", field, end)
			}
			end += field.Bits
		}
		if bad, ok := errors.AsType[*Error](err); ok && bad.Offset <= len(data) {
			return
		}
		if err != nil || end != 8*len(data) {
			t.Fatalf("%d bits were traced: %v", end, err)
		}
		if p.Kind == Call && p.Count == 0 && !godot3 {
			p.Data = nil // what follows a count of none is the argument reader's to refuse
		}
		if again, err := c.Decode(c.Append(nil, &p)); err != nil || fmt.Sprint(again) != fmt.Sprint(p) {
			t.Fatalf("%+v became %+v: %v", p, again, err)
		}
	})
}
