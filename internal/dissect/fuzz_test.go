package dissect

import (
	"encoding/hex"
	"io"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/foreign/foxwire"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

// fuzzPackets sends two packets by UDP and by TCP, as the ends that turns picks, and then pastes the first as hex.
func fuzzPackets(f *testing.F, options Options, seeds ...[]byte) {
	for i, seed := range seeds {
		f.Add(seed, seeds[(i+1)%len(seeds)], uint8(i))
		f.Add(seed[:len(seed)-1], seed, uint8(i+2))
	}
	f.Fuzz(func(t *testing.T, first, second []byte, turns uint8) {
		if len(first)+len(second) > 60000 {
			return
		}
		c, options := newTap(), options
		options.Server = serverEnd
		for i, data := range [][]byte{first, second} {
			c.udp(client+side(turns>>i&1), data)
			c.tcp(client+side(turns>>i&1), data)
		}
		if r := run(t, options, c.Bytes()); len(r.Packets) < 2 || r.Error != "" {
			t.Fatalf("%+v", r)
		}
		_, err := Run(t.Context(), strings.NewReader(c.String()), io.Discard, options)
		must(err)
		run(t, options, hex.EncodeToString(first))
	})
}

func FuzzRyzom(f *testing.F) {
	say := message("CHAT:SAY", "hi")
	fuzzPackets(f, loadSchemas(f, sampleFolder), login("en"), unhex(probe), clientSays(1, 1, ryzomwire.Block{Cycle: 1, Actions: []ryzomwire.Action{generic(say)}}),
		append(serverSays(1, 1, 1, half(0, say[:2])), 5, 0x3f, 0xff, 0xff), serverSays(2, 1, 2, half(1, say[2:]), generic(append(message("DB_UPD_PLR"), 0, 0, 0, 0, 0, 9, 0, 0))))
}

func FuzzRType(f *testing.F) {
	fuzzPackets(f, rtypeOnly, unhex(hello), unhex(accepted+joinedUp), []byte("need tcp connection first\n"))
}

func FuzzGodot(f *testing.F) {
	call := rpc(map[string]any{"a": []any{1.5, []byte{1}}}, true)
	state := snapshot(foxwire.Format{}, foxwire.Ref{Path: "/a"}, nil, "08000000 02000000 40000000")
	fuzzPackets(f, godotOnly, call, enet(reliable(1, simplify(1, "A", submitState)), reliable(2, relay(5, call))), enet(piece(0, 2, call)), enet(piece(1, 2, call)),
		enet(reliable(1, rpc(4, state))), raw(6, append([]byte{byte(len(state))}, state...)), raw(1, foxwire.EncodePong(foxwire.Pong{})),
		unhex("06 0100 07000000 02000000 0209"), frame(client, 0x82, call), frame(server, 0x82, unhex("00 01000000 07000000 00 01000000 6600 01 02000000 2a000000")),
		append([]byte("HTTP/1.1 101\r\nUpgrade: websocket\r\n\r\n"), frame(server, 0x02, call)...))
}

func FuzzTorque(f *testing.F) {
	fuzzPackets(f, Options{Protocol: "torque", Description: squiggle("torque3d")}, make([]byte, 77), []byte(strings.Repeat("\xff", 90)))
}

// FuzzInput takes the file as a whole, so it reaches IP fragments, TCP's numbers and the choice between lines.
func FuzzInput(f *testing.F) {
	c := newTap()
	c.upgrade("07010000")
	neverFinishing(c, 1)
	f.Add(c.Bytes(), true)
	f.Add([]byte("client: "+hello+"\n"+accepted+"\n\n"+hex.Dump(c.Bytes()[40:94])), false)
	f.Fuzz(func(t *testing.T, input []byte, godot bool) {
		if godot {
			run(t, godotOnly, input)
		} else {
			run(t, rtypeOnly, input)
		}
	})
}
