package schema

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/foreign/ryzomschema"
)

// CheckDigests compares the two digests that a server announced with a client's files, by the stock
// client's rule: both match the files as they are, or both match them without any 0x0D byte.
// The error names each file that differs, with both of its digests. A nil file is not compared.
func CheckDigests(s *Messages, d *Database, messagesMD5, databaseMD5 [16]byte) error {
	type pair struct {
		ours   *ryzomschema.File
		theirs [16]byte
	}
	var pairs []pair
	if s != nil {
		pairs = append(pairs, pair{&s.tree.File, messagesMD5})
	}
	if d != nil {
		pairs = append(pairs, pair{&d.tree.File, databaseMD5})
	}
	var changed, lineEnds []string
	matchStripped := true
	for _, p := range pairs {
		matchStripped = matchStripped && p.theirs == p.ours.DigestLF
		if p.theirs == p.ours.Digest {
			continue
		}
		report := fmt.Sprintf("%s has the MD5 %x, and the server's has %x", p.ours.Name, p.ours.Digest, p.theirs)
		switch p.theirs {
		case p.ours.DigestLF:
			lineEnds = append(lineEnds, report+" (the same text, but the server's lines end in LF)")
		case p.ours.DigestCRLF:
			changed = append(changed, report+" (the same text, but the server's lines end in CRLF)")
		default:
			changed = append(changed, report)
		}
	}
	if len(changed) == 0 {
		// A file that would pass without its 0x0D bytes is to blame only if nothing else is.
		changed = lineEnds
	}
	if matchStripped || len(changed) == 0 {
		return nil
	}
	return errors.New(strings.Join(changed, "; "))
}
