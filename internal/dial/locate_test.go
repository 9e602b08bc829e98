//go:build !js

package dial

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
)

// forever is for a loaded machine. No test waits it out unless it fails.
const forever = time.Minute

// node starts a stand-in, and returns its base.
func node(t *testing.T, serve http.HandlerFunc) string {
	t.Helper()
	s := httptest.NewServer(serve)
	t.Cleanup(s.Close)
	return s.URL + "/"
}

func says(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func swallows(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

func dialerOf(t *testing.T, options Options, known ...string) *Dialer {
	t.Helper()
	first, err := find(known[0], 0)
	if err != nil {
		t.Fatal(err)
	}
	return &Dialer{options: options, first: first, server: first, known: known}
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestContradictionsAreRefusedBeforeAnyRequest(t *testing.T) {
	base := node(t, func(http.ResponseWriter, *http.Request) { t.Error("the server was asked") })
	red := map[string]string{"team": "red"}
	for _, test := range []struct {
		options Options
		want    string
	}{
		{Options{Choice: Choice{Room: "a", Code: "b"}}, "only one of"},
		{Options{Choice: Choice{Code: "b", Create: true}}, "only one of"},
		{Options{Choice: Choice{Private: true}}, "need Create"},
		{Options{Choice: Choice{Capacity: 2}}, "need Create"},
		{Options{Choice: Choice{Create: true, Capacity: -1}}, "negative"},
		{Options{Choice: Choice{Room: "a", Properties: red}}, "Properties"},
		{Options{Choice: Choice{Create: true, Spectate: true}}, "spectator"},
		{Options{Choice: Choice{Spectate: true}, Ticket: "t"}, "Ticket"},
	} {
		test.options.Addr = base
		if _, err := Join(t.Context(), nil, test.options); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v gave %v, want an error with %q", test.options, err, test.want)
		}
	}
}

func TestABackendGetsTheChoiceAndMayNameTheServer(t *testing.T) {
	t.Parallel()
	game := node(t, func(w http.ResponseWriter, r *http.Request) {
		pass, _ := io.ReadAll(r.Body)
		same(t, []string{r.URL.RequestURI(), r.Header.Get("Authorization"), string(pass)}, []string{"/sub/rejoin", "", "pass"})
		says(200, `{"ticket":"second","room":"r2"}`)(w, r)
	})
	backend := node(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/enter" {
			same(t, r.Header.Get("Authorization"), "Bearer secret")
			same(t, r.URL.Query(), url.Values{
				"own": {"1"}, "game": {"a&b"}, "version": {"1 2"}, "create": {"1"}, "private": {"1"}, "capacity": {"3"}, "p.m=p": {"é#"},
			})
			fmt.Fprintf(w, `{"ticket":"first","room":"r1","code":"C","server":"%ssub"}`, game)
		}
	})
	choice := Choice{Game: "a&b", Version: "1 2", Create: true, Private: true, Capacity: 3, Properties: map[string]string{"m=p": "é#"}}
	d := dialerOf(t, Options{Choice: choice, JoinURL: backend + "enter?own=1#top", Token: "secret"}, backend)
	ticket, err := d.askToJoin(t.Context())
	id, code := d.Room()
	same(t, []any{ticket, err, id, code, d.server.base}, []any{"first", nil, "r1", "C", game + "sub/"})
	ticket, err = d.askToRejoin(t.Context(), "pass", forever)
	id, _ = d.Room()
	same(t, []any{ticket, err, id, d.server.base}, []any{"second", nil, "r2", game + "sub/"})
}

func TestAFirstJoinWaitsForABusyNode(t *testing.T) {
	t.Parallel()
	for busyFor, want := range map[int32]error{1: nil, joinTries: driver.Failure{Kind: Refusal(4), Detail: "draining"}} {
		var asked atomic.Int32
		d := dialerOf(t, Options{}, node(t, func(w http.ResponseWriter, r *http.Request) {
			if asked.Add(1) <= busyFor {
				says(503, `{"error":"draining","reason":4}`)(w, r)
			} else {
				says(200, `{"ticket":"t"}`)(w, r)
			}
		}))
		_, err := d.askToJoin(t.Context())
		same(t, err, want)
	}
}

func TestBasesFromAServerAreUntrusted(t *testing.T) {
	d := dialerOf(t, Options{}, "https://a.test/")
	for _, named := range []string{"http://b.test/", "ftp://b.test/", "b.test:443", "/path", "https://"} {
		same(t, d.follow(&joinReply{base: "https://a.test/", Server: named}, true), errNode)
	}
	others := []string{"http://c.test", "HTTPS://me:word@d.test/x?y#z", "file:///e", "https://a.test", "https://fifth.test"}
	same(t, d.follow(&joinReply{base: "https://a.test/", Server: "https://b.test", Others: others}, true), nil)
	same(t, d.known, []string{"https://b.test/", "https://a.test/", "https://d.test/x/"})
}

func TestAPassFollowsNoRedirect(t *testing.T) {
	t.Parallel()
	elsewhere := node(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	d := dialerOf(t, Options{}, node(t, http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP))
	_, err := d.askToRejoin(t.Context(), "pass", forever)
	same(t, err, errSilent)
}

func TestOneGoodNodeIsEnough(t *testing.T) {
	t.Parallel()
	var asked atomic.Int32
	good := node(t, func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1) == 1 {
			says(503, `{"error":"soon"}`)(w, r)
		} else {
			says(200, `{"ticket":"new"}`)(w, r)
		}
	})
	d := dialerOf(t, Options{}, node(t, swallows), node(t, says(503, `{"error":"draining"}`)), node(t, says(403, `{"error":"who?"}`)), good)
	ticket, err := d.askToRejoin(t.Context(), "pass", forever)
	same(t, []any{ticket, err, d.server.base}, []any{"new", nil, good})
}

func TestARefusalKeepsItsReasonAndWords(t *testing.T) {
	t.Parallel()
	for sent, want := range map[int]Refusal{15: 15, 0: 7, 256 + 12: 7} {
		d := dialerOf(t, Options{}, node(t, says(502, "<h1>Bad gateway")), node(t, says(403, fmt.Sprintf(`{"error":"cheat","reason":%d}`, sent))))
		_, err := d.askToRejoin(t.Context(), "pass", forever)
		same(t, err, driver.Failure{Kind: want, Detail: "cheat"})
	}
}

// The pass would be refused where the room was, and enough such refusals are final.
func TestABusyNodeIsNotSilence(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var asked atomic.Int32
	d := dialerOf(t, Options{}, node(t, func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1) == 2 {
			cancel()
		}
		says(503, `{"error":"on its way"}`)(w, r)
	}))
	_, err := d.askToRejoin(ctx, "pass", forever)
	same(t, err, errors.New("on its way"))
}
