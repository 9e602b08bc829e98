package site_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/games/site"
)

func open(t *testing.T, log io.Writer, games ...string) *site.Site {
	t.Helper()
	s, err := site.New(log, games...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func get(handler http.Handler, path string) (status int, body string) {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
	return response.Code, response.Body.String()
}

func TestOnlyRunningGamesAreShownAndServed(t *testing.T) {
	s := open(t, io.Discard, "squiggle")
	for game, running := range map[string]bool{"plaza": false, "squiggle": true, "dungeon": false} {
		for _, path := range []string{"/", "/index.html"} {
			if _, front := get(s, path); strings.Contains(front, `href="`+game+`/"`) != running {
				t.Errorf("%s links to %s: %v, want %v", path, game, !running, running)
			}
		}
		if status, body := get(s, "/"+game+"/"); (status == http.StatusOK) != running || strings.Contains(body, "not running") == running {
			t.Errorf("/%s/ gave %d: %.60q", game, status, body)
		}
	}
}

func TestAGameWithNoPageIsRefused(t *testing.T) {
	if _, err := site.New(io.Discard, "plaza", "kit"); err == nil || !strings.Contains(err.Error(), `"kit"`) {
		t.Errorf("got %v, want an error that names the game", err)
	}
}

// Behind a prefix, a link that is absolute or leads elsewhere is not found.
func TestEveryLinkWorksUnderAPrefix(t *testing.T) {
	var log strings.Builder
	handler := http.StripPrefix("/under/proxy", open(t, &log, "plaza", "squiggle"))
	links := regexp.MustCompile(`(?:href=|src=|@import )"([^"#]+)"`)
	seen := map[string]bool{}
	var follow func(at *url.URL)
	follow = func(at *url.URL) {
		if seen[at.String()] {
			return
		}
		seen[at.String()] = true
		status, body := get(handler, at.Path)
		if status != http.StatusOK || at.Host != "" {
			t.Errorf("%v gave %d", at, status)
		}
		if strings.HasSuffix(at.Path, ".js") {
			return
		}
		for _, link := range links.FindAllStringSubmatch(body, -1) {
			next, err := at.Parse(link[1])
			if err != nil {
				t.Fatal(err)
			}
			follow(next)
		}
	}
	follow(&url.URL{Path: "/under/proxy/"})
	for _, path := range []string{"front.js", "plaza/main.js", "squiggle/main.js", "kit/theme.css"} {
		if !seen["/under/proxy/"+path] {
			t.Errorf("nothing leads to %s", path)
		}
	}
	if strings.Contains(log.String(), ".ts") {
		t.Errorf("a script did not build:\n%s", log.String())
	}
}
