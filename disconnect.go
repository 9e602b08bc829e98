package tickwire

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tickwire/tickwire/internal/link"
)

// Reason says why a connection ended. The numbers are those of the wire.
type Reason uint8

// The reasons.
const (
	Left          Reason = iota + 1 // the client closed it
	Kicked                          // the game closed it
	TimedOut                        // the other side went silent
	ServerClosed                    // the server shut down
	Replaced                        // the same player connected again
	Full                            // the world has no seat
	Refused                         // the ticket was no good
	Incompatible                    // the wire's version or the game's schema differs
	Overwhelmed                     // reliable messages for the client piled up
	Flooding                        // the client ignored Config.MessageRate
	ProtocolError                   // the other side sent nonsense
	Moved                           // the player or the room is elsewhere; a client follows by itself
	Crashed                         // the room's game code panicked, or never returned
	Ended                           // the game closed the room
	Banned                          // the player may not join
)

var reasonNames = [...]string{
	"closed for an unknown reason", "left", "kicked", "timed out", "server closed", "replaced by a newer connection",
	"server full", "refused", "incompatible", "overwhelmed", "flooding", "protocol error", "moved", "the room crashed", "ended", "banned",
}

func (r Reason) String() string {
	if int(r) >= len(reasonNames) {
		r = 0
	}
	return reasonNames[r]
}

// Disconnect is the error that ends a connection, or an attempt at one.
type Disconnect struct {
	Reason Reason
	// Detail may come from the other side. It is one line of printable text.
	Detail string
}

func (d *Disconnect) Error() string {
	if d.Detail == "" {
		return d.Reason.String()
	}
	return d.Reason.String() + ": " + d.Detail
}

func newDisconnect(reason Reason, detail string) *Disconnect {
	return &Disconnect{reason, printable(detail)}
}

// printable keeps a peer's text from forging lines in a log or driving a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return utf8.RuneError
		}
		return r
	}, text)
}

func (d *Disconnect) encode() []byte {
	n := min(len(d.Detail), link.MaxFarewell-1)
	for n < len(d.Detail) && !utf8.RuneStart(d.Detail[n]) {
		n--
	}
	return append([]byte{byte(d.Reason)}, d.Detail[:n]...)
}

func decodeDisconnect(data []byte) *Disconnect {
	if len(data) == 0 {
		return &Disconnect{}
	}
	return newDisconnect(Reason(data[0]), string(data[1:]))
}
