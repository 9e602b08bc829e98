package ryzom

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/internal/conn"
)

func TestACookieAdmitsItsUserOnce(t *testing.T) {
	r := newRig(t, Options{})
	cookie := r.cookie(7)
	if cookie == r.cookie(7) {
		t.Fatal("two cookies are the same")
	}
	first := r.dial("127.0.0.1", cookie)
	r.step(8)
	replay, otherUser, none := r.dial("127.0.0.1", cookie), r.dial("127.0.0.1", r.cookie(8)[:18]+"00000009"), r.dial("127.0.0.1", "")
	r.step(110)
	for _, p := range []*player{replay, otherUser, none} {
		if !errors.Is(p.Err(), ErrNoAnswer) {
			t.Errorf("%v is in %v", p.addr, p.State())
		}
	}
	peers := r.Peers()
	if len(peers) != 1 || peers[0].User() != 7 || peers[0].Language() != "fr" || peers[0].Addr() != first.addr || first.Err() != nil {
		t.Errorf("%d peers, and the first has %v", len(peers), first.Err())
	}
	if n := r.Stats().BadCookies; n != 3*26 {
		t.Errorf("counted %d bad cookies", n)
	}
}

func TestCookiesExpireAndAreBounded(t *testing.T) {
	r := newRig(t, Options{MaxCookies: 2})
	old := r.cookie(1)
	r.time += time.Minute
	young := r.cookie(2)
	if _, err := r.IssueCookie(3); !errors.Is(err, ErrLimit) || r.Stats().CookiesRefused != 1 {
		t.Errorf("got %v", err)
	}
	r.time += 14 * time.Minute
	late, punctual := r.dial("127.0.0.1", old), r.dial("127.0.0.1", young)
	if r.step(8); late.State() != conn.Login || punctual.State() != conn.Connected {
		t.Errorf("the late one is in %v, and the other in %v", late.State(), punctual.State())
	}
	r.cookie(3)
	r.cookie(4) // in the place of the one that expired
}

func TestASecondLoginKicksTheFirstAndThenGetsIn(t *testing.T) {
	var story []string
	r := newRig(t, Options{
		OnJoin: func(p *Peer) { story = append(story, fmt.Sprint("join ", p.Addr().Port())) },
		OnLeave: func(p *Peer, reason error) {
			story = append(story, fmt.Sprint("leave ", p.Addr().Port(), ": ", reason))
		},
	})
	first := r.dial("127.0.0.1", r.cookie(7))
	r.step(8)
	second := r.dial("127.0.0.1", r.cookie(7))
	r.step(16)
	want := "[join 1 leave 1: the server kicked the client: the user logged in again join 2]"
	if fmt.Sprint(story) != want || !errors.Is(first.Err(), ErrKicked) || second.State() != conn.Connected {
		t.Errorf("%v; the first has %v, and the second is in %v", story, first.Err(), second.State())
	}
}

func TestAnyCookieGivesGuestsIdsThatAreFree(t *testing.T) {
	r := newRig(t, Options{AnyCookie: true})
	r.dial("127.0.0.1", fmt.Sprintf("00000000|00000000|%08X", firstGuest+1))
	r.join()
	r.join()
	var users []uint32
	for _, p := range r.Peers() {
		users = append(users, p.User()-firstGuest)
	}
	if fmt.Sprint(users) != "[1 0 2]" {
		t.Errorf("got %v", users)
	}
}

func TestLimitsOnLogins(t *testing.T) {
	for name, c := range map[string]struct {
		options Options
		ips     []string
		want    int
	}{
		"MaxPeers":      {Options{MaxPeers: 2}, []string{"192.0.2.1", "192.0.2.2", "192.0.2.3"}, 2},
		"one address":   {Options{MaxPerAddress: 1}, []string{"192.0.2.1", "192.0.2.1", "192.0.2.2"}, 2},
		"one /64":       {Options{MaxPerAddress: 1}, []string{"2001:db8::1", "2001:db8::2", "2001:db8:1::1"}, 2},
		"loopback":      {Options{MaxPerAddress: 1}, []string{"127.0.0.1", "127.0.0.1"}, 2},
		"taken in turn": {Options{MaxPending: 1}, []string{"192.0.2.1", "192.0.2.2", "192.0.2.3"}, 3},
	} {
		c.options.AnyCookie = true
		r := newRig(t, c.options)
		for _, ip := range c.ips {
			r.dial(ip, "")
		}
		r.step(20)
		if s := r.Stats(); s.Peers != c.want || s.Pending != 0 || (s.LoginsRefused == 0) != (name == "loopback") {
			t.Errorf("%s: %+v", name, s)
		}
	}
}

func TestALoginThatNeverAnswersCostsLittle(t *testing.T) {
	r := newRig(t, Options{
		AnyCookie: true, Timeout: 10 * time.Minute,
		OnJoin:  func(*Peer) { t.Error("it joined") },
		OnLeave: func(*Peer, error) { t.Error("it left") },
	})
	p := r.dial("192.0.2.1", "")
	r.step(5)
	if p.mute = true; r.Stats().Pending != 1 {
		t.Fatal("it is not pending")
	}
	r.waiting = nil
	r.step(101)
	if len(r.peers)+len(r.byAddr)+len(r.byUser)+len(r.perNetwork)+r.Stats().Pending != 0 || r.sent > 2000 {
		t.Errorf("%d peers are left, after %d bytes", len(r.peers), r.sent)
	}
}

func TestAClientThatHasQuitMayLeaveOrLogInAgain(t *testing.T) {
	var story []string
	r := newRig(t, Options{
		OnJoin:  func(*Peer) { story = append(story, "join") },
		OnLeave: func(_ *Peer, reason error) { story = append(story, fmt.Sprint("leave ", reason)) },
	})
	first := r.dial("127.0.0.1", r.cookie(7))
	r.step(8)
	first.Quit(r.time)
	r.step(5)

	first.mute = true
	again := r.dial("127.0.0.1", r.cookie(7))
	again.addr, r.players[first.addr] = first.addr, again
	if r.step(30); again.State() != conn.Connected {
		t.Fatalf("from the same address it is in %v: %v", again.State(), again.Err())
	}

	again.Quit(r.time)
	r.step(1)
	again.Disconnect(ErrClosed)
	if r.step(1); fmt.Sprint(story) != "[join leave <nil> join leave <nil>]" {
		t.Errorf("got %v", story)
	}
}
