package host

// Stats counts what a server has done since it started.
type Stats struct {
	Players, Entities int
	// Ticks were run, and Skipped ones were given up after a stall.
	Ticks, Skipped uint64
	// These count the packets of remote connections, as [tickwire.LinkStats] does.
	PacketsIn, PacketsOut, BytesIn, BytesOut uint64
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

// Stats returns the counters, summed over all rooms. It waits for their ticks in progress.
func (s *Server) Stats() (stats Stats) {
	for _, room := range s.openRooms() {
		r := room.loop.Stats()
		stats.Players += r.Players
		stats.Entities += r.Entities
		stats.Ticks += r.Ticks
		stats.Skipped += r.Skipped
		stats.Deferred += r.Deferred
		stats.Refused += r.Refused
		stats.Dropped.Malformed += r.Malformed
		stats.Dropped.Excess += r.Excess
	}
	hub, dropped := s.hub.Stats(), &stats.Dropped
	stats.PacketsIn, stats.PacketsOut, stats.BytesIn, stats.BytesOut = hub.PacketsIn, hub.PacketsOut, hub.BytesIn, hub.BytesOut
	dropped.Malformed += hub.Drops.Malformed
	dropped.Excess += hub.Drops.Excess
	dropped.Forged, dropped.Replayed, dropped.Refused, dropped.Overflowed = hub.Drops.Forged, hub.Drops.Replayed, hub.Drops.Refused, hub.Overflowed
	return stats
}
