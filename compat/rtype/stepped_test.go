package rtype_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	game "github.com/tickwire/tickwire/games/rtype"
	"github.com/tickwire/tickwire/netsim"
)

// The specification's tolerances.
const steppedFloats, steppedSums = 0.01, 0.5

// TestConformanceSteppedGames plays each recorded game's keys through clients of a real server with the
// original's rules, and compares the recording with what one more client learns from its world and events.
func TestConformanceSteppedGames(t *testing.T) {
	for _, v := range vectors(t, "stepped") {
		t.Run(v.name(), func(t *testing.T) {
			script := steppedScriptOf(t, v.replay())
			ships, kept := steppedRecording(t, v.File)
			match := steppedLaunch(t, script)
			match.compareShips(t, ships)

			checks := map[int][]float64{}
			for _, check := range script.Checks {
				checks[int(check[0])] = check[1:]
			}
			for step := 1; step <= script.Steps; step++ {
				sent := match.step(t)
				if check, ok := checks[step]; ok {
					if got := steppedSum(sent); !slices.EqualFunc(got, check, func(a, b float64) bool { return math.Abs(a-b) <= steppedSums }) {
						t.Fatalf("step %d: the states' count and sums of id, x and y are %v, not %v", step, got, check)
					}
				}
				if got := script.thin(step, sent); !slices.EqualFunc(got, kept[step], steppedDatagram.agrees) {
					t.Fatalf("step %d:\n got %v\nwant %v", step, got, kept[step])
				}
				delete(kept, step)
				delete(checks, step)
			}
			if len(kept)+len(checks) > 0 {
				t.Errorf("%d steps of the recording and %d checks are outside the game", len(kept), len(checks))
			}
			if err := match.network.Err(); err != nil {
				t.Error(err)
			}
		})
	}
}

// steppedScript is a .replay.json file.
type steppedScript struct {
	Mode, Players, Steps int
	Inputs               [][4]any
	Checks               [][5]float64
	FullSteps            []int     `json:"full_steps"`
	DroppedCodes         []float64 `json:"dropped_codes"`
}

func steppedScriptOf(t *testing.T, path string) (s steppedScript) {
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &s)
	}
	if err != nil {
		t.Fatal(err)
	}
	if s.Mode < 241 || s.Mode > 244 || s.Steps < 1 {
		t.Fatalf("unknown game: mode %d, of %d steps", s.Mode, s.Steps)
	}
	return s
}

// totals returns what a player has sent before each step.
func (s steppedScript) totals(t *testing.T, player int) []game.Totals {
	keys := make([]string, s.Steps+1)
	for _, in := range s.Inputs {
		first, count := int(in[0].(float64)), int(in[1].(float64))
		for step := first; step < min(first+count, len(keys)) && int(in[2].(float64)) == player; step++ {
			keys[max(step, 1)] += in[3].(string)
		}
	}
	var now game.Totals
	counters := map[rune]*uint8{'U': &now.Up, 'D': &now.Down, 'L': &now.Left, 'R': &now.Right, 'S': &now.Fire, 'P': &now.Drop}
	totals := make([]game.Totals, len(keys))
	for step, sent := range keys {
		for _, key := range sent {
			if counters[key] == nil {
				t.Fatalf("unknown key %q", key)
			}
			*counters[key]++
		}
		totals[step] = now
	}
	return totals
}

// thin leaves out what the recording does.
func (s steppedScript) thin(step int, sent []steppedDatagram) []steppedDatagram {
	return slices.DeleteFunc(sent, func(d steppedDatagram) bool {
		return !slices.Contains(s.FullSteps, step) && (d[0]["code"] == 331 || slices.Contains(s.DroppedCodes, d[0]["code"]))
	})
}

// steppedMessage has a message's fields by the recordings' names. One that is garbage there is NaN.
type steppedMessage map[string]float64

func (m steppedMessage) agrees(recorded steppedMessage) bool {
	return maps.EqualFunc(m, recorded, func(a, b float64) bool { return math.IsNaN(b) || math.Abs(a-b) <= steppedFloats })
}

type steppedDatagram []steppedMessage

func (d steppedDatagram) agrees(recorded steppedDatagram) bool {
	return slices.EqualFunc(d, recorded, steppedMessage.agrees)
}

// steppedRecording returns the ships' spawns, and the datagrams that were kept of each step.
func steppedRecording(t *testing.T, path string) (ships []steppedMessage, kept map[int][]steppedDatagram) {
	kept = map[int][]steppedDatagram{}
	for _, line := range readRecording(t, path) {
		if line.Transport != "udp" || line.Dir != "s2c" {
			continue
		}
		var d steppedDatagram
		for _, fields := range line.Decoded {
			m := steppedMessage{}
			for name, value := range fields {
				if m[name] = math.NaN(); value != nil {
					m[name] = value.(float64)
				}
			}
			d = append(d, m)
		}
		if code := d[0]["code"]; code == 311 || code == 312 {
			ships = append(ships, d...)
			continue
		}
		for range max(line.Repeat, 1) {
			kept[line.Step] = append(kept[line.Step], d)
		}
	}
	return ships, kept
}

func steppedSum(sent []steppedDatagram) []float64 {
	sums := make([]float64, 4)
	for _, m := range slices.Concat(sent...) {
		if m["code"] == 331 {
			for i, value := range []float64{1, m["id"], m["x"], m["y"]} {
				sums[i] += value
			}
		}
	}
	return sums
}

// steppedMatch is a match, and a spectator who works out what the original would have sent.
type steppedMatch struct {
	*game.Game
	network   *netsim.Network
	spectator *netsim.Client

	ids     map[tickwire.Entity]uint32
	stage   uint8
	shots   []steppedDatagram
	pending steppedDatagram
}

// steppedLaunch returns the match just before its first step.
func steppedLaunch(t *testing.T, script steppedScript) *steppedMatch {
	s := &steppedMatch{Game: game.New(game.Options{Original: true}), ids: map[tickwire.Entity]uint32{}, stage: 1}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	until := func(done func(m game.Match) bool) {
		t.Helper()
		if !s.network.RunUntil(time.Minute, func() bool { return done(s.Match.Get(s.network.World())) }) {
			t.Fatalf("the match did not start: %+v", s.Match.Get(s.network.World()))
		}
	}
	var err error
	s.network, err = netsim.New(s.Game.Game, netsim.Options{})
	must(err)
	s.spectator, err = s.network.Spectate("spectator")
	must(err)
	s.Spawns.OnClient(s.spectator.Client, 0, s.spawned)

	var c *netsim.Client
	for player := range script.Players {
		c, err = s.network.Join(fmt.Sprint("player ", player))
		must(err)
		s.play(c, script.totals(t, player))
		until(func(game.Match) bool { return c.Joined() })
	}
	must(s.Launches.Send(c.Client, tickwire.Entity{}, game.Launch{Mode: game.Mode(script.Mode - 241)}, func(_ struct{}, err error) { must(err) }))
	until(func(m game.Match) bool { return m.Phase == game.Playing && s.spectator.Stats().Tick == m.Begins-1 })
	return s
}

// play gives each tick its own input, which takes more frames than ticks.
func (s *steppedMatch) play(c *netsim.Client, totals []game.Totals) {
	c.SetFrameRate(2 * s.TickRate())
	c.OnFrame(func() {
		step := 0
		if m := s.Match.Get(c.World()); m.Phase >= game.Playing {
			next := int64(c.Clock().Predicted) + 1
			step = min(max(int(next-m.Begins)+1, 0), len(totals)-1)
		}
		s.Controls.Set(c.Client, game.Controls{Totals: totals[step]})
	})
}

func (s *steppedMatch) compareShips(t *testing.T, recorded []steppedMessage) {
	ships := map[float64]steppedMessage{}
	for e, b := range s.Bodies.All(s.spectator.World()) {
		s.ids[e] = uint32(b.Slot)
		slot := float64(b.Slot)
		ships[slot] = steppedMessage{"id": slot, "x": float64(b.Pos.X), "y": float64(b.Pos.Y), "color": slot, "team": float64(b.Team)}
	}
	// Each player is told of each ship.
	if len(recorded) != len(ships)*len(ships) {
		t.Fatalf("%d ships, and %d recorded spawns of them", len(ships), len(recorded))
	}
	for _, want := range recorded {
		if delete(want, "code"); !ships[want["id"]].agrees(want) {
			t.Fatalf("a ship starts as %v, not %v", ships[want["id"]], want)
		}
	}
}

func (s *steppedMatch) spawned(event *tickwire.Message[game.Spawn]) {
	v := event.Value
	s.ids[event.Target] = v.ID
	m := steppedMessage{"id": float64(v.ID), "x": float64(v.Pos.X), "y": float64(v.Pos.Y)}
	if v.Kind < game.Missile {
		m["code"], m["side"] = 301+float64(v.Kind), float64(v.Side)
		s.pending = append(s.pending, m)
		return
	}
	m["code"], m["team"], m["strength"] = 321+float64(v.Kind-game.Missile), float64(v.Team), float64(v.Strength)
	m["vx"], m["vy"] = 0, 0
	switch v.Kind {
	case game.Missile:
		m["vx"] = math.Abs(float64(v.Vel.X))
	case game.Bullet:
		m["vx"], m["vy"] = float64(v.Vel.X), float64(v.Vel.Y)
	}
	s.shots = append(s.shots, steppedDatagram{m})
}

// step runs a tick, and returns its datagrams.
func (s *steppedMatch) step(t *testing.T) (sent []steppedDatagram) {
	s.network.Step()
	w := s.spectator.World()
	m := s.Match.Get(w)
	ending := steppedMessage{"code": 220 + float64(m.Outcome), "id": 0}
	if m.Outcome == game.Won || m.Outcome == game.Lost {
		ending["score"] = float64(m.Final)
	}
	switch {
	case m.Stage != s.stage:
		s.pending = append(s.pending, steppedMessage{"code": 231, "id": float64(m.Stage)})
	case m.Outcome > game.Won || m.Outcome == game.Won && m.Clock == 0:
		s.pending = append(s.pending, ending)
	}
	sent, s.shots, s.stage = s.shots, nil, m.Stage
	if m.Clock <= 2 {
		return sent
	}

	state := func(id uint32, x, y, vx, vy float32) steppedMessage {
		return steppedMessage{
			"code": 331, "id": float64(id), "tick": float64(m.Clock),
			"x": float64(x), "y": float64(y), "vx": float64(vx), "vy": float64(vy),
		}
	}
	// The walls are no entities: both ends know them.
	states := []steppedMessage{state(4, -480, 486, 0, 0), state(5, -480, -500, 0, 0), state(6, -510, 55, 0, 0), state(7, 960, 55, 0, 0)}
	for e, b := range s.Bodies.All(w) {
		id, ok := s.ids[e]
		if !ok {
			t.Fatalf("no event has told of %+v", b)
		}
		states = append(states, state(id, b.Pos.X, b.Pos.Y, b.Vel.X, b.Vel.Y))
	}
	slices.SortFunc(states, func(a, b steppedMessage) int { return int(a["id"] - b["id"]) })
	for _, state := range states {
		sent, s.pending = append(sent, append(s.pending, state)), nil
	}
	return sent
}
