package secure

import (
	"encoding/base64"
	"errors"
	"net/url"
	"strings"
	"testing"
	"time"
)

func TestTicketTextCarriesClaims(t *testing.T) {
	r := newRig(t)
	for _, claims := range []Claims{{Player: "a"}, {"åda", "広場"}, {strings.Repeat("p", MaxName), strings.Repeat("r", MaxName)}} {
		text := must(Mint(testKey, claims, r.wall(), MaxTTL, r.rand)).String()
		if url.QueryEscape(text) != text {
			t.Errorf("%q is not URL-safe", text)
		}
		if got := r.open(r.dial(must(ParseTicket(" \t" + text + "\r\n")))).Claims; got != claims {
			t.Errorf("claims = %+v, want %+v", got, claims)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	mint := func(key Key, c Claims, ttl time.Duration) error {
		_, err := Mint(key, c, testStart, ttl, seeded(1))
		return err
	}
	gate := func(c GateConfig) error { _, err := NewGate(c); return err }
	_, noTicket := NewDialer(Ticket{}, seeded(1))
	_, dry := NewDialer(newRig(t).mint(), strings.NewReader(strings.Repeat("x", 30)))
	long := strings.Repeat("x", MaxName+1)
	for want, err := range map[string]error{
		"player name is empty":     mint(testKey, Claims{}, testTTL),
		"player name is 129 bytes": mint(testKey, Claims{Player: long}, testTTL),
		"room name is 129 bytes":   mint(testKey, Claims{"a", long}, testTTL),
		"not valid UTF-8":          mint(testKey, Claims{Player: "\xff"}, testTTL),
		"lifetime is 0s":           mint(testKey, testClaims, 0),
		"at most 5m0s":             mint(testKey, testClaims, MaxTTL+1),
		"all zeros":                mint(Key{}, testClaims, testTTL),
		"no clock":                 gate(GateConfig{Key: testKey, Rand: seeded(1)}),
		"no source of randomness":  gate(GateConfig{Key: testKey, Clock: time.Now}),
		"must not be negative":     gate(GateConfig{Key: testKey, Rand: seeded(1), Clock: time.Now, MaxSessions: -1}),
		"it is empty":              noTicket,
		"read random bytes":        dry,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q in it", err, want)
		}
	}
}

func TestParseTicketRejectsDamagedText(t *testing.T) {
	text := newRig(t).mint().String()
	for bad, want := range map[string]error{
		"":                      ErrTicketInvalid,
		text[:80]:               ErrTicketInvalid,
		`"` + text + `"`:        ErrTicketInvalid,
		strings.Repeat(text, 9): ErrTicketInvalid,
		"B" + text[1:]:          ErrVersion,
	} {
		if _, err := ParseTicket(bad); !errors.Is(err, want) {
			t.Errorf("ParseTicket(%.20q) = %v, want %v", bad, err, want)
		}
	}
}

func TestAlteredTicketIsRefusedAsInvalid(t *testing.T) {
	r := newRig(t)
	raw := must(base64.RawURLEncoding.DecodeString(r.mint().String()))
	for i := 1; i < len(raw); i++ {
		r.restart(0)
		r.wantErr(r.dial(must(ParseTicket(base64.RawURLEncoding.EncodeToString(flip(raw, 8*i))))), ErrTicketInvalid)
	}
	r.wantErr(r.dial(must(Mint(Key{9}, testClaims, r.wall(), testTTL, r.rand))), ErrTicketInvalid)
	r.wantNoState()
}

func TestForeignBackendIsHeldToMintsRules(t *testing.T) {
	r := newRig(t)
	now := r.wall().UnixNano()
	for _, g := range []grant{
		{Claims: Claims{Room: "no player"}, issued: now, expiry: now + 1},
		{Claims: Claims{Player: "\xff"}, issued: now, expiry: now + 1},
		{Claims: testClaims, issued: now, expiry: now + int64(MaxTTL) + 1},
		{Claims: testClaims, issued: now + 2, expiry: now + 1},
	} {
		r.wantErr(r.dial(r.gate.keys.ticket(g)), ErrTicketInvalid)
	}
}

func TestTicketExpires(t *testing.T) {
	r := newRig(t)
	inTime, late := r.mint(), r.mint()
	r.advance(testTTL - 1)
	d := r.dial(inTime)
	r.advance(1)
	r.wantErr(r.dial(late), ErrTicketExpired)
	r.open(d)
}

func TestTicketIsSpentOnlyByCompleting(t *testing.T) {
	r := newRig(t)
	ticket := r.mint()
	r.dial(ticket)
	r.gate.Close(r.open(r.dial(ticket)))
	r.wantErr(r.dial(ticket), ErrTicketSpent)
	r.advance(testTTL)
	r.wantNoState()
	r.wantErr(r.dial(ticket), ErrTicketExpired)
}

func TestOneOfTwoRacingHandshakesOpens(t *testing.T) {
	for name, pause := range map[string]time.Duration{"at once": 0, "after the ticket is forgotten": 2 * time.Second} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			ticket := r.mint()
			r.advance(testTTL - time.Second)
			loser, winner := r.dial(ticket), r.dial(ticket)
			r.open(winner)
			r.advance(pause)
			r.toGate(home, clientPacket(loser, "")) // this refusal is lost
			result := r.toGate(home, clientPacket(loser, ""))
			if result.Session != nil {
				t.Fatal("both opened")
			}
			r.toDialer(loser, result.Reply)
			r.wantErr(loser, ErrTicketSpent)
			r.advance(pendingTimeout)
			if len(r.gate.sessions) != 1 || r.toGate(home, clientPacket(winner, "")).Session == nil {
				t.Fatal("want the winner's session alone")
			}
		})
	}
}

func TestRestartDoesNotReviveTickets(t *testing.T) {
	r := newRig(t)
	ticket := r.mint()
	r.open(r.dial(ticket))
	r.advance(1)
	r.restart(0)
	r.wantErr(r.dial(ticket), ErrTicketExpired)
	r.connect()
}

func TestClockSetBackDoesNotReviveTickets(t *testing.T) {
	r := newRig(t)
	ticket := r.mint()
	r.open(r.dial(ticket))
	r.advance(testTTL)
	r.skew = -testTTL / 2
	r.wantErr(r.dial(ticket), ErrTicketExpired)
	r.connect()
}

func TestTicketFromFastClockWaitsUntilIssued(t *testing.T) {
	r := newRig(t)
	r.wantErr(r.dial(must(Mint(testKey, testClaims, r.wall().Add(maxClockSkew+1), testTTL, r.rand))), ErrTicketInvalid)
	d := r.dial(must(Mint(testKey, testClaims, r.wall().Add(time.Second), testTTL, r.rand)))
	if d.Ready() || d.Err() != nil {
		t.Fatalf("Ready = %v, Err = %v before the time of issue", d.Ready(), d.Err())
	}
	r.advance(time.Second)
	r.toDialer(d, r.toGate(home, d.Handshake(r.now)).Reply)
	r.open(d)
}

func TestSpentSetOverflowRevivesNothing(t *testing.T) {
	r := newRig(t)
	ticket := r.mint()
	r.open(r.dial(ticket))
	for i := range maxSpent {
		r.gate.spent.add(ticketID{byte(i), byte(i >> 8), byte(i >> 16)}, dialID{}, r.wall().Add(testTTL).UnixNano())
	}
	if n := len(r.gate.spent.by); n != maxSpent {
		t.Fatalf("%d spent tickets, want %d", n, maxSpent)
	}
	r.wantErr(r.dial(ticket), ErrTicketExpired)
	r.advance(testTTL)
	if n := maxSpent - len(r.gate.spent.by); n != maxExpirePerCall {
		t.Fatalf("one Expire forgot %d tickets, want %d", n, maxExpirePerCall)
	}
}
