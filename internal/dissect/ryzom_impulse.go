package dissect

import (
	"crypto/sha256"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

// An impulseChannel tells a batch that is sent again from a new one with the same content, as the server does:
// it sends a batch until it accepts a client's packet that acknowledges one which carried it.
type impulseChannel struct {
	digest [sha256.Size]byte
	packet int    // where the batch was first seen, or 0
	first  uint32 // the server's number for that packet
	// freedBy is the first of the client's packets to acknowledge it, if acknowledged.
	freedBy      int32
	acknowledged bool
}

// carry returns the number of the earlier packet whose batch this is, or 0.
func (c *impulseChannel) carry(p *ryzomwire.ServerPacket, level, packet int) (earlier int) {
	var w bitstream.Writer
	for _, a := range p.Levels[level] {
		a.Write(&w)
	}
	digest := sha256.Sum256(w.Bytes())
	if digest == c.digest && (!c.acknowledged || p.Ack < c.freedBy) {
		return c.packet
	}
	*c = impulseChannel{digest: digest, packet: packet, first: p.Number}
	return 0
}

func (l *ryzomLink) acknowledge(p *ryzomwire.ClientPacket) {
	delivered := func(number uint32, by int32) {
		for level := range ryzomwire.Levels {
			if c := &l.channels[ryzomwire.Channel(level, number)]; !c.acknowledged && int32(number) >= int32(c.first) {
				c.acknowledged, c.freedBy = true, by
			}
		}
	}
	switch {
	case !p.System:
		delivered(uint32(p.Ack), int32(p.Number))
		for i := range uint32(32) {
			if p.AckBits>>i&1 != 0 {
				delivered(uint32(p.Ack)-1-i, int32(p.Number))
			}
		}
	case p.Code == ryzomwire.SystemAckSync: // the server sends no normal packet until it has had one
		for i := range uint32(ryzomwire.LongAckWindow) {
			if p.LongAck.Taken(p.FrontAck - i) {
				delivered(p.FrontAck-i, -1)
			}
		}
	}
}
