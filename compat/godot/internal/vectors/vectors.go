// Package vectors finds and reads the Godot test vectors for the conformance tests.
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
	"strings"
	"testing"
)

// Format is a kind of vector file. A file is of the format that its name contains.
type Format string

// Every Format has a conformance test.
const (
	Captures         Format = "enet_captures"
	Netfox           Format = "derived_netfox"
	NetfoxSchemas    Format = "netfox_schema"
	SceneMultiplayer Format = "scene_multiplayer"
	StreamPeer       Format = "streampeer"
	VariantGodot3    Format = "variant_godot3"
	VariantGodot4    Format = "variant_godot4"
)

var formats = []Format{Captures, Netfox, NetfoxSchemas, SceneMultiplayer, StreamPeer, VariantGodot3, VariantGodot4}

// Hex is bytes that JSON holds as hexadecimal text.
type Hex []byte

// UnmarshalText decodes the text. An empty one gives an empty Hex that is not nil.
func (h *Hex) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(Hex{}, text)
	return err
}

// Each decodes every line of every file of a format into a T, and runs it as a subtest named by its id.
func Each[T any](t *testing.T, format Format, test func(t *testing.T, c T)) {
	t.Helper()
	for _, line := range lines(t, format) {
		var head struct{ ID string }
		_ = json.Unmarshal(line.text, &head) // the subtest reports a bad line
		t.Run(cmp.Or(head.ID, line.place), func(t *testing.T) {
			var c T
			if err := json.Unmarshal(line.text, &c); err != nil {
				t.Fatalf("%s: %v", line.place, err)
			}
			test(t, c)
		})
	}
}

// Missing skips a test for want of something, or fails it when CI=true.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

type line struct {
	place string
	text  []byte
}

func lines(t testing.TB, format Format) []line {
	t.Helper()
	folder, err := findFolder()
	if err != nil {
		Missing(t, "the Godot vectors are missing; name the folder above godot/vectors in TICKWIRE_VECTORS: %v", err)
	}
	found, err := read(os.DirFS(folder), format)
	if err != nil {
		t.Fatalf("%s: %v", folder, err)
	}
	if len(found) == 0 {
		t.Skipf("%s has no case of the format %s", folder, format)
	}
	return found
}

// read returns the lines of one format. Every file must be of a known one, and hold a case.
func read(folder fs.FS, format Format) (found []line, err error) {
	files, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, errors.New("there are no vectors")
	}
	for _, file := range files {
		name := file.Name()
		i := slices.IndexFunc(formats, func(f Format) bool { return strings.Contains(name, string(f)) })
		if i < 0 || !strings.HasSuffix(name, ".jsonl") {
			return nil, fmt.Errorf("%s is of no known format", name)
		}
		if formats[i] != format {
			continue
		}
		text, err := fs.ReadFile(folder, name)
		if err != nil {
			return nil, err
		}
		before := len(found)
		for n, text := range bytes.Split(text, []byte("\n")) {
			if len(bytes.TrimSpace(text)) > 0 {
				found = append(found, line{fmt.Sprintf("%s:%d", name, n+1), text})
			}
		}
		if len(found) == before {
			return nil, fmt.Errorf("%s is empty", name)
		}
	}
	return found, nil
}

// findFolder takes a relative path from the project's root, whichever package is under test.
func findFolder() (string, error) {
	folder := cmp.Or(os.Getenv("TICKWIRE_VECTORS"), filepath.Join("..", "shared", "protocols"))
	if !filepath.IsAbs(folder) {
		root, err := os.Getwd()
		if err != nil {
			return "", err
		}
		for ; root != filepath.Dir(root); root = filepath.Dir(root) {
			if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
				break
			}
		}
		folder = filepath.Join(root, folder)
	}
	folder = filepath.Join(folder, "godot", "vectors")
	_, err := os.Stat(folder)
	return folder, err
}
