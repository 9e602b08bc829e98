package web

import (
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestPagesAndTheirTypes(t *testing.T) {
	texts{
		"index.html": "top", "a b/index.html": "inner", "s.css": "", "p.png": "", "w.wasm": "", "data": "<script>", "bare/x.txt": "",
	}.eachWay(t, func(t *testing.T, s *rig) {
		s.body("/", 200, "top")
		s.body("/a%20b/", 200, "inner")
		s.body("/bare/", 404)
		s.body("/bare", 404)
		if to := s.get("/a%20b?q=1").Header().Get("Location"); to != "./a%20b/?q=1" {
			t.Errorf("a directory leads to %q", to)
		}
		for name, want := range map[string]string{
			"/": "text/html; charset=utf-8", "/s.css": "text/css; charset=utf-8", "/p.png": "image/png",
			"/w.wasm": "application/wasm", "/data": "application/octet-stream",
		} {
			if header := s.get(name).Header(); header.Get("Content-Type") != want || header.Get("X-Content-Type-Options") != "nosniff" {
				t.Errorf("%s has %v, want %s", name, header, want)
			}
		}
		response := httptest.NewRecorder()
		if s.ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/", nil)); response.Code != http.StatusMethodNotAllowed {
			t.Errorf("POST has status %d", response.Code)
		}
	})
}

func TestGzipAndETags(t *testing.T) {
	text := strings.Repeat("0123456789", 1000)
	texts{"a.txt": text}.eachWay(t, func(t *testing.T, s *rig) {
		zipped, plain := s.get("/a.txt", "Accept-Encoding", "br, gzip;q=0.5"), s.get("/a.txt", "Accept-Encoding", "gzip;q=0")
		if h := zipped.Header(); h.Get("Content-Encoding") != "gzip" || h.Get("Vary") != "Accept-Encoding" ||
			h.Get("Content-Length") != strconv.Itoa(zipped.Body.Len()) || h.Get("ETag") == plain.Header().Get("ETag") {
			t.Errorf("gzipped, it has %v", h)
		}
		if string(must(io.ReadAll(must(gzip.NewReader(zipped.Body))))) != text || plain.Body.String() != text {
			t.Error("the text has changed")
		}
		if again := s.get("/a.txt", "Accept-Encoding", "gzip", "If-None-Match", zipped.Header().Get("ETag")); again.Code != http.StatusNotModified {
			t.Errorf("with its ETag, it has status %d", again.Code)
		}
		if part := s.get("/a.txt", "Accept-Encoding", "gzip", "Range", "bytes=12-14"); part.Body.String() != "234" {
			t.Errorf("a range is %q", part.Body)
		}
	})
}

func TestEditedFileIsServed(t *testing.T) {
	dir := t.TempDir()
	s := open(t, Options{Files: os.DirFS(dir)})
	// A coarse clock gives quick edits one time, and these have one size too.
	at, tag := time.Now().Add(time.Second), ""
	for _, text := range []string{"one", "two"} {
		texts{"a.txt": text}.writeTo(t, dir)
		if tag != "" && time.Since(at) > 0 {
			at = time.Now() // a slow machine
		}
		check(t, os.Chtimes(filepath.Join(dir, "a.txt"), at, at))
		response := s.get("/a.txt", "If-None-Match", tag)
		if tag = response.Header().Get("ETag"); response.Body.String() != text {
			t.Errorf("it has %q, want %q", response.Body, text)
		}
	}
}

func TestPrivateFilesAreNotServed(t *testing.T) {
	site := texts{"open.txt": "open", "a.go.d/open.txt": "open"}
	names := []string{
		".env", ".git/config", "a/.x/b.txt", "main.go", "a/LOUD.GO", "main.go~", "main.go.orig", "#main.go#", "go.mod", "go.sum",
		"node_modules/p/index.js", "tsconfig.json", "source.ts", "game.d.ts", ".hidden.ts",
	}
	for _, name := range names {
		site[name] = `console.log("secret")`
	}
	site.eachWay(t, func(_ *testing.T, s *rig) {
		s.body("/open.txt", 200)
		s.body("/a.go.d/open.txt", 200)
		for _, name := range append(names, ".hidden.js", "game.d.js", "main.go/", "a/../main.go", "/open.txt", "%2e%2e/x", "open.txt%00", `a\..\.env`) {
			s.body("/"+strings.ReplaceAll(name, "#", "%23"), 404)
		}
	})
}

func TestLinksStayWithin(t *testing.T) {
	dir := texts{"out/x.txt": "secret", "out/y.ts": "", "site/in/a.txt": "open", "site/main.go": "secret"}.onDisk(t)
	for link, target := range map[string]string{"good": "in", "x.txt": "../out/x.txt", "out": "../out", "code.txt": "main.go", "in/up": ".."} {
		if err := os.Symlink(filepath.FromSlash(target), filepath.Join(dir, "site", link)); err != nil {
			t.Skip("this system makes no links:", err)
		}
	}
	s := open(t, Options{Files: must(fs.Sub(os.DirFS(dir), "site"))})
	s.body("/good/a.txt", 200, "open")
	for _, name := range []string{"/x.txt", "/out/x.txt", "/out/y.js", "/code.txt", "/../out/x.txt"} {
		s.body(name, 404)
	}
	built := t.TempDir()
	check(t, s.Write(built))
	if got := listing(built); got != "good/a.txt in/a.txt" {
		t.Errorf("it wrote %s", got)
	}
}

// deadlines notes the most that is written under one deadline.
type deadlines struct {
	*httptest.ResponseRecorder
	since, most int
}

func (d *deadlines) SetWriteDeadline(at time.Time) error {
	if at.After(time.Now()) {
		d.since = 0
	}
	return nil
}

func (d *deadlines) Write(data []byte) (int, error) {
	d.since += len(data)
	d.most = max(d.most, d.since)
	return d.ResponseRecorder.Write(data)
}

func TestLargeFileIsStreamedUnderAMovingDeadline(t *testing.T) {
	dir := texts{"large.bin": ""}.onDisk(t)
	check(t, os.Truncate(filepath.Join(dir, "large.bin"), maxAsset+1))
	s, w := open(t, Options{Files: os.DirFS(dir)}), &deadlines{ResponseRecorder: httptest.NewRecorder()}
	s.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/large.bin", nil))
	if w.Body.Len() != maxAsset+1 || w.most > chunk || s.assets.bytes > 0 {
		t.Errorf("it sent %d bytes, %d under one deadline, and holds %d", w.Body.Len(), w.most, s.assets.bytes)
	}
}

func TestMemoryIsBounded(t *testing.T) {
	var cache assetCache
	for i := range 100 {
		cache.put(fmt.Sprint(i%20), &heldAsset{stamp: stamp{size: maxAsset / 4}})
	}
	var bytes int64
	for _, held := range cache.held {
		bytes += held.cost()
	}
	if bytes != cache.bytes || bytes > maxAssets || bytes < maxAssets/2 {
		t.Errorf("it holds %d bytes, and counts %d", bytes, cache.bytes)
	}
}

func TestMistakenOptions(t *testing.T) {
	for want, options := range map[string]Options{
		"Options.Files is nil":   {},
		"cannot open":            {Files: os.DirFS(filepath.Join(t.TempDir(), "none"))},
		`the path "/game.wasm"`:  {Files: texts{}.inMemory(), Wasm: map[string]string{"/game.wasm": "."}},
		`the path "./client"`:    {Files: texts{}.inMemory(), Wasm: map[string]string{"./client": "game.wasm"}},
		`the package "-x" for g`: {Files: texts{}.inMemory(), Wasm: map[string]string{"g.wasm": "-x"}},
	} {
		s := open(t, options)
		s.body("/", 500, want)
		contains(t, s.logged(), want)
		contains(t, fmt.Sprint(s.Write(t.TempDir())), want)
	}
}

func TestOverlayIsAskedForInPagesAlone(t *testing.T) {
	files := texts{"index.html": "<!doctype html><p>", "notes.txt": "<p>"}.inMemory()
	s := open(t, Options{Files: files, Overlay: true})
	s.body("/", 200, `<!doctype html><meta name="tickwire-overlay" content="on"><p>`)
	if others := s.body("/notes.txt", 200) + open(t, Options{Files: files}).body("/", 200); others != "<p><!doctype html><p>" {
		t.Errorf("got %q", others)
	}
}
