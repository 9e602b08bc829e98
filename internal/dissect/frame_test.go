package dissect

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/netip"
	"strings"
	"testing"

	"github.com/gopacket/gopacket/layers"
)

var ryzom = Options{Protocol: "ryzom"}

func TestIPFragmentsAreJoinedInAnyOrder(t *testing.T) {
	for _, version := range []string{"4", "6"} {
		c := newTap()
		if version == "6" {
			c.client, c.server = netip.MustParseAddrPort("[2001:db8::2]:40000"), netip.MustParseAddrPort("[2001:db8::1]:50000")
		}
		language := strings.Repeat("abc", 20)
		whole := c.datagram(client, login(language))
		c.ip(client, layers.IPProtocolUDP, whole[64:], 64, false)
		c.ip(client, layers.IPProtocolUDP, whole[:32], 0, true)
		c.ip(client, layers.IPProtocolUDP, whole[:32], 0, true)
		c.ip(client, layers.IPProtocolUDP, whole[32:64], 32, true)
		c.udp(server, unhex(probe))
		c.ip(client, layers.IPProtocolUDP, whole[:32], 0, true)
		r := run(t, ryzom, c.Bytes())
		r.want(t, "client LOGIN", "server PROBE")
		if p := r.Packets[0]; p.Number != 4 || p.values("language") != language || p.Source != c.client.String() || r.Summary.Unfinished != 1 {
			t.Errorf("IPv%s: %+v, %+v", version, p, r.Summary)
		}
	}
}

func TestAnIPv6HeaderMayLieInsideTheFragments(t *testing.T) {
	c := newTap()
	c.client, c.server = netip.MustParseAddrPort("[2001:db8::2]:40000"), netip.MustParseAddrPort("[2001:db8::1]:50000")
	whole := append(unhex("11 00 0104 00000000"), c.datagram(client, login("en"))...)
	c.ip(client, layers.IPProtocolIPv6Destination, whole[:16], 0, true)
	c.ip(client, layers.IPProtocolIPv6Destination, whole[16:], 16, false)
	run(t, ryzom, c.Bytes()).want(t, "client LOGIN")
}

func TestAnOldFragmentIsNoPartOfANewPacket(t *testing.T) {
	c := newTap()
	c.ip(client, layers.IPProtocolUDP, c.datagram(client, login("de"))[16:], 16, false)
	c.frames += 61_000 // each is a millisecond
	whole := c.datagram(client, login("en"))
	c.ip(client, layers.IPProtocolUDP, whole[:16], 0, true)
	c.ip(client, layers.IPProtocolUDP, whole[16:], 16, false)
	if r := run(t, ryzom, c.Bytes()); len(r.Packets) != 1 || r.Packets[0].values("language") != "en" || r.Summary.Unfinished != 1 {
		t.Errorf("%+v", r)
	}
}

func TestAWrongUDPLengthIsNotBlamedOnTheCapture(t *testing.T) {
	c := newTap()
	datagram := c.datagram(server, unhex(probe))
	datagram[5] += 3
	c.ip(server, layers.IPProtocolUDP, datagram, 0, false)
	run(t, ryzom, c.Bytes()).want(t, "server PROBE ! 80: the UDP header claims 3 bytes more than its IP packet has")
}

func TestASnappedPacketShowsWhatWasKept(t *testing.T) {
	c := newTap()
	c.snap = 42 + 9
	c.udp(server, unhex(probe))
	c.snap = 30
	c.udp(server, unhex(probe))
	r := run(t, ryzom, c.Bytes())
	if p := r.Packets[0]; p.Error == nil || p.values("number") != "7" || !strings.Contains(p.Notes[0], "kept 9 of its 10 bytes") || r.Summary.Skipped["damaged or snapped header"] != 1 {
		t.Errorf("%+v", r)
	}
}

func TestOtherTrafficIsCountedAndLeftOut(t *testing.T) {
	c := newTap()
	c.udp(server, unhex(probe))
	c.tcp(client, []byte("GET / HTTP/1.1\r\n\r\n"))
	c.ip(client, layers.IPProtocolICMPv4, make([]byte, 8), 0, false)
	c.server = netip.AddrPortFrom(serverEnd.Addr(), 53)
	c.udp(client, login("en"))
	r := run(t, ryzom, c.Bytes())
	if r.want(t, "server PROBE"); r.Summary.Skipped[otherTraffic] != 3 {
		t.Error(r.Summary)
	}
	run(t, Options{Protocol: "ryzom", Ports: []uint16{53}}, c.Bytes()).want(t, "client LOGIN")
}

func TestGzipAndACaptureThatIsCutShort(t *testing.T) {
	c := newTap()
	c.udp(server, unhex(probe))
	c.udp(client, login("en"))
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err := w.Write(c.Bytes())
	must(errors.Join(err, w.Close()))
	run(t, ryzom, zipped.Bytes()).want(t, "server PROBE", "client LOGIN")
	if r := run(t, ryzom, c.Bytes()[:c.Len()-1]); r.outline() != "server PROBE" || !strings.Contains(r.Error, "cut short in the record at byte 100") {
		t.Errorf("%+v", r)
	}
}

func TestInputThatIsNotReadSaysWhy(t *testing.T) {
	wireless := newTap()
	wireless.udp(server, unhex(probe))
	wireless.Bytes()[20] = 127
	for input, want := range map[string]string{
		"": "no hex", "# only this\n": "no hex", "\x00\x01\x02\x03\xff": "not pcap, pcapng or hex", "00 01\n0g": `line 2: "0g" is not hex`,
		wireless.String(): "link type, 127",
	} {
		if r := run(t, ryzom, input); !strings.Contains(r.Error, want) || len(r.Packets) > 0 {
			t.Errorf("%q gave %+v, want %s", input, r, want)
		}
	}
}

// waiting stands for a live capture: when it is asked for more, it looks at the output and ends the run.
type waiting func() error

func (w waiting) Read([]byte) (int, error) { return 0, w() }

func TestAPacketIsShownBeforeTheNextArrives(t *testing.T) {
	c := newTap()
	c.udp(server, unhex(probe))
	var out strings.Builder
	var early string
	_, err := Run(t.Context(), io.MultiReader(c, waiting(func() error {
		early = out.String()
		return context.Canceled
	})), &out, ryzom)
	if !errors.Is(err, context.Canceled) || !strings.Contains(early, "PROBE") {
		t.Errorf("%v after %q", err, early)
	}
}
