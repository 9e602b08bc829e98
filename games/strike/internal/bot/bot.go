// Package bot plays strike. A bot is an ordinary client: it reads only its own world,
// aims at what its view draws, and acts through input and requests.
//
// The server also sends enemies who are only heard or about to show, so a bot judges sight
// for itself. Team-mates do not talk: each works out the same plan from the round and the score.
package bot

import (
	"math/rand/v2"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/geom"
)

// New returns what makes a bot of a client of g, as host.Hosting's Bot wants.
// Call frame before each Poll, at any rate. The same seed and packets give the same play.
func New(g *rules.Game, skill Skill) func(c *tickwire.Client, seed uint64) (frame func()) {
	return func(c *tickwire.Client, seed uint64) func() { return newBot(g, c, skill, seed).frame }
}

func newBot(g *rules.Game, c *tickwire.Client, skill Skill, seed uint64) *bot {
	b := &bot{g: g, c: c, talent: talents[skill.index()], random: rand.New(rand.NewPCG(seed, 0))}
	b.way.atlas, b.ear.atlas = sharedAtlas(), sharedAtlas()
	g.Shots.OnClient(c, b.hearShot)
	g.Hurts.OnClient(c, 0, b.feelHurt)
	g.Flashes.OnClient(c, 0, func(m *tickwire.Message[rules.Flash]) { b.alarm(level(m.Value.Pos)) })
	return b
}

type bot struct {
	g      *rules.Game
	c      *tickwire.Client
	talent talent
	random *rand.Rand

	// now is the predicted clock, and dt the last frame's length, in seconds.
	now  float64
	dt   float32
	tick int64

	match rules.Match
	body  rules.Body
	gear  rules.Gear
	seat  rules.Seat
	// way is the bot's walk, and ear that of an enemy whom it has heard.
	way, ear way
	// in is this frame's input, and last the one before.
	in, last rules.Controls
	life
}

// life is what a bot forgets when it respawns.
type life struct {
	self  tickwire.Entity
	round uint8
	senses
	hands
	tactics
	// shopAt is when it next looks at the buy menu, unless it is waiting for an answer.
	shopAt  float64
	waiting bool
}

func (b *bot) frame() {
	b.last, b.in = b.in, rules.Controls{Yaw: b.in.Yaw, Pitch: b.in.Pitch}
	if b.read() {
		b.sense()
		b.shop()
		b.act(b.decide())
	}
	b.g.Controls.Set(b.c, b.in)
}

// read takes in the bot's own state, and reports whether it is there to play.
func (b *bot) read() bool {
	clock, w, self := b.c.Clock(), b.c.World(), b.c.Controlled()
	if clock.TickRate == 0 || b.c.Resuming() {
		return false
	}
	var hasBody, hasGear, hasSeat bool
	b.body, hasBody = b.g.Bodies.At(b.c.View(), self)
	b.gear, hasGear = b.g.Gears.Get(w, self)
	b.seat, hasSeat = b.g.Seats.Get(w, b.body.Seat)
	if !hasBody || !hasGear || !hasSeat || b.body.Dead {
		b.self = tickwire.Entity{}
		return false
	}
	before := b.now
	b.now, b.tick, b.match = clock.Predicted/float64(clock.TickRate), int64(clock.Predicted), b.g.Match.Get(w)
	b.dt = float32(min(max(b.now-before, 0), 0.25))
	if self != b.self || b.match.Round != b.round || b.now < before {
		b.life = life{self: self, round: b.match.Round, shopAt: b.after(0.8)}
		b.began, b.way.review, b.ear.review = b.now, 0, 0
	}
	return true
}

// after returns a time that is about so many seconds off.
func (b *bot) after(seconds float64) float64 { return b.now + seconds*(0.7+0.6*b.random.Float64()) }

func (b *bot) seconds(ticks int64) float64 { return float64(ticks) / float64(b.c.Clock().TickRate) }

func (b *bot) here() geom.Vec2 { return level(b.body.Pos) }

func level(at geom.Vec3) geom.Vec2 { return geom.V2(at.X, at.Z) }

func raised(at geom.Vec2, height float32) geom.Vec3 { return geom.V3(at.X, height, at.Y) }

func abs[T ~float32](x T) T { return max(x, -x) }
