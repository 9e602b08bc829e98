// Package proof lets a player show any node of a cluster which seat they had.
package proof

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strings"
)

const version, macSize = 1, 16

// Seat is what a proof vouches for. It is signed and not hidden.
type Seat struct {
	// Each has under 256 bytes.
	Player, Room, Node, Run string
	// Build stands for the game and its version.
	Build     string
	Spectator bool
}

func (s *Seat) texts() [5]*string { return [...]*string{&s.Player, &s.Room, &s.Node, &s.Run, &s.Build} }

// Build returns a short name for a version of a game.
func Build(game, version string) string {
	sum := sha256.Sum256([]byte(game + "\x00" + version))
	return base64.RawURLEncoding.EncodeToString(sum[:6])
}

// Sign returns a proof as URL-safe text.
func Sign(secret []byte, seat Seat) string {
	data := []byte{version, 0}
	if seat.Spectator {
		data[1] = 1
	}
	for _, text := range seat.texts() {
		data = append(append(data, byte(len(*text))), *text...)
	}
	return base64.RawURLEncoding.EncodeToString(append(data, mac(secret, data)...))
}

// Check reads the proof after the dot in a pass.
func Check(secret []byte, pass string) (seat Seat, ok bool) {
	_, text, _ := strings.Cut(pass, ".")
	data, err := base64.RawURLEncoding.DecodeString(text)
	end := len(data) - macSize
	if err != nil || end < 2 || !hmac.Equal(data[end:], mac(secret, data[:end])) || data[0] != version {
		return seat, false
	}
	seat.Spectator, data = data[1] == 1, data[2:end]
	for _, text := range seat.texts() {
		if len(data) == 0 || len(data) <= int(data[0]) {
			return Seat{}, false
		}
		*text, data = string(data[1:1+int(data[0])]), data[1+int(data[0]):]
	}
	return seat, true
}

func mac(secret, data []byte) []byte {
	h := hmac.New(sha256.New, secret)
	h.Write(data)
	return h.Sum(nil)[:macSize]
}
