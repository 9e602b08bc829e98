package enetcore

import "time"

// MTU is the longest datagram sent.
const MTU = 1400

// What a handshake may agree on.
const (
	minMTU    = 576
	minWindow = 4096
	maxWindow = 65536
)

const (
	// overhead is charged for each command on top of its payload, so that empty ones count too.
	overhead = 128
	// minHeld is the least that a peer may have held for it. See Host.maxHeld.
	minHeld = 256 << 10
	// keptEarly bounds the room that an empty table of early arrivals keeps.
	keptEarly = 1024
	// maxWaiting bounds a peer's ordered messages that wait for a reliable one.
	maxWaiting = 128
	// maxPartials bounds a peer's unreliable messages that lack pieces.
	maxPartials = 8
	// maxAcks bounds a peer's acknowledgements that wait for Poll.
	maxAcks = 4096
	// maxReplies bounds the answers to strangers that wait for Poll.
	maxReplies = 8192
	// maxSpan keeps a channel's unacknowledged numbers within any receiver's window.
	maxSpan = 4095
	// maxReminders bounds the VERIFY_CONNECTs that answer something other than a CONNECT.
	maxReminders = 16
)

const (
	handshakeLife    = 32 * time.Second // libenet's client tries for 31.5 s
	reminderInterval = 20 * time.Millisecond
	partialLife      = 5 * time.Second
	pingInterval     = 500 * time.Millisecond
	farewellWait     = time.Second // for the acknowledgement of a DISCONNECT
	warningInterval  = time.Second

	firstResend = 500 * time.Millisecond // until a round trip has been measured
	// resendMargin allows for a peer that acknowledges once a frame.
	resendMargin = 20 * time.Millisecond
	maxBackoff   = time.Second
	// timerGrain lets many peers' timers share a wake-up.
	timerGrain = 4 * time.Millisecond
)

// maxHeld bounds a peer's early arrivals and partial messages. The reliable message that is next
// in line may go over it by its own length, so that progress is always possible.
func (h *Host) maxHeld() int { return max(2*h.config.MaxMessage, minHeld) }

// maxPieces bounds those of an unreliable message, since each is sorted in among the rest. It is
// enough for the longest message at the smallest MTU.
func (h *Host) maxPieces() int { return max(h.config.MaxMessage/512+1, 256) }
