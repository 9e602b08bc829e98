package bot

import (
	"flag"
	"math"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

var matchSeed = flag.Uint64("seed", 1, "the seed of the whole match")

func TestTenBotsPlayAWholeMatch(t *testing.T) {
	if testing.Short() {
		t.Skip("a whole match takes half a minute")
	}
	// Any change to the engine deals another match, and now and then one lacks an ending. Every other check holds for each.
	for seed := *matchSeed; !playMatch(t, seed); seed++ {
		if t.Failed() || seed == *matchSeed+2 {
			t.Fatal("both sides should win rounds, which should end by elimination, explosion and defusal")
		}
	}
}

// playMatch reports whether the match had every ending, and wins for both sides.
func playMatch(t *testing.T, seed uint64) (varied bool) {
	t.Helper()
	tb := newTable(t, seed, badNetwork)
	var entrances entrances
	causes := map[string]int{}
	for range rules.MaxPlayers {
		c, frame := tb.seatBot(Normal)
		c.OnCorrection(func(wrong tickwire.Correction) { causes[wrong.Field]++ })
		look := entrances.watch(tb, c)
		c.OnFrame(func() {
			look()
			frame()
		})
	}
	tb.await(rules.Freeze)
	clear(causes)
	meter := newMeter(tb)
	var endings [rules.TimeUp + 1]int
	for round := uint8(0); tb.match().Phase != rules.MatchEnd; {
		if tb.Now() > time.Hour {
			t.Fatalf("the match has not ended: %+v", tb.match())
		}
		meter.runSecond()
		// Two seconds into a round's end, its news has had time to come.
		if m := tb.match(); m.Phase == rules.RoundEnd && m.Round != round && m.Ends-tb.World().Tick() < 3*64 {
			round = m.Round
			endings[m.Ending]++
			tb.checkAgreement()
		}
	}

	m := tb.match()
	t.Logf("seed %d: %d:%d in %v; %d by elimination, %d by explosion, %d by defusal, %d on time", seed, m.Wins[0], m.Wins[1],
		tb.Now().Round(time.Second), endings[rules.Elimination], endings[rules.Explosion], endings[rules.Defusal], endings[rules.TimeUp])
	if checked := endings[rules.Elimination] + endings[rules.Explosion] + endings[rules.Defusal] + endings[rules.TimeUp]; checked != int(m.Round) {
		t.Errorf("%d of %d rounds were checked", checked, m.Round)
	}
	meter.check()
	corrections := 0
	for _, count := range causes {
		corrections += count
	}
	t.Logf("%.1f corrections a minute for each player; in all: %v", float64(corrections)*60/float64(meter.seconds)/rules.MaxPlayers, causes)
	if t.Logf("%d enemies appeared, %d of them in sight", entrances.all, entrances.inSight); entrances.all == 0 || entrances.inSight > 0 {
		t.Error("enemies should appear, and never in sight")
	}
	return min(endings[rules.Elimination], endings[rules.Explosion], endings[rules.Defusal], int(m.Wins[0]), int(m.Wins[1])) > 0
}

func (tb *table) checkAgreement() {
	tb.t.Helper()
	for _, c := range tb.clients {
		if got, want := tb.Match.Get(c.World()), tb.match(); got != want {
			tb.t.Errorf("%s has the match as %+v, and the server as %+v", c.PlayerID(), got, want)
		}
		if got, want := tb.seatOf(c.World(), c), tb.seatOf(tb.World(), c); got != want || want.Money == 0 {
			tb.t.Errorf("round %d: %s has its seat as %+v, and the server as %+v", tb.match().Round, c.PlayerID(), got, want)
		}
	}
}

// meter counts each player's UDP payload as it is sent, so what is lost counts too.
type meter struct {
	*table
	seconds     uint64
	first, last [rules.MaxPlayers]traffic
	worst       traffic
}

type traffic struct{ down, up uint64 }

func newMeter(tb *table) *meter {
	m := &meter{table: tb}
	m.first = m.read()
	m.last = m.first
	return m
}

func (m *meter) read() (all [rules.MaxPlayers]traffic) {
	for i, c := range m.clients {
		all[i] = traffic{m.World().Player(c.PlayerID()).Stats().BytesOut, c.Stats().BytesOut}
	}
	return all
}

func (m *meter) runSecond() {
	m.Run(time.Second)
	now := m.read()
	for i, last := range m.last {
		m.worst = traffic{max(m.worst.down, now[i].down-last.down), max(m.worst.up, now[i].up-last.up)}
	}
	m.last = now
	m.seconds++
}

func (m *meter) check() {
	m.t.Helper()
	var sum, most traffic
	for i, last := range m.last {
		down, up := (last.down-m.first[i].down)/m.seconds, (last.up-m.first[i].up)/m.seconds
		sum, most = traffic{sum.down + down, sum.up + up}, traffic{max(most.down, down), max(most.up, up)}
	}
	m.t.Logf("bytes/s down and up: mean %d and %d, the heaviest player's mean %d and %d, the worst second %d and %d",
		sum.down/rules.MaxPlayers, sum.up/rules.MaxPlayers, most.down, most.up, m.worst.down, m.worst.up)
	if most.down > 6000 || most.up > 4000 {
		m.t.Error("that is over 6,000 down or 4,000 up")
	}
}

// entrances counts the enemies who appear in living players' worlds.
type entrances struct{ all, inSight int }

// watch returns what to call in each of a client's frames.
func (n *entrances) watch(tb *table, c *netsim.Client) (look func()) {
	var appeared []tickwire.Entity
	c.World().OnAppear(func(e tickwire.Entity) { appeared = append(appeared, e) })
	return func() {
		for _, e := range appeared {
			me, _ := tb.Bodies.At(c.View(), c.Controlled())
			enemy, isBody := tb.Bodies.At(c.View(), e)
			// Players respawn in the warm-up, and as the freeze begins.
			if phase := tb.Match.Get(c.World()).Phase; !isBody || me.Dead || enemy.Side == me.Side || phase == rules.WarmUp || phase == rules.Freeze {
				continue
			}
			if n.all++; tb.anyPartShows(c.World(), me.Eye(), enemy.Pos) {
				n.inSight++
				tb.t.Logf("at tick %d, an enemy appeared at %v in sight of %v", tb.World().Tick(), enemy.Pos, me.Eye())
			}
		}
		appeared = appeared[:0]
	}
}

// anyPartShows tries rings of points on a body's capsule, from its foot to its crown.
func (tb *table) anyPartShows(w *tickwire.World, eye, centre geom.Vec3) bool {
	for _, ring := range [...]struct{ up, out float32 }{{-0.95, 0.2}, {-0.5, 0.5}, {0, 0.5}, {0.5, 0.5}, {0.85, 0.35}, {1, 0}} {
		for turn := range 16 {
			part := centre.Add(raised(geom.Angle(float32(turn)*math.Pi/8).Dir().Scale(ring.out), ring.up))
			if !tb.Space.Blocked(eye, part) && !tb.inSmoke(w, eye, part) {
				return true
			}
		}
	}
	return false
}

func (tb *table) inSmoke(w *tickwire.World, from, to geom.Vec3) bool {
	const core, height = 2.5, 3.5
	for _, cloud := range tb.Clouds.All(w) {
		if offLine(level(cloud.Pos), level(from), level(to)) < core && max(from.Y, to.Y) < cloud.Pos.Y+height {
			return true
		}
	}
	return false
}
