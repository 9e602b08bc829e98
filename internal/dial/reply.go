package dial

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/driver"
)

// maxReply bounds an answer over HTTP.
const maxReply = 16 << 10

// joinReply is what /join answers.
type joinReply struct {
	Ticket, Error string
	Reason        int
}

func (r joinReply) refusal() error {
	const full, incompatible = 6, 8 // as on the wire
	return driver.Failure{Kind: map[int]error{full: driver.ErrFull, incompatible: driver.ErrIncompatible}[r.Reason], Detail: r.Error}
}

// offer is what /transports answers.
type offer struct {
	UDP          string
	WebTransport struct {
		URL    string
		Hashes []string
	}
}

// decodeHashes leaves a malformed hash as one that matches nothing.
func decodeHashes(texts []string) (hashes [][]byte) {
	for _, text := range texts {
		hash, _ := hex.DecodeString(text)
		hashes = append(hashes, hash)
	}
	return hashes
}

func notAServer(url string, status int, lack string) error {
	const badRequest = 400
	if status == badRequest && strings.HasPrefix(url, "http:") {
		return fmt.Errorf("%s answered with status %d and %s; if the server has a certificate, dial its https URL", url, status, lack)
	}
	return fmt.Errorf("%s answered with status %d and %s; is it a tickwire server?", url, status, lack)
}
