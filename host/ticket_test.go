package host_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

func TestTicketWorksOnceEvenAcrossARestart(t *testing.T) {
	t.Parallel()
	key := host.NewKey()
	s := serve(t, host.Options{Key: key})
	used, unused := mint(t, key, "ada", "table", patience), mint(t, key, "bob", "table", patience)
	c := s.dial(tickwire.DialOptions{Ticket: used})
	if c.PlayerID() != "ada" {
		t.Fatalf("the player is %q, want ada", c.PlayerID())
	}
	_, err := s.try(s.Addr(), tickwire.DialOptions{Ticket: used})
	wantDisconnect(t, err, tickwire.Refused, "already been used")
	s.play(c, 7)

	check(t, s.Close())
	s = serve(t, host.Options{Key: key})
	for _, old := range []string{used, unused} {
		_, err = s.try(s.Addr(), tickwire.DialOptions{Ticket: old})
		wantDisconnect(t, err, tickwire.Refused, "predates the server's start")
	}
	s.play(s.dial(tickwire.DialOptions{Ticket: mint(t, key, "ada", "table", patience)}), 7)
}

func TestBadTicketsAreRefused(t *testing.T) {
	t.Parallel()
	key := host.NewKey()
	s := serve(t, host.Options{Key: key})
	good := mint(t, key, "ada", "table", patience)
	mangled := func(at int) string {
		raw, err := base64.RawURLEncoding.DecodeString(good)
		check(t, err)
		raw[(at+len(raw))%len(raw)] ^= 0x10
		return base64.RawURLEncoding.EncodeToString(raw)
	}
	expired := mint(t, key, "ada", "table", time.Millisecond)
	time.Sleep(20 * time.Millisecond)
	for _, test := range []struct {
		name, ticket string
		reason       tickwire.Reason
		text         string
	}{
		{"none", "", tickwire.Refused, "only tickets from the game's backend"},
		{"expired", expired, tickwire.Refused, "expired"},
		{"foreign", mint(t, host.NewKey(), "ada", "table", patience), tickwire.Refused, "not valid for this server"},
		{"wrong room", mint(t, key, "ada", "cellar", patience), tickwire.Refused, "room is not on this server"},
		{"mangled claims", mangled(-20), tickwire.Refused, "not valid for this server"},
		{"mangled secret", mangled(40), tickwire.Refused, "not valid for this server"},
		{"other version", mangled(0), tickwire.Incompatible, "version"},
		{"cut short", good[:40], tickwire.Refused, "cut short"},
		{"not base64", "let me in!", tickwire.Refused, "not valid"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := dial(t, s.Game, s.Addr(), tickwire.DialOptions{Ticket: test.ticket})
			wantDisconnect(t, err, test.reason, test.text)
		})
	}
	if stats := s.Stats(); stats.Players != 0 || stats.Dropped.Refused < 4 {
		t.Errorf("got %+v, want no player and the four handshakes counted as refused", stats)
	}
	s.play(s.dial(tickwire.DialOptions{Ticket: good}), 7)
}

func TestAuthenticateNamesOrRefuses(t *testing.T) {
	t.Parallel()
	s := serve(t, host.Options{Authenticate: func(r *http.Request) (string, error) {
		switch r.Header.Get("Authorization") {
		case "Bearer sesame":
			return "ada", nil
		case "Bearer nameless":
			return "", nil
		}
		return "", errors.New("wrong password\n\x1b[2J")
	}})
	_, err := s.try(s.Addr(), tickwire.DialOptions{Token: "guess"})
	if wantDisconnect(t, err, tickwire.Refused, "wrong password"); strings.ContainsAny(err.Error(), "\n\x1b") {
		t.Errorf("the refusal %q has control characters", err)
	}
	_, err = s.try(s.Addr(), tickwire.DialOptions{Token: "nameless"})
	wantDisconnect(t, err, tickwire.Refused, "name is 1 to 128 bytes")

	first := s.dial(tickwire.DialOptions{Token: "sesame"})
	if first.PlayerID() != "ada" {
		t.Fatalf("the player is %q, want ada", first.PlayerID())
	}
	second := s.dial(tickwire.DialOptions{Token: "sesame"})
	wantDisconnect(t, awaitEnd(t, first), tickwire.Replaced, "")
	s.play(second, 7)
}

func TestKeyText(t *testing.T) {
	t.Parallel()
	key := host.NewKey()
	if parsed, err := host.ParseKey(key.Hex() + "\n"); err != nil || parsed != key {
		t.Errorf("the key did not survive its text: %v", err)
	}
	for _, bad := range []string{"", key.Hex()[2:], key.Hex() + "00", "zz" + key.Hex()[2:], strings.Repeat("0", 64)} {
		_, err := host.ParseKey(bad)
		wantError(t, err, "64 hexadecimal digits")
	}
	for _, verb := range []string{"%v", "%+v", "%#v"} {
		if one := fmt.Sprintf(verb, host.Options{Key: key}); one != fmt.Sprintf(verb, host.Options{Key: host.NewKey()}) {
			t.Errorf("%s shows the key: %s", verb, one)
		}
	}
	_, err := key.Ticket("ada", "table", time.Hour)
	wantError(t, err, "at most 5m")
}
