package ryzom

import "github.com/tickwire/tickwire/compat/ryzom/internal/conn"

// LinkStats are the counters that both ends have.
type LinkStats struct {
	// Bytes are those of UDP payload.
	DatagramsIn, DatagramsOut, BytesIn, BytesOut uint64
	// Malformed counts the packets, parts and database messages that made no sense and were dropped.
	Malformed uint64
	// Late counts the packets dropped as duplicates, or because a later one had come.
	Late uint64
	// Probes counts the times that a connection broke off and was probed.
	Probes uint64
	// QueueFull counts the sends that found no room.
	QueueFull uint64
	// Undelivered counts the messages that were unacknowledged when a client quit
	// or a connection ended. Some may have arrived.
	Undelivered uint64
}

// ClientStats are a client's counters.
type ClientStats struct{ LinkStats }

// ServerStats are a server's counters, over all its peers.
type ServerStats struct {
	LinkStats
	// Peers and Pending are now: those who have joined, and those between their login and that.
	Peers, Pending int
	// BadCookies counts the logins with a cookie that is unknown, used or expired.
	BadCookies uint64
	// LoginsRefused counts those that met a limit, or whose user was connected.
	LoginsRefused uint64
	// CookiesRefused counts the calls of IssueCookie that met MaxCookies.
	CookiesRefused uint64
	// Strangers counts the datagrams from unknown addresses that were no login.
	Strangers uint64
	// Flooded counts the datagrams past a peer's 64 in a tick.
	Flooded uint64
	// Dropped counts those that were over 1,200 bytes, or found the socket's buffers full.
	Dropped uint64
	// Stalls counts the times that two seconds passed with no tick, and Panics those of handlers.
	Stalls, Panics uint64
}

func (s *LinkStats) add(c conn.Counters) {
	s.Malformed += c.Malformed
	s.Late += c.Late
	s.Probes += c.Probes
	s.QueueFull += c.Refused
	s.Undelivered += c.Undelivered
}
