package inspect

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryRouteNeedsTheToken(t *testing.T) {
	r := newRig(t, 0)
	routes := []string{"GET rooms", "GET recordings", "GET recordings/a.replay", "GET nothing", "OPTIONS rooms"}
	for pattern := range r.roomRoutes() {
		routes = append(routes, strings.NewReplacer(" ", " "+r.room, "{entity}", "1.1", "{", "", "}", "").Replace(pattern))
	}
	for _, route := range routes {
		for _, shown := range []string{"", "Bearer", "Bearer wrong", "Basic " + token, "Bearer " + token + "x"} {
			route := strings.Replace(route, " ", " api/", 1) + "?token=" + url.QueryEscape(token)
			if got := r.send(route, "{}", "Authorization", shown); got.status != http.StatusUnauthorized {
				t.Errorf("%s with %q: %d %s", route, shown, got.status, got.body)
			}
		}
	}
	r.expect("GET entities/1.1", "traits.Name", "first")

	link, err := url.Parse(r.LoginURL())
	if r.check(err); link.Path != "/inspect/" || link.RawQuery != "" || link.Fragment != "token="+token {
		t.Errorf("the login link is %s", link)
	}
	r.Close()
	r.refused("GET /rooms", "", http.StatusServiceUnavailable, "closed")
}

func TestOtherOriginsAreRefused(t *testing.T) {
	r := newRig(t, 0)
	for _, c := range []struct {
		headers []string
		want    int
	}{
		{[]string{"Origin", "https://example.com"}, 403},
		{[]string{"Origin", "http://127.0.0.1:1"}, 403},
		{[]string{"Origin", "null"}, 403},
		{[]string{"Sec-Fetch-Site", "cross-site"}, 403},
		{[]string{"Sec-Fetch-Site", "same-site"}, 403},
		{[]string{"Origin", "http://" + r.server.Addr()}, 200},
		{[]string{"Origin", "https://example.com", "Sec-Fetch-Site", "same-origin"}, 200},
		{[]string{"Origin", "https://example.com", "X-Forwarded-Host", "example.com"}, 200},
	} {
		got := r.send("GET api/rooms", "", append(c.headers, "Authorization", "Bearer "+token)...)
		if got.status != c.want || got.header.Get("Access-Control-Allow-Origin")+got.header.Get("Set-Cookie") != "" {
			t.Errorf("with %q: %d %v, want %d", c.headers, got.status, got.header, c.want)
		}
	}
}

func TestThePageBuildsAndHasAPolicy(t *testing.T) {
	r := newRig(t, 0)
	for path, want := range map[string]string{"": `src="main.js"`, "main.js": "sessionStorage", "theme.css": "--amber"} {
		got := r.send("GET "+path, "")
		if got.status != http.StatusOK || !strings.Contains(got.body, want) || strings.Contains(got.body, "innerHTML") {
			t.Errorf("%q: %d %.300s", path, got.status, got.body)
		}
		if policy := got.header.Get("Content-Security-Policy"); !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%q has the policy %q", path, policy)
		}
	}
}

func TestBadRequestsAreExplained(t *testing.T) {
	r := newRig(t, 0)
	r.refused("GET /rooms/elsewhere/status", "", 404, "no room")
	r.refused("GET entities/9.9", "", 404, "not alive")
	r.refused("DELETE entities/world", "", 404, "needs an entity")
	r.refused("POST entities", "{", 400, "JSON")
	r.refused("POST entities", `{"kind":"`+strings.Repeat("a", maxBody)+`"}`, 413, "1 MiB")
	r.refused("GET list?count=100000", "", 400, "count must be")
	r.refused("GET map?left=NaN", "", 400, "left must be")
	r.refused("GET list?q=has:lid", "", 400, "no component")
	r.refused("GET list?q=scope:in", "", 400, "choose a client")
	r.refused("POST replays", "junk", 400, "replay")
	r.refused("POST seek", "{}", 400, "not a replay")
}

func TestNoPathLeavesTheFolders(t *testing.T) {
	r := newRig(t, 0)
	outside := filepath.Join(filepath.Dir(r.options.Replays), "outside.replay")
	r.check(os.WriteFile(outside, []byte("private"), 0o600))
	r.check(os.Mkdir(r.options.Replays, 0o750))
	r.check(os.Symlink(outside, filepath.Join(r.options.Replays, "link.replay")))
	for _, name := range []string{"../outside.replay", `..\outside.replay`, outside, "link.replay"} {
		for _, route := range []string{"GET /recordings/" + url.PathEscape(name), "POST replays?file=" + url.QueryEscape(name)} {
			if got := r.ask(route, ""); !strings.Contains(got.body, "no recording") && !strings.Contains(got.body, "escapes") {
				t.Errorf("%s: %d %s", route, got.status, got.body)
			}
		}
	}
	r.expect("GET /recordings", "#", "0")
	if got := fileName(`../a/..\b`); got != "_a_.._b" {
		t.Errorf("the file would be named %q", got)
	}
}
