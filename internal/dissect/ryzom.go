package dissect

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomschema"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

func ryzomProtocol() protocol {
	return protocol{usual: func(port uint16) bool { return port == 47851 }, sender: ryzomSender, datagram: readRyzom, sided: true}
}

// ryzomSender goes by the code of a system packet, since the two ends share none.
func ryzomSender(data []byte) side {
	var fromClient ryzomwire.ClientPacket
	var fromServer ryzomwire.ServerPacket
	notClients := errors.Is(fromClient.Decode(bitstream.NewReader(data), nil), ryzomwire.ErrUnknownSystem)
	switch notServers := errors.Is(fromServer.Decode(bitstream.NewReader(data), nil), ryzomwire.ErrUnknownSystem); {
	case notClients == notServers:
		return unknown
	case notServers:
		return client
	}
	return server
}

func ryzomFault(err error) *fault {
	if bad, ok := errors.AsType[*bitstream.Error](err); ok {
		return &fault{bad.Bit, bad.Err.Error()}
	}
	return nil
}

func readRyzom(v *visit, data []byte) reading {
	v.packet.repeatOf = v.repeats(data)
	if v.packet.from == server {
		return readRyzomServer(v, data)
	}
	return readRyzomClient(v, data)
}

// ryzomLink is what both ends of a conversation have said that bears on later packets.
type ryzomLink struct {
	synced   bool
	sync     uint32
	channels [1<<ryzomwire.Levels - 1]impulseChannel
}

func (v *visit) ryzomLink() *ryzomLink { return state[ryzomLink](v.memory, v.shared("link"), 400) }

func readRyzomClient(v *visit, data []byte) reading {
	var t trace.Trace
	var p ryzomwire.ClientPacket
	err := p.Decode(bitstream.NewReader(data), &t)
	r := conclude(data, &t, ryzomFault(err))
	if p.System && find(r.fields, "code") != nil {
		r.name(p.Code.String())
	}
	switch fresh := err == nil && v.packet.repeatOf == 0; {
	case !fresh:
	case p.Is(ryzomwire.SystemLogin) && p.Number == 0:
		v.restart()
		v.repeats(data)
	case p.Is(ryzomwire.SystemAckSync) && p.Number == 0: // after a quit, the server numbers its packets anew
		clear(v.ryzomLink().channels[:])
	default:
		v.ryzomLink().acknowledge(&p)
	}
	blocks := slices.DeleteFunc(slices.Clone(r.fields), func(f *trace.Field) bool { return f.Name != "block" })
	for i, f := range blocks[:min(len(blocks), len(p.Blocks))] {
		earlier := 0
		if err == nil { // a server drops the whole of a bad packet
			earlier = v.repeats(binary.BigEndian.AppendUint32([]byte("block"), p.Blocks[i].Cycle))
		}
		v.actions(&r, f, p.Blocks[i].Actions, earlier)
		r.odd = r.odd || p.Blocks[i].Cycle == 0 || len(p.Blocks[i].Actions) == 0
	}
	return r
}

func readRyzomServer(v *visit, data []byte) reading {
	var t trace.Trace
	var p ryzomwire.ServerPacket
	in, records := bitstream.NewReader(data), 0
	err := p.Decode(in, &t)
	sound := err == nil
	if sound && !p.System {
		err = ryzomwire.ReadRecords(in, &t, func(ryzomwire.Record) { records++ })
	}
	r, link := conclude(data, &t, ryzomFault(err)), v.ryzomLink()
	if p.System && find(r.fields, "code") != nil {
		r.name(p.Code.String())
	}
	if sound && p.Is(ryzomwire.SystemSync) {
		link.synced, link.sync = true, p.Sync
		if v.Messages != nil {
			remark(find(r.fields, "msg_md5"), compareDigest(v.Messages.File, p.MsgMD5))
		}
		if v.Database != nil {
			remark(find(r.fields, "database_md5"), compareDigest(v.Database.File, p.DatabaseMD5))
		}
	}
	if link.synced && v.TicksPerPacket > 0 {
		remark(find(r.fields, "number"), fmt.Sprint("tick ", link.sync+uint32(v.TicksPerPacket)*p.Number))
	}
	// The levels follow the number, the mode and the ack.
	for level, f := range r.fields[min(3, len(r.fields)):] {
		if p.System || level == ryzomwire.Levels || len(f.Fields) == 0 {
			break
		}
		if len(p.Levels[level]) == 0 {
			continue
		}
		remark(f, fmt.Sprint("channel ", p.Number%(1<<level)))
		earlier := v.packet.repeatOf
		if sound && earlier == 0 {
			earlier = link.channels[ryzomwire.Channel(level, p.Number)].carry(&p, level, v.packet.number)
		}
		v.actions(&r, f, p.Levels[level], earlier)
	}
	r.names = append(r.names, slices.Repeat([]string{"visual record"}, records)...)
	return r
}

func compareDigest(file ryzomschema.File, theirs [16]byte) string {
	switch theirs {
	case file.Digest:
		return "matches " + file.Name
	case file.DigestLF, file.DigestCRLF:
		return "matches " + file.Name + " but for its line ends"
	}
	return fmt.Sprintf("does not match %s, which has %x, so names may be wrong", file.Name, file.Digest)
}
