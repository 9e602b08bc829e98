package secure

import (
	"testing"
	"time"
)

func (r *rig) redeem(t Ticket, want Verdict) Guest {
	r.Helper()
	guest, verdict := r.gate.Redeem(r.now, []byte(t.String()))
	if verdict != want {
		r.Fatalf("the verdict is %d, want %d", verdict, want)
	}
	return guest
}

func TestATicketIsSpentOnceOverAllTransports(t *testing.T) {
	r := newRig(t)
	first, second, raced := r.mint(), r.mint(), r.mint()
	if guest := r.redeem(first, Admitted); guest != (Guest{Claims: testClaims}) {
		t.Errorf("got %+v", guest)
	}
	r.redeem(first, Verdict(reasonSpent))
	r.wantErr(r.dial(first), ErrTicketSpent)

	r.open(r.dial(second))
	r.redeem(second, Verdict(reasonSpent))

	d := r.dial(raced)
	r.redeem(raced, Admitted)
	r.toDialer(d, r.toGate(home, clientPacket(d, "late")).Reply)
	r.wantErr(d, ErrTicketSpent)
}

func TestRedeemRefusesBadTickets(t *testing.T) {
	r := newRig(t)
	copied, old := r.mint(), r.mint()
	copied.psk[0] ^= 1 // what someone who saw only the token would have to guess
	r.redeem(copied, Verdict(reasonInvalid))
	r.redeem(must(Mint(Key{9}, testClaims, r.wall(), testTTL, r.rand)), Verdict(reasonInvalid))
	for text, want := range map[string]reason{"": reasonInvalid, "?": reasonInvalid, "AQ": reasonInvalid, "Ag" + old.String()[2:]: reasonVersion} {
		if _, verdict := r.gate.Redeem(r.now, []byte(text)); verdict != Verdict(want) {
			t.Errorf("the verdict on %q is %d, want %d", text, verdict, want)
		}
	}
	r.advance(testTTL)
	r.redeem(old, Verdict(reasonExpired))
}

func TestGuestsCountAsSessionsAndHandshakes(t *testing.T) {
	r := newRig(t)
	r.restart(handshakeBurst + 1)
	for range handshakeBurst {
		r.redeem(r.mint(), Admitted)
	}
	waiting := r.mint()
	r.redeem(waiting, Later)
	r.advance(time.Second)
	r.redeem(waiting, Admitted)
	r.redeem(r.mint(), Verdict(reasonFull))
	r.wantErr(r.dial(r.mint()), ErrFull)
	r.gate.Release()
	r.connect()
}

func TestAPassWorksUntilItIsRevoked(t *testing.T) {
	r := newRig(t)
	pass := must(r.gate.Issue(testClaims))
	r.advance(24 * time.Hour)
	for range 2 {
		if s := r.open(r.dial(pass.Ticket)); s.Resumes != pass || s.Claims != testClaims {
			t.Errorf("got the session %+v", s)
		}
		if guest := r.redeem(pass.Ticket, Admitted); guest.Resumes != pass {
			t.Errorf("got the guest %+v", guest)
		}
	}
	r.redeem(pass.Ticket, Later)
	r.advance(pendingTimeout)
	r.redeem(pass.Ticket, Admitted)

	r.gate.Revoke(pass)
	r.redeem(pass.Ticket, Verdict(reasonExpired))
	r.wantErr(r.dial(pass.Ticket), ErrTicketExpired)
	if r.advance(pendingTimeout); r.gate.Passes()+len(r.gate.pending.byTicket)+len(r.gate.spent.by) != 0 {
		t.Error("the gate still remembers it")
	}
}

func TestAnEarlierAttemptWithAPassCannotDisplaceALaterOne(t *testing.T) {
	r := newRig(t)
	pass := must(r.gate.Issue(testClaims))
	earlier := r.dial(pass.Ticket)
	r.open(r.dial(pass.Ticket))
	if result := r.toGate(home, clientPacket(earlier, "delayed")); result.Session != nil {
		t.Error("it opened")
	}
}
