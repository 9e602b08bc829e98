package capture

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func readAll(file []byte) (frames []Frame, err error) {
	r := NewReader(bufio.NewReader(bytes.NewReader(file)))
	for {
		frame, err := r.Next()
		if errors.Is(err, io.EOF) {
			return frames, nil
		} else if err != nil {
			return frames, err
		}
		frame.Data = bytes.Clone(frame.Data)
		frames = append(frames, frame)
	}
}

var samples = []Frame{{Ethernet, time.Unix(1e9, 123456000).UTC(), []byte("first")}, {Ethernet, time.Unix(2e9, 1000).UTC(), []byte("the next")}}

func info(f Frame) gopacket.CaptureInfo {
	return gopacket.CaptureInfo{Timestamp: f.Time, CaptureLength: len(f.Data), Length: 99}
}

func pcap(writer func(io.Writer) *pcapgo.Writer) []byte {
	var file bytes.Buffer
	w := writer(&file)
	must(w.WriteFileHeader(1<<16, layers.LinkTypeEthernet))
	for _, f := range samples {
		must(w.WritePacket(info(f), f.Data))
	}
	return file.Bytes()
}

// pcapng has the second sample on an interface of its own.
func pcapng() []byte {
	var file bytes.Buffer
	w, err := pcapgo.NewNgWriter(&file, layers.LinkTypeEthernet)
	must(err)
	must(w.WritePacketWithOptions(info(samples[0]), samples[0].Data, pcapgo.NgPacketOptions{Comments: []string{"odd"}}))
	must(w.WriteInterfaceStats(0, pcapgo.NgInterfaceStatistics{}))
	second := info(samples[1])
	second.InterfaceIndex, err = w.AddInterface(pcapgo.NgInterface{Name: "any", LinkType: layers.LinkTypeLinuxSLL2})
	must(errors.Join(err, w.WritePacket(second, samples[1].Data), w.Flush()))
	return file.Bytes()
}

func bigEndian(values ...any) (b []byte) {
	for _, v := range values {
		if n, ok := v.(int); ok {
			v = uint32(n)
		}
		var err error
		b, err = binary.Append(b, be, v)
		must(err)
	}
	return b
}

func block(kind int, values ...any) []byte {
	body := bigEndian(values...)
	return bigEndian(kind, len(body)+12, body, len(body)+12)
}

var (
	section  = block(blockSection, byteOrderMagic, 1<<16, int64(-1))
	ethernet = block(blockInterface, 1<<16, 0)
)

func TestFormats(t *testing.T) {
	mixed := []Frame{samples[0], {Cooked2, samples[1].Time, samples[1].Data}}
	// A clock of eighths of a second, 100 seconds slow.
	eighths := block(blockInterface, 0, 3, optionResolution<<16|1, []byte{0x83, 0, 0, 0}, optionOffset<<16|8, int64(100))
	for name, c := range map[string]struct {
		file []byte
		want []Frame
	}{
		"pcap":        {pcap(pcapgo.NewWriter), samples},
		"nanoseconds": {pcap(pcapgo.NewWriterNanos), samples},
		"big-endian":  {bigEndian(uint32(pcapMicroseconds), 2<<16|4, 0, 0, 99, 1<<28|1, int(1e9), 123456, 5, 5, []byte("first")), samples[:1]},
		"pcapng":      {pcapng(), mixed},
		"two sections": {
			slices.Concat(pcapng(), section, eighths, block(4, 0), block(blockSimple, 4, []byte("snap")), block(blockOldPacket, 0, 0, 12, 2, 2, []byte("ol  "))),
			append(mixed, Frame{Data: []byte("sna")}, Frame{Time: time.Unix(101, 5e8).UTC(), Data: []byte("ol")}),
		},
	} {
		if got, err := readAll(c.file); !Is(c.file) || err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func badFiles() map[string][]byte {
	return map[string][]byte{
		"claims 4294967295 bytes":  append(pcap(pcapgo.NewWriter)[:24], bytes.Repeat([]byte{255}, 16)...),
		"cut short":                pcap(pcapgo.NewWriter)[:24+16],
		"no block is 0 bytes":      slices.Concat(section, make([]byte, 12)),
		"claims 1073741824 bytes":  slices.Concat(section, bigEndian(blockPacket, 1<<30, 0)),
		"two lengths differ":       slices.Concat(section, ethernet[:len(ethernet)-1], []byte{0}),
		"interface 1 was not":      slices.Concat(section, ethernet, block(blockPacket, 1, 0, 0, 0, 0)),
		"too short":                slices.Concat(section, ethernet, block(blockPacket, 0, 0, 0, 1<<30, 0)),
		"finer than":               slices.Concat(section, block(blockInterface, 0, 0, optionResolution<<16|1, 64<<24)),
		"version 2 of pcapng":      block(blockSection, byteOrderMagic, 2<<16, int64(-1)),
		"byte 28: the block's two": slices.Concat(section, bigEndian(5, 12+len(ethernet), 12), ethernet),
		"no byte order":            block(blockSection, 0),
	}
}

func TestABadFileSaysWhy(t *testing.T) {
	files := badFiles()
	files["may have 4096 interfaces"] = slices.Concat(section, bytes.Repeat(ethernet, maxInterfaces+1))
	for want, file := range files {
		if _, err := readAll(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func serialize(parts ...gopacket.SerializableLayer) []byte {
	buffer := gopacket.NewSerializeBuffer()
	must(gopacket.SerializeLayers(buffer, gopacket.SerializeOptions{FixLengths: true}, parts...))
	return buffer.Bytes()
}

// frames has each link with each version of IP.
func frames() (all []Frame) {
	udp := gopacket.Payload(serialize(&layers.UDP{SrcPort: 1, DstPort: 2}, gopacket.Payload("hello")))
	options := []layers.IPv4Option{{OptionType: 148, OptionLength: 4, OptionData: []byte{0, 0}}}
	for ether, ip := range map[uint16][]byte{
		etherIPv4: serialize(&layers.IPv4{Version: 4, Protocol: protocolUDP, SrcIP: net.IP{1, 2, 3, 4}, DstIP: net.IPv4zero, Options: options}, udp),
		etherIPv6: serialize(&layers.IPv6{Version: 6, NextHeader: hopByHop, SrcIP: net.IPv6loopback, DstIP: net.IPv6zero}, gopacket.Payload{protocolUDP, 0, 1, 4, 0, 0, 0, 0}, udp),
	} {
		all = append(all,
			Frame{Link: Raw, Data: ip}, Frame{Link: Loopback, Data: bigEndian(30<<24, ip)},
			Frame{Link: Ethernet, Data: bigEndian([12]byte{}, ether, ip, []byte("padding"))},
			Frame{Link: Ethernet, Data: bigEndian([12]byte{}, uint32(etherOuter<<16|5), uint32(etherVLAN<<16|7), ether, ip)},
			Frame{Link: Cooked, Data: bigEndian([14]byte{}, ether, ip)}, Frame{Link: Cooked2, Data: bigEndian(ether, [18]byte{}, ip)},
		)
	}
	return all
}

func TestLinks(t *testing.T) {
	for _, frame := range frames() {
		ip, err := frame.IP()
		s, badSegment := ip.Segment()
		if err != nil || badSegment != nil || string(s.Payload) != "hello" || s.Missing != 0 || s.Source.Port() != 1 || !s.Destination.Addr().IsUnspecified() {
			t.Errorf("%x gave %+v, %v, %v", frame.Data, s, err, badSegment)
		}
		if found, ok := Recognize(frame.Data); !ok || found.Link != frame.Link {
			t.Errorf("%x is link %d, and was taken for %d, %v", frame.Data, frame.Link, found.Link, ok)
		}
	}
}

func unwrap(t *testing.T, frame Frame) {
	if ip, err := frame.IP(); err == nil {
		if s, err := ip.Segment(); err == nil && (!bytes.Contains(frame.Data, s.Payload) || s.Missing < 0) {
			t.Fatalf("%x gave %+v", frame.Data, s)
		}
	}
}

func FuzzFrame(f *testing.F) {
	for _, frame := range frames() {
		f.Add(uint16(frame.Link), frame.Data)
	}
	f.Fuzz(func(t *testing.T, link uint16, data []byte) {
		unwrap(t, Frame{Link: Link(link), Data: data})
		recognized, _ := Recognize(data)
		unwrap(t, recognized)
	})
}

func FuzzReader(f *testing.F) {
	f.Add(pcap(pcapgo.NewWriter))
	f.Add(pcapng())
	for _, file := range badFiles() {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		frames, _ := readAll(file)
		for _, frame := range frames {
			if unwrap(t, frame); !bytes.Contains(file, frame.Data) {
				t.Fatalf("%x is not in the file", frame.Data)
			}
		}
	})
}
