package web

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"go.uber.org/goleak"
)

// TestMain gives the tests a cache of wasm files of their own, and leaves them the go command's.
func TestMain(m *testing.M) {
	dir := must(os.MkdirTemp("", "tickwire-web-"))
	userCacheDir = func() (string, error) { return dir, nil }
	goleak.VerifyTestMain(m, goleak.Cleanup(func(status int) {
		_ = os.RemoveAll(dir)
		os.Exit(status)
	}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func needGo(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("the go tool is not on the PATH")
	}
	t.Setenv("GOWORK", "off")
	t.Setenv("GOPROXY", "off")
}

// texts has files' contents by their paths.
type texts map[string]string

func (x texts) inMemory() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range x {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func (x texts) writeTo(t *testing.T, dir string) string {
	for name, text := range x {
		check(t, writeFile(dir, name, strings.NewReader(text)))
	}
	return dir
}

func (x texts) onDisk(t *testing.T) string {
	return x.writeTo(t, must(filepath.EvalSymlinks(t.TempDir())))
}

// eachWay runs a test on a site of files in memory, and on one of files on disk.
func (x texts) eachWay(t *testing.T, test func(t *testing.T, s *rig)) {
	t.Run("in memory", func(t *testing.T) { test(t, open(t, Options{Files: x.inMemory()})) })
	t.Run("on disk", func(t *testing.T) { test(t, open(t, Options{Files: os.DirFS(x.onDisk(t))})) })
}

// rig is a site, with its log.
type rig struct {
	*Site
	t     *testing.T
	mu    sync.Mutex
	lines strings.Builder
}

func open(t *testing.T, options Options) *rig {
	r := &rig{t: t}
	options.Log = logTo{r}
	r.Site = New(options)
	t.Cleanup(r.Close)
	return r
}

type logTo struct{ *rig }

func (l logTo) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lines.Write(line)
}

func (r *rig) logged() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lines.String()
}

// get takes headers as names and values in turn.
func (r *rig) get(target string, headers ...string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodGet, target, nil), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	r.ServeHTTP(response, request)
	return response
}

// body requires a status, and that the body has some parts.
func (r *rig) body(target string, status int, parts ...string) string {
	r.t.Helper()
	response := r.get(target)
	if response.Code != status {
		r.t.Fatalf("%s has status %d, want %d: %.2000s", target, response.Code, status, response.Body)
	}
	contains(r.t, response.Body.String(), parts...)
	return response.Body.String()
}

func (r *rig) status(script string) (s status) {
	r.t.Helper()
	check(r.t, json.Unmarshal([]byte(r.body(script+"?tickwire-status", http.StatusOK)), &s))
	return s
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%.3000q", part, text)
		}
	}
}
