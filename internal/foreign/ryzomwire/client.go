package ryzomwire

import (
	"errors"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// A ClientPacket is a datagram to the front end. Its Header says which other fields count.
type ClientPacket struct {
	Header

	Ack     int32 // a normal packet
	AckBits uint32
	Blocks  []Block

	Cookie   Cookie // LOGIN
	Language []byte

	FrontAck, BackAck, SyncID uint32 // ACK_SYNC
	LongAck                   LongAck

	Probes []uint32 // ACK_PROBE
	QuitID uint32   // QUIT

	actions []Action
	arena   []byte
}

func (p *ClientPacket) Write(w *bitstream.Writer) {
	p.Header.Write(w)
	switch {
	case !p.System:
		w.S32(p.Ack)
		w.U32(p.AckBits)
		for i := range p.Blocks {
			p.Blocks[i].Write(w)
		}
	case p.Code == SystemLogin:
		p.Cookie.Write(w)
		w.Blob(p.Language)
	case p.Code == SystemAckSync:
		w.U32(p.FrontAck)
		w.U32(p.BackAck)
		w.Bitset(p.LongAck[:])
		w.U32(p.SyncID)
	case p.Code == SystemAckProbe:
		w.U32(uint32(len(p.Probes)))
		for _, probe := range p.Probes {
			w.U32(probe)
		}
	case p.Code == SystemQuit:
		w.U32(p.QuitID)
	}
}

// Decode reads a packet over the one that p held, whose slices it reuses.
// After an error, p has what came before the fault.
func (p *ClientPacket) Decode(r *bitstream.Reader, t *trace.Trace) error {
	d := decoder{r, t, p.arena[:0]}
	*p = ClientPacket{Header: d.header(), Blocks: p.Blocks[:0], Probes: p.Probes[:0], actions: p.actions[:0]}
	switch {
	case !p.System:
		p.Ack, p.AckBits = d.s32("ack"), d.u32("ack_bits")
		for r.Remaining() >= BlockBits {
			var b Block
			from := len(p.actions)
			b.Cycle, p.actions = d.block(p.actions)
			b.Actions = p.actions[from:len(p.actions):len(p.actions)]
			p.Blocks = append(p.Blocks, b)
		}
	case p.Code == SystemLogin:
		p.Cookie = d.cookie()
		length := d.length()
		start, from := r.Offset(), len(d.arena)
		d.arena = r.Raw(d.arena, length)
		if p.Language = d.arena[from:]; d.tracing() {
			traced(&d, "language", start, string(p.Language))
		}
	case p.Code == SystemAckSync:
		p.FrontAck, p.BackAck = d.u32("front_ack"), d.u32("back_ack")
		d.longAck(&p.LongAck)
		p.SyncID = d.u32("sync_id")
	case p.Code == SystemAckProbe:
		start := r.Offset()
		for range traced(&d, "count", start, r.Count(32)) {
			p.Probes = append(p.Probes, d.u32("probe"))
		}
	case p.Code == SystemQuit:
		p.QuitID = d.u32("quit_id")
	case p.Code != SystemDisconnection:
		r.Fail(HeaderBits, ErrUnknownSystem)
	}
	p.arena = d.arena
	return r.Err()
}

// LongAckWindow is how many packets a LongAck covers. The rest of its 1024 flags stay clear.
const LongAckWindow = 512

// A LongAck says which of the latest packets a client took.
type LongAck [32]uint32

// Taken returns a packet's flag.
func (l *LongAck) Taken(number uint32) bool {
	return l[number%LongAckWindow/32]>>(number%32)&1 != 0
}

// Set writes a packet's flag.
func (l *LongAck) Set(number uint32, taken bool) {
	word, bit := &l[number%LongAckWindow/32], uint32(1)<<(number%32)
	if *word &^= bit; taken {
		*word |= bit
	}
}

// Flags lists those that are set.
func (l *LongAck) Flags() []uint32 {
	flags := []uint32{}
	for i := range uint32(32 * len(l)) {
		if l[i/32]>>(i%32)&1 != 0 {
			flags = append(flags, i)
		}
	}
	return flags
}

var errLongAck = errors.New("a long ack has 1024 flags")

func (d *decoder) longAck(l *LongAck) {
	start := d.r.Offset()
	if len(d.r.Bitset(l[:0])) != len(l) {
		d.r.Fail(start, errLongAck)
	}
	if d.tracing() {
		traced(d, "long_ack", start, l.Flags())
	}
}
