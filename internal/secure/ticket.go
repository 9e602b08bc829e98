package secure

import (
	"crypto/cipher"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// MaxName is the most bytes in a player's or a room's name.
	MaxName = 128
	// MaxTTL is the longest life of a ticket, and so the longest that a Gate
	// has to remember a spent one.
	MaxTTL = 5 * time.Minute
)

// Ticket layout.
//
//	ticket  version, server's public key, psk, token
//	token   version, id, sealed(issued, expiry, psk, player's length, player, room)
const (
	ticketIDSize  = 16
	ticketTokenAt = 1 + 2*keySize
	tokenHeader   = 1 + ticketIDSize
	grantNamesAt  = 8 + 8 + keySize + 1
	minToken      = tokenHeader + grantNamesAt + 1 + TagSize
	maxToken      = tokenHeader + grantNamesAt + 2*MaxName + TagSize
)

// Claims is what a ticket vouches for. Both names are valid UTF-8 of at most
// MaxName bytes, and Player is not empty.
type Claims struct{ Player, Room string }

func (c Claims) validate() error {
	if c.Player == "" {
		return errors.New("player name is empty")
	}
	return errors.Join(validateName("player", c.Player), validateName("room", c.Room))
}

func validateName(what, name string) error {
	if len(name) > MaxName {
		return fmt.Errorf("%s name is %d bytes; the limit is %d", what, len(name), MaxName)
	}
	if !utf8.ValidString(name) {
		return fmt.Errorf("%s name is not valid UTF-8", what)
	}
	return nil
}

// Ticket admits one client, once. It is a secret.
type Ticket struct {
	server, psk [keySize]byte
	token       string
}

// Mint issues a ticket that is good from now for ttl, at most MaxTTL.
func Mint(key Key, c Claims, now time.Time, ttl time.Duration, rand io.Reader) (Ticket, error) {
	if err := c.validate(); err != nil {
		return Ticket{}, err
	}
	if ttl <= 0 || ttl > MaxTTL {
		return Ticket{}, fmt.Errorf("ticket lifetime is %v; it must be positive and at most %v", ttl, MaxTTL)
	}
	keys, err := key.expand()
	if err != nil {
		return Ticket{}, err
	}
	g := grant{Claims: c, issued: now.UnixNano(), expiry: now.Add(ttl).UnixNano()}
	if err := fill(rand, g.id[:], g.psk[:]); err != nil {
		return Ticket{}, err
	}
	return keys.ticket(g), nil
}

// String returns the ticket as URL-safe text, secret included.
func (t Ticket) String() string {
	return base64.RawURLEncoding.EncodeToString(slices.Concat([]byte{Version}, t.server[:], t.psk[:], []byte(t.token)))
}

// ParseTicket reads what [Ticket.String] wrote, ignoring surrounding white
// space, and a dot and all after it. Its errors match ErrTicketInvalid or ErrVersion.
func ParseTicket(s string) (Ticket, error) {
	s, _, _ = strings.Cut(strings.TrimSpace(s), ".")
	if limit := base64.RawURLEncoding.EncodedLen(ticketTokenAt + maxToken); len(s) > limit {
		return Ticket{}, fmt.Errorf("%w: it is longer than %d characters", ErrTicketInvalid, limit)
	}
	b, err := base64.RawURLEncoding.Strict().DecodeString(s)
	switch {
	case err != nil:
		return Ticket{}, fmt.Errorf("%w: %w", ErrTicketInvalid, err)
	case len(b) < ticketTokenAt+minToken:
		return Ticket{}, fmt.Errorf("%w: it is empty or cut short", ErrTicketInvalid)
	case b[0] != Version:
		return Ticket{}, fmt.Errorf("%w: the ticket is version %d, this client version %d", ErrVersion, b[0], Version)
	}
	return Ticket{server: [keySize]byte(b[1:]), psk: [keySize]byte(b[1+keySize:]), token: string(b[ticketTokenAt:])}, nil
}

type ticketID [ticketIDSize]byte

// grant is the content of a token.
type grant struct {
	Claims
	id             ticketID
	issued, expiry int64 // Unix nanoseconds
	psk            [keySize]byte
}

// tokenCipher has a key for each token, so its nonce can be zero and a Key can
// seal any number of tokens on any number of machines.
func (k serverKeys) tokenCipher(id ticketID) cipher.AEAD {
	return newAEAD(derive(k.tickets, id[:], "tickwire 1 token"))
}

func (k serverKeys) ticket(g grant) Ticket {
	plain := binary.BigEndian.AppendUint64(nil, uint64(g.issued))
	plain = binary.BigEndian.AppendUint64(plain, uint64(g.expiry))
	plain = slices.Concat(plain, g.psk[:], []byte{byte(len(g.Player))}, []byte(g.Player+g.Room))
	header := append([]byte{Version}, g.id[:]...)
	sealed := k.tokenCipher(g.id).Seal(nil, make([]byte, nonceSize), plain, header)
	return Ticket{server: [keySize]byte(k.static.PublicKey().Bytes()), psk: g.psk, token: string(header) + string(sealed)}
}

// openToken takes at least minToken bytes. It checks all that Mint does,
// because other backends mint too.
func (k serverKeys) openToken(token []byte) (grant, bool) {
	g := grant{id: ticketID(token[1:])}
	plain, err := k.tokenCipher(g.id).Open(nil, make([]byte, nonceSize), token[tokenHeader:], token[:tokenHeader])
	if err != nil || token[0] != Version {
		return grant{}, false
	}
	g.issued = int64(binary.BigEndian.Uint64(plain))
	g.expiry = int64(binary.BigEndian.Uint64(plain[8:]))
	g.psk = [keySize]byte(plain[16:])
	names, split := string(plain[grantNamesAt:]), int(plain[grantNamesAt-1])
	if split > len(names) {
		return grant{}, false
	}
	g.Claims = Claims{Player: names[:split], Room: names[split:]}
	return g, g.validate() == nil && g.issued < g.expiry && uint64(g.expiry-g.issued) <= uint64(MaxTTL)
}
