package wirecheck

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

type (
	Body struct {
		Pos geom.Vec2 `net:"range=-500..500,bits=18,position"`
	}
	Weapon struct{ Damage int8 }
	Score  struct{ Round int }
	Move   struct {
		Push float64 `net:"range=-1..1,step=0.25"`
	}
	Shout struct {
		Text string
		Loud int8
	}
	Scroll struct {
		Text string `net:"max=8000"`
	}
	Item struct {
		Name string
		Turn geom.Angle `net:"rotation"`
	}
	Gear struct {
		Open   uint8
		Secret uint16 `net:"to=owner"`
		Plan   struct {
			Goal string
			Step int8
		} `net:"to=team"`
		Rumour bool   `net:"to=others"`
		Born   int32  `net:"once"`
		Aim    int16  `net:"from=owner"`
		Note   string `net:"from=owner,to=server"`
		Spare  uint8
	}
	Pouch struct {
		Name string
		Tags []int8 `net:"bits=4"`
		Size int8
	}
	Sample struct {
		Flag   bool
		Small  int16  `net:"range=-300..300"`
		Wide   int64  `net:"delta=linear"`
		Huge   uint64 `net:"bits=40"`
		Text   string
		Single float32
		Double float64 `net:"delta=last"`
		Ranged float64 `net:"range=-0.7..1.4,step=0.01"`
		Turn   geom.Angle
		Facing geom.Vec2 `net:"unit"`
		Normal geom.Vec3 `net:"unit"`
		Spin   geom.Quat
		Place  geom.Vec3 `net:"range=0..10/-1..2/5..9,step=0.01"`
		Tint   geom.Color
		Friend tickwire.Entity
		Weapon tickwire.Const[Weapon]
		Raw    []byte
		When   time.Time
		Pair   [2]Weapon
		Bag    []Pouch
		Counts map[string]uint16
	}
)

// A snapshot is an entity at the end of a tick.
type snapshot struct {
	kind       string
	owned      bool
	team       tickwire.Team
	components map[string]tickwire.Fields
}

// An arena is the game under test. Its fields belong to the server's goroutine, but for snapshots.
type arena struct {
	*tickwire.Game
	bodies    *tickwire.Store[Body]
	gear      *tickwire.Store[Gear]
	samples   *tickwire.Store[Sample]
	shouts    *tickwire.Events[Shout]
	weapons   *tickwire.Table[Weapon]
	weapon    tickwire.Const[Weapon]
	comet     *tickwire.Kind
	heard     map[string]any
	stopped   bool
	snapshots sync.Map // tick → map[id]snapshot
}

func (a *arena) sample(n int, friend tickwire.Entity) Sample {
	x := float64(n) / 7
	sin, cos := math.Sincos(x)
	s := Sample{
		Flag: n%3 == 0, Small: int16(n*7%600 - 300), Wide: int64(n-50) << 29, Huge: uint64(n%999) * 1e9,
		Text: fmt.Sprint("é", n/3, "end"), Single: float32(x), Double: -x, Ranged: 0.6 * sin, Turn: geom.Angle(x),
		Facing: geom.V2(cos, sin), Normal: geom.V3(sin, 0.3, cos), Spin: geom.AxisAngle(geom.V3(0.8, -0.6, 0), geom.Angle(x)),
		Place: geom.V3(5+sin, cos, 7), Tint: geom.Color{R: uint8(n), B: 9, A: 255}, Raw: make([]byte, n%4),
		When: time.Unix(int64(n/5), 0).UTC(), Pair: [2]Weapon{{int8(n)}, {2}}, Counts: map[string]uint16{"a": 1, fmt.Sprint(n / 4): 2},
	}
	if n%8 < 5 {
		s.Friend, s.Weapon, s.Bag = friend, a.weapon, []Pouch{{"rope", []int8{-1, int8(n % 8)}, -4}, {}}
	}
	return s
}

func newArena() *arena {
	g := tickwire.NewGame("arena", tickwire.Config{TickRate: 60, ViewRadius: 100, Timeout: time.Minute, MessageRate: 999})
	a := &arena{
		Game: g, bodies: tickwire.Component[Body](g), gear: tickwire.Component[Gear](g), samples: tickwire.Component[Sample](g),
		shouts: tickwire.Event[Shout](g, tickwire.Reliable), weapons: tickwire.Constants[Weapon](g), heard: map[string]any{},
	}
	a.declareWorld()
	a.declareMessages()
	g.System(tickwire.OnServer, 1, func(t *tickwire.Tick) { a.snapshots.Store(int(t.Number), photograph(t.World)) })
	return a
}

func photograph(w *tickwire.World) map[id]snapshot {
	all := map[id]snapshot{{0, 1}: {components: w.InspectGlobals()}}
	for e := range w.Entities() {
		s := snapshot{w.Kind(e), w.Owner(e) != nil, w.Team(e), w.Inspect(e)}
		if parent := w.Parent(e); parent != (tickwire.Entity{}) {
			s.components["childOf"] = tickwire.Fields{"Parent": parent}
		}
		all[idOf(e)] = s
	}
	return all
}

func (a *arena) declareWorld() {
	scrolls, items, score := tickwire.Component[Scroll](a.Game), tickwire.Component[Item](a.Game), tickwire.Global(a.Game, Score{})
	hero, comet := a.Kind("hero", a.bodies.With(Body{})), a.Kind("comet", a.bodies.With(Body{}))
	a.comet = comet
	var comets []tickwire.Entity
	var shifter, scroll, child, mayfly tickwire.Entity
	a.OnStart(func(w *tickwire.World) {
		a.weapon = must(a.weapons.Add(w, "sword", Weapon{12}))
		shifter, scroll = w.Spawn(a.gear.With(Gear{Born: 5})), w.Spawn()
		for range 6 {
			comets = append(comets, w.Spawn(comet))
		}
		child = w.Spawn(items.With(Item{"tail", 1}))
		w.Spawn(items.With(Item{"tip", -2}), tickwire.ChildOf(child))
	})
	a.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		p.SetTeam(1)
		p.Control(t.World.Spawn(hero, a.gear.With(Gear{Secret: 7, Born: -9}), a.samples.With(a.sample(1, shifter))))
	})
	a.System(tickwire.OnServer, 0, func(t *tickwire.Tick) {
		w, n := t.World, int(t.Number)
		if a.stopped {
			return
		}
		score.Edit(w).Round = n / 10
		for i, e := range comets { // the outer ones swing in and out of scope
			a.bodies.Set(w, e, Body{geom.V2(float64(i*i)*8*math.Sin(float64(n+i)/12), float64(i))})
		}
		w.Set(child, tickwire.ChildOf(comets[n/25%6]))
		gear := a.gear.Edit(w, shifter)
		gear.Open, gear.Secret, gear.Rumour, gear.Plan.Goal, gear.Aim = uint8(n/2), uint16(n), n%4 == 0, fmt.Sprint(n/6), int16(n/7)
		w.Set(shifter, tickwire.OwnedBy(w.Player([]string{"", "", "ada"}[n/15%3])), tickwire.Team(n/15%3%2), a.samples.With(a.sample(n, mayfly)))
		if n%40 > 30 {
			a.samples.Remove(w, shifter)
		}
		scrolls.Set(w, scroll, Scroll{strings.Repeat(fmt.Sprint(n/30%10), 5000) + fmt.Sprint(n/5)})
		if n%9 == 0 {
			w.Despawn(mayfly)
			mayfly = w.Spawn(comet)
		}
	})
}

func (a *arena) declareMessages() {
	tickwire.OnInput(a.Game, func(_ *tickwire.Tick, _ tickwire.Entity, move Move) { a.heard["input"] = move })
	a.OnLeave(func(_ *tickwire.Tick, _ *tickwire.Player, why *tickwire.Disconnect) { a.heard["farewell"] = why.Reason })
	for lane := range 4 { // command n echoes its data twice on lane n
		var echo *tickwire.Command
		echo = a.Command(tickwire.Delivery(lane), func(_ *tickwire.Tick, from *tickwire.Player, data []byte) {
			_ = echo.SendTo(from, bytes.Repeat(data, 2)) // the test misses what fails
		})
	}
	a.shouts.Allow(tickwire.IfOwner)
	a.shouts.OnServer(0, func(t *tickwire.Tick, m *tickwire.Message[Shout]) { a.shouts.ToViewers(t.World, m.Target, m.Value) })
	tickwire.Request(a.Game, tickwire.Anyone, func(_ *tickwire.Tick, m *tickwire.Message[Weapon]) (Score, error) {
		if m.Value.Damage == 0 {
			return Score{}, errors.New("harmless")
		}
		return Score{-int(m.Value.Damage)}, nil
	})
}

func idOf(e tickwire.Entity) (i id) {
	if e != (tickwire.Entity{}) {
		must(fmt.Sscanf(e.String(), "%d.%d", &i.index, &i.generation))
	}
	return i
}
