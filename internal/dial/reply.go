package dial

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"

	"github.com/tickwire/tickwire/internal/driver"
)

// joinReply is what /join and /rejoin answer.
type joinReply struct {
	Ticket, Room, Code, Server string
	Others                     []string
	Error                      string
	Reason                     int

	status, rank int
	// base is the node that was asked.
	base string
	// remote is the address that answered.
	remote string //nolint:unused,nolintlint // a browser does not tell
}

// The ranks of an answer to /rejoin, from the least use to the most.
const (
	silent = iota
	busy
	refused
	granted
)

func rankOf(r *joinReply) int {
	const unavailable = 503
	switch {
	case r.Error != "" && r.status == unavailable:
		return busy
	case r.Error != "":
		return refused
	case r.Ticket != "":
		return granted
	}
	return silent // a proxy's page of error is no node's answer
}

// Refusal is the Kind of a [driver.Failure] that a server has given over HTTP: a reason, as on the wire.
type Refusal uint8

func (Refusal) Error() string { return "refused" }

//go:noinline
func (r *joinReply) refusal() error {
	const plain = 7
	reason := Refusal(plain)
	if r.Reason > 0 && r.Reason <= math.MaxUint8 {
		reason = Refusal(r.Reason)
	}
	return driver.Failure{Kind: reason, Detail: r.Error}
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
	if url = redacted(url); status == badRequest && strings.HasPrefix(url, "http:") {
		return fmt.Errorf("%s answered with status %d and %s; if the server has a certificate, dial its https URL", url, status, lack)
	}
	return fmt.Errorf("%s answered with status %d and %s; is it a tickwire server?", url, status, lack)
}
