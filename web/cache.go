package web

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// maxDiskCache bounds the bytes of the wasm files that are kept.
	maxDiskCache = 64 << 20
	// A scratch directory this old was left by a process that was killed.
	abandonedAfter = time.Hour
)

// diskCache is a directory with the last build of each package, gzipped. Processes
// share it. It only saves time, so its failures are ignored, and "" is no cache.
type diskCache string

// userCacheDir is replaced in tests.
var userCacheDir = os.UserCacheDir

func openDiskCache() diskCache {
	dir, err := userCacheDir()
	if dir = filepath.Join(dir, "tickwire", "wasm-v1"); err != nil || os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	return diskCache(dir)
}

func (c diskCache) path(key string) string { return filepath.Join(string(c), key+".wasm.gz") }

// scratch makes a directory for one build.
func (c diskCache) scratch() (string, error) {
	if dir, err := os.MkdirTemp(string(c), "tickwire-build-"); err == nil {
		return dir, nil
	}
	return os.MkdirTemp("", "tickwire-build-")
}

// load returns nil for an entry that is missing or damaged.
func (c diskCache) load(key string) *asset {
	if c == "" {
		return nil
	}
	c.trim(maxDiskCache)
	zipped, _ := os.ReadFile(c.path(key))
	unzipper, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		return nil
	}
	plain, err := io.ReadAll(io.LimitReader(unzipper, 8*maxDiskCache))
	if err != nil || !bytes.HasPrefix(plain, []byte("\x00asm")) {
		return nil
	}
	_ = os.Chtimes(c.path(key), time.Time{}, time.Now())
	return &asset{hashOf(plain), plain, zipped}
}

func (c diskCache) store(key string, wasm *asset, scratch string) {
	whole := filepath.Join(scratch, "entry")
	if c != "" && os.WriteFile(whole, wasm.zipped, 0o600) == nil && os.Rename(whole, c.path(key)) == nil {
		c.trim(maxDiskCache)
	}
}

// trim keeps the entries that were used last.
func (c diskCache) trim(room int64) {
	entries, _ := os.ReadDir(string(c))
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range infos {
		unwanted := time.Since(info.ModTime()) > abandonedAfter
		if !info.IsDir() {
			room -= info.Size()
			unwanted = room < 0
		}
		if unwanted {
			_ = os.RemoveAll(filepath.Join(string(c), info.Name()))
		}
	}
}
