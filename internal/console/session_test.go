package console

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/host"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type Ball struct {
	Pos        geom.Vec2 `net:"range=-100..100,bits=16,position"`
	FaceCamera bool
	Size       uint8 `net:"range=1..9"`
	Tint       geom.Color
	Target     tickwire.Entity
	Laps       []int32          `net:"max=4"`
	Bag        map[string]uint8 `net:"max=4"`
	Seed       uint64
}

type Glow struct {
	Size float32
	Skin string `net:"once,max=8"`
}

type Match struct{ Score, Ticks int32 }

func newGame() *tickwire.Game {
	g := tickwire.NewGame("balls", tickwire.Config{TickRate: 120})
	balls, glows, match := tickwire.Component[Ball](g), tickwire.Component[Glow](g), tickwire.Global(g, Match{})
	ball := g.Kind("ball", balls.With(Ball{Size: 1, FaceCamera: true}))
	g.OnStart(func(w *tickwire.World) {
		w.Spawn(ball, tickwire.Name("ball"))
		w.Spawn(ball, glows.With(Glow{}), tickwire.Name("sun"))
	})
	g.OnStep(func(t *tickwire.Tick) { match.Edit(t.World).Ticks++ })
	balls.Method("setFaceCamera", "Turns it to the camera.", func(t *tickwire.Tick, e tickwire.Entity, on bool) {
		balls.Edit(t.World, e).FaceCamera = on
	})
	g.Method("spawnWave", "Adds some balls.", func(t *tickwire.Tick, n uint8) (int, error) {
		for range 100 / (100 / int(n)) { // panics at 0
			t.World.Spawn(ball)
		}
		if n == 1 {
			return 0, errors.New("one is no wave")
		}
		return t.World.Len(), nil
	})
	return g
}

// open returns a session whose slices outlast any stall of the machine.
func open(t *testing.T) (*Session, *host.Room) {
	t.Helper()
	server, err := host.Listen(newGame(), host.Options{Addr: "127.0.0.1:0", NoWebTransport: true, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	room := server.Room(server.Rooms()[0].ID)
	s := New(room.Do)
	s.limit, s.slice = time.Minute, time.Minute
	t.Cleanup(func() { s.Close(); _ = server.Close() })
	return s, room
}

// play runs lines of code in order. After each, => gives all of its output, or !! a part of its error.
func play(t *testing.T, s *Session, script string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(script)) {
		code, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		code, wantErr, fails := strings.Cut(code, " !! ")
		output, err := s.Run(t.Context(), code)
		if fails != (err != nil) || fails && !strings.Contains(err.Error(), wantErr) || strings.Join(strings.Fields(output), " ") != want {
			t.Errorf("%sgave %.500q, %v", line, output, err)
		}
	}
}

func TestFields(t *testing.T) {
	s, _ := open(t)
	play(t, s, `
		ball.faceCamera = false
		ball.FACECAMERA, ball.Ball.face_camera, sun.faceCamera => false false true
		ball.pos.x = 3 ball.pos[2] = -4
		ball.pos, ball.at, #ball.pos => {3, -4} {3, -4, 0} 2
		sun.pos = ball.pos before = copy(sun.pos) sun.pos = "7 8" return before, sun.pos.y => {3, -4} 8
		ball.tint = "#ff8000" ball.tint.b = 255 return ball.tint => "#ff80ffff"
		ball.size = 10 !! Ball.Size
		sun.size !! write Ball.Size or Glow.Size
		sun.glow.size = 0.5 return sun.Glow => {Size = 0.5, Skin = ""}
		sun.skin = "gold" !! tagged once
		ball.Glow = {size = 2} return has(ball, "glow"), ball.Glow.size => true 2
		ball.Glow = nil return has(ball, "glow") => false
		ball.Glow.size !! has no Glow
		ball.target = sun return ball.target == sun, ({[sun] = 1})[ball.target], sun.target => true 1 nil
		ball.laps = {5, 6} ball.laps[1] = 4 for i, lap in ipairs(ball.laps) do print(i, lap) end => 1 4 2 6
		ball.laps[0] !! counted from 1
		ball.bag.gem = 2 ball.bag.key = 1 ball.bag.key = nil return ball.bag, ball.bag.key => {gem = 2} nil
		ball.seed = "18446744073709551615" sun.seed = ball.seed return sun.seed => 18446744073709551615
		world.score = 2 Match.score = Match.score + 1 Match = {ticks = 0} return world.Match.Score => 3
		ball.faceCamra = true !! "FaceCamera"?
		ball.pos.q !! no field "q"
		world.scor !! "Score"?
		bal.size !! line:1: nothing is named "bal"; did you mean "ball"?
		prnt(1) !! did you mean "print"?
		os.exit(1) !! the console has no os
		ball = 3 !! choose another
		x = nil return x => nil
		ball.laps = print !! a function cannot
		local t = {} t[1] = t ball.laps = t !! inside itself
		local t = {} for i = 1, 30 do t = {t, t} end ball.laps = t !! too large
		getmetatable(ball), getmetatable(_G), (pcall(setmetatable, ball, {})) => locked locked false`)
}

func TestMethods(t *testing.T) {
	s, _ := open(t)
	play(t, s, `
		ball:setFaceCamera(false) return ball.faceCamera => false
		spawnWave(2), world:spawnwave(2) => 4 6
		spawnWave(0) !! panicked: runtime error: integer divide by zero
		spawnWave(1) !! spawnWave: one is no wave
		spawnWave(300) !! argument 1 of spawnWave
		spawnWave() !! spawnWave(int) takes 1, but was given 0
		ball.setFaceCamera(true) !! with a colon
		ball:setFaceCamra(true) !! "setFaceCamera"?
		ball.setFaceCamera(spawn{}, true) !! has no Ball
		spawnWav(1) !! "spawnWave"?
		ball:size() !! attempt to call
		help(spawnWave) => spawnWave(int) Adds some balls.`)
	for code, want := range map[string]string{"help()": "Named entities: ball, sun", "help": "Kinds: ball", "help(ball)": "int, 1 to 9", "help(sun)": "Turns it to the camera."} {
		if output, err := s.Run(t.Context(), code); !strings.Contains(output, want) {
			t.Errorf("%s gave %s, %v", code, output, err)
		}
	}
}

func TestEntitiesAndPlayers(t *testing.T) {
	s, room := open(t)
	play(t, s, `
		b = spawn("Ball", {name = "red", at = {5, 5}, seed = 3, Glow = {skin = "gold"}}) print(b) => red <ball 3.1>
		red.skin, entity("3.1") == red, red.id, red.kind => gold true 3.1 ball
		spawn("ball", {size = 0}) !! Size
		spawn("bal") !! "ball"?
		#find(), #find{kind = "ball"}, find{has = "glow", near = {5, 6}, within = 2} => 3 3 {red <ball 3.1>}
		find{knd = "ball"} !! "kind"?
		move(red, 1, 2) move(sun, red) return sun.pos => {1, 2}
		move(red, 1000, 0) !! 100
		rename(red, "sun") !! taken by sun
		red.name = "blue" blue.parent = sun return blue.parent.name => sun
		sun.parent = blue !! under itself
		pos = blue.pos despawn(blue) return alive(b), b => false <despawned 3.1>
		b.size !! entity 3.1 has been despawned
		pos.x = 1 !! has been despawned
		despawn(b) !! has been despawned
		blue !! nothing is named
		ball.Ball = nil ball.Glow = {} return ball => ball <ball 1.1> Glow = {Size = 0, Skin = ""}`)
	client, err := room.Join(t.Context(), "ada")
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	for seen := ""; !strings.HasPrefix(seen, "in scope") && err == nil; {
		if err := client.Poll(); err != nil {
			t.Fatal(err)
		}
		seen, err = s.Run(t.Context(), `players()[1] and why(players()[1], sun)`)
	}
	play(t, s, `
		players()[1].id, why("ada", "sun"):sub(1, 8) => ada in scope
		why("adda", sun) !! "ada"?`)
}

func TestAShortScriptFallsBetweenTwoTicks(t *testing.T) {
	s, _ := open(t)
	play(t, s, `local first = world.ticks for i = 1, 5000 do ball.pos.x = i % 9 end return world.ticks - first => 0`)
}

func TestLongScriptsGiveWayToTheTick(t *testing.T) {
	_, room := open(t)
	var scripts sync.WaitGroup
	for range 4 {
		s := New(room.Do)
		s.limit = time.Minute
		// It ends only if the room ticks while it runs.
		scripts.Go(func() { play(t, s, `local first = world.ticks while world.ticks < first + 10 do end`) })
	}
	scripts.Wait()
}

func TestAScriptThatOnlyComputesHoldsNoTick(t *testing.T) {
	_, room := open(t)
	var borrowed atomic.Bool
	s := New(func(run func(*tickwire.World)) error {
		return room.Do(func(w *tickwire.World) { borrowed.Store(true); run(w) })
	})
	s.limit = time.Hour
	ended := make(chan error)
	go func() {
		_, err := s.Run(context.Background(), `ball.size = 2 while true do end`)
		ended <- err
	}()
	for !borrowed.Load() {
		time.Sleep(time.Millisecond)
	}
	if err := room.Do(func(*tickwire.World) {}); err != nil {
		t.Fatal(err)
	}
	play(t, s, `1 !! still running`)
	if s.Close(); !errors.Is(<-ended, errClosed) {
		t.Error("Close did not stop the script")
	}
	play(t, s, `1 !! closed`)
}

func TestLimits(t *testing.T) {
	s, room := open(t)
	s.slice = 100 * time.Millisecond
	play(t, s, `
		while true do pcall(spawn, "ball") end !! stopped for spawning
		#find() => 10002
		while true do spawnWave(100) end !! stopped for spawning
		#find() => 20002
		kept, small = {}, 1 for i = 1, 50 do kept[i] = ("x"):rep(2e5) end
		for i = 51, 100 do kept[i] = ("x"):rep(2e5) end !! have been forgotten
		small !! nothing is named
		print("before") error("late") !! line:1: late => before
		local t = {1, x = {"a"}} t.self = t return t => {1, x = {"a"}, self = {…}}`)
	for code, want := range map[string]string{
		`for i = 1, 1e4 do print(("x"):rep(1e3)) end`: "cut at 64 KiB",
		`find()`: "… 19902 more",
		`local t = {} for i = 1, 20 do t = {t, t, t, t, t, t, t, t, t, t, t, t} end return t`: "cut at 64 KiB",
	} {
		if output, err := s.Run(t.Context(), code); err != nil || len(output) > maxOutput+100 || !strings.Contains(output, want) {
			t.Errorf("%s gave %d bytes, %v", code, len(output), err)
		}
	}
	s.limit = 20 * time.Millisecond
	play(t, s, `while true do pcall(function() ball.size = 2 end) end !! stopped after 20ms`)
	if err := room.Close(""); err != nil {
		t.Fatal(err)
	}
	s.limit = time.Minute
	play(t, s, `while true do pcall(function() return ball end) end !! `+host.ErrClosed.Error())
}
