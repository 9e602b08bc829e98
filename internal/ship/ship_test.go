package ship

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

type texts map[string]string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (x texts) writeTo(t *testing.T, dir string) string {
	for name, text := range x {
		name = filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(name), 0o777) != nil || os.WriteFile(name, []byte(text), 0o666) != nil {
			t.Fatal("cannot write", name)
		}
	}
	return dir
}

// shipTo updates an output with the files.
func (x texts) shipTo(t *testing.T, dir string) error {
	from, files := x.writeTo(t, t.TempDir()), map[string]string{}
	for name := range x {
		files[name] = filepath.Join(from, name)
	}
	out, err := openOutput(dir)
	if err != nil {
		return err
	}
	return out.update(files)
}

func (x texts) areAllOf(t *testing.T, fsys fs.FS) {
	t.Helper()
	got := texts{}
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != manifestName {
			got[name] = string(must(fs.ReadFile(fsys, name)))
		}
		return err
	})
	if err != nil || !maps.Equal(got, x) {
		t.Errorf("got %q and the error %v, want %q", got, err, x)
	}
}

func TestOnlyWhatABuildWroteIsReplacedOrRemoved(t *testing.T) {
	dir := texts{"static/CNAME": "mine"}.writeTo(t, t.TempDir())
	if err := (texts{"server.exe": "1", "static/a": "1", "static/old/b": "1", "static/edited": "1"}).shipTo(t, dir); err != nil {
		t.Fatal(err)
	}
	texts{"static/edited": "mine"}.writeTo(t, dir)
	for _, name := range []string{"static/CNAME", "static/edited"} {
		if err := (texts{"static/a": "0", name: "0"}).shipTo(t, dir); !strings.Contains(fmt.Sprint(err), "is in the way") {
			t.Errorf("writing over %s gave %v", name, err)
		}
	}
	texts{"server.exe": "1", "static/a": "1", "static/old/b": "1", "static/edited": "mine", "static/CNAME": "mine"}.areAllOf(t, os.DirFS(dir))
	if err := (texts{"server": "2", "static/a": "2"}).shipTo(t, dir); err != nil {
		t.Fatal(err)
	}
	texts{"server.exe": "1", "server": "2", "static/a": "2", "static/edited": "mine", "static/CNAME": "mine"}.areAllOf(t, os.DirFS(dir))
	if _, err := os.Stat(filepath.Join(dir, "static", "old")); err == nil {
		t.Error("an empty directory is left")
	}
}

func TestARecordCannotReachOutside(t *testing.T) {
	top := texts{"mine": "1"}.writeTo(t, t.TempDir())
	hash := must(hashFile(filepath.Join(top, "mine")))
	dir := texts{manifestName: `{"version":1,"files":{"static/../../mine":["` + hash + `"]}}`}.writeTo(t, filepath.Join(top, "out"))
	if err := (texts{}).shipTo(t, dir); err != nil || must(hashFile(filepath.Join(top, "mine"))) != hash {
		t.Error(err)
	}
	for _, record := range []string{"{", `{"version":2}`} {
		if err := (texts{}).shipTo(t, texts{manifestName: record}.writeTo(t, dir)); !strings.Contains(fmt.Sprint(err), manifestName) {
			t.Errorf("the record %s gave %v", record, err)
		}
	}
}

func TestAnArchiveHasThePageWithoutSourceMaps(t *testing.T) {
	want := texts{"index.html": "<p>", "main.js": "go();\n", "Ann's levels/é 1.map": "0123456789"}
	dir := want.writeTo(t, t.TempDir())
	texts{"main.js": "go();\n//# sourceMappingURL=main.js.map\n", "main.js.map": "secret"}.writeTo(t, dir)
	archive := filepath.Join(t.TempDir(), "page.zip")
	if err := must(readPage(dir, false)).archive(archive); err != nil {
		t.Fatal(err)
	}
	files := must(Open(string(must(os.ReadFile(archive)))))
	want.areAllOf(t, files)
	if err := fstest.TestFS(files, "index.html"); err != nil {
		t.Error(err)
	}
	level := must(files.Open("Ann's levels/é 1.map")).(io.ReadSeeker)
	if must(level.Seek(7, io.SeekStart)); string(must(io.ReadAll(level))) != "789" {
		t.Error("a file cannot be read from the middle")
	}
}

func TestOnlyWasmIsCompressedInAnArchive(t *testing.T) {
	text := strings.Repeat("\x00asm", 1000)
	want, scratch := texts{"game.wasm": text, "level.bin": text}, t.TempDir()
	must(Overlay(want.writeTo(t, t.TempDir()), scratch, "main", "receiver", nil))
	files := must(Open(string(must(os.ReadFile(filepath.Join(scratch, addedArchive))))))
	want.areAllOf(t, files)
	zipped := Gzipped(files, "game.wasm")
	if plain := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(zipped))))); string(plain) != text || len(zipped) > len(text)/10 {
		t.Errorf("%d bytes unzip to %.20q", len(zipped), plain)
	}
	if Gzipped(files, "level.bin") != nil || Gzipped(os.DirFS(scratch), addedArchive) != nil {
		t.Error("a file that is not compressed came as gzip")
	}
}
