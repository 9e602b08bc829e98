package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func wantNames(t *testing.T, got []string, err error, want string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if slices.Sort(got); strings.Join(got, ", ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, ", "), want)
	}
}

func TestCommandsAndFlagsAreReadFromTheHelp(t *testing.T) {
	pages := map[string]string{
		"":      "Examples:\n  tickwire demo\n\nAvailable Commands:\n  serve   Hosts\n\nFlags:\n  -h, --help   help\n",
		"serve": "Flags:\n      --addr string   see --not-this\n      --help          help\n",
	}
	help := func(path ...string) ([]byte, error) { return []byte(pages[strings.Join(path, " ")]), nil }
	got, err := commandLine(help)
	wantNames(t, got, err, "tickwire, tickwire --help, tickwire -h, tickwire serve, tickwire serve --addr, tickwire serve --help")

	pages["serve"] = "another layout"
	if _, err := commandLine(help); err == nil {
		t.Error("help that cannot be read passed for a command with no flags")
	}
}

func TestExportsAreFollowedThroughFiles(t *testing.T) {
	files := fstest.MapFS{
		"package.json": {Data: []byte(`{"name": "p", "exports": {"./x": {"default": "./dist/x.js"}}}`)},
		"src/x.ts": {Data: []byte(`import type { Base, Other as Renamed } from "./b.js";
export * from "./a.js";
export type { Renamed };

export interface Options<G extends Other = Other> extends Base<G> {
  /** said: no */
  url?: string;

  on<N>(
    hook: N,
  ): void;
}
const hidden = 1;
`)},
		"src/a.ts": {Data: []byte("export type Why =\n  | \"left\"\n  | \"full\";\nexport async function f(\n  a: number,\n) {}\n")},
		"src/b.ts": {Data: []byte("export interface Base<G> {\n  readonly id: G;\n}\nexport class Other {\n  private secret: 1;\n  run(): void {}\n}\n")},
	}
	got, err := npmExports(files)
	want := strings.Fields(`Options Options.id Options.on Options.url Renamed Renamed.run Why Why."full" Why."left" f`)
	wantNames(t, got, err, "npm p/x "+strings.Join(want, ", npm p/x "))

	files["src/a.ts"].Data = []byte("export default 1;\n")
	if _, err := npmExports(files); err == nil {
		t.Error("an export that cannot be read was passed over")
	}
}

func TestTheClientsExportsCanBeRead(t *testing.T) {
	got, err := npmExports(os.DirFS("../../sdk/js"))
	for _, want := range []string{"npm tickwire connect", "npm tickwire Client.poll", "npm tickwire/wasm WasmOptions.url"} {
		if !slices.Contains(got, want) {
			t.Errorf("%s is missing: %v", want, err)
		}
	}
}
