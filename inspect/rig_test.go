package inspect

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/hosthook"
)

type Crate struct {
	Pos    geom.Vec2 `net:"range=-1000..1000,bits=20,position"`
	Weight uint8     `net:"range=0..9"`
	Secret string    `net:"to=owner"`
	Serial uint64    `net:"once"`
	Next   tickwire.Entity
	Labels map[string]int32 `net:"max=4"`
	Ledger []int32          `net:"-"`
}

const (
	token  = "a token+with/odd#parts"
	roomID = "yard/1 ?"
)

// rig is a yard with a named crate at the origin, a bare entity, and a row of crates from X=100 on.
type rig struct {
	*Inspector
	t      testing.TB
	game   *tickwire.Game
	crates *tickwire.Store[Crate]
	room   string
	// late is the sum of how long after it was due each tick was sent.
	late, ticks atomic.Int64
}

func declare(row int, step func(*Crate)) (*tickwire.Game, *tickwire.Store[Crate]) {
	game := tickwire.NewGame("yard", tickwire.Config{TickRate: 120, ViewRadius: 50})
	crates := tickwire.Component[Crate](game)
	kind := game.Kind("crate", crates.With(Crate{Weight: 1}))
	crates.Method("load", "Adds weight.", func(t *tickwire.Tick, e tickwire.Entity, by uint8) (uint8, error) {
		crate := crates.Edit(t.World, e)
		if crate.Weight+by > 9 {
			return 0, errors.New("too heavy")
		}
		crate.Weight += by
		return crate.Weight, nil
	})
	game.Method("explode", "Panics.", func(*tickwire.Tick) { panic("boom") })
	game.OnStart(func(w *tickwire.World) {
		w.Spawn(kind, tickwire.Name("first"), crates.With(Crate{Weight: 2, Secret: "gold", Serial: 1<<63 + 1}))
		w.Spawn()
		for i := range row {
			w.Spawn(kind, crates.With(Crate{Pos: geom.V2(100+float32(i%500), float32(i/500))}))
		}
	})
	game.OnJoin(func(_ *tickwire.Tick, p *tickwire.Player) { p.LookAt(geom.Vec3{}, 0) })
	if step != nil {
		game.System(tickwire.OnServer, 0, func(t *tickwire.Tick) { step(crates.Edit(t.World, t.World.Named("first"))) })
	}
	return game, crates
}

func newRig(t testing.TB, row int) *rig {
	r := &rig{t: t, room: "rooms/" + url.PathEscape(roomID) + "/"}
	r.game, r.crates = declare(row, nil)
	server, err := host.Listen(r.game, host.Options{
		Addr: "127.0.0.1:0", AdminToken: token, NoWebTransport: true, StallLimit: -1,
		Hosting: host.Hosting{NoMain: true}, Logger: slog.New(slog.DiscardHandler),
	})
	r.check(err)
	folder := t.TempDir()
	r.Inspector = Attach(server, Options{Scenes: filepath.Join(folder, "scenes"), Replays: filepath.Join(folder, "replays")})
	t.Cleanup(func() {
		r.Close()
		r.check(server.Close())
	})
	_, err = server.Open(t.Context(), hosthook.Timed(host.RoomOptions{ID: roomID}, func(took time.Duration) {
		r.late.Add(int64(took))
		r.ticks.Add(1)
	}))
	r.check(err)
	return r
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send takes a method and a path below /inspect/, and headers in pairs.
func (r *rig) send(route, body string, headers ...string) reply {
	r.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(r.t.Context(), method, r.server.URL()+"inspect/"+path, strings.NewReader(body))
	r.check(err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	r.check(err)
	data, err := io.ReadAll(response.Body)
	r.check(errors.Join(err, response.Body.Close()))
	return reply{response.StatusCode, response.Header, string(data)}
}

// ask takes a path below the room's, or with a slash first, below the API's.
func (r *rig) ask(route, body string) reply {
	r.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	path, whole := strings.CutPrefix(path, "/")
	if !whole {
		path = r.room + path
	}
	return r.send(method+" api/"+path, body, "Authorization", "Bearer "+token)
}

// part returns the text of a part of an answer, such as rows.0.id. The step # is a list's length.
func (r *rig) part(route, body, path string) string {
	r.t.Helper()
	got := r.ask(route, body)
	if got.status != http.StatusOK {
		r.t.Fatalf("%s %s: %d %s", route, body, got.status, got.body)
	}
	var at any
	decoder := json.NewDecoder(strings.NewReader(got.body))
	decoder.UseNumber()
	r.check(decoder.Decode(&at))
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		list, isList := at.([]any)
		fields, _ := at.(map[string]any)
		at = fields[step]
		if n, _ := strconv.Atoi(step); step == "#" {
			at = len(list)
		} else if isList && n < len(list) {
			at = list[n]
		}
	}
	return fmt.Sprint(at)
}

func (r *rig) do(route, body string) {
	r.t.Helper()
	r.part(route, body, "")
}

func (r *rig) expect(route, path, want string) {
	r.t.Helper()
	if got := r.part(route, "", path); got != want {
		r.t.Errorf("%s: %s is %s, want %s", route, path, got, want)
	}
}

// await is expect for what follows later, as the index does.
func (r *rig) await(route, path, want string) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); r.part(route, "", path) != want; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("%s: %s is %s, want %s", route, path, r.part(route, "", path), want)
		}
	}
}

func (r *rig) refused(route, body string, status int, why string) {
	r.t.Helper()
	if got := r.ask(route, body); got.status != status || !strings.Contains(got.body, why) {
		r.t.Errorf("%s %.80s: %d %s, want %d and %q", route, body, got.status, got.body, status, why)
	}
}

// join plays until the test ends.
func (r *rig) join(name string) {
	client, err := r.server.Room(roomID).Join(r.t.Context(), name)
	r.check(err)
	done := make(chan struct{})
	r.t.Cleanup(func() { <-done })
	go func() {
		defer close(done)
		for ; r.t.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
			_ = client.Poll() // the tests ask the server what the client has
		}
	}()
}
