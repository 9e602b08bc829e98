package web

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tickwire/tickwire/internal/sdkhook"
	_ "github.com/tickwire/tickwire/sdk/js" // sets sdkhook.Source
)

// These name, to esbuild, the trees that are not on disk.
const (
	clientNamespace = "tickwire"
	pageNamespace   = "tickwire-page"
	filesNamespace  = "site"
)

// pageSource wraps the client, so that it heeds a page's meta tags and URL.
//
//go:embed page
var pageSource embed.FS

// clientEntries are those of the npm package, and their wrappers.
var clientEntries = map[string]struct{ plain, wrapped string }{
	"tickwire":         {"src/index.ts", "page/index.ts"},
	"tickwire/wasm":    {"src/wasm/index.ts", "page/wasm.ts"},
	"tickwire/overlay": {"src/overlay.ts", "page/overlay.ts"},
	"tickwire/rooms":   {"src/rooms.ts", "page/rooms.ts"},
}

var loaders = map[string]api.Loader{
	".ts": api.LoaderTS, ".tsx": api.LoaderTSX, ".js": api.LoaderJS, ".mjs": api.LoaderJS, ".json": api.LoaderJSON,
	".css": api.LoaderCSS, ".txt": api.LoaderText, ".glsl": api.LoaderText, ".wgsl": api.LoaderText,
	".png": api.LoaderDataURL, ".jpg": api.LoaderDataURL, ".webp": api.LoaderDataURL, ".svg": api.LoaderDataURL,
	".woff2": api.LoaderDataURL,
}

// clientPlugin supplies the client of this version of the engine, even if node_modules has another.
func clientPlugin() api.Plugin {
	return api.Plugin{Name: clientNamespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^tickwire(/|$)`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			switch entry, ok := clientEntries[args.Path]; {
			case !ok:
				return unresolved("there is no %q; import tickwire, tickwire/wasm, tickwire/rooms or tickwire/overlay", args.Path)
			case args.Namespace == pageNamespace:
				return api.OnResolveResult{Path: entry.plain, Namespace: clientNamespace}, nil
			default:
				return api.OnResolveResult{Path: entry.wrapped, Namespace: pageNamespace}, nil
			}
		})
		tree{pageSource, pageNamespace}.mount(build)
		tree{sdkhook.Source, clientNamespace}.mount(build)
	}}
}

// filesPlugin supplies files that are not on disk.
func filesPlugin(fsys fs.FS) api.Plugin {
	return api.Plugin{Name: filesNamespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^\./`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.Kind != api.ResolveEntryPoint {
				return api.OnResolveResult{}, nil
			}
			return api.OnResolveResult{Path: path.Clean(args.Path), Namespace: filesNamespace}, nil
		})
		tree{fsys, filesNamespace}.mount(build)
	}}
}

// tree lets esbuild read an fs.FS.
type tree struct {
	fs.FS
	namespace string
}

func (t tree) mount(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: ".", Namespace: t.namespace}, t.resolve)
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: t.namespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		data, err := fs.ReadFile(t.FS, args.Path)
		return api.OnLoadResult{Contents: new(string(data)), Loader: loaders[path.Ext(args.Path)]}, err
	})
}

func (t tree) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	inCSS := args.Kind == api.ResolveCSSURLToken || args.Kind == api.ResolveCSSImportRule
	switch {
	case strings.Contains(args.Path, ":"), strings.HasPrefix(args.Path, "//"), inCSS && args.Path[0] == '#':
		return api.OnResolveResult{}, nil // a URL, which esbuild knows what to do with
	case args.Path[0] != '.' && !inCSS:
		return unresolved("cannot import %q: packages in node_modules need Options.Files to be on disk, as from os.DirFS", args.Path)
	}
	name := path.Join(path.Dir(args.Importer), args.Path)
	stem := strings.TrimSuffix(name, ".js")
	for _, name := range []string{name, stem + ".ts", stem + ".tsx", name + ".js", name + ".json", path.Join(name, "index.ts"), path.Join(name, "index.js")} {
		if info, err := fs.Stat(t.FS, name); err != nil || info.IsDir() {
			continue
		}
		if _, ok := loaders[path.Ext(name)]; !ok {
			return unresolved("cannot import %q: files of this type cannot be bundled", args.Path)
		}
		return api.OnResolveResult{Path: name, Namespace: t.namespace}, nil
	}
	return unresolved("cannot import %q: there is no such file", args.Path)
}

func unresolved(format, name string) (api.OnResolveResult, error) {
	return api.OnResolveResult{Errors: []api.Message{{Text: fmt.Sprintf(format, name)}}}, nil
}
