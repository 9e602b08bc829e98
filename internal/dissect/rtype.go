package dissect

import (
	"cmp"
	"errors"
	"net/netip"
	"slices"

	"github.com/tickwire/tickwire/compat/rtype"
	"github.com/tickwire/tickwire/internal/foreign/rtypehook"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

const (
	rtypeLobbyPort, rtypeGamePort = 4848, 6084
	rtypeHeaderSize               = 8
)

func rtypeProtocol() protocol {
	return protocol{
		usual:  func(port uint16) bool { return port == rtypeLobbyPort || port == rtypeGamePort },
		sender: rtypeSender, datagram: rtypeDatagram, sided: true,
		stream: &streamProtocol{opens: rtypeOpens, cut: rtypeCut},
	}
}

func clientsSend(c rtype.Code) bool {
	return c == rtype.Magic || c == rtype.Solo || c == rtype.Multi || c >= rtype.Classic && c <= rtype.PvP || c >= rtype.Up && c <= rtype.Claim
}

// rtypeSender goes by the first code, since the two ends share none.
func rtypeSender(data []byte) side {
	switch m, _, err := rtype.Decode(data, rtype.FromServer); {
	case clientsSend(m.Code):
		return client
	case len(data) >= rtypeHeaderSize && !errors.Is(err, rtype.ErrUnknownCode):
		return server
	}
	return unknown
}

func rtypeEnd(from side) rtype.Sender {
	if from == server {
		return rtype.FromServer
	}
	return rtype.FromClient
}

func rtypeDatagram(v *visit, data []byte) reading {
	r := readRType(v, data)
	if len(data) == 0 {
		r.fault = faultAt(0, "%v", rtype.ErrShort)
	}
	if v.packet.from == server { // a client repeats a key for as long as it is held
		v.packet.repeatOf = v.repeats(data)
	} else if len(r.fields) > 1 && !slices.Contains(r.names, rtype.Magic.String()) {
		r.odd = true
		remark(r.fields[1], "a server reads only the first message of a datagram")
	}
	return r
}

func readRType(v *visit, data []byte) reading {
	var t trace.Trace
	var names []string
	var stop, unknownCode *fault
	from := rtypeEnd(v.packet.from)
	for at := 0; at < len(data) && stop == nil; {
		m, size, err := rtype.Decode(data[at:], from)
		t.Open("message", 8*at)
		for f := range rtypehook.Fields(data[at:], from == rtype.FromServer) {
			trace.Add(&t, f.Name, 8*(at+f.Offset), 8*(at+f.Offset+f.Size), f.Value)
			t.Note(rtypeMeaning(f))
		}
		t.Close()
		switch {
		case errors.Is(err, rtype.ErrUnknownCode):
			stop = faultAt(8*at, "%v", err)
		case err != nil:
			stop = faultAt(8*(at+size), "%v", err)
		case from == rtype.FromClient && !clientsSend(m.Code):
			unknownCode = cmp.Or(unknownCode, faultAt(8*at, "no client's message has this code"))
		default:
			names = append(names, m.Code.String())
		}
		if err == nil && from == rtype.FromServer && m.Code == rtype.Launched && v.packet.source.IsValid() {
			v.memory.keep(knownServer(netip.AddrPortFrom(v.packet.source.Addr(), uint16(m.Port))), true, 0)
		}
		at += size
	}
	r := conclude(data, &t, cmp.Or(unknownCode, stop))
	r.names = names
	return r
}

func rtypeMeaning(f rtypehook.Field) string {
	n, _ := f.Value.(int32)
	var words []string
	switch f.Name {
	case "code":
		if name := rtype.Code(n).String(); name[0] >= 'a' {
			return name
		}
	case "color", "team":
		words = []string{"cyan", "purple", "lime", "red", "blue", "neutral", "ally", "enemy"}
	case "side":
		words = []string{"up", "down", "none"}
	}
	if n < 0 || int(n) >= len(words) {
		return ""
	}
	return words[n]
}

func rtypeOpens(v *visit, data []byte) (from side, tooFew bool) {
	if len(data) < rtypeHeaderSize {
		tooFew = true
	} else {
		from = rtypeSender(data)
	}
	// On the lobby's own port, junk is a bad packet and not other traffic.
	isLobby := func(end netip.AddrPort) bool {
		return v.isUsual(end) || v.isNamedServer(end) || slices.Contains(v.Ports, end.Port())
	}
	switch {
	case from != unknown:
	case isLobby(v.packet.destination):
		from = client
	case isLobby(v.packet.source):
		from = server
	}
	return from, tooFew
}

// rtypeCut takes all the messages that are whole. Nothing says where one starts after a bad one, so that takes the rest.
func rtypeCut(v *visit, data []byte, last bool) (int, reading) {
	whole := 0
	for whole < len(data) {
		_, size, err := rtype.Decode(data[whole:], rtypeEnd(v.packet.from))
		if errors.Is(err, rtype.ErrShort) && !last {
			break
		} else if err != nil {
			size = len(data) - whole
		}
		whole += size
	}
	return whole, readRType(v, data[:whole])
}
