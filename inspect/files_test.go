package inspect

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (r *rig) read(path ...string) string {
	r.t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	r.check(err)
	return string(data)
}

func TestSavingASceneKeepsTheLastOne(t *testing.T) {
	r := newRig(t, 0)
	r.do("POST scene", "")
	r.do(editFirst, `{"path":["Secret"],"value":"silver"}`)
	r.do("POST scene", "")
	r.do("POST scene", "")
	saved, backup := r.read(r.options.Scenes, "yard.yaml"), r.read(r.options.Scenes, "yard.yaml.bak")
	if !strings.Contains(saved, "silver") || !strings.Contains(backup, "gold") || r.ask("GET scene", "").body != saved {
		t.Errorf("the scene is\n%s\nand its backup\n%s", saved, backup)
	}
	if files, _ := os.ReadDir(r.options.Scenes); len(files) != 2 {
		t.Errorf("the folder has %v", files)
	}
}

// reach seeks as the page does.
func (r *rig) reach(tick string) {
	r.t.Helper()
	for tries := 0; r.part("POST seek", `{"tick":`+tick+"}", "tick") != tick; tries++ {
		if tries > 1000 {
			r.t.Fatal(r.ask("POST seek", "{}").body)
		}
	}
}

func TestARecordingIsSteppedThrough(t *testing.T) {
	r := newRig(t, 0)
	r.refused("DELETE recording", "", 400, "not being recorded")
	name := r.part("POST recording", "", "name")
	r.refused("POST recording", "", 400, "already")
	for began := r.part("GET status", "", "tick"); r.part("GET status", "", "tick") == began; {
		r.expect("GET status", "recording.running", "true")
	}
	r.do(editFirst, `{"path":["Weight"],"value":7}`)
	r.expect("DELETE recording", "error", "<nil>")
	r.expect("GET /recordings", "0.name", name)
	data := r.ask("GET /recordings/"+name, "").body

	for _, open := range [][2]string{{"POST replays?file=" + name, ""}, {"POST replays?name=mine", data}} {
		r.room = fmt.Sprintf("rooms/%s/", url.PathEscape(r.part(open[0], open[1], "id")))
		r.reach(r.part("POST seek", "{}", "last"))
		r.expect(first, "components.Crate.Weight", "7")
		r.reach(r.part("POST seek", "{}", "first"))
		r.expect(first, "components.Crate.Weight", "2")
		r.expect("GET list", "total", "2")
		if diverged := r.part("POST seek", "{}", "diverged"); diverged != "" {
			t.Error(diverged)
		}
	}
	r.refused(editFirst, `{"path":["Weight"],"value":1}`, 400, "cannot be changed")
	r.refused("POST console", `{"code":"1"}`, 400, "cannot be changed")
	r.refused("GET sight?client=ada", "", 404, "does not know")
	r.expect("GET /rooms", "rooms.#", "3")
	r.do("DELETE replay", "")
	r.expect("GET /rooms", "rooms.#", "2")

	changed, _ := declare(0, func(c *Crate) { c.Pos.X++ })
	r.check(r.OpenReplay(changed, filepath.Join(r.options.Replays, name)))
	r.room = "rooms/replay:" + name + "/"
	r.reach(r.part("POST seek", "{}", "last"))
	if diverged := r.part("POST seek", "{}", "diverged"); !strings.Contains(diverged, "Crate.Pos") {
		t.Errorf("with other rules, the difference is %q", diverged)
	}
}

func TestARecordingEndsAtItsLimitOrWithTheInspector(t *testing.T) {
	r := newRig(t, 0)
	full := r.part("POST recording", "", "name")
	r.opened()[0].recorder.latest.Load().size.Add(maxRecordingSize)
	r.await("GET status", "recording.running", "false")
	cut := r.part("POST recording", "", "name")
	r.do("GET status", "")
	r.Close()
	for _, name := range []string{full, cut} {
		r.check(r.OpenReplay(r.game, filepath.Join(r.options.Replays, name)))
	}
}
