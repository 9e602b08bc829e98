package site_test

import (
	"archive/zip"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire/internal/released"
)

func TestAReleaseServesItsOwnWasmWithNoToolchain(t *testing.T) {
	t.Setenv("PATH", "")
	wasm := strings.Repeat("\x00asm", 10) // so short that the server would not compress it by itself
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	err := w.AddFS(fstest.MapFS{
		"strike/game.wasm": {Data: []byte(wasm)}, "strike/wasm_exec.js": {Data: []byte("runtime")}, "rtype/game.wasm": {},
	})
	if err != nil || w.Close() != nil {
		t.Fatal("cannot make an archive:", err)
	}
	released.Embed(archive.String())
	t.Cleanup(func() { released.Embed("") })

	var log strings.Builder
	s := open(t, &log, "strike")
	for path, want := range map[string]string{
		"/strike/game.wasm": wasm, "/strike/wasm_exec.js": "runtime", "/strike/": "main.js", "/rtype/game.wasm": "not running",
	} {
		if status, body := get(s, path); !strings.Contains(body, want) {
			t.Errorf("%s gave %d: %.60q", path, status, body)
		}
	}
	request, response := httptest.NewRequest(http.MethodGet, "/strike/game.wasm", nil), httptest.NewRecorder()
	request.Header.Set("Accept-Encoding", "gzip")
	s.ServeHTTP(response, request)
	unzipper, err := gzip.NewReader(response.Body)
	if err != nil {
		t.Fatal("the archive's compression was not passed on:", err)
	}
	if plain, err := io.ReadAll(unzipper); err != nil || string(plain) != wasm {
		t.Errorf("unzipped, it is %q, with the error %v", plain, err)
	}
	if s.Close(); log.Len() > 0 {
		t.Errorf("it logged:\n%s", log.String())
	}
}
