package dissect

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode"

	"github.com/tickwire/tickwire/internal/foreign/torquedesc"
)

func TestAPacketMayBeWrappedAtAnyWidth(t *testing.T) {
	state := "4b010000 04000000 0000f0c3 0000f343 00000000 00000000 03000000 4b010000"
	for _, c := range []struct {
		options Options
		data    []byte
	}{
		{ryzom, login("en")}, {ryzom, unhex(probe)}, {ryzom, serverSays(9, 4, 1, generic(make([]byte, 40)))},
		{rtypeOnly, unhex(hello)}, {rtypeOnly, unhex(state + state)},
		{godotOnly, enet(reliable(1, simplify(1, "Game")), reliable(2, rpc("text", 3)))},
	} {
		digits := hex.EncodeToString(c.data)
		for width := 1; width < len(digits); width++ {
			var text string
			for at := 0; at < len(digits); at += width {
				text += digits[at:min(at+width, len(digits))] + "\n"
			}
			if r := run(t, c.options, text); len(r.Packets) != 1 || r.Packets[0].Hex != digits {
				t.Errorf("%s at a width of %d is\n%s", digits, width, r.outline())
			}
		}
	}
}

func TestLinesThatAreWholePacketsAreOneEach(t *testing.T) {
	text := fmt.Sprintf("%x\n%s\n%s\n%x", login("en"), probe, probe[:14], clientSays(1, 7))

	r := run(t, ryzom, text)

	if r.want(t, "client LOGIN", "server PROBE", "server "+r.Packets[2].outline(), "client?"); r.Packets[2].Error.Bit != 41 || r.Packets[3].Lines[0] != 4 {
		t.Errorf("%+v", r.Packets[2:])
	}
	run(t, rtypeOnly, "d3000000 00000000\nd7000000 00000000").want(t, "client up", "client fire")
	run(t, Options{Protocol: "rtype", Lines: "join"}, "d3000000 00000000\nd7000000 00000000").want(t, "client up, fire")
	run(t, Options{Protocol: "rtype", Lines: "split"}, hello[:17]+"\n"+hello[17:]).want(t, "client magic", "client multi")
	if r := run(t, rtypeOnly, strings.Repeat(accepted+"\n", 9000)); len(r.Packets) != 9000 {
		t.Errorf("a long file gave %d packets", len(r.Packets))
	}
}

func TestADumpOfAFrameIsUnwrapped(t *testing.T) {
	c := newTap()
	c.udp(server, unhex(probe))
	frame := c.Bytes()[40:]
	for _, data := range [][]byte{frame, frame[14:52], append([]byte{2, 0, 0, 0}, frame[14:52]...)} {
		r := run(t, ryzom, hex.Dump(data))
		if r.want(t, "server PROBE"); r.Packets[0].Source != serverEnd.String() {
			t.Errorf("%+v", r.Packets[0])
		}
	}
}

func text(t *testing.T, options Options, input string) string {
	var out strings.Builder
	if _, err := Run(t.Context(), strings.NewReader(input), &out, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	want := `packet 1, from the server, 10 bytes: PROBE
     bit  width
       0     32  number = 7
      32      1  system = true
      33      8  code = 3  (PROBE)
      41     32  probe = 2
      73      7  padding = 0
`
	if got := text(t, ryzom, probe); got != want {
		t.Error(got)
	}
}

func TestAPeersTextCannotDriveATerminal(t *testing.T) {
	const hostile = "\x1b[2J\r\n\u009b\u202e\U000e0001\"é"
	input := fmt.Sprintf("%x", enet(reliable(1, simplify(1, hostile)), reliable(2, rpc([]string{hostile}, "\xff", math.NaN()))))
	for _, asJSON := range []bool{false, true} {
		out := text(t, Options{Protocol: "godot", JSON: asJSON}, input)
		if strings.ContainsFunc(out, func(c rune) bool { return c != '\n' && !unicode.IsPrint(c) }) || strings.Contains(out, "\n\u009b") || !strings.Contains(out, "é") {
			t.Errorf("%q", out)
		}
	}
	if p := run(t, godotOnly, input).Packets[0]; p.values("path") != hostile || all(p.Fields, "argument")[2].Value != "NaN" {
		t.Errorf("%+v", p)
	}
}

func TestTorqueStopsWhereTheDataEnds(t *testing.T) {
	described, err := torquedesc.Load("alive: flag; if alive { health: int(9) }", "classic")
	must(err)
	r := run(t, Options{Protocol: "torque", Description: described}, "c9 06\n\nc9")
	if good, bad := r.Packets[0], r.Packets[1]; good.values("health") != "356" || good.values("padding") != "1" || bad.Error.Bit != 1 || bad.values("unread") != "100" {
		t.Errorf("%+v", r)
	}
}
