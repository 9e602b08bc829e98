// Package conn has both ends of a Ryzom connection as state machines, with no socket, clock, lock
// or goroutine: datagrams and the time go in, and datagrams come out.
package conn

import (
	"errors"
	"time"
)

// State is where one end of a connection stands.
type State uint8

// The states. Some belong to one end only.
const (
	Login State = iota // client
	Synchronize
	ForceSynchronize // server
	Connected
	Probe
	Stalled
	Quit  // client
	Limbo // server
	Down  // server
	Disconnected
)

func (s State) String() string {
	return [...]string{
		"login", "synchronize", "force_synchronize", "connected", "probe", "stalled", "quit", "limbo", "down", "disconnected",
	}[s]
}

// Why a connection ends, or a message is refused.
var (
	ErrClosed     = errors.New("the connection is closed")
	ErrKicked     = errors.New("the server kicked the client")
	ErrServerDown = errors.New("the server is down")
	ErrTimeout    = errors.New("the other side fell silent")
	ErrNoAnswer   = errors.New("the server did not answer the login: it may have refused the cookie, or be full")
	ErrLimit      = errors.New("over a limit")
)

// Limits bound the memory of one connection, in bytes of data and ryzomwire.ActionCost for each action.
type Limits struct {
	MaxQueue   int // what is not yet acknowledged
	MaxPartial int // the parts of incomplete messages
}

// Counters may be shared by the connections under one lock.
type Counters struct {
	Malformed   uint64 // packets and parts that made no sense
	Late        uint64 // packets that were duplicates, or had been overtaken
	Probes      uint64 // times that probing began
	Refused     uint64 // messages that found the queue full
	Undelivered uint64 // messages that were unacknowledged when the client quit or the connection ended
}

const (
	retryPeriod = 300 * time.Millisecond // of LOGIN, ACK_SYNC, PROBE and ACK_PROBE
	longAgo     = -time.Hour
	maxParts    = 1<<16 - 1
)

// pinger times a packet from its sending to its acknowledgement.
type pinger struct {
	sentAt [32]time.Duration
	ping   time.Duration
}

func (p *pinger) note(number uint32, now time.Duration) {
	p.sentAt[int(number&31)] = now
}

func (p *pinger) measure(acked, latest uint32, now time.Duration) {
	if latest-acked < uint32(len(p.sentAt)) {
		p.ping = now - p.sentAt[int(acked&31)]
	}
}

// Ping is the latest time from sending a packet to seeing it acknowledged, or zero.
func (p *pinger) Ping() time.Duration { return p.ping }
