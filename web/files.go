package web

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// files is Options.Files, and what is known of it.
type files struct {
	fs.FS
	// dir is where they are on disk, without links, or "".
	dir string
}

func openFiles(fsys fs.FS) (files, error) {
	if fsys == nil {
		return files{}, errors.New(`Options.Files is nil; give the pages, as in os.DirFS("page")`)
	}
	top, err := fsys.Open(".")
	if err != nil {
		here, _ := os.Getwd()
		return files{}, fmt.Errorf("cannot open the directory of Options.Files, with %s as the working directory: %w", here, err)
	}
	defer func() { _ = top.Close() }()
	// This sees through fs.Sub and os.Root as well.
	onDisk, ok := top.(*os.File)
	if !ok {
		return files{FS: fsys}, nil
	}
	dir, err := realPath(onDisk.Name())
	return files{fsys, dir}, err
}

func realPath(name string) (string, error) {
	abs, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

// private matches paths that are never served: dot files, a project's own files, Go
// source and editors' copies of it, and the other spellings that Windows has for a name.
var private = regexp.MustCompile(`(?i)(^|/)(\.|node_modules(/|$)|(go\.(mod|sum|work|work\.sum)|(tsconfig|package|package-lock)\.json)$)` +
	`|\.go($|[.#])[^/]*$|[~. ]$|[\\:\x00]`)

func public(name string) bool { return fs.ValidPath(name) && !private.MatchString(name) }

// stat describes a public file or directory. A link must lead to one too.
func (f files) stat(name string) (fs.FileInfo, bool) {
	if !public(name) {
		return nil, false
	}
	if f.dir != "" {
		target, err := filepath.EvalSymlinks(filepath.Join(f.dir, filepath.FromSlash(name)))
		within, relErr := filepath.Rel(f.dir, target)
		if cmp.Or(err, relErr) != nil || !public(filepath.ToSlash(within)) {
			return nil, false
		}
	}
	info, err := fs.Stat(f.FS, name)
	return info, err == nil && (info.IsDir() || info.Mode().IsRegular())
}

// static describes a file that is served as it is.
func (f files) static(name string) (fs.FileInfo, bool) {
	info, ok := f.stat(name)
	return info, ok && !info.IsDir() && !isTypeScript(name)
}

var typeScript = regexp.MustCompile(`(?i)\.tsx?$`)

func isTypeScript(name string) bool { return typeScript.MatchString(name) }

// entry returns the TypeScript file whose bundle may have a file of this name.
func (f files) entry(name string) (string, bool) {
	name = strings.TrimSuffix(name, ".map")
	stem, ok := strings.CutSuffix(name, ".js")
	if !ok {
		stem, ok = strings.CutSuffix(name, ".css")
	}
	if !ok || strings.HasSuffix(stem, ".d") {
		return "", false
	}
	for _, entry := range []string{stem + ".ts", stem + ".tsx"} {
		if info, ok := f.stat(entry); ok && !info.IsDir() {
			return entry, true
		}
	}
	return "", false
}

// stamp tells cheaply that a file has not changed.
type stamp struct {
	size, modified int64
	// recent means that the file could change again within one step of its file system's clock.
	recent bool
}

const coarsestFileClock = 2 * time.Second

// stampOf is for a file that was read no earlier than a time.
func stampOf(info fs.FileInfo, read time.Time) stamp {
	return stamp{info.Size(), info.ModTime().UnixNano(), read.Sub(info.ModTime()).Abs() < coarsestFileClock}
}

// stampOnDisk returns the zero stamp for a file that is not there.
func stampOnDisk(name string, read time.Time) stamp {
	info, err := os.Stat(name)
	if err != nil {
		return stamp{}
	}
	return stampOf(info, read)
}

func (s stamp) holds(now stamp) bool {
	return !s.recent && s.size == now.size && s.modified == now.modified
}
