package host

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/seats"
	"github.com/tickwire/tickwire/internal/secure"
)

// Key is a server's secret. Whoever has it can mint tickets for that server.
// Give each server its own: a ticket works once on every server that shares one.
type Key struct{ secret [32]byte }

// NewKey returns a random key.
func NewKey() (k Key) {
	_, _ = rand.Read(k.secret[:]) // it never fails
	return k
}

// ParseKey reads a key from 64 hexadecimal digits, such as `openssl rand -hex 32` prints.
func ParseKey(text string) (k Key, err error) {
	secret, err := hex.DecodeString(strings.TrimSpace(text))
	if copy(k.secret[:], secret); err != nil || len(secret) != len(k.secret) || k == (Key{}) {
		return Key{}, errors.New("a key is 64 hexadecimal digits, not all zero")
	}
	return k, nil
}

// Hex returns the key as ParseKey reads it.
func (k Key) Hex() string { return hex.EncodeToString(k.secret[:]) }

// String hides the key, so that logging it does no harm.
func (k Key) String() string { return "host.Key(secret)" }

// GoString hides the key from %#v too.
func (k Key) GoString() string { return k.String() }

// Ticket mints a ticket that lets one player into a room once, within a
// lifetime of at most five minutes. It must reach the player privately, and is
// not accepted by a server that started after it was minted.
func (k Key) Ticket(player, room string, lifetime time.Duration) (string, error) {
	if seats.IsBot(player) {
		return "", checkPlayer(player)
	}
	ticket, err := secure.Mint(secure.Key(k.secret), secure.Claims{Player: player, Room: room}, time.Now(), lifetime, rand.Reader)
	if err != nil {
		return "", err
	}
	return ticket.String(), nil
}
