package secure

import (
	"net/netip"
	"testing"
	"time"
)

func (r *rig) wantAddr(s *Session, want netip.AddrPort) {
	r.Helper()
	if s.Addr() != want {
		r.Fatalf("Addr = %v, want %v", s.Addr(), want)
	}
}

// answerFor sends the shortest packet from a new address and returns the
// client's answer to the challenge.
func (r *rig) answerFor(d *Dialer, from netip.AddrPort) []byte {
	r.Helper()
	r.advance(challengeInterval)
	result := r.toGate(from, clientPacket(d, ""))
	answer := r.toDialer(d, result.Reply)
	if result.Session == nil || answer == nil {
		r.Fatalf("want a delivery and a challenge, got %+v", result)
	}
	return answer
}

func TestAddressMovesOnlyOnAnswerFromThere(t *testing.T) {
	r := newRig(t)
	d, s := r.connect()
	r.toGate(elsewhere, r.answerFor(d, away))
	r.toGate(home, r.answerFor(d, away))
	answer := r.answerFor(d, away)
	r.wantAddr(s, home)
	if result := r.toGate(away, answer); result.Session != nil {
		t.Fatal("the answer was delivered as data")
	}
	r.wantAddr(s, away)
	r.toGate(home, r.answerFor(d, home))
	r.wantAddr(s, home)
}

func TestReplayedForgedOrLatePacketsDrawNoChallenge(t *testing.T) {
	r := newRig(t)
	d, s := r.connect()
	late, newest := clientPacket(d, ""), clientPacket(d, "")
	r.toGate(home, newest)
	for i, datagram := range [][]byte{newest, flip(clientPacket(d, ""), 100), late} {
		if r.toGate(away, datagram).Reply != nil {
			t.Errorf("packet %d drew a challenge", i)
		}
	}
	r.wantAddr(s, home)
	r.wantDrops(r.gate.Drops(), Drops{Replayed: 1, Forged: 1})
}

func TestOldAnswerCannotMoveSessionBack(t *testing.T) {
	r := newRig(t)
	d, s := r.connect()
	used, delayed := r.answerFor(d, away), r.answerFor(d, away)
	r.toGate(away, used)
	r.toGate(elsewhere, r.answerFor(d, elsewhere))
	r.toGate(away, used)
	r.toGate(away, delayed)
	r.wantAddr(s, elsewhere)
}

func TestSlowAnswerSurvivesOtherChallenges(t *testing.T) {
	r := newRig(t)
	d, s := r.connect()
	slow := r.answerFor(d, away)
	for i := range 20 {
		r.answerFor(d, address(10+i))
	}
	r.toGate(away, slow)
	r.wantAddr(s, away)
}

func TestChallengesAreRateLimited(t *testing.T) {
	r := newRig(t)
	d, _ := r.connect()
	challenges := 0
	for i := range 1000 {
		if r.toGate(address(1+i), clientPacket(d, "")).Reply != nil {
			challenges++
		}
		r.advance(time.Millisecond)
	}
	if challenges != 10 {
		t.Fatalf("%d challenges in a second, want 10", challenges)
	}
}

func TestClientCannotGuessItsWayToAnAddress(t *testing.T) {
	r := newRig(t)
	d, s := r.connect()
	right := r.answerFor(d, away)
	for i := range maxWrongAnswers {
		r.toGate(away, d.channel.sealCopy(typePath, d.reply[:], ClientHeader, []byte{0, 0, 0, byte(i)}))
	}
	r.toGate(away, right)
	r.wantAddr(s, home)
}

func TestFirstPacketFromNewAddressOpensAtTheProvenOne(t *testing.T) {
	r := newRig(t)
	d := r.dial(r.mint())
	result := r.toGate(away, clientPacket(d, ""))
	r.wantAddr(result.Session, home)
	r.toGate(away, r.toDialer(d, result.Reply))
	r.wantAddr(result.Session, away)
}
