package tools

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tickwire/tickwire/internal/cli"
)

func TestPrompt(t *testing.T) {
	var mu sync.Mutex
	var ran []string
	routes := http.NewServeMux()
	routes.HandleFunc("GET /inspect/api/rooms", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"rooms": [{"id": "far"}, {"id": "a/b\u001b", "local": true}]}`))
	})
	routes.HandleFunc("POST /inspect/api/rooms/{id}/console", func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Code string }
		_ = json.NewDecoder(r.Body).Decode(&body)
		mu.Lock()
		defer mu.Unlock()
		ran = append(ran, body.Code)
		_ = json.NewEncoder(w).Encode(answer{"\a\u009b\u202eé\n", "no\rway"})
	})
	mock := httptest.NewServer(routes)
	defer mock.Close()
	t.Setenv(cli.AdminTokenVariable, "token")
	server, err := connect(t.Context(), mock.URL, "")
	if err != nil {
		t.Fatal(err)
	}
	const up, rubOut, ctrlC, ctrlD = "\x1b[A", "\x7f", "\x03", "\x04"
	keys := "é12" + rubOut + "\r" + up + "3\r\rif x then\rend\rdo\rnever" + ctrlC + "4\r" + ctrlD + "5\r"
	var screen strings.Builder
	if err := prompt(t.Context(), server, strings.NewReader(keys), &screen, func() (int, int, error) { return 80, 24, nil }); err != nil {
		t.Fatal(err)
	}
	mu.Lock()
	defer mu.Unlock()
	if want := []string{"é1\n", "é13\n", "if x then\nend\n", "4\n"}; !slices.Equal(ran, want) {
		t.Errorf("it ran %q, want %q", ran, want)
	}
	for _, want := range []string{`a/b\x1b> `, `\a\u009b\u202eé`, `error: no\rway`} {
		if !strings.Contains(screen.String(), want) {
			t.Errorf("the screen lacks %s: %q", want, screen.String())
		}
	}
}

func TestRecordingsHaveSafeNamesAndBoundedSizes(t *testing.T) {
	r := &recorder{folder: filepath.Join(t.TempDir(), "new"), log: slog.New(slog.DiscardHandler), perFile: 10, inAll: 4 * (fileCost + 10)}
	for i, room := range []string{"../../up", `..\..\up`, strings.Repeat("né*", 200), "", "one too many"} {
		file := &recordingFile{recorder: r, room: room}
		if _, err := file.Write(make([]byte, 10)); (err != nil) != (i == 4) {
			t.Errorf("%q: %v", room, err)
		}
		if _, err := file.Write([]byte{1}); err == nil {
			t.Errorf("%q grew past its limit", room)
		}
		_ = file.open.Close()
	}
	if files, err := os.ReadDir(r.folder); len(files) != 4 {
		t.Errorf("the folder has %v, %v", files, err)
	}
}
