// Package storekey checks the keys of a store, so that every store refuses the same ones.
package storekey

import (
	"fmt"
	"strings"
)

const (
	maxKey  = 512
	maxPart = 200
	rule    = "it takes up to 512 bytes, in parts of 1 to 200 lower-case letters, digits, '-' and '_', joined by '/'"
)

// Check says what is wrong with a key.
func Check(key string) error {
	if !Valid(key) {
		return fmt.Errorf("bad key %.80q: %s", key, rule)
	}
	return nil
}

// CheckPrefix says what is wrong with the prefix of a listing.
func CheckPrefix(prefix string) error {
	if parts, ends := strings.CutSuffix(prefix, "/"); !ends || !Valid(parts) {
		return fmt.Errorf("bad prefix %.80q: %s, and ends with '/'", prefix, rule)
	}
	return nil
}

// Valid says whether a string is a key.
func Valid(key string) bool {
	for part := range strings.SplitSeq(key, "/") {
		if part == "" || len(part) > maxPart || strings.ContainsFunc(part, foreign) {
			return false
		}
	}
	return len(key) <= maxKey
}

func foreign(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_'
}
