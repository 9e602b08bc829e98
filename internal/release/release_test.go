package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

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

func onDisk(t *testing.T, texts map[string]string) string {
	files, dir := fstest.MapFS{}, t.TempDir()
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	check(t, os.CopyFS(dir, files))
	return dir
}

// unpack returns each file's mode, year and text.
func unpack(name string) map[string]string {
	packed, files := bytes.NewReader(must(os.ReadFile(name))), map[string]string{}
	add := func(name string, info fs.FileInfo, content io.Reader) {
		files[name] = fmt.Sprintf("%o %d %s", info.Mode(), info.ModTime().Year(), must(io.ReadAll(content)))
	}
	if filepath.Ext(name) == ".zip" {
		for _, file := range must(zip.NewReader(packed, packed.Size())).File {
			add(file.Name, file.FileInfo(), must(file.Open()))
		}
		return files
	}
	for r := tar.NewReader(must(gzip.NewReader(packed))); ; {
		header, err := r.Next()
		if err == io.EOF {
			return files
		}
		add(must(header, err).Name, header.FileInfo(), r)
	}
}

func TestArchivesAndTheirChecksums(t *testing.T) {
	out := filepath.Join(t.TempDir(), "dist")
	check(t, makeOutput(out))
	var sums string
	for _, c := range []struct {
		target                  target
		folder, ending, program string
	}{
		{"darwin/arm64", "tickwire-v1.2.3-darwin-arm64", ".tar.gz", "tickwire"},
		{"windows/amd64", "tickwire-v1.2.3-windows-amd64", ".zip", "tickwire.exe"},
	} {
		a := archive{
			target: c.target, version: "v1.2.3", modified: time.Date(2020, 6, 1, 0, 0, 0, 0, time.UTC),
			program: []byte("code"), files: map[string][]byte{"LICENSE": []byte("MIT"), "docs/a.md": []byte("A")},
		}
		name := filepath.Join(out, c.folder+c.ending)
		check(t, a.save(out))
		sums += fmt.Sprintf("%x  %s\n", sha256.Sum256(must(os.ReadFile(name))), c.folder+c.ending)
		// A second save must give the same bytes, for the sum to hold.
		check(t, a.save(out))
		check(t, writeChecksums(out))
		want := map[string]string{
			c.folder + "/" + c.program: "755 2020 code", c.folder + "/LICENSE": "644 2020 MIT", c.folder + "/docs/a.md": "644 2020 A",
		}
		if got := unpack(name); !maps.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := string(must(os.ReadFile(filepath.Join(out, checksumsName)))); got != sums {
		t.Errorf("the checksums are\n%swant\n%s", got, sums)
	}
}

func TestGitIgnoresOnlyAnOutputThatIsNew(t *testing.T) {
	old := t.TempDir()
	for dir, want := range map[string]string{old: "", filepath.Join(old, "new"): "*\n"} {
		check(t, makeOutput(dir))
		if got, _ := os.ReadFile(filepath.Join(dir, ".gitignore")); string(got) != want {
			t.Errorf("%s ignores %q, want %q", dir, got, want)
		}
	}
}

func TestTargets(t *testing.T) {
	if got := must(parseTargets([]string{"linux/arm64", "linux/arm64"})); !slices.Equal(got, []target{"linux/arm64"}) {
		t.Errorf("got %v", got)
	}
	if _, err := parseTargets([]string{"macos/arm64"}); !strings.Contains(fmt.Sprint(err), "darwin/arm64") {
		t.Errorf("got %v, want an error that lists the targets", err)
	}
}

func TestNoticesAreOfWhatIsLinked(t *testing.T) {
	top := onDisk(t, map[string]string{
		"go/LICENSE": "wanted 1", "go/PATENTS": "wanted 2", "go/src/fmt/print.go": "",
		"lib/LICENSE.md": "wanted 3", "lib/NOTICE": "wanted 4", "lib/hash/LICENSE-MIT": "wanted 5", "lib/hash/fast/license.go": "stray",
		"lib/unlinked/LICENSE": "stray", "LICENSE": "stray", "bare/NOTICE": "",
	})
	lib, root := &goModule{Path: "example.com/lib", Version: "v1.0.0", Dir: filepath.Join(top, "lib")}, must(filepath.Abs("../.."))
	text := string(must(gatherNotices(root, filepath.Join(top, "go"), []goPackage{
		{Dir: filepath.Join(top, "go/src/fmt")},
		{Dir: lib.Dir, Module: lib},
		{Dir: filepath.Join(lib.Dir, "hash/fast"), Module: lib},
		{Dir: filepath.Join(root, "compat/torque"), GoFiles: []string{"huffman_counts.go"}, Module: &goModule{Main: true}},
	})))
	for part, want := range map[string]int{
		"wanted": 5, "wanted 3": 1, "example.com/lib v1.0.0: hash/LICENSE-MIT": 1, "stray": 0, top: 0, root + string(filepath.Separator): 0,
		"GarageGames, LLC": 1, "2023 AlexGuillard": 1, "Permission is hereby granted": 2,
	} {
		if got := strings.Count(text, part); got != want {
			t.Errorf("%q is there %d times, want %d", part, got, want)
		}
	}
	bare := &goModule{Path: "example.com/bare", Dir: filepath.Join(top, "bare")}
	if _, err := gatherNotices(root, "", []goPackage{{Dir: bare.Dir, Module: bare}}); !strings.Contains(fmt.Sprint(err), bare.Path) {
		t.Errorf("a module with no licence gave %v", err)
	}
}
