package host

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/proof"
)

func through(peer string, forwarded ...string) *http.Request {
	return &http.Request{RemoteAddr: peer, Header: http.Header{"X-Forwarded-For": forwarded}}
}

func TestOnlyOurOwnProxiesAreBelieved(t *testing.T) {
	for want, r := range map[string]*http.Request{
		"192.0.2.1":      through("192.0.2.1:9", "192.0.2.99"),
		"192.0.2.2":      through("127.0.0.1:9", "192.0.2.99, 192.0.2.2"),
		"192.0.2.3":      through("[::1]:9", "192.0.2.99", "192.0.2.3:80, 10.0.0.1"),
		"192.0.2.4":      through("[::ffff:192.0.2.4]:9"),
		"2001:db8:1:2::": through("[2001:db8:1:2:3::4]:9"),
		"invalid IP":     through("10.0.0.1:9", "192.0.2.99, unknown"),
	} {
		if got, public := outsider(r); got.String() != want || public != got.IsValid() {
			t.Errorf("%s after %q is %v, want %s", r.RemoteAddr, r.Header, got, want)
		}
	}
}

func TestAnAddressGetsItsRateAndNoMore(t *testing.T) {
	limit, now := &throttle{perMinute: 30}, time.Unix(0, 0)
	allowed := map[string]int{}
	for i := range 6000 {
		for _, peer := range []string{"192.0.2.1:9", "192.168.0.1:9"} {
			if limit.allow(now.Add(time.Duration(i)*50*time.Millisecond), through(peer)) {
				allowed[peer]++
			}
		}
	}
	// Five minutes and the burst, less the request that falls on the end.
	if allowed["192.0.2.1:9"] != 6*30-1 || allowed["192.168.0.1:9"] != 6000 {
		t.Errorf("allowed %v", allowed)
	}
	for i := range 3 * maxThrottled {
		limit.allow(now, through(fmt.Sprintf("[2001:db8:%x::]:9", i)))
	}
	if kept := len(limit.recent) + len(limit.older); kept > 2*maxThrottled {
		t.Errorf("%d addresses are remembered", kept)
	}
}

// FuzzJoinRequest reads what a stranger chooses in a request to /join or /rejoin.
func FuzzJoinRequest(f *testing.F) {
	secret := []byte("secret")
	f.Add("create=1&private=1&capacity=3&p.mode=ctf", "192.0.2.1, [::1]:80", "."+proof.Sign(secret, proof.Seat{Player: "ada"}))
	f.Add("code=abcd-2345&spectate=1&version=2", "", "a.b")
	f.Fuzz(func(t *testing.T, query, forwarded, pass string) {
		values, _ := url.ParseQuery(query)
		if w, err := readWish("ada", values); err == nil && (w.Capacity < 0 || w.Create && w.Room+w.Code != "") {
			t.Errorf("accepted %+v", w)
		}
		if from, _ := outsider(through("192.0.2.1:9", forwarded)); from != netip.MustParseAddr("192.0.2.1") {
			t.Errorf("a stranger passed for %v", from)
		}
		if from, public := outsider(through("127.0.0.1:9", forwarded)); public && from.IsLoopback() {
			t.Errorf("%v is taken to be public", from)
		}
		if seat, ok := proof.Check(secret, pass); ok && seat != (proof.Seat{Player: "ada"}) {
			t.Errorf("forged %+v", seat)
		}
	})
}
