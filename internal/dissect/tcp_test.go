package dissect

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/gopacket/gopacket/layers"
)

const (
	hello    = "443f0100 05000000 cc000000 05000000"
	accepted = "c8000000 00000000 01000000 c8000000"
	joinedUp = "ca000000 00000000 01000000 ca000000"
)

var (
	rtypeOnly = Options{Protocol: "rtype"}
	godotOnly = Options{Protocol: "godot"}
	acking    = layers.TCP{ACK: true}
)

func TestAStreamIsPutInOrder(t *testing.T) {
	c, data := newTap(), unhex(hello+"f1000000 00000000")
	c.connect()
	first, second, third := c.later(client, data[:3], acking), c.later(client, data[3:12], acking), c.later(client, data[12:], acking)
	first()
	third() // its number has wrapped
	second()
	second()
	c.tcp(server, unhex(accepted+"c9000000 ffffffff"))
	c.tcp(server, unhex("409c0000 c9000000"))
	c.tcp(client, unhex("f100"))
	r := run(t, rtypeOnly, c.Bytes())
	r.want(t, "client magic", "client multi, classic", "server accepted", "server launched", "client ! 0: the message is cut short")
	if r.Summary.Skipped["TCP segment sent again"] != 1 || r.Packets[3].values("port") != "40000" {
		t.Error(r.Summary, r.Packets[3])
	}
}

func TestAStreamIsTakenUpAgainAfterAGap(t *testing.T) {
	for name, end := range map[string]func(c *tap){
		"the other end has had it": func(c *tap) { c.tcp(client, nil) },
		"the capture ends":         func(*tap) {},
		"too much waits": func(c *tap) {
			for range maxEarly {
				c.tcp(server, unhex(joinedUp))
			}
		},
	} {
		c := newTap()
		c.tcp(server, unhex(accepted)[:10])
		c.later(server, unhex(accepted)[10:], acking)
		c.tcp(server, unhex(joinedUp))
		end(c)
		c.udp(client, unhex("d3000000 00000000"))
		r := run(t, rtypeOnly, c.Bytes())
		if name == "the capture ends" {
			r.Packets = r.Packets[1:]
		}
		r.Packets = r.Packets[:2]
		if r.want(t, "server ! 64: the message is cut short", "server joined"); !strings.Contains(r.Packets[1].Notes[0], "lacks 6 bytes") {
			t.Errorf("%s: %v", name, r.Packets[1].Notes)
		}
	}
}

func TestRTypeDatagrams(t *testing.T) {
	stage := "e7000000 02000000 e7000000"
	r := run(t, rtypeOnly, strings.Join([]string{stage, stage, "d3000000 01000000", stage + "e7000000 02000000 e8000000", "server 01000000 00000000", "client 01000000 00000000"}, "\n\n"))
	r.want(t, "server stage", "server stage", "client up", "server stage ! 160: the footer is not the code",
		"server ! 0: no server's message has this code", "client ! 0: no client's message has this code")
	if r.Packets[1].RepeatOf != 1 {
		t.Errorf("%+v", r.Packets[1])
	}
}

func frame(from side, first byte, payload []byte) []byte {
	header := []byte{first, byte(len(payload))}
	if len(payload) > 125 {
		header = binary.BigEndian.AppendUint16([]byte{first, 126}, uint16(len(payload)))
	}
	if from == server {
		return append(header, payload...)
	}
	mask := []byte{1, 2, 3, 4}
	header[1] |= 0x80
	header = append(header, mask...)
	for i, b := range payload {
		header = append(header, b^mask[i%4])
	}
	return header
}

func (c *tap) upgrade(greeting string) {
	c.connect()
	c.tcp(client, []byte("GE"))
	c.tcp(client, []byte("T / HTTP/1.1\r\nUpgrade: websocket\r\n\r\n"))
	c.tcp(server, append([]byte("HTTP/1.1 101 Switching Protocols\r\nupgrade: WebSocket\r\n\r\n"), frame(server, 0x82, unhex(greeting))...))
}

func TestGodot4OverWebSocket(t *testing.T) {
	c, ping := newTap(), unhex("03 004e46 00 0200000005000000")
	c.upgrade("07010000")
	long := frame(client, 0x82, append([]byte{3}, make([]byte, 300)...))
	c.tcp(client, long[:3])
	c.tcp(client, long[3:])
	c.tcp(client, slices.Concat(frame(client, 0x02, ping[:5]), frame(client, 0x89, nil), frame(client, 0x80, ping[5:])))
	c.tcp(server, append(unhex("827f 0000000000100001"), make([]byte, 1<<15)...))
	for range 31 {
		c.tcp(server, make([]byte, 1<<15))
	}
	c.tcp(server, append([]byte{0}, frame(server, 0x88, []byte("\x03\xe8bye"))...))
	r := run(t, godotOnly, c.Bytes())
	r.want(t, "client WebSocket handshake", "server WebSocket handshake", "server peer id", "client RAW",
		"client WebSocket fragment", "client WebSocket ping", "client WebSocket fragment + 2: netfox ping",
		"server ! 80: the frame is over the limit of 1048576 bytes", "server WebSocket close")
	if got := r.Packets[2].values("peer") + r.Packets[6].Joined[0].values("sample") + r.Packets[8].values("reason"); got != "2635 intbye" {
		t.Error(got)
	}
}

func TestGodot3OverWebSocket(t *testing.T) {
	c := newTap()
	c.upgrade("03 01000000 00000000 07010000")
	c.tcp(client, frame(client, 0x82, unhex("00 07010000 01000000 02 01000000 4100")))
	c.tcp(client, frame(client, 0x82, unhex("00 07010000 01000000 00 01000000 6600 01 02000000 2a000000")))
	run(t, godotOnly, c.Bytes()).want(t, "client WebSocket handshake", "server WebSocket handshake", "server peer id", "client SIMPLIFY_PATH A", "client REMOTE_CALL A.f")
}

func TestAWebSocketIsTakenUpWithoutItsHandshake(t *testing.T) {
	c := newTap()
	c.tcp(server, []byte("the end of a frame"))
	c.tcp(server, frame(server, 0x82, unhex("07 01 05000000")))
	c.client = serverEnd
	c.tcp(client, []byte("GET /index.html HTTP/1.1\r\n\r\n"))
	run(t, godotOnly, c.Bytes()).want(t, "server ADD_PEER")
}
