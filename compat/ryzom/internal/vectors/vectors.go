// Package vectors finds and reads the Ryzom test vectors for the conformance tests.
package vectors

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

// kinds are all the kinds that some conformance test runs. Any other fails every such test.
var kinds = []string{
	"stream", "message", "bad_message", "db_delta", "db_message",
	"action", "block", "cookie", "client_packet", "server_packet", "client_trace", "server_trace",
	"position", "visual", "visual_packet",
}

// Hex is a byte string that JSON holds in hexadecimal.
type Hex []byte

// UnmarshalText implements [encoding.TextUnmarshaler].
func (h *Hex) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

// A Case is one line of a file of vectors, with the fields that most kinds share.
type Case struct {
	Name, Kind  string
	Hex         Hex
	Bits        int
	XML, Schema string

	line []byte
}

// Decode reads the case's JSON into v.
func (c Case) Decode(t testing.TB, v any) {
	t.Helper()
	if err := json.Unmarshal(c.line, v); err != nil {
		t.Fatalf("%s: %v", c.Name, err)
	}
}

// SchemaText returns the case's "msg.xml" or "database.xml".
func (c Case) SchemaText(t testing.TB, file string) []byte {
	t.Helper()
	if c.XML != "" {
		return []byte(c.XML)
	}
	if c.Schema == "khanat" {
		file = filepath.Join(c.Schema, file)
	}
	text, err := os.ReadFile(filepath.Join(Folder(t), file))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// Folder returns the folder that holds vectors/ and the original's XML files.
// Without one it skips the test, or fails it when CI=true.
func Folder(t testing.TB) string {
	t.Helper()
	root := cmp.Or(os.Getenv("TICKWIRE_VECTORS"), filepath.Join("..", "shared", "protocols"))
	if !filepath.IsAbs(root) {
		root = filepath.Join(projectRoot(t), root)
	}
	folder := filepath.Join(root, "ryzom")
	if _, err := os.Stat(filepath.Join(folder, "vectors")); err != nil {
		missing := "the Ryzom vectors are missing; name the folder above ryzom/vectors in TICKWIRE_VECTORS: %v"
		if os.Getenv("CI") == "true" {
			t.Fatalf(missing, err)
		}
		t.Skipf(missing, err)
	}
	return folder
}

func projectRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("there is no go.mod above the test")
	return ""
}

var loaded sync.Map // a folder's []Case

// Load returns the cases of the wanted kinds, from all files.
func Load(t testing.TB, wanted ...string) []Case {
	t.Helper()
	for _, kind := range wanted {
		if !slices.Contains(kinds, kind) {
			t.Fatalf("the test asks for the unknown kind %q", kind)
		}
	}
	folder := filepath.Join(Folder(t), "vectors")
	all, ok := loaded.Load(folder)
	if !ok {
		cases, err := read(os.DirFS(folder))
		if err != nil {
			t.Fatalf("%s: %v", folder, err)
		}
		all, _ = loaded.LoadOrStore(folder, cases)
	}
	return slices.DeleteFunc(slices.Clone(all.([]Case)), func(c Case) bool { return !slices.Contains(wanted, c.Kind) })
}

// Run runs each case of a kind as a subtest.
func Run(t *testing.T, kind string, test func(*testing.T, Case)) {
	t.Helper()
	cases := Load(t, kind)
	t.Logf("%d cases of the kind %q", len(cases), kind)
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { test(t, c) })
	}
}

func read(folder fs.FS) (cases []Case, err error) {
	err = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(folder, path)
		if err != nil {
			return err
		}
		for i, line := range bytes.Split(text, []byte("\n")) {
			if len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			c := Case{line: line}
			if err := json.Unmarshal(line, &c); err != nil {
				return fmt.Errorf("%s:%d: %w", path, i+1, err)
			}
			if !slices.Contains(kinds, c.Kind) {
				return fmt.Errorf("%s:%d: unknown kind %q", path, i+1, c.Kind)
			}
			cases = append(cases, c)
		}
		return nil
	})
	if err == nil && len(cases) == 0 {
		err = errors.New("there are no cases")
	}
	return cases, err
}
