package site

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAReleaseServesItsOwnWasmWithNoToolchain(t *testing.T) {
	t.Setenv("PATH", "")
	files := fstest.MapFS{"strike/game.wasm": {Data: []byte("\x00asm")}, "strike/wasm_exec.js": {Data: []byte("runtime")}, "rtype/game.wasm": {}}
	openCompiled = func() (fs.FS, error) { return files, nil }
	t.Cleanup(func() { openCompiled = nil })
	var log strings.Builder
	s, err := New(&log, "strike")
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"/strike/game.wasm": "\x00asm", "/strike/wasm_exec.js": "runtime", "/strike/": "main.js", "/rtype/game.wasm": "not running",
	} {
		response := httptest.NewRecorder()
		if s.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil)); !strings.Contains(response.Body.String(), want) {
			t.Errorf("%s gave %d: %.60q", path, response.Code, response.Body)
		}
	}
	if s.Close(); log.Len() > 0 {
		t.Errorf("it logged:\n%s", log.String())
	}
}
