// Package secure is the encryption layer of the native UDP transport: tickets,
// a Noise handshake, sealed packets and changes of address. docs/wire-udp.md
// gives the bytes.
//
// A backend calls [Mint], the client gives the ticket to a [Dialer], and the
// server's [Gate] turns it into a [Session]. The package has no socket, clock
// or goroutine, and draws all randomness from the reader it is given. Outside
// simulations that reader must be crypto/rand.Reader: one that repeats itself
// repeats keys.
package secure

import "errors"

// Sizes and numbers fixed by the protocol.
const (
	// Version is carried by tickets and by every handshake datagram.
	Version = 1
	// MaxDatagram fits the smallest IPv6 MTU with room for a tunnel.
	MaxDatagram = 1200
	// ServerHeader precedes a server's payload: packet type and counter.
	ServerHeader = 3
	// ClientHeader precedes a client's payload, and adds the connection id.
	ClientHeader = ServerHeader + idSize
	// TagSize is the length of the authentication tag after every payload.
	TagSize = 16
	// MaxPayload is the largest payload in either direction.
	MaxPayload = MaxDatagram - ClientHeader - TagSize

	idSize  = 4
	keySize = 32
)

// packetType is the top two bits of every datagram.
type packetType byte

const (
	typeData packetType = iota
	typePath
	typeRefusal
	typeHandshake
)

func typeOf(datagram []byte) packetType { return packetType(datagram[0] >> 6) }

// The first byte of a handshake datagram.
const (
	kindHello byte = byte(typeHandshake)<<6 + iota
	kindCookie
	kindWelcome
	kindRefusal
)

// Handshake datagrams. The preamble and the refusal are the same in every
// version, so that any two versions can tell each other apart.
//
//	preamble  kind, "tw", version, dial id
//	hello     preamble, cookie, Noise message, token, MAC
//	cookie    preamble, cookie
//	welcome   preamble, Noise message holding the connection id, MAC
//	refusal   preamble, reason
const (
	magic        = "tw"
	versionAt    = 1 + len(magic)
	dialIDSize   = 16
	preambleSize = versionAt + 1 + dialIDSize
	cookieSize   = 16
	macSize      = 16

	helloNoiseAt = preambleSize + cookieSize
	helloTokenAt = helloNoiseAt + keySize + TagSize
	minHello     = helloTokenAt + minToken + macSize
	maxHello     = helloTokenAt + maxToken + macSize
	welcomeSize  = preambleSize + keySize + idSize + TagSize + macSize
	refusalSize  = preambleSize + 1
)

// dialID is random for each Dialer. Replies echo it, so only someone who sees
// the client's datagrams can write one.
type dialID [dialIDSize]byte

func appendPreamble(b []byte, kind byte, dial dialID) []byte {
	b = append(b, kind)
	b = append(b, magic...)
	b = append(b, Version)
	return append(b, dial[:]...)
}

// parsePreamble rejects anything shorter than a refusal, so a refusal is never
// larger than what it answers.
func parsePreamble(datagram []byte) (dial dialID, ok bool) {
	if len(datagram) < refusalSize || string(datagram[1:versionAt]) != magic {
		return dial, false
	}
	return dialID(datagram[versionAt+1:]), true
}

// The refusals that [Dialer.Err] reports. Match them with errors.Is.
var (
	ErrVersion       = errors.New("protocol versions differ")
	ErrTicketExpired = errors.New("ticket has expired or predates the server's start")
	ErrTicketSpent   = errors.New("ticket has already been used")
	ErrTicketInvalid = errors.New("ticket is not valid for this server")
	ErrNoRoom        = errors.New("the ticket's room is not on this server")
	ErrFull          = errors.New("server is full")
)

// reason is a refusal's code on the wire.
type reason byte

const (
	reasonVersion reason = 1 + iota
	reasonExpired
	reasonSpent
	reasonInvalid
	reasonFull
	reasonNoRoom
)

// Drops counts discarded datagrams by cause.
type Drops struct {
	Malformed uint64 // wrong size or type
	Forged    uint64 // failed authentication, or for an unknown or closed connection
	Replayed  uint64 // seen before, or too old to tell
	Excess    uint64 // a hello that cannot be served yet; the client retries
	Refused   uint64 // answered with a refusal
}
