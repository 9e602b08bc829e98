package sdkcheck

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/web"
)

// packedUser imports every entry of the package. The mistakes show that its types are not all any.
const packedUser = `
import { connect, Disconnect } from "tickwire";
import { overlay } from "tickwire/overlay";
import { listRooms } from "tickwire/rooms";
import { connect as connectWasm } from "tickwire/wasm";
import type { Game } from "./game.js";

const url = "SERVER";
const client = await connect<Game>({ url, game: "zoo", token: "ann" });
const tick = () => [...client.all("Pacer")][0]?.state.Pacer.Tick ?? 0;
const seen = new Set<number>();
while (seen.size < 3 && client.poll()) {
  seen.add(tick());
  await new Promise((wake) => setTimeout(wake, 10));
}
const rooms = await listRooms({ url, game: "zoo" });
const refused = await connect({ url, game: "none", token: "bob" }).catch((error) => error instanceof Disconnect);
console.log(client.status, seen.size, rooms.length, refused, typeof overlay, typeof connectWasm);
await client.close();

export function mistakes() {
  // @ts-expect-error
  client.setInput({ Fire: 1 });
  // @ts-expect-error
  client.all("Nothing");
}
`

func TestThePackedClientInAnEmptyProject(t *testing.T) {
	needNode(t)
	tools, _ := filepath.Abs("../../node_modules/.bin")
	t.Setenv("PATH", tools+string(filepath.ListSeparator)+os.Getenv("PATH"))
	for _, tool := range []string{"npm", filepath.Join(tools, "tsc")} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "true" {
			t.Skip("npm or TypeScript is not installed; run npm ci")
		}
	}
	checkout, project := t.TempDir(), t.TempDir()
	t.Setenv("npm_config_cache", t.TempDir())
	t.Setenv("npm_config_offline", "true")
	in := func(dir string, args ...string) string {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		cmd := exec.CommandContext(ctx, args[0], args[1:]...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	write := func(dir, name, text string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600) }

	// Packing writes beside the source, so it is done in a copy.
	config, readErr := os.ReadFile("../../tsconfig.json")
	types, typesErr := web.Types(newZoo(tickwire.Config{}).Game)
	err := errors.Join(readErr, typesErr, os.CopyFS(filepath.Join(checkout, "sdk", "js"), os.DirFS(sdk)),
		write(checkout, "tsconfig.json", string(config)), write(project, "package.json", `{"type": "module"}`),
		write(project, "game.d.ts", types), write(project, "main.ts", strings.Replace(packedUser, "SERVER", serve(t, 30), 1)))
	if err != nil {
		t.Fatal(err)
	}
	tarball := strings.TrimSpace(in(checkout, "npm", "pack", "--silent", "./sdk/js"))
	in(project, "npm", "install", "--no-audit", "--no-fund", filepath.Join(checkout, tarball))
	in(project, "tsc", "--strict", "--skipDefaultLibCheck", "--exactOptionalPropertyTypes", "--module", "nodenext", "--target", "es2022", "main.ts")
	bundle := api.Build(api.BuildOptions{
		AbsWorkingDir: project, EntryPoints: []string{"main.ts"}, Outfile: "bundle.js", Write: true,
		Bundle: true, Format: api.FormatESModule, Platform: api.PlatformBrowser,
	})
	if len(bundle.Errors) > 0 {
		t.Fatal(api.FormatMessages(bundle.Errors, api.FormatMessagesOptions{}))
	}
	flags, _ := nodeFlags()
	for _, script := range []string{"main.js", "bundle.js"} {
		const want = "connected 3 1 true function function\n"
		if got := in(project, append(append([]string{"node", "--no-warnings"}, flags...), script)...); got != want {
			t.Errorf("%s printed %q, want %q", script, got, want)
		}
	}
}
