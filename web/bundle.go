package web

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/evanw/esbuild/pkg/api"
)

const (
	target = api.ES2022
	// maxBundles bounds those that are held. Where case does not matter, one file has many names.
	maxBundles = 256
	// maxMessages bounds the errors, and the warnings, that are shown of one build.
	maxMessages = 10
)

// bundle is what esbuild made of one TypeScript file.
type bundle struct {
	outputs map[string]*asset
	// inputs are relative to the top of the files.
	inputs   []string
	warnings string
	err      error
}

func buildBundle(f files, entry string, minify bool) bundle {
	top, plugins := f.dir, []api.Plugin{clientPlugin()}
	if top == "" {
		// esbuild wants a directory, though nothing there is read or written.
		top, _ = filepath.Abs(string(filepath.Separator))
		plugins = append(plugins, filesPlugin(f))
	}
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: top, Outdir: top, AllowOverwrite: true,
		EntryPointsAdvanced: []api.EntryPoint{{InputPath: "./" + entry, OutputPath: strings.TrimSuffix(entry, path.Ext(entry))}},
		Bundle:              true, Format: api.FormatESModule, Target: target, Charset: api.CharsetUTF8,
		Sourcemap: api.SourceMapLinked, Metafile: true, Loader: loaders, Plugins: plugins,
		MinifyWhitespace: minify, MinifySyntax: minify, MinifyIdentifiers: minify,
	})
	b := bundle{outputs: map[string]*asset{}, warnings: describe(result.Warnings)}
	if len(result.Errors) > 0 {
		b.err = fmt.Errorf("%s does not build:\n%s", entry, describe(result.Errors))
		return b
	}
	for _, file := range result.OutputFiles {
		name := path.Join(path.Dir(entry), filepath.Base(file.Path))
		b.outputs[name] = newAsset(name, file.Contents)
	}
	var meta struct{ Inputs map[string]struct{} }
	b.err = json.Unmarshal([]byte(result.Metafile), &meta)
	for input := range meta.Inputs {
		if !strings.HasPrefix(input, clientNamespace+":") && !strings.HasPrefix(input, pageNamespace+":") {
			b.inputs = append(b.inputs, strings.TrimPrefix(input, filesNamespace+":"))
		}
	}
	return b
}

func describe(messages []api.Message) string {
	var text strings.Builder
	add := func(at *api.Location, message string) {
		if at == nil {
			fmt.Fprintln(&text, message)
			return
		}
		file := strings.TrimPrefix(at.File, filesNamespace+":")
		fmt.Fprintf(&text, "%s:%d:%d: %s\n%s", file, at.Line, at.Column+1, message, excerpt(at.LineText, at.Column))
	}
	for _, message := range messages[:min(len(messages), maxMessages)] {
		add(message.Location, message.Text)
		// The notes with no place are advice on esbuild's own options.
		for _, note := range message.Notes {
			if note.Location != nil {
				add(note.Location, note.Text)
			}
		}
	}
	if len(messages) > maxMessages {
		fmt.Fprintf(&text, "and %d more", len(messages)-maxMessages)
	}
	return strings.TrimRight(text.String(), "\n")
}

// excerpt shows a line of source, and points at one of its bytes.
func excerpt(line string, at int) string {
	const reach = 100
	at = min(max(at, 0), len(line))
	tidy := func(text string) string { return strings.ToValidUTF8(strings.ReplaceAll(text, "\t", " "), "") }
	before := strings.TrimLeft(tidy(line[max(at-reach, 0):at]), " ")
	after := strings.TrimRight(tidy(line[at:min(at+reach, len(line))]), " \r")
	return fmt.Sprintf("    %s%s\n    %s^\n", before, after, strings.Repeat(" ", len([]rune(before))))
}

// bundleCache holds the bundles that have been asked for. They are built one at a time.
type bundleCache struct {
	mu   sync.Mutex
	held map[string]heldBundle
}

type heldBundle struct {
	bundle
	stamps map[string]stamp
}

func (c *bundleCache) get(f files, entry string, log *logger) (map[string]*asset, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	old, known := c.held[entry]
	if known && (f.dir == "" || old.current()) {
		return old.outputs, old.err
	}
	began := time.Now()
	// What is being edited keeps its names, for the sake of errors in the console.
	held := heldBundle{bundle: buildBundle(f, entry, f.dir == "")}
	if f.dir != "" {
		held.stamps = stampInputs(f.dir, held.inputs, began)
	}
	switch {
	case held.err != nil:
		if old.err == nil || old.err.Error() != held.err.Error() {
			log.printf("%v", held.err)
		}
	case held.warnings != "" && held.warnings != old.warnings:
		log.printf("%s builds, with warnings:\n%s", entry, held.warnings)
	case old.err != nil:
		log.printf("%s builds again", entry)
	}
	if c.held == nil || len(c.held) >= maxBundles {
		c.held = map[string]heldBundle{}
	}
	c.held[entry] = held
	return held.outputs, held.err
}

// stampInputs takes in the inputs' directories, where a new file could change what an import means.
func stampInputs(top string, inputs []string, read time.Time) map[string]stamp {
	stamps := map[string]stamp{}
	for _, input := range inputs {
		if input = filepath.FromSlash(input); !filepath.IsAbs(input) {
			input = filepath.Join(top, input)
		}
		for _, name := range []string{input, filepath.Dir(input), filepath.Join(top, "tsconfig.json")} {
			if _, done := stamps[name]; done {
				continue
			}
			if info, err := os.Stat(name); err == nil {
				s := stampOf(info, read)
				// A slow build may have read it before a later change.
				s.recent = s.recent || info.ModTime().After(read) && info.ModTime().Before(time.Now())
				stamps[name] = s
			}
		}
	}
	return stamps
}

// current is never so after an error, since esbuild does not say what it read.
func (h heldBundle) current() bool {
	for name, then := range h.stamps {
		if !then.holds(stampOnDisk(name, time.Time{})) {
			return false
		}
	}
	return h.err == nil
}
