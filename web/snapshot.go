package web

import (
	"bytes"
	"go/build"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// snapshot is the source of a wasm file at one moment. It does not change.
type snapshot struct {
	// dirs hold packages, and files are the other inputs.
	dirs, files []string
	sources     map[string]source
}

type source struct {
	stamp
	hash string
	// A file is compiled for the browser, for the server, for both or for neither.
	browser, server bool
}

// including takes a new snapshot, of more places. The old one may be nil.
func (s *snapshot) including(dirs, files []string) *snapshot {
	if s == nil {
		s = &snapshot{}
	}
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	next := &snapshot{union(s.dirs, dirs), union(s.files, files), map[string]source{}}
	names := slices.Clone(next.files)
	for _, dir := range next.dirs {
		entries, _ := os.ReadDir(dir) // one that has gone has no files
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				names = append(names, filepath.Join(dir, name))
			}
		}
	}
	for _, name := range names {
		now := stampOnDisk(name, time.Now())
		if old, ok := s.sources[name]; ok && old.holds(now) {
			next.sources[name] = old
		} else if text, err := os.ReadFile(name); err == nil {
			next.sources[name] = source{now, hashOf(text), builtFor("js", "wasm", name, text), builtFor(build.Default.GOOS, build.Default.GOARCH, name, text)}
		}
	}
	return next
}

func (s *snapshot) again() *snapshot { return s.including(nil, nil) }

func builtFor(goos, goarch, name string, text []byte) bool {
	platform := build.Default
	platform.GOOS, platform.GOARCH = goos, goarch
	platform.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil }
	match, err := platform.MatchFile(filepath.Split(name))
	return match || err != nil || filepath.Ext(name) != ".go"
}

// differences returns the files that are compiled for the browser, and are not as in another snapshot.
func (s *snapshot) differences(other *snapshot) (names []string) {
	all := maps.Clone(s.sources)
	maps.Copy(all, other.sources)
	for name := range all {
		if a, b := s.sources[name], other.sources[name]; a.hash != b.hash && (a.browser || b.browser) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (s *snapshot) equal(other *snapshot) bool { return other != nil && len(s.differences(other)) == 0 }

// changedRule returns a file that both sides compile and that has changed since the first snapshot, or "".
func (s *snapshot) changedRule(first *snapshot) string {
	for _, name := range s.differences(first) {
		known := slices.Contains(first.files, name) || slices.Contains(first.dirs, filepath.Dir(name))
		if known && (s.sources[name].server || first.sources[name].server) {
			return name
		}
	}
	return ""
}
