package dissect

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

const (
	sampleFolder = "../../compat/ryzom/schema/sample"
	probe        = "00000007 81 80 00 00 01 00"
)

func written(p interface{ Write(*bitstream.Writer) }) []byte {
	var w bitstream.Writer
	p.Write(&w)
	return w.Bytes()
}

func generic(data []byte) ryzomwire.Action {
	return ryzomwire.Action{Code: ryzomwire.ActionGeneric, Data: data}
}

func half(index uint16, data []byte) ryzomwire.Action {
	return ryzomwire.Action{Code: ryzomwire.ActionMultiPart, Part: index, Count: 2, Data: data}
}

func serverSays(number uint32, ack int32, level int, actions ...ryzomwire.Action) []byte {
	p := ryzomwire.ServerPacket{Header: ryzomwire.Header{Number: number}, Ack: ack}
	p.Levels[level] = actions
	return written(&p)
}

func clientSays(number uint32, ack int32, blocks ...ryzomwire.Block) []byte {
	return written(&ryzomwire.ClientPacket{Header: ryzomwire.Header{Number: number}, Ack: ack, Blocks: blocks})
}

func login(language string) []byte {
	return written(&ryzomwire.ClientPacket{Header: ryzomwire.Header{System: true}, Language: []byte(language)})
}

func message(name string, values ...any) []byte {
	data, err := schema.SampleMessages().Encode(name, values...)
	must(err)
	return data
}

func TestRyzomConversation(t *testing.T) {
	options, c := loadSchemas(t, sampleFolder), newTap()
	options.TicksPerPacket = 2
	ping, said := generic(message("DEBUG:PING", 7)), ryzomwire.Block{Cycle: 9, Actions: []ryzomwire.Action{generic(message("CHAT:SAY", "héllo"))}}
	long := message("STRING:SET", 5, "a text in two parts")
	c.udp(client, login("fr"))
	c.udp(server, written(&ryzomwire.ServerPacket{Header: ryzomwire.Header{Number: 1, System: true, Code: ryzomwire.SystemSync}, Sync: 100, MsgMD5: options.Messages.Digest}))
	c.udp(server, serverSays(2, -1, 0, ping))
	c.udp(client, clientSays(1, 2, said))
	c.udp(server, serverSays(3, -1, 0, ping)) // before it has heard the acknowledgement
	c.udp(client, clientSays(2, 3, said))
	c.udp(server, serverSays(4, 2, 0, ping)) // after
	c.udp(server, serverSays(5, 2, 1, half(1, long[9:])))
	c.udp(server, serverSays(6, 2, 1, half(0, long[:9])))
	c.udp(server, serverSays(7, 2, 1, half(1, long[9:])))
	c.udp(server, serverSays(8, 2, 1, half(2, nil)))
	c.udp(client, clientSays(2, 3, said))
	r := run(t, options, c.Bytes())
	r.want(t, "client LOGIN", "server SYNC", "server DEBUG:PING", "client CHAT:SAY", "server DEBUG:PING (repeat)", "client CHAT:SAY (repeat)",
		"server DEBUG:PING", "server part 2 of 2", "server part 1 of 2 + 2: STRING:SET", "server part 2 of 2 (repeat)",
		"server part 3 of 2 ! 67: a part's index is not below its count", "client CHAT:SAY (repeat)")
	sync := r.Packets[1]
	if !strings.Contains(sync.values("msg_md5"), " matches ") || !strings.Contains(sync.values("database_md5"), "does not match") {
		t.Errorf("the digests are %s and %s", sync.values("msg_md5"), sync.values("database_md5"))
	}
	if got := r.Packets[6].values("number"); got != "4 tick 108" || r.Packets[11].RepeatOf != 6 || r.Summary.Unfinished != 0 || r.Summary.Bad != 1 {
		t.Errorf("got %s, a repeat of %d, and %+v", got, r.Packets[11].RepeatOf, r.Summary)
	}
	if got := fmt.Sprint(r.Packets[3].Fields, r.Packets[8].Joined); !strings.Contains(got, "héllo") || !strings.Contains(got, "a text in two parts") {
		t.Errorf("the texts are not in %s", got)
	}
}

func TestAStaleFormatIsNoFault(t *testing.T) {
	run(t, loadSchemas(t, sampleFolder), fmt.Sprintf("server: %x", serverSays(1, 0, 1, generic(message("DEBUG:PING", 7)[:2])))).want(t, "server DEBUG:PING")
}

func TestWhoIsTheServer(t *testing.T) {
	either := unhex("00000002 00000001 00000000") // a client's packet that is cut short, or a server's with a visual record that is
	usual := netip.AddrPortFrom(serverEnd.Addr(), 47851)
	for name, c := range map[string]struct {
		options Options
		server  netip.AddrPort
		first   []byte
		want    string
	}{
		"by its port":     {Options{}, usual, either, "client"},
		"by a login":      {Options{From: "server"}, serverEnd, login("en"), "client"},
		"by --server":     {Options{Server: netip.AddrPortFrom(netip.Addr{}, clientEnd.Port())}, usual, either, "server"},
		"by its address":  {Options{Server: serverEnd}, serverEnd, either, "client"},
		"by --from":       {Options{From: "client"}, serverEnd, either, "client"},
		"by how it reads": {Options{}, serverEnd, clientSays(4, 9), "client?"},
		"by lower port":   {Options{}, serverEnd, either[:3], "server?"},
	} {
		tap := newTap()
		tap.server, c.options.Protocol = c.server, "ryzom"
		tap.udp(client, c.first)
		if got := strings.Fields(run(t, c.options, tap.Bytes()).outline())[0]; got != c.want {
			t.Errorf("%s: the sender is the %s, want %s", name, got, c.want)
		}
	}
}
