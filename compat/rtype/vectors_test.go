package rtype_test

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/rtype"
)

// vector is a recording. Its File is a path that can be opened.
type vector struct {
	File, Kind string
}

func (v vector) name() string { return strings.TrimSuffix(filepath.Base(v.File), ".jsonl") }

// replay is the path of a stepped recording's inputs.
func (v vector) replay() string { return strings.TrimSuffix(v.File, ".jsonl") + ".replay.json" }

func vectorFolder(t testing.TB) string {
	t.Helper()
	root := cmp.Or(os.Getenv("TICKWIRE_VECTORS"), filepath.Join("..", "shared", "protocols"))
	if !filepath.IsAbs(root) {
		root = filepath.Join("..", "..", root)
	}
	folder := filepath.Join(root, "rtype", "vectors")
	if _, err := os.Stat(folder); err != nil {
		missing := "the R-Type recordings are missing; name the folder above rtype/vectors in TICKWIRE_VECTORS: %v"
		if os.Getenv("CI") == "true" {
			t.Fatalf(missing, err)
		}
		t.Skipf(missing, err)
	}
	return folder
}

// vectors returns the recordings of some kinds, or of all. Every file in the folder must be of a known one.
func vectors(t testing.TB, kinds ...string) []vector {
	t.Helper()
	folder := vectorFolder(t)
	var all []vector
	if text, err := os.ReadFile(filepath.Join(folder, "index.json")); err == nil {
		if err := json.Unmarshal(text, &all); err != nil {
			t.Fatalf("index.json: %v", err)
		}
	} else if !errors.Is(err, os.ErrNotExist) {
		t.Fatal(err)
	}
	files, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		name := file.Name()
		if stem, isReplay := strings.CutSuffix(name, ".replay.json"); isReplay {
			name = stem + ".jsonl"
		}
		switch {
		case name == "index.json" || slices.ContainsFunc(all, func(v vector) bool { return v.File == name }):
		case !strings.HasSuffix(name, ".jsonl"):
			t.Fatalf("%s is of no known format", name)
		case slices.ContainsFunc(files, func(f os.DirEntry) bool { return f.Name() == vector{File: name}.replay() }):
			all = append(all, vector{name, "stepped"})
		default:
			all = append(all, vector{name, "live"})
		}
	}
	if len(all) == 0 {
		t.Fatalf("%s has no recordings", folder)
	}
	for i, v := range all {
		if !slices.Contains([]string{"excerpt", "live", "stepped"}, v.Kind) {
			t.Fatalf("%s is of the unknown kind %q", v.File, v.Kind)
		}
		all[i].File = filepath.Join(folder, v.File)
	}
	return slices.DeleteFunc(all, func(v vector) bool { return len(kinds) > 0 && !slices.Contains(kinds, v.Kind) })
}

// record is a datagram, or one read or write of TCP.
type record struct {
	Line           int `json:"-"`
	Transport, Dir string
	Client         *int
	Step, Repeat   int
	Hex            payload
	Decoded        []map[string]any
	Garbage        bool
}

type payload []byte

func (p *payload) UnmarshalText(text []byte) (err error) {
	*p, err = hex.AppendDecode(nil, text)
	return err
}

func (r record) sender() rtype.Sender {
	if r.Dir == "c2s" {
		return rtype.FromClient
	}
	return rtype.FromServer
}

func (r record) messages(t testing.TB) []rtype.Message {
	t.Helper()
	return decodeAll(t, r.Hex, r.sender())
}

func decodeAll(t testing.TB, data []byte, from rtype.Sender) (messages []rtype.Message) {
	t.Helper()
	for rest := data; len(rest) > 0; {
		m, n, err := rtype.Decode(rest, from)
		if err != nil {
			t.Fatalf("at byte %d of %x: %v", len(data)-len(rest)+n, data, err)
		}
		messages, rest = append(messages, m), rest[n:]
	}
	return messages
}

func readRecording(t testing.TB, path string) (records []record) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for lines := json.NewDecoder(bytes.NewReader(text)); ; {
		r := record{Line: len(records) + 1}
		if err := lines.Decode(&r); errors.Is(err, io.EOF) {
			return records
		} else if err != nil {
			t.Fatalf("%s:%d: %v", path, r.Line, err)
		}
		if r.Transport != "tcp" && r.Transport != "udp" || r.Dir != "c2s" && r.Dir != "s2c" {
			t.Fatalf("%s:%d is of the unknown kind %q, %q", path, r.Line, r.Transport, r.Dir)
		}
		records = append(records, r)
	}
}
