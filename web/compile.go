package web

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// maxCompilerText bounds what is kept of the compiler's errors.
const maxCompilerText = 32 << 10

// compile builds the package, and tells what it is busy with.
func (m *mainPackage) compile(ctx context.Context, tell func(activity string)) (*asset, error) {
	tell("checking for changes")
	cache := openDiskCache()
	scratch, err := cache.scratch()
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	// The go command keeps compiled packages, but links anew unless it finds its output up to date.
	key, output := m.cacheKey(), filepath.Join(scratch, "main.wasm")
	last := cache.load(key)
	if last != nil {
		if err := os.WriteFile(output, last.plain, 0o600); err != nil {
			return nil, err
		}
	}
	if err := m.build(ctx, output, tell); err != nil {
		return nil, err
	}
	plain, err := os.ReadFile(output)
	if err != nil {
		return nil, err
	}
	if last != nil && bytes.Equal(plain, last.plain) {
		return last, nil
	}
	tell("compressing")
	wasm := newAsset(output, plain)
	cache.store(key, wasm, scratch)
	return wasm, nil
}

func (m *mainPackage) cacheKey() string { return hashOf([]byte(m.dir + "\x00" + m.pattern)) }

var importPath = regexp.MustCompile(`^[\w.~/+-]+$`)

func (m *mainPackage) build(ctx context.Context, output string, tell func(activity string)) error {
	args := []string{"build", "-v", "-trimpath", "-buildvcs=false", "-ldflags", "-s -w", "-o", output}
	// Code that is not inlined compresses better, and these are off a frame's path.
	for _, cold := range []string{"fmt", "reflect", "time", "context", "strconv", "internal/strconv", "internal/fmtsort", "internal/bisect"} {
		args = append(args, "-gcflags", cold+"=-l")
	}
	cmd := m.command(ctx, append(args, m.pattern)...)
	lines, stderr := io.Pipe()
	cmd.Stderr = stderr
	var err error
	go func() {
		err = cmd.Run()
		_ = stderr.Close() // it cannot fail
	}()
	var text strings.Builder
	for scanner, compiled := bufio.NewScanner(lines), 0; scanner.Scan(); {
		switch line := scanner.Text(); {
		case importPath.MatchString(line):
			compiled++
			tell(fmt.Sprintf("package %d of at most %d", compiled, m.packages))
		case !strings.HasPrefix(line, "# ") && text.Len() < maxCompilerText:
			text.WriteString(line + "\n" + m.sourceOf(line))
		}
	}
	// A line too long for the scanner must not leave the compiler stuck.
	_, _ = io.Copy(io.Discard, lines)
	if err != nil && text.Len() > 0 {
		return errors.New(strings.TrimRight(text.String(), "\n"))
	}
	return err
}

var position = regexp.MustCompile(`^(\S.*?\.go):(\d+):(\d+): `)

// sourceOf returns an excerpt of the source that a line from the compiler is about, or "".
func (m *mainPackage) sourceOf(message string) string {
	match := position.FindStringSubmatch(message)
	if match == nil {
		return ""
	}
	name := match[1]
	if !filepath.IsAbs(name) {
		name = filepath.Join(m.dir, name)
	}
	text, err := os.ReadFile(name)
	lines := strings.Split(string(text), "\n")
	line, _ := strconv.Atoi(match[2])
	column, _ := strconv.Atoi(match[3])
	if err != nil || line < 1 || line > len(lines) {
		return ""
	}
	return excerpt(lines[line-1], column-1)
}
