package app

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/cli"
)

type Weather struct {
	Wind  uint8
	Blown uint32
}

func windy(gust uint32) Game {
	g := emptyGame()
	weather := tickwire.Global(g, Weather{})
	g.OnStep(func(t *tickwire.Tick) { weather.Edit(t.World).Blown += gust })
	return Game{Game: g}
}

func TestTheInspectorIsOffUnlessAskedFor(t *testing.T) {
	t.Chdir(t.TempDir())
	r, server := serve(t, Game{Game: emptyGame()})
	t.Setenv(cli.AdminTokenVariable, server.AdminToken())
	start(t, windy(1), "console", "--addr", server.Addr(), "-e", "1").exits(1).prints("start the server with --inspect")
	r.interrupt()

	t.Setenv(cli.AdminTokenVariable, "")
	r, server = serve(t, Game{Game: emptyGame(), Inspect: true})
	if status, _ := get(t, server.URL()+"/inspect/api/rooms", r.prints(`Inspector: http\S+#token=(\S+)`)); status != http.StatusOK {
		t.Errorf("the link's token gives %d", status)
	}
	r.interrupt()
	r.exits(0)
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("it wrote %v unasked", files)
	}
}

func TestSceneConsoleAndReplay(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv(cli.AdminTokenVariable, "a-secret-of-the-admin")
	check(t, os.WriteFile("storm.yaml", []byte("version: 1\nentities:\n  - name: mast\n"), 0o600))
	check(t, os.WriteFile("calm.lua", []byte("print('\\27[2J')\r\nworld.wnd = 0\r\n"), 0o600))
	start(t, windy(1), "--scene", "none.yaml").exits(1).prints("cannot read the scene")
	start(t, windy(1), "replay", "storm.yaml").exits(1).prints("storm.yaml: ")

	r, server := serve(t, windy(1), "--inspect", "--record", "--scene", "storm.yaml", "--data", "saves")
	if strings.Contains(r.String(), "a-secret") {
		t.Errorf("a token that was given is in the log:\n%s", r)
	}
	console := func(args ...string) *running {
		return start(t, windy(1), append([]string{"console", "--addr", server.Addr()}, args...)...)
	}
	console("-e", "world.wind = 7 return mast.name, world.wind").exits(0).prints("^mast\t7\n$")
	console("calm.lua").exits(1).prints(`^\\x1b\[2J\ngame: calm.lua:2: .*"Wind"`)
	console("--room", "nowhere", "-e", "1").exits(1).prints("it has test")
	console("calm.lua", "-e", "1").exits(2)
	r.await("a tick whose state is in the recording", func() bool {
		return console("-e", "world.blown > 70").exits(0).String() == "true\n"
	})
	t.Setenv(cli.AdminTokenVariable, "another")
	console("-e", "1").exits(1).prints("is not the admin token")
	r.interrupt()
	r.exits(0)

	files, _ := filepath.Glob("replays/test-*.replay")
	if len(files) != 1 {
		t.Fatalf("the recordings are %v", files)
	}
	start(t, windy(2), "replay", files[0], "--scene", "storm.yaml").exits(1).prints("differs")
	r = start(t, windy(1), "replay", files[0], "--scene", "storm.yaml", "--inspect")
	r.prints("replays to the same state")
	if _, rooms := get(t, r.prints(`(http\S+)/#token`)+"/api/rooms", "another"); !strings.Contains(rooms, `"replay":true`) {
		t.Errorf("the inspector has %s", rooms)
	}
	r.interrupt()
	r.exits(0)

	t.Setenv(cli.AdminTokenVariable, "")
	r, _ = serve(t, windy(1), "--record", "--replays", "later", "--scene", "storm.yaml", "--data", "saves")
	r.prints("its save, which wins over --scene")
	file := r.prints(`being recorded.* file=(\S+)`)
	r.interrupt()
	r.exits(0)
	start(t, windy(1), "replay", file).exits(0).prints("replays")
}
