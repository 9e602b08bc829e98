package host

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode"
)

// ticketLifetime covers a slow handshake. A seat is reserved for as long.
const ticketLifetime = 20 * time.Second

// minGuestToken keeps a guest's identity from being guessed.
const minGuestToken = 16

// admitGuest names a guest by a token that they have made up, or else at random.
func admitGuest(r *http.Request) (string, error) {
	token, brought := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !brought {
		token = rand.Text()
	} else if len(token) < minGuestToken {
		return "", fmt.Errorf("a guest's token must be random, and at least %d characters", minGuestToken)
	}
	sum := sha256.Sum256([]byte("tickwire 1 guest " + token))
	return "guest-" + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:20]), nil
}

// codeLetters leaves out those that are mistaken for each other.
const codeLetters, codeLength = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ", 8

func newCode() string {
	code := make([]byte, codeLength)
	_, _ = rand.Read(code) // it never fails
	for i, b := range code {
		code[i] = codeLetters[int(b)%len(codeLetters)]
	}
	return string(code)
}

// plainCode undoes what people do to a code as they pass it on.
func plainCode(typed string) string {
	return strings.Join(strings.FieldsFunc(strings.ToUpper(typed), func(r rune) bool { return r == '-' || unicode.IsSpace(r) }), "")
}
