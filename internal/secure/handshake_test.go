package secure

import (
	"bytes"
	"strings"
	"testing"
	"time"
)

func TestUnprovenAddressCostsNoState(t *testing.T) {
	r := newRig(t)
	hello := r.provenHello(r.dialer(r.mint()), home)
	for i := 1; i < 1000; i++ {
		if reply := r.toGate(address(i), hello).Reply; reply[0] != kindCookie {
			t.Fatalf("another address's cookie was answered with %#x", reply[0])
		}
	}
	r.wantNoState()
}

func TestCookieExpiresAndIsReplaced(t *testing.T) {
	r := newRig(t)
	ticket := r.mint()
	d := r.dialer(ticket)
	r.provenHello(d, home)
	other := r.provenHello(r.dialer(ticket), home)
	r.advance(2*cookieEpoch - 1)
	if r.toGate(home, other).Reply[0] != kindWelcome {
		t.Fatal("cookie expired early")
	}
	r.advance(1)
	reply := r.toGate(home, d.Handshake(r.now)).Reply
	if reply[0] != kindCookie {
		t.Fatal("stale cookie was accepted")
	}
	if r.toDialer(d, reply) != nil {
		t.Fatal("a second cookie was answered at once")
	}
	r.advance(maxRetry)
	r.toDialer(d, r.toGate(home, d.Handshake(r.now)).Reply)
	r.open(d)
}

func TestTokenCopiedOffTheWireIsUseless(t *testing.T) {
	r := newRig(t)
	ticket := r.mint()
	hello := bytes.Clone(r.dialer(ticket).Handshake(0))
	r.wantErr(r.dial(Ticket{server: ticket.server, token: string(helloToken(hello))}), ErrTicketInvalid)

	copy(hello[preambleSize:], r.toGate(away, hello).Reply[preambleSize:])
	if reply := r.toGate(away, hello).Reply; reply[0] != kindRefusal {
		t.Fatalf("a whole hello with the copier's cookie was answered with %#x", reply[0])
	}
	r.wantNoState()
	if r.gate.bucket != (bucket{}) {
		t.Fatal("the copier used up handshake work")
	}
	r.open(r.dial(ticket))
}

func TestRepeatedHelloIsHarmless(t *testing.T) {
	r := newRig(t)
	d := r.dialer(r.mint())
	hello := r.provenHello(d, home)
	welcome := r.toGate(home, hello).Reply
	for range 2 * handshakeBurst {
		if !bytes.Equal(r.toGate(home, hello).Reply, welcome) {
			t.Fatal("the welcome changed")
		}
	}
	r.toDialer(d, welcome)
	r.open(d)
	r.toDialer(d, welcome)
	if r.toGate(home, hello).Reply != nil || r.toGate(home, clientPacket(d, "")).Session == nil {
		t.Fatal("a late hello or welcome disturbed the session")
	}
	r.wantDrops(r.gate.Drops(), Drops{Replayed: 1})
	r.wantDrops(d.Drops(), Drops{Replayed: 1})
}

func TestRestartYieldsFreshKeys(t *testing.T) {
	r := newRig(t)
	ticket := r.mint()
	var packets [2][]byte
	for i := range packets {
		r.restart(0)
		d := must(NewDialer(ticket, seeded(2))) // the very same hello
		r.toDialer(d, r.toGate(home, r.provenHello(d, home)).Reply)
		packets[i] = serverPacket(r.open(d), "same")
	}
	if bytes.Equal(packets[0], packets[1]) {
		t.Fatal("key and nonce were reused")
	}
}

func TestOtherVersionIsToldSo(t *testing.T) {
	r := newRig(t)
	d := r.dialer(r.mint())
	hello := bytes.Clone(d.Handshake(0))[:refusalSize]
	hello[versionAt] = 2
	refusal := r.toGate(home, hello).Reply
	refusal[versionAt] = 7
	r.toDialer(d, refusal)
	r.wantErr(d, ErrVersion)
	if !strings.Contains(d.Err().Error(), "version 7") || d.Handshake(time.Hour) != nil {
		t.Fatalf("want the server's version named and no more hellos; Err = %v", d.Err())
	}
}

func TestFullServerRefusesWithoutSpending(t *testing.T) {
	r := newRig(t)
	r.restart(2)
	_, s := r.connect()
	r.dial(r.mint())
	ticket := r.mint()
	r.wantErr(r.dial(ticket), ErrFull)
	r.gate.Close(s)
	r.open(r.dial(ticket))
}

func TestBlindForgerCannotEndHandshake(t *testing.T) {
	r := newRig(t)
	d := r.dialer(r.mint())
	welcome := r.toGate(home, r.provenHello(d, home)).Reply
	for why := reasonVersion; why <= reasonFull; why++ {
		r.toDialer(d, append(appendPreamble(nil, kindRefusal, dialID{}), byte(why)))
	}
	r.wantDrops(d.Drops(), Drops{Forged: 5})
	r.toDialer(d, welcome)
	r.wantErr(d, nil)
	r.open(d)
}

func TestForgedWelcomeDoesNotSpoilTheRealOne(t *testing.T) {
	r := newRig(t)
	d := r.dialer(r.mint())
	welcome := r.toGate(home, r.provenHello(d, home)).Reply
	lowOrder := bytes.Clone(welcome)
	clear(lowOrder[preambleSize:][:keySize])
	r.toDialer(d, lowOrder)
	for bit := range 8 * len(welcome) {
		if r.toDialer(d, flip(welcome, bit)); d.Ready() {
			t.Fatalf("accepted with bit %d flipped", bit)
		}
	}
	r.toDialer(d, welcome)
	r.open(d)
}

func TestStaleRefusalAfterWelcomeIsIgnored(t *testing.T) {
	r := newRig(t)
	d := r.dial(r.mint())
	r.toDialer(d, r.gate.refuse(d.dial, reasonFull))
	r.wantErr(d, nil)
}

func TestRepliesAreNeverAnswered(t *testing.T) {
	r := newRig(t)
	d := r.dialer(r.mint())
	cookie := r.toGate(home, d.Handshake(0)).Reply
	welcome := r.toGate(home, r.toDialer(d, cookie)).Reply
	for _, reply := range [][]byte{cookie, welcome, append(appendPreamble(nil, kindRefusal, d.dial), 1)} {
		if r.toGate(home, reply).Reply != nil {
			t.Errorf("kind %#x would bounce between two servers", reply[0])
		}
	}
	r.wantDrops(r.gate.Drops(), Drops{Malformed: 3})
}

func TestAbandonedHandshakeExpires(t *testing.T) {
	r := newRig(t)
	d := r.dial(r.mint())
	r.now += pendingTimeout
	r.toDialer(d, r.toGate(home, clientPacket(d, "")).Reply)
	r.wantErr(d, ErrTicketExpired)
	r.advance(0)
	r.wantNoState()
}

func TestOneTicketCannotDrainTheBucket(t *testing.T) {
	r := newRig(t)
	good, wrongServer := r.mint(), r.mint()
	wrongServer.server[0] ^= 1
	for range handshakeBurst {
		r.dial(good)
		r.dial(wrongServer)
	}
	r.wantDrops(r.gate.Drops(), Drops{Refused: maxPendingPerTicket, Excess: 2 * (handshakeBurst - maxPendingPerTicket)})
	r.connect()
}

func TestPendingHandshakesAreBounded(t *testing.T) {
	r := newRig(t)
	for i := range maxPending {
		r.gate.pending.add(&attempt{ticket: ticketID{byte(i), byte(i >> 8)}})
	}
	r.dial(r.mint())
	r.wantDrops(r.gate.Drops(), Drops{Excess: 1})
	r.advance(0)
	r.connect()
}

func TestFailedRandomnessLetsClientRetry(t *testing.T) {
	r := newRig(t)
	r.gate.rand = strings.NewReader("four")
	d := r.dial(r.mint())
	r.wantNoState()
	r.gate.rand = r.rand
	r.advance(maxRetry)
	r.toDialer(d, r.toGate(home, d.Handshake(r.now)).Reply)
	r.open(d)
}

func TestCollidingConnectionIDsStayApart(t *testing.T) {
	r := newRig(t)
	r.gate.rand = seeded(2)
	first, s := r.connect()
	r.gate.rand = seeded(2)
	r.connect()
	if r.toGate(home, clientPacket(first, "")).Session != s {
		t.Fatal("the second session displaced the first")
	}
	r.gate.Close(s)
	r.gate.rand = seeded(2)
	heir, _ := r.connect()
	r.gate.Close(s)
	if r.toGate(home, clientPacket(heir, "")).Session == nil {
		t.Fatal("closing twice removed the id's new owner")
	}
}

func TestRetriesBackOffWithJitter(t *testing.T) {
	r := newRig(t)
	d := r.dialer(r.mint())
	d.Handshake(0)
	var gaps []time.Duration
	for now, last := time.Duration(0), time.Duration(0); now < 10*time.Second; now += time.Millisecond {
		if d.Handshake(now) != nil {
			gaps, last = append(gaps, now-last), now
		}
	}
	if gaps[0] < 80*time.Millisecond || gaps[0] > 120*time.Millisecond || gaps[10] == gaps[11] {
		t.Errorf("gaps = %v", gaps)
	}
	for _, gap := range gaps[8:] {
		if gap < 400*time.Millisecond || gap > 600*time.Millisecond {
			t.Errorf("late gap = %v, want about 500ms", gap)
		}
	}
}
