package host

import "sync/atomic"

// Stats counts what a server has done since it started.
type Stats struct {
	// Players includes those whose seats are held, and Connections includes spectators.
	Rooms, Players, Connections, Entities int
	// Ticks were run, and Skipped ones were given up after a stall.
	Ticks, Skipped uint64
	// These count the packets of remote connections, as [tickwire.LinkStats] does.
	PacketsIn, PacketsOut, BytesIn, BytesOut uint64
	// Lost counts the packets that clients did not get.
	Lost uint64
	// Deferred counts the times that an update waited for a client's budget.
	Deferred uint64
	// Refused counts clients' messages and writes that broke a rule of the game.
	Refused uint64
	Dropped Drops
}

// Drops counts the packets that were thrown away, by cause.
type Drops struct {
	// Malformed ones broke the wire format, and Forged ones failed their check
	// or were for no connection.
	Malformed, Forged uint64
	// Replayed ones had been seen before.
	Replayed uint64
	// Excess ones were over a rate limit.
	Excess uint64
	// Refused ones were attempts to join, with a bad ticket or version.
	Refused uint64
	// Overflowed ones were too long, or found the socket's buffer full.
	Overflowed uint64
}

// counts are what the server itself counts.
type counts struct {
	saves, failedSaves, moves, failedMoves, crashes, lostMail atomic.Uint64
}

// Stats returns the counters, summed over this node's rooms, closed ones too. It waits up to a second for ticks in progress.
func (s *Server) Stats() Stats {
	h := s.hub.Stats()
	return Stats{
		Rooms: h.Rooms, Players: h.Players, Entities: h.Entities, Connections: h.Connections, Ticks: h.Ticks, Skipped: h.Skipped,
		PacketsIn: h.PacketsIn, PacketsOut: h.PacketsOut, BytesIn: h.BytesIn, BytesOut: h.BytesOut, Lost: h.Lost, Deferred: h.Deferred, Refused: h.Refused,
		Dropped: Drops{
			Malformed: h.Malformed + h.Drops.Malformed, Forged: h.Drops.Forged, Replayed: h.Drops.Replayed,
			Excess: h.Excess + h.Drops.Excess, Refused: h.Drops.Refused, Overflowed: h.Overflowed,
		},
	}
}
