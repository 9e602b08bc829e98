package godot

import (
	"bytes"
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

// Whatever peer 2 says, nothing panics, and peer 3 is sent only sound packets in peer 2's name.
func FuzzServer(f *testing.F) {
	for _, seed := range []string{
		"0703 03000000 03aa", "0703 00000000 20 0a000080 01 02 0207 81 'Game'", "00 09 00 02 81 02ff", "0201 'Game'", "0700",
		"0703 ffffffff 04 00 09000000 01000000 01000000 02000000 07000000 'A' 81", "06 0100 07000000 01000000 81",
		"02000000 00000000 00 0e000080 'move' 01 00000000 'Game'", "02000000 03000000 04aa",
	} {
		_, message := parse(f, seed)
		f.Add(message, message[0] == 2 && message[1] == 0)
	}
	f.Fuzz(func(t *testing.T, message []byte, godot3 bool) {
		o, simplify := Options{}, "01"+gameSum+"09000000 'Game'"
		if godot3 {
			o.Version, simplify = Godot3, "r1:02000000 01000000 02 09000000 'Game'"
		}
		withRig(t, o, func(r *rig) {
			must(t, r.Node("Game", Method{Name: "move", AnyPeer: true, Handler: func(Call, ...any) {}},
				Method{Name: "say", AnyPeer: true, Handler: func(Call, int, struct{ A []string }) {}}))
			r.Guard(func(p *Packet) error { _, _ = p.Args(); return nil })
			a, b, _ := r.trio()
			a.says(simplify)
			r.receive(a.peer, mainLane(godot3), message)
			if synctest.Wait(); bytes.Contains([]byte(r.logged.String()), []byte("level=ERROR msg=")) {
				t.Fatal(&r.logged)
			}
			client := conn{codec: r.codec, toServer: true}
			for _, line := range b.sent.take() {
				l, sent := parse(t, line)
				if frame, _, err := client.decode(3, l, sent); err != nil || frame.Kind != godotwire.FramePacket || frame.Source != 2 {
					t.Fatalf("peer 3 was sent %s: %v", line, err)
				}
			}
		})
	})
}
