package sdkcheck

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"
)

const sdk = "../../sdk/js"

// nodeFlags gives the flags under which Node has a WebSocket, and whether there are any such.
var nodeFlags = sync.OnceValues(func() ([]string, bool) {
	for _, flags := range [][]string{{"--expose-gc"}, {"--expose-gc", "--experimental-websocket"}} {
		if exec.Command("node", append(flags, "-e", "WebSocket.name")...).Run() == nil {
			return flags, true
		}
	}
	return nil, false
})

func needNode(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("runs in real time")
	}
	if _, ok := nodeFlags(); ok {
		return
	}
	const missing = "Node 20.11 or later is not on the PATH"
	if os.Getenv("CI") == "true" {
		tb.Fatal(missing)
	}
	tb.Skip(missing)
}

// build bundles TypeScript. It reads every source itself too, so that Go's test cache sees when one changes.
func build(tb testing.TB, options api.BuildOptions) []byte {
	tb.Helper()
	options.Bundle, options.Format, options.Target = true, api.FormatESModule, api.ES2022
	options.Plugins = []api.Plugin{{Name: "read", Setup: func(b api.PluginBuild) {
		b.OnLoad(api.OnLoadOptions{Filter: `\.ts$`}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			source, err := os.ReadFile(args.Path)
			return api.OnLoadResult{Contents: new(string(source)), Loader: api.LoaderTS}, err
		})
	}}}
	result := api.Build(options)
	if len(result.Errors) > 0 {
		tb.Fatal(strings.Join(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}), ""))
	}
	return result.OutputFiles[0].Contents
}

// run runs a script of the SDK with Node, and returns what it printed.
func run(tb testing.TB, limit time.Duration, script string, args ...string) string {
	tb.Helper()
	bundle := filepath.Join(tb.TempDir(), "bundle.mjs")
	code := build(tb, api.BuildOptions{
		EntryPoints: []string{script}, Platform: api.PlatformNode, Outfile: bundle, Sourcemap: api.SourceMapInline,
	})
	if err := os.WriteFile(bundle, code, 0o600); err != nil {
		tb.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(tb.Context(), limit)
	defer cancel()
	flags, _ := nodeFlags()
	node := exec.CommandContext(ctx, "node", flags...)
	node.Args = append(append(node.Args, "--enable-source-maps", "--no-warnings", bundle), args...)
	output, err := node.CombinedOutput()
	if err != nil {
		tb.Fatalf("%s: %v\n%s", filepath.Base(script), err, output)
	}
	return string(output)
}

// eachScript runs a parallel subtest for each *.test.ts in a folder of the SDK.
func eachScript(t *testing.T, folder string, test func(t *testing.T, script string)) {
	t.Helper()
	needNode(t)
	t.Parallel()
	scripts, err := filepath.Glob(filepath.Join(sdk, folder, "*.test.ts"))
	if err != nil || len(scripts) == 0 {
		t.Fatalf("no tests in %s: %v", folder, err)
	}
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".test.ts"), func(t *testing.T) {
			t.Parallel()
			test(t, script)
		})
	}
}
