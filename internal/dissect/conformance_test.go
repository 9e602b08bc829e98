package dissect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/foreign/ryzomschema"
	"github.com/tickwire/tickwire/internal/foreign/torquedesc"
)

// vectors decodes each line of a protocol's files, and hands them over a file at a time.
func vectors[T any](t *testing.T, protocol string, test func(t *testing.T, folder string, cases []T)) {
	folder := cmp.Or(os.Getenv("TICKWIRE_VECTORS"), filepath.Join("..", "shared", "protocols"))
	if !filepath.IsAbs(folder) {
		folder = filepath.Join("..", "..", folder)
	}
	folder = filepath.Join(folder, protocol)
	files, _ := filepath.Glob(filepath.Join(folder, "vectors", "*.jsonl"))
	if len(files) == 0 {
		missing := t.Skipf
		if os.Getenv("CI") == "true" {
			missing = t.Fatalf
		}
		missing("%s has no vectors; name the folder above it in TICKWIRE_VECTORS", folder)
	}
	for _, name := range files {
		t.Run(filepath.Base(name), func(t *testing.T) {
			text, err := os.ReadFile(name)
			var cases []T
			for lines := json.NewDecoder(bytes.NewReader(text)); err == nil && lines.More(); {
				cases = append(cases, *new(T))
				err = lines.Decode(&cases[len(cases)-1])
			}
			if err != nil {
				t.Fatal(err)
			}
			test(t, folder, cases)
		})
	}
}

// understood fails unless the decoders themselves account for every bit.
func understood(t *testing.T, name string, p shown) {
	t.Helper()
	for _, m := range append(p.Joined, p) {
		if m.Error != nil || all(m.Fields, "unread") != nil || all(m.Fields, "trailing") != nil {
			t.Errorf("%s: packet %d, %s, was not read to its end: %s", name, p.Number, m.Hex, m.outline())
		}
	}
}

func directed(dir string) side {
	if dir == "s2c" {
		return server
	}
	return client
}

type ryzomVector struct {
	Name, Kind, Hex, Message, Schema, XML string
	Bits                                  int
	Changes                               [][]struct{ Path, Value string }
	Steps                                 []struct {
		Recv, Sent []string
		Delivered  []json.RawMessage
	}
}

func TestConformanceRyzom(t *testing.T) {
	schemas := map[string]Options{}
	vectors(t, "ryzom", func(t *testing.T, folder string, cases []ryzomVector) {
		for _, c := range cases {
			switch c.Kind {
			case "client_packet", "server_packet", "visual_packet":
				from := "server"
				if c.Kind == "client_packet" {
					from = "client"
				}
				p := run(t, Options{Protocol: "ryzom", From: from}, c.Hex).Packets[0]
				understood(t, c.Name, p)
				if last := p.Fields[len(p.Fields)-1]; c.Bits%8 != 0 && (last.Name != "padding" || last.Bit != c.Bits) {
					t.Errorf("%s has %d bits, and ends with %+v", c.Name, c.Bits, last)
				}
			case "client_trace", "server_trace":
				checkRyzomTrace(t, c)
			case "message", "bad_message", "db_message":
				if c.XML != "" {
					continue
				}
				if _, loaded := schemas[c.Schema]; !loaded {
					schemas[c.Schema] = loadSchemas(t, filepath.Join(folder, c.Schema))
				}
				checkRyzomMessage(t, schemas[c.Schema], c)
			}
		}
	})
}

func loadSchemas(t testing.TB, folder string) Options {
	messages, err := ryzomschema.LoadMessages(filepath.Join(folder, "msg.xml"))
	database, dbErr := ryzomschema.LoadDatabase(filepath.Join(folder, "database.xml"))
	if err := cmp.Or(err, dbErr); err != nil {
		t.Fatal(err)
	}
	return Options{Protocol: "ryzom", Messages: messages, Database: database}
}

func checkRyzomMessage(t *testing.T, options Options, c ryzomVector) {
	p := run(t, options, fmt.Sprintf("server %x", serverSays(1, 0, 1, generic(unhex(c.Hex))))).Packets[0]
	if c.Kind == "bad_message" {
		if p.Error == nil {
			t.Errorf("%s was read as %v", c.Name, p.Holds)
		}
		return
	}
	if c.Kind == "db_message" || !ryzomschema.IsCarrier(c.Message) { // else the vector is a header with no delta
		understood(t, c.Name, p)
	}
	if !slices.Equal(p.Holds, []string{c.Message}) {
		t.Errorf("%s is %s, and was read as %s", c.Name, c.Message, p.outline())
	}
	for _, leaf := range slices.Concat(c.Changes...) {
		if !slices.ContainsFunc(all(p.Fields, leaf.Path), func(f field) bool { return fmt.Sprint(f.Value) == leaf.Value }) {
			t.Errorf("%s sets %s to %s, and shows %q", c.Name, leaf.Path, leaf.Value, p.values(leaf.Path))
		}
	}
}

// checkRyzomTrace expects each message that the original delivered to be shown, and not as a repeat, just once.
// A capture also has those that the original was in no state to take.
func checkRyzomTrace(t *testing.T, c ryzomVector) {
	tested, tap := sideNamed(strings.TrimSuffix(c.Kind, "_trace")), newTap()
	var senders []string
	delivered := map[string]int{}
	for _, step := range c.Steps {
		for i, text := range slices.Concat(step.Recv, step.Sent) {
			from := tested
			if i < len(step.Recv) {
				from = tested.other()
			}
			tap.udp(from, unhex(text))
			senders = append(senders, from.String())
		}
		for _, raw := range step.Delivered {
			var given struct{ Message string }
			if json.Unmarshal(raw, &given.Message) == nil || json.Unmarshal(raw, &given) == nil && given.Message != "" {
				delivered[given.Message]++
			}
		}
	}
	fresh := map[string]int{}
	for i, p := range run(t, Options{Protocol: "ryzom"}, tap.Bytes()).Packets {
		if understood(t, c.Name, p); p.From != senders[i] {
			t.Fatalf("%s: packet %d is the %s's", c.Name, p.Number, senders[i])
		}
		if p.From == tested.String() {
			continue
		}
		for _, j := range p.Joined {
			fresh[j.Hex]++
		}
		for _, group := range p.Fields {
			for _, action := range all(group.Fields, "action") {
				if action.Fields[0].Note == "GENERIC" && !strings.Contains(group.Note, "repeat") {
					fresh[all(action.Fields, "data")[0].Value.(string)]++
				}
			}
		}
	}
	for message, times := range delivered {
		if fresh[message] != times {
			t.Errorf("%s: %.40s was delivered %d times, and shown as new %d", c.Name, message, times, fresh[message])
		}
	}
}

func TestConformanceRType(t *testing.T) {
	type record struct {
		Transport, Dir, Hex string
		Client              uint16
		Decoded             []struct{ Code *int }
	}
	vectors(t, "rtype", func(t *testing.T, _ string, records []record) {
		tap, numbers := newTap(), map[uint16][3]uint32{}
		records = slices.DeleteFunc(records, func(r record) bool { return r.Hex == "" })
		for _, r := range records {
			tap.client = netip.AddrPortFrom(clientEnd.Addr(), 40000+r.Client)
			if tap.server = serverEnd; r.Transport == "udp" {
				tap.udp(directed(r.Dir), unhex(r.Hex))
				continue
			}
			tap.server, tap.next = netip.AddrPortFrom(serverEnd.Addr(), rtypeLobbyPort), numbers[r.Client]
			tap.tcp(directed(r.Dir), unhex(r.Hex))
			numbers[r.Client] = tap.next
		}
		packets := run(t, Options{Protocol: "rtype"}, tap.Bytes()).Packets
		if len(packets) != len(records) {
			t.Fatalf("%d records gave %d packets", len(records), len(packets))
		}
		for i, p := range packets {
			var want, got []string
			for _, m := range records[i].Decoded {
				if m.Code != nil {
					want = append(want, fmt.Sprint(*m.Code))
				}
			}
			for _, f := range all(p.Fields, "code") {
				got = append(got, fmt.Sprint(f.Value))
			}
			if p.Hex != records[i].Hex || p.From != directed(records[i].Dir).String() || !slices.Equal(got, want) || all(p.Fields, "unread") != nil {
				t.Errorf("%+v became %s from the %s, with the codes %v", records[i], p.Hex, p.From, got)
			}
		}
	})
}

type godotVector struct {
	ID, Kind, Peers, Hex string
	Raw                  string `json:"raw_packet_hex"`
	RPC                  string `json:"rpc_packet_hex"`
	Godot3               string `json:"godot3_hex"`
	Godot4               string `json:"godot4_hex_derived"`
	Datagrams            []struct {
		Dir, Hex string
		Client   uint16
		Commands []struct{ Cmd string }
	}
}

func TestConformanceGodot(t *testing.T) {
	vectors(t, "godot", func(t *testing.T, _ string, cases []godotVector) {
		for _, c := range cases {
			read := func(options Options, text string) shown {
				options.Protocol = "godot"
				p := run(t, options, text).Packets[0]
				understood(t, c.ID, p)
				return p
			}
			switch {
			case c.Datagrams != nil:
				checkENetCapture(t, c)
			case c.Godot3 != "":
				read(Options{Layer: "variant", Godot: "3"}, c.Godot3)
				read(Options{Layer: "variant"}, cmp.Or(c.Godot4, "00000000"))
			case c.Raw != "":
				raw, call := read(Options{}, c.Raw).outline(), read(Options{}, c.RPC).outline()
				if !strings.HasPrefix(raw, "netfox ") || call != raw && c.Kind != "custom" {
					t.Errorf("%s is %s raw, and %s as a call", c.ID, raw, call)
				}
			case c.Kind == "variant" && c.Hex != "":
				read(Options{Layer: "variant"}, c.Hex)
			case c.Kind == "compact_variant":
				read(Options{Layer: "packet"}, "00010001"+c.Hex)
			case strings.Contains(c.ID, "scene") && c.Hex != "":
				if told, found := read(Options{Layer: "packet", Godot: "4"}, c.Hex), read(Options{}, c.Hex); told.outline() != found.outline() {
					t.Errorf("%s is %s, and was taken for %s", c.ID, told.outline(), found.outline())
				}
			}
		}
	})
}

func checkENetCapture(t *testing.T, c godotVector) {
	tap := newTap()
	for _, d := range c.Datagrams {
		tap.client = netip.AddrPortFrom(clientEnd.Addr(), 40000+d.Client)
		tap.udp(directed(d.Dir), unhex(d.Hex))
	}
	for i, p := range run(t, Options{Protocol: "godot"}, tap.Bytes()).Packets {
		if strings.HasPrefix(c.Peers, "Godot") { // what libenet's programs sent is filler
			understood(t, c.ID, p)
		}
		want := c.Datagrams[i]
		if p.From != directed(want.Dir).String() || p.Guessed || len(p.Fields) != 1+len(want.Commands) {
			t.Fatalf("%s: datagram %d is %+v, and became %+v", c.ID, i, want, p)
		}
		for n, command := range want.Commands {
			if got := p.Fields[1+n].Name; got != command.Cmd {
				t.Errorf("%s: datagram %d has %s, not %s", c.ID, i, command.Cmd, got)
			}
		}
	}
}

// Only a squiggle has a description here. Any other stream must still be covered, to where reading stopped.
func TestConformanceTorque(t *testing.T) {
	type stream struct {
		ID, Dialect, Hex string
		NBits            int
		Ops              []struct{ Op string }
	}
	described := map[string]*torquedesc.Description{}
	vectors(t, "torque", func(t *testing.T, _ string, cases []stream) {
		for _, c := range cases {
			if described[c.Dialect] == nil {
				described[c.Dialect] = squiggle(c.Dialect)
			}
			if c.Hex == "" {
				continue
			}
			p := run(t, Options{Protocol: "torque", Description: described[c.Dialect]}, c.Hex).Packets[0]
			if len(c.Ops) == 1 && c.Ops[0].Op == "squiggle" {
				if understood(t, c.ID, p); p.Fields[len(p.Fields)-1].Bit != c.NBits {
					t.Errorf("%s has %d bits, and ends with %+v", c.ID, c.NBits, p.Fields[len(p.Fields)-1])
				}
			}
		}
	})
}

func squiggle(dialect string) *torquedesc.Description {
	d, err := torquedesc.Load("squiggle", dialect)
	must(err)
	return d
}
