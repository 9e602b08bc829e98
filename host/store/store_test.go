package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/storetest"
)

func open(t *testing.T, dir string) *store.Folder {
	t.Helper()
	folder, err := store.OpenFolder(dir)
	must(t, err)
	t.Cleanup(func() { must(t, folder.Close()) })
	return folder
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func names(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestMemory(t *testing.T) { storetest.Run(t, store.Memory()) }

func TestFolder(t *testing.T) { storetest.Run(t, open(t, t.TempDir())) }

func TestFilesArePrivateAndCanBeCopied(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "data")
	folder := open(t, dir)
	storetest.Put(t, folder, "rooms/a", []byte("a world"), 0)
	must(t, folder.Close())
	for _, name := range []string{dir, folder.Path("rooms"), folder.Path("rooms/a")} {
		info, err := os.Stat(name)
		must(t, err)
		if runtime.GOOS != "windows" && info.Mode()&0o077 != 0 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
	value, err := os.ReadFile(filepath.Join(dir, "rooms", "a"))
	must(t, err)
	for _, name := range []string{"rooms/b", "rooms/a copy", "rooms/.DS_Store", "rooms/a.bak", ".tmp/123"} {
		must(t, os.WriteFile(folder.Path(name), value, 0o600))
	}

	folder = open(t, dir)
	keys, err := folder.List(t.Context(), "rooms/")
	if slices.Sort(keys); err != nil || !slices.Equal(keys, []string{"rooms/a", "rooms/b"}) {
		t.Errorf("List = %q, %v", keys, err)
	}
	storetest.Holds(t, folder, "rooms/b", []byte("a world"))
	if _, err := os.Stat(folder.Path(".tmp/123")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a half-written file is still there: %v", err)
	}
}

func TestRevisionsDoNotNeedAGoodClock(t *testing.T) {
	for _, written := range []time.Time{time.Unix(0, 0), time.Now().Add(time.Hour)} {
		folder := open(t, t.TempDir())
		storetest.Put(t, folder, "a", nil, 0)
		must(t, os.Chtimes(folder.Path("a"), written, written))
		first := storetest.Holds(t, folder, "a", nil)
		second := storetest.Put(t, folder, "a", nil, first)
		must(t, folder.Delete(t.Context(), "a", second))
		if third := storetest.Put(t, folder, "a", nil, 0); first == 0 || second <= first || third <= second {
			t.Errorf("a file of %v had revisions %d, %d, %d", written, first, second, third)
		}
	}
}

func TestOneOwnerAtATime(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir)
	_, err := store.OpenFolder(dir)
	names(t, err, dir+": another process is using it")
	must(t, first.Close())
	_, err = first.Put(t.Context(), "a", nil, 0)
	names(t, err, "closed")
	open(t, dir)
}

func TestErrorsNameTheFile(t *testing.T) {
	folder := open(t, t.TempDir())
	revision := storetest.Put(t, folder, "rooms/a", []byte("good"), 0)
	_, _, err := folder.Get(t.Context(), "rooms")
	names(t, err, folder.Path("rooms"))
	_, err = store.OpenFolder(folder.Path("rooms/a"))
	names(t, err, folder.Path("rooms/a"))

	must(t, os.Remove(folder.Path(".tmp")))
	_, err = folder.Put(t.Context(), "rooms/a", []byte("lost"), revision)
	names(t, err, folder.Path("rooms/a"))
	storetest.Holds(t, folder, "rooms/a", []byte("good"))
}

func TestDeleteLeavesNoEmptyDirectories(t *testing.T) {
	folder := open(t, t.TempDir())
	must(t, folder.Delete(t.Context(), "a/b/c", storetest.Put(t, folder, "a/b/c", nil, 0)))
	if _, err := os.Stat(folder.Path("a")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the directory is still there: %v", err)
	}
}
