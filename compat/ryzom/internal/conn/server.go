package conn

import (
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

const (
	silenceBeforeProbe = 3000 * time.Millisecond
	kickTicks          = 4
	// A client in limbo needs longer, for it must synchronise before it can hear of its kick.
	limboKickTicks = 16
	// Packets of the old numbering get this long to leave the network. One that came after the
	// new SYNC would make every packet look late.
	limboTicks = 3
)

// ServerConfig is what all of a server's connections share.
type ServerConfig struct {
	Limits
	Counters
	TicksPerPacket      int
	Timeout             time.Duration
	MsgMD5, DatabaseMD5 [16]byte
}

// A ServerApp hears what a client sent. Data is valid during the call.
type ServerApp interface {
	Message(cycle uint32, data []byte)
	Target(cycle uint32, slot, mode uint8)
}

// A TailWriter supplies the visual records.
type TailWriter interface {
	// Write ends a normal packet.
	Write(w *bitstream.Writer, number, tick uint32)
	// Report tells a packet's fate. Those that fell out of the long ack get no report.
	Report(number uint32, delivered bool)
	// Reset says that the client has quit: its slots are empty, and numbers start again.
	Reset()
}

// Server is the front end's side of one connection. A tick is BeginTick, then Receive for each
// datagram, then EndTick. Receive may be called between ticks too.
type Server struct {
	config *ServerConfig
	app    ServerApp
	tail   TailWriter

	state State
	err   error
	heard time.Duration
	numbering
	pinger
	impulses impulses
	probing  probing
	kickIn   int

	// A client that quits keeps its blocks and parts, so these outlive limbo.
	quitID, lastCycle uint32
	parts             ryzomwire.Parts
}

// numbering is what starts again after limbo.
type numbering struct {
	ticks             int
	sent, syncID      uint32
	received, lastAck int32
	firstSync         uint32 // the first packet of this round of SYNCs
	doubt             doubt
}

// doubt is whether a connected client may have missed the latest round of SYNCs, and so have the wrong tick.
type doubt uint8

const (
	noDoubt     doubt = iota
	staleAnswer       // it was connected by its answer to an earlier round
	staleClient       // and has gone on without answering this one
)

var freshNumbering = numbering{syncID: 1, received: -1, lastAck: -1, firstSync: 1}

type probing struct {
	sentAt              time.Duration
	sent, previous, run uint32
}

// NewServer returns the connection that an accepted LOGIN creates.
func NewServer(config *ServerConfig, app ServerApp, tail TailWriter, now time.Duration) *Server {
	return &Server{config: config, app: app, tail: tail, state: Synchronize, heard: now, numbering: freshNumbering}
}

// State is Disconnected once the client is to be forgotten.
func (s *Server) State() State { return s.state }

// Err is why the connection ended, or is about to. It is nil if the client chose to leave.
func (s *Server) Err() error { return s.err }

// Vacant reports whether the client's address counts as unknown, so that a LOGIN may take it.
func (s *Server) Vacant() bool { return s.state == Limbo || s.state == Disconnected }

// Kicked reports whether Kick has been called.
func (s *Server) Kicked() bool { return s.kickIn > 0 }

// Pending counts the messages that are not wholly acknowledged.
func (s *Server) Pending() int { return s.impulses.messages }

// Push queues a copy of a message on a level from 0 to 2. With force it is never split.
func (s *Server) Push(level int, data []byte, force bool) error {
	return s.impulses.push(level, data, force, s.config.Limits, &s.config.Counters)
}

// Kick tells the client to leave, and ends the connection a few ticks later for this reason.
func (s *Server) Kick(reason error) {
	if s.Kicked() || s.state == Disconnected {
		return
	}
	s.err = reason
	s.impulses.pushKick()
	if s.kickIn = kickTicks; s.state == Limbo {
		s.kickIn = limboKickTicks
	}
}

// End forgets the client, and sends nothing.
func (s *Server) End(reason error) {
	if s.state != Disconnected {
		s.state, s.err = Disconnected, reason
		s.config.Undelivered += uint64(s.Pending())
	}
}

// Restart begins a round of SYNCs for the reasons that the protocol leaves to a server: there is something
// to tell a client that has been in limbo long enough, or a client has missed the latest round.
func (s *Server) Restart() {
	switch {
	case s.state == Limbo && s.ticks >= limboTicks && (s.Pending() > 0 || s.Kicked()):
		s.state, s.numbering = Synchronize, freshNumbering
	case s.state == Connected && s.doubt == staleClient:
		s.synchronize(ForceSynchronize)
	}
}

// Stall writes STALLED, if it is to be sent. The next tick synchronises again.
func (s *Server) Stall(w *bitstream.Writer) bool {
	return s.announce(w, Stalled, ryzomwire.SystemStalled)
}

// Down writes SERVER_DOWN, if it is to be sent.
func (s *Server) Down(w *bitstream.Writer) bool {
	return s.announce(w, Down, ryzomwire.SystemServerDown)
}

func (s *Server) announce(w *bitstream.Writer, state State, code ryzomwire.SystemCode) bool {
	if s.state == Disconnected || s.state == Limbo && state == Stalled {
		return false
	}
	s.state = state
	s.system(code).Write(w)
	return true
}

func (s *Server) system(code ryzomwire.SystemCode) ryzomwire.Header {
	s.sent++
	return ryzomwire.Header{Number: s.sent, System: true, Code: code}
}

// BeginTick leaves a stall, and counts down a kick.
func (s *Server) BeginTick() {
	if s.state == Stalled {
		s.synchronize(ForceSynchronize)
	}
	if s.kickIn == 1 {
		s.End(s.err)
	} else if s.kickIn > 1 {
		s.kickIn--
	}
}

// EndTick checks the timers, and writes the tick's packet if there is one.
func (s *Server) EndTick(w *bitstream.Writer, tick uint32, now time.Duration) bool {
	silence := now - s.heard
	if silence > silenceBeforeProbe && s.state != Probe && !s.Vacant() {
		s.probe()
	}
	if silence > s.config.Timeout && (s.state == Probe || s.state == Limbo) {
		s.End(ErrTimeout)
	}
	if s.ticks++; s.ticks%s.config.TicksPerPacket != 0 {
		return false
	}
	switch s.state {
	case Connected:
		s.sent++
		s.note(s.sent, now)
		ryzomwire.Header{Number: s.sent}.Write(w)
		w.S32(s.received)
		s.impulses.write(w, s.sent)
		s.tail.Write(w, s.sent, tick)
	case Synchronize, ForceSynchronize:
		s.state = Synchronize
		p := ryzomwire.ServerPacket{
			Header: s.system(ryzomwire.SystemSync), Time: now.Milliseconds(), SyncID: s.syncID,
			MsgMD5: s.config.MsgMD5, DatabaseMD5: s.config.DatabaseMD5,
		}
		p.Sync = tick - uint32(s.config.TicksPerPacket)*p.Number
		p.Write(w)
	case Probe:
		if now-s.probing.sentAt <= retryPeriod {
			return false
		}
		s.probing.sentAt = now
		s.probing.sent++
		(&ryzomwire.ServerPacket{Header: s.system(ryzomwire.SystemProbe), Probe: s.probing.sent}).Write(w)
	default:
		return false
	}
	return true
}

func (s *Server) synchronize(state State) { s.state, s.firstSync = state, s.sent+1 }

func (s *Server) probe() {
	s.state, s.probing = Probe, probing{sentAt: longAgo}
	s.config.Probes++
}
