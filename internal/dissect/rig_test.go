package dissect

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
)

// report is the JSON, as a script would read it.
type report struct {
	Packets []shown
	Summary Summary
	Error   string
}

type shown struct {
	Number, Parts                 int
	Lines                         []int
	Time, Transport, Source, From string
	Guessed                       bool
	RepeatOf                      int `json:"repeat_of"`
	Notes, Holds                  []string
	Hex                           string
	Fields                        []field
	Joined                        []shown
	Error                         *struct {
		Bit    int `json:"bit_offset"`
		Reason string
	}
}

type field struct {
	Name, Note string
	Bit        int `json:"bit_offset"`
	Bits       int `json:"bit_width"`
	Value      any
	Fields     []field
}

// all returns the fields of a name, at any depth.
func all(fields []field, name string) (found []field) {
	for _, f := range fields {
		if f.Name == name {
			found = append(found, f)
		}
		found = append(found, all(f.Fields, name)...)
	}
	return found
}

// values lists those of the fields of a name, each with its note.
func (s shown) values(name string) string {
	var list []string
	for _, f := range all(s.Fields, name) {
		list = append(list, strings.TrimSpace(fmt.Sprint(f.Value, " ", f.Note)))
	}
	return strings.Join(list, ", ")
}

// outline has a line for each packet: who sent it, what it holds, what it joined and where it stopped.
func (r report) outline() string {
	var lines []string
	for _, p := range r.Packets {
		line := p.From
		if p.Guessed {
			line += "?"
		}
		lines = append(lines, strings.TrimSpace(line+" "+p.outline()))
	}
	return strings.Join(lines, "\n")
}

func (s shown) outline() string {
	line := strings.Join(s.Holds, ", ")
	for _, j := range s.Joined {
		line += fmt.Sprintf(" + %d: %s", j.Parts, j.outline())
	}
	if s.Error != nil {
		line += fmt.Sprintf(" ! %d: %s", s.Error.Bit, s.Error.Reason)
	}
	return strings.TrimSpace(line)
}

func (r report) want(t *testing.T, lines ...string) {
	t.Helper()
	if got, want := r.outline(), strings.Join(lines, "\n"); got != want || r.Error != "" {
		t.Fatalf("got\n%s\n%s\nwant\n%s", got, r.Error, want)
	}
}

// run also checks that each packet's fields are in order, do not overlap, and cover it.
func run[Input string | []byte](t testing.TB, options Options, input Input) (r report) {
	t.Helper()
	var out bytes.Buffer
	options.JSON = true
	_, err := Run(t.Context(), bytes.NewReader([]byte(input)), &out, options)
	decoder := json.NewDecoder(bytes.NewReader(out.Bytes()))
	decoder.UseNumber()
	if bad := decoder.Decode(&r); bad != nil || decoder.More() || (err != nil) != (r.Error != "") || r.Summary.Packets != len(r.Packets) {
		t.Fatalf("%v, %v: %s", err, bad, &out)
	}
	for _, p := range r.Packets {
		for _, m := range append(p.Joined, p) {
			if problem := uncovered(m.Fields, 0, 4*len(m.Hex)); problem != "" {
				t.Fatalf("packet %d, %s: %s", p.Number, m.Hex, problem)
			}
			if m.Error != nil && (m.Error.Bit < 0 || m.Error.Bit > 4*len(m.Hex) || m.Error.Reason == "") {
				t.Fatalf("packet %d, %s: %+v", p.Number, m.Hex, m.Error)
			}
		}
	}
	return r
}

func uncovered(fields []field, at, end int) string {
	for _, f := range fields {
		if f.Bit != at || f.Bits < 0 {
			return fmt.Sprintf("%s has %d bits at %d, and the last field ended at %d", f.Name, f.Bits, f.Bit, at)
		}
		if at += f.Bits; f.Fields != nil {
			if problem := uncovered(f.Fields, f.Bit, at); problem != "" {
				return f.Name + ": " + problem
			}
		}
	}
	if at != end {
		return fmt.Sprintf("the fields end at %d of %d", at, end)
	}
	return ""
}

func unhex(text string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return data
}

// Neither port is any protocol's usual one, and the client's is the lower.
var (
	clientEnd = netip.MustParseAddrPort("10.0.0.2:40000")
	serverEnd = netip.MustParseAddrPort("10.0.0.1:50000")
)

// A tap records a capture, with gopacket's encoders.
type tap struct {
	bytes.Buffer
	file           *pcapgo.Writer
	client, server netip.AddrPort
	frames, snap   int
	next           [3]uint32 // TCP's number, by side
}

func newTap() *tap {
	c := &tap{client: clientEnd, server: serverEnd, snap: 1 << 18, next: [3]uint32{client: 1<<32 - 20, server: 7000}}
	c.file = pcapgo.NewWriter(c)
	must(c.file.WriteFileHeader(1<<18, layers.LinkTypeEthernet))
	return c
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func serialize(parts ...gopacket.SerializableLayer) []byte {
	buffer := gopacket.NewSerializeBuffer()
	must(gopacket.SerializeLayers(buffer, gopacket.SerializeOptions{FixLengths: true}, parts...))
	return buffer.Bytes()
}

func (c *tap) ends(from side) (source, destination netip.AddrPort) {
	if from == server {
		return c.server, c.client
	}
	return c.client, c.server
}

// ip records a packet, or a fragment if it has an offset or more follow.
func (c *tap) ip(from side, protocol layers.IPProtocol, payload []byte, offset int, more bool) {
	source, destination := c.ends(from)
	link := &layers.Ethernet{SrcMAC: make([]byte, 6), DstMAC: make([]byte, 6), EthernetType: layers.EthernetTypeIPv4}
	parts := []gopacket.SerializableLayer{link}
	if source.Addr().Is4() {
		ip := &layers.IPv4{Version: 4, Protocol: protocol, SrcIP: source.Addr().AsSlice(), DstIP: destination.Addr().AsSlice(), FragOffset: uint16(offset / 8)}
		if parts = append(parts, ip); more {
			ip.Flags = layers.IPv4MoreFragments
		}
	} else {
		link.EthernetType = layers.EthernetTypeIPv6
		parts = append(parts, &layers.IPv6{Version: 6, NextHeader: layers.IPProtocolIPv6Fragment, SrcIP: source.Addr().AsSlice(), DstIP: destination.Addr().AsSlice()},
			&layers.IPv6Fragment{NextHeader: protocol, FragmentOffset: uint16(offset / 8), MoreFragments: more})
	}
	frame := serialize(append(parts, gopacket.Payload(payload))...)
	kept := frame[:min(len(frame), c.snap)]
	c.frames++
	must(c.file.WritePacket(gopacket.CaptureInfo{Timestamp: time.UnixMilli(int64(c.frames)), CaptureLength: len(kept), Length: len(frame)}, kept))
}

func (c *tap) datagram(from side, data []byte) []byte {
	source, destination := c.ends(from)
	return serialize(&layers.UDP{SrcPort: layers.UDPPort(source.Port()), DstPort: layers.UDPPort(destination.Port())}, gopacket.Payload(data))
}

func (c *tap) udp(from side, data []byte) {
	c.ip(from, layers.IPProtocolUDP, c.datagram(from, data), 0, false)
}

// later numbers a segment, and returns what records it.
func (c *tap) later(from side, data []byte, header layers.TCP) (record func()) {
	source, destination := c.ends(from)
	header.SrcPort, header.DstPort = layers.TCPPort(source.Port()), layers.TCPPort(destination.Port())
	header.Seq, header.Ack = c.next[from], c.next[from.other()]
	if c.next[from] += uint32(len(data)); header.SYN {
		c.next[from]++
	}
	return func() { c.ip(from, layers.IPProtocolTCP, serialize(&header, gopacket.Payload(data)), 0, false) }
}

func (c *tap) tcp(from side, data []byte) { c.later(from, data, layers.TCP{ACK: true})() }

func (c *tap) connect() {
	c.later(client, nil, layers.TCP{SYN: true})()
	c.later(server, nil, layers.TCP{SYN: true, ACK: true})()
}
