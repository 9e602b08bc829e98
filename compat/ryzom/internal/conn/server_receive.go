package conn

import (
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

const (
	maxGeneric = 512 // bytes in a GENERIC from a client
	maxAckGap  = 33  // what an ack and its bits cover
	probeRun   = 5   // answers in a row that end probing
)

// Inbound is a decoded datagram from a client. One can serve all of a server's connections.
type Inbound struct {
	ryzomwire.ClientPacket
	hasHeader, sound bool
}

// Decode reads a datagram, and reports whether it is well formed.
func (in *Inbound) Decode(datagram []byte) bool {
	var r bitstream.Reader
	r.Reset(datagram)
	in.hasHeader = r.Remaining() >= ryzomwire.HeaderBits
	in.sound = in.ClientPacket.Decode(&r, nil) == nil
	for _, b := range in.Blocks {
		for i := range b.Actions {
			if a := &b.Actions[i]; a.Code == ryzomwire.ActionGeneric && len(a.Data) > maxGeneric {
				in.sound = false
			}
		}
	}
	return in.sound
}

// IsLogin reports whether the datagram is a well-formed LOGIN.
func (in *Inbound) IsLogin() bool { return in.sound && in.Is(ryzomwire.SystemLogin) }

// Receive handles a datagram from the client's address.
func (s *Server) Receive(in *Inbound, now time.Duration) {
	if in.hasHeader {
		s.heard = now
	}
	switch {
	case !in.sound:
		s.config.Malformed++
	case s.Vacant():
	case in.Is(ryzomwire.SystemDisconnection):
		s.End(s.err)
	case in.Is(ryzomwire.SystemQuit):
		s.quit(in.QuitID)
	case int32(in.Number) <= s.received:
		s.config.Late++
	case in.Is(ryzomwire.SystemAckSync) && s.state == Synchronize:
		s.ackSync(in)
	case in.Is(ryzomwire.SystemAckSync) && in.FrontAck >= s.firstSync:
		s.doubt = noDoubt // any other packet would have taken the client out of synchronising
	case in.Is(ryzomwire.SystemAckProbe) && s.state == Probe:
		s.ackProbe(in.Probes)
	case !in.System && s.state == Connected:
		if s.acknowledge(in, now) {
			s.lastAck, s.received = in.Ack, int32(in.Number)
			if s.doubt == staleAnswer {
				s.doubt = staleClient
			}
			s.deliver(in.Blocks)
		}
	}
}

func (s *Server) quit(id uint32) {
	if id <= s.quitID {
		return
	}
	s.quitID, s.state, s.ticks = id, Limbo, 0
	s.config.Undelivered += uint64(s.Pending())
	s.impulses.abandon()
	s.tail.Reset()
}

func (s *Server) ackSync(in *Inbound) {
	if in.SyncID == s.syncID && in.FrontAck > s.sent {
		s.config.Malformed++
		return
	}
	// The protocol connects even on an answer to an earlier round.
	s.state, s.doubt = Connected, noDoubt
	if s.firstSync > 1 && in.FrontAck < s.firstSync {
		s.doubt = staleAnswer
	}
	if in.SyncID != s.syncID {
		return
	}
	front := int64(in.FrontAck)
	for m := max(int64(in.BackAck), int64(s.lastAck)+1, front-ryzomwire.LongAckWindow+1); m <= front; m++ {
		s.report(uint32(m), in.LongAck.Taken(uint32(m)))
	}
	s.lastAck = int32(in.FrontAck)
	s.syncID++
}

func (s *Server) ackProbe(values []uint32) {
	p := &s.probing
	for _, value := range values {
		if value != p.previous+1 {
			p.run = 0
		}
		p.run++
		p.previous = value
	}
	if p.run >= probeRun {
		s.synchronize(Synchronize)
	}
}

// acknowledge handles the acks of a normal packet, and reports whether the packet stands.
func (s *Server) acknowledge(in *Inbound, now time.Duration) bool {
	gap := int64(in.Ack) - int64(s.lastAck)
	switch {
	case in.Ack == 0 || gap == 0:
		return true
	case s.lastAck >= 0 && (gap < 0 || gap > maxAckGap):
		s.probe()
		return false
	case uint32(in.Ack) > s.sent:
		s.config.Malformed++
		return false
	case s.lastAck >= 0:
		for back := uint32(gap) - 1; back > 0; back-- {
			s.report(uint32(in.Ack)-back, in.AckBits>>(back-1)&1 != 0)
		}
	}
	s.report(uint32(in.Ack), true)
	s.measure(uint32(in.Ack), s.sent, now)
	return true
}

func (s *Server) report(number uint32, delivered bool) {
	if delivered {
		s.impulses.delivered(number)
	}
	s.tail.Report(number, delivered)
}

func (s *Server) deliver(blocks []ryzomwire.Block) {
	for _, b := range blocks {
		if b.Cycle <= s.lastCycle {
			continue
		}
		s.lastCycle = b.Cycle
		for i := range b.Actions {
			a := &b.Actions[i]
			data, ok, err := s.config.message(&s.parts, a, &s.config.Counters)
			switch {
			case err != nil:
				s.Kick(err)
				return
			case ok:
				s.app.Message(b.Cycle, data)
			case a.Code == ryzomwire.ActionTargetSlot:
				s.app.Target(b.Cycle, a.Slot, a.Mode)
			}
		}
	}
}
