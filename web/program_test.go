package web

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"
)

const module = "example.com/tiny"

func rules(word string) texts {
	return texts{"rules/rules.go": fmt.Sprintf("package rules\n\nconst Word = %q\n", word)}
}

func client(expression string) texts {
	return texts{"main_js.go": "package main\n\nimport \"" + module + "/rules\"\n\nfunc main() {\n\tprintln(rules.Word, " + expression + ")\n}\n"}
}

// project makes a module that builds quickly, and moves there.
func project(t *testing.T) string {
	needGo(t)
	dir := texts{"go.mod": "module " + module + "\n\ngo 1.26\n", "page/index.html": "the page"}.onDisk(t)
	t.Chdir(rules("first rule").writeTo(t, client(`"first client"`).writeTo(t, dir)))
	return dir
}

func openGame(t *testing.T) *rig {
	return open(t, Options{Files: texts{"index.html": "the page"}.inMemory(), Wasm: map[string]string{"play/game.wasm": module}})
}

func (r *rig) state(want state, parts ...string) {
	r.t.Helper()
	now := r.status("/play/wasm_exec.js")
	if now.State != want {
		r.t.Fatalf("the status is %q, want %s", now, want)
	}
	contains(r.t, now.Title+"\n"+now.Detail, parts...)
}

func TestWasmIsBuiltAndCached(t *testing.T) {
	dir := project(t)
	s := openGame(t)
	wasm := s.body("/play/game.wasm", 200, "\x00asm", "first rule", "first client")
	if strings.Contains(wasm, dir) {
		t.Error("the wasm has this machine's paths")
	}
	s.body("/play/wasm_exec.js", 200, "globalThis.Go = class", "tickwire-notice")
	s.body("/play/wasm_exec.js?tickwire-notice", 200, "export async function watch")
	s.body("/wasm_exec.js", 404)
	s.state(ready)
	contains(t, s.logged(), "play/game.wasm is ready")

	main := must(locate(t.Context(), module, ""))
	var activities []string
	again := must(main.compile(t.Context(), func(activity string) { activities = append(activities, activity) }))
	if string(again.plain) != wasm || len(activities) != 1 {
		t.Errorf("a second start was busy with %q", activities)
	}
	entry := openDiskCache().path(main.cacheKey())
	check(t, os.Truncate(entry, must(os.Stat(entry)).Size()-9))
	if openGame(t).body("/play/game.wasm", 200) != wasm {
		t.Error("a damaged cache changed the wasm")
	}
	rules("second rule").writeTo(t, dir)
	openGame(t).body("/play/game.wasm", 200, "second rule")
}

func TestOnlyTheWasmWaitsForItsBuild(t *testing.T) {
	dir := project(t)
	s := openGame(t)
	s.body("/play/game.wasm", 200)
	s.builds.turn <- struct{}{} // no compiler may run
	client(`"second client"`).writeTo(t, dir)
	s.state(building, "Building play/game.wasm")
	s.body("/", 200, "the page")
	s.body("/play/wasm_exec.js", 200, "globalThis.Go = class")

	// The wait outlasts the server's own timeout.
	server := httptest.NewUnstartedServer(s)
	server.Config.WriteTimeout = time.Nanosecond
	server.Start()
	defer server.Close()
	<-s.builds.turn
	response, err := server.Client().Get(server.URL + "/play/game.wasm")
	check(t, err)
	var body strings.Builder
	check(t, response.Write(&body))
	check(t, response.Body.Close())
	contains(t, body.String(), "second client")
}

func TestChangedRulesWaitForARestart(t *testing.T) {
	dir := project(t)
	s := openGame(t)
	wasm := s.body("/play/game.wasm", 200)
	texts{"main.go": "//go:build !js\n\npackage main\n", "rules/rules_test.go": "package rules\n"}.writeTo(t, dir)
	s.state(ready)

	rules("second rule").writeTo(t, dir)
	s.state(stale, "Restart the server", "rules.go")
	if s.body("/play/game.wasm", 200) != wasm {
		t.Error("the wasm has rules that the server has not")
	}
	contains(t, s.logged(), "rules.go has changed; restart the server")
	contains(t, fmt.Sprint(s.Write(t.TempDir())), "has changed")

	rules("first rule").writeTo(t, dir)
	s.state(ready)
	texts{"rules/more.go": "package rules\n"}.writeTo(t, dir)
	s.state(stale, "more.go")
}

func TestGoErrors(t *testing.T) {
	dir := client(`"<b>" + nothing`).writeTo(t, project(t))
	s := openGame(t)
	const want = "main_js.go:6:30: undefined: nothing\n    println(rules.Word, \"<b>\" + nothing)\n                                ^"
	s.body("/play/game.wasm", 500, want)
	if kind := s.get("/play/game.wasm").Header().Get("Content-Type"); !strings.HasPrefix(kind, "text/plain") {
		t.Errorf("the error is %s", kind)
	}
	s.state(failed, "play/game.wasm does not build", want)
	contains(t, s.logged(), want)

	texts{"main_js.go": "package main\n\nimport \"example.com/none\"\n"}.writeTo(t, dir)
	s.body("/play/game.wasm", 500, "main_js.go:3:8", `import "example.com/none"`)
	texts{"main_js.go": "packa"}.writeTo(t, dir)
	s.body("/play/game.wasm", 500, "main_js.go:1:1")
	client(`"mended"`).writeTo(t, dir)
	s.body("/play/game.wasm", 200, "mended")
	s.state(ready)
}

func TestMissingToolchain(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	s := openGame(t)
	s.body("/play/game.wasm", 500, "there is no Go toolchain", "Site.Write")
	s.body("/play/wasm_exec.js", 200, "throw new Error", "there is no Go toolchain")
	s.body("/", 200)
	contains(t, s.logged(), "there is no Go toolchain")
}

func TestLocate(t *testing.T) {
	dir := project(t)
	elsewhere := t.TempDir()
	for _, c := range []struct{ pattern, caller, here, want string }{
		{pattern: module, caller: filepath.Join(dir, "rules"), here: elsewhere},
		{pattern: "..", caller: filepath.Join(dir, "rules"), here: elsewhere},
		{pattern: ".", caller: module, here: dir}, // as after -trimpath
		{pattern: module, caller: filepath.Join(elsewhere, "gone"), here: dir},
		{module, module, elsewhere, "cannot find the source of the main package " + module},
		{"./none", dir, dir, "cannot find the source of the main package ./none"},
		{"./rules", dir, dir, "it is package rules, not main"},
		{"./...", dir, dir, "it names 2 packages"},
	} {
		t.Chdir(c.here)
		if _, err := locate(t.Context(), c.pattern, c.caller); c.want != "" {
			contains(t, fmt.Sprint(err), c.want)
		} else if err != nil {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

// publish puts a module in a proxy on disk, and has the program seem installed from there.
func publish(t *testing.T, dir string) *debug.BuildInfo {
	const version = "v1.2.3"
	proxy := texts{
		module + "/@v/" + version + ".info": `{"Version": "` + version + `"}`,
		module + "/@v/" + version + ".mod":  string(must(os.ReadFile(filepath.Join(dir, "go.mod")))),
	}.onDisk(t)
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for name := range strings.FieldsSeq(listing(dir)) {
		must(must(archive.Create(module + "@" + version + "/" + name)).Write(must(os.ReadFile(filepath.Join(dir, name)))))
	}
	check(t, archive.Close())
	texts{module + "/@v/" + version + ".zip": packed.String()}.writeTo(t, proxy)
	t.Setenv("GOPROXY", "file:///"+strings.TrimPrefix(filepath.ToSlash(proxy), "/"))
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -modcacherw")
	t.Setenv("GOMODCACHE", t.TempDir())
	info := &debug.BuildInfo{Main: debug.Module{Path: module, Version: version}}
	check(t, json.Unmarshal(must(workspace{dir: proxy}.output(t.Context(), "mod", "download", "-json", module+"@"+version)), &info.Main))
	t.Setenv("GOMODCACHE", t.TempDir())
	buildInfo = func() (*debug.BuildInfo, bool) { return info, true }
	t.Cleanup(func() { buildInfo = debug.ReadBuildInfo })
	return info
}

func TestInstalledProgramBuildsItsOwnVersion(t *testing.T) {
	dir := project(t)
	info := publish(t, dir)
	rules("the checkout's rule").writeTo(t, dir)
	openGame(t).body("/play/game.wasm", 200, "first rule")

	t.Chdir(t.TempDir())
	info.Main.Version = "v1.2.4"
	openGame(t).body("/play/game.wasm", 500, "cannot find the source", module+"@v1.2.4")
}

func TestWaitingEnds(t *testing.T) {
	dir := project(t)
	s := openGame(t)
	s.body("/play/game.wasm", 200)
	s.builds.turn <- struct{}{}
	client(`"never built"`).writeTo(t, dir)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodGet, "/play/game.wasm", nil))
	s.Close()
	s.body("/play/game.wasm", 500, "the site is closed")
}

func TestDiskCacheIsBounded(t *testing.T) {
	dir := texts{"new": "1234", "old": "1234", "older": "1", "busy/main.wasm": "", "abandoned/main.wasm": ""}.onDisk(t)
	for name, hours := range map[string]time.Duration{"old": 2, "older": 3, "abandoned": 2} {
		check(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-hours*time.Hour)))
	}
	if diskCache(dir).trim(8); listing(dir) != "busy/main.wasm new old" {
		t.Errorf("it holds %s", listing(dir))
	}
}
