package ryzomwire

import (
	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// Levels is the number of impulse levels. Level l has 1<<l channels.
const Levels = 3

var levelNames = [Levels]string{"level 0", "level 1", "level 2"}

// Channel returns which of the seven channels a packet carries on a level.
func Channel(level int, number uint32) int {
	first := 1<<level - 1
	return first + int(number)&first
}

// A ServerPacket is a datagram to a client, without its visual records.
// Its Header says which other fields count.
type ServerPacket struct {
	Header

	Ack    int32 // a normal packet
	Levels [Levels][]Action

	Sync, SyncID        uint32 // SYNC
	Time                int64
	MsgMD5, DatabaseMD5 [16]byte
	NoDigests           bool // it ends before them, which clients tolerate

	Probe uint32 // PROBE

	arena []byte
}

// Write leaves w where the visual records go.
func (p *ServerPacket) Write(w *bitstream.Writer) {
	p.Header.Write(w)
	switch {
	case !p.System:
		w.S32(p.Ack)
		for _, actions := range p.Levels {
			for i := range actions {
				w.Bool(true)
				actions[i].Write(w)
			}
			w.Bool(false)
		}
	case p.Code == SystemSync:
		w.U32(p.Sync)
		w.S64(p.Time)
		w.U32(p.SyncID)
		if !p.NoDigests {
			w.Raw(p.MsgMD5[:])
			w.Raw(p.DatabaseMD5[:])
		}
	case p.Code == SystemProbe:
		w.U32(p.Probe)
	}
}

// Decode reads a packet over the one that p held, whose slices it reuses, and leaves r at the
// visual records. After an error, p has what came before the fault.
func (p *ServerPacket) Decode(r *bitstream.Reader, t *trace.Trace) error {
	d := decoder{r, t, p.arena[:0]}
	*p = ServerPacket{Header: d.header(), Levels: [Levels][]Action{p.Levels[0][:0], p.Levels[1][:0], p.Levels[2][:0]}}
	switch {
	case !p.System:
		p.Ack = d.s32("ack")
		for level := 0; level < Levels && r.Err() == nil; level++ {
			p.Levels[level] = d.level(levelNames[level], p.Levels[level])
		}
	case p.Code == SystemSync:
		p.Sync = d.u32("sync")
		start := r.Offset()
		p.Time = traced(&d, "time", start, r.S64())
		p.SyncID = d.u32("sync_id")
		if p.NoDigests = r.Remaining() < 8*(len(p.MsgMD5)+len(p.DatabaseMD5)); !p.NoDigests {
			p.MsgMD5, p.DatabaseMD5 = d.digest("msg_md5"), d.digest("database_md5")
		}
	case p.Code == SystemProbe:
		p.Probe = d.u32("probe")
	case p.Code != SystemStalled && p.Code != SystemServerDown && p.Code != SystemAckQuit:
		r.Fail(HeaderBits, ErrUnknownSystem)
	}
	p.arena = d.arena
	return r.Err()
}

func (d *decoder) level(name string, actions []Action) []Action {
	d.t.Open(name, d.r.Offset())
	defer d.t.Close()
	for d.flag("more") {
		if a := d.action(); d.r.Err() == nil {
			actions = append(actions, a)
		}
	}
	return actions
}
