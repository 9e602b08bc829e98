package bot

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/geom"
)

const (
	// glance is the seconds between two looks round.
	glance = 0.045
	// halfView is the cosine of half the field of view, which is 106 degrees.
	halfView = 0.6
	// cloudReach is the radius within which a bot cannot see through smoke.
	cloudReach = 2.8
	// From how far a bot makes out steps, and planting or defusing.
	stepsHeard, workHeard = 7, 12
	// vagueness is the deviation, in metres, of where a sound seems to be.
	vagueness = 1
)

// senses is what a bot has seen and heard.
type senses struct {
	lookAt float64
	blind  bool
	// target is the enemy in sight, of whom the part at offset shows. The bot reacts at ready.
	target tickwire.Entity
	offset geom.Vec3
	ready  float64
	// clue is where an enemy last was or seemed to be. It holds the eye from heed until forget.
	clue         geom.Vec2
	heed, forget float64
	// recent is the last target, to whom it reacts sooner.
	recent tickwire.Entity

	// rank is its place on its side, and friends and foes count the living, as the scoreboard does.
	rank, friends, foes int
	// mates are the living team-mates.
	mates     [rules.MaxPlayers]rules.Body
	mateCount int
	bomb      rules.Bomb
	// knowsBomb is set while the bomb is on the ground, and the bot knows where.
	knowsBomb bool
}

func (b *bot) sense() {
	if b.now < b.lookAt {
		return
	}
	b.lookAt = b.now + glance
	// The last third of a flash is thin enough to see through.
	b.blind = b.tick < b.seat.Blind.Until-(b.seat.Blind.Until-b.seat.Blind.From)/3
	b.readScoreboard()
	b.lookRound()
	for _, cloud := range b.g.Clouds.All(b.c.World()) {
		if b.threat == nil {
			b.alarm(level(cloud.Pos)) // it stands above the walls
		}
	}
	knew := b.knowsBomb
	b.knowsBomb = false
	for _, bomb := range b.g.Bombs.All(b.c.World()) {
		b.bomb = bomb
		b.knowsBomb = knew || bomb.Planted || b.body.Side == rules.Terrorists || b.sees(bomb.Pos.Add(geom.V3(0, 0.1, 0)))
	}
}

func (b *bot) readScoreboard() {
	b.rank, b.friends, b.foes = 0, 0, 0
	for e, seat := range b.g.Seats.All(b.c.World()) {
		ours := seat.Side == b.body.Side
		if ours && e.Compare(b.body.Seat) < 0 {
			b.rank++
		}
		if seat.Alive && ours {
			b.friends++
		} else if seat.Alive {
			b.foes++
		}
	}
}

// lookRound keeps to its target while that shows, and otherwise takes the nearest.
func (b *bot) lookRound() {
	var target tickwire.Entity
	var seen geom.Vec2
	nearest := float32(unreachable)
	b.mateCount = 0
	for e, body := range b.g.Bodies.AllAt(b.c.View()) {
		if body.Dead || e == b.self {
			continue
		}
		if body.Side == b.body.Side {
			if b.mateCount < len(b.mates) {
				b.mates[b.mateCount] = body
				b.mateCount++
			}
			continue
		}
		far := body.Pos.Dist(b.body.Pos)
		offset, shows := b.showing(body)
		if !shows {
			b.listenTo(e, body, far)
			continue
		}
		if e == b.target {
			far /= 3
		}
		if far < nearest {
			nearest, target, seen, b.offset = far, e, level(body.Pos), offset
		}
	}
	if b.target != target && target != (tickwire.Entity{}) {
		b.notice(target, seen)
	}
	if b.target = target; b.fighting() {
		b.clue, b.heed, b.forget, b.recent = seen, b.now, b.now+2, target
	}
}

func (b *bot) notice(enemy tickwire.Entity, at geom.Vec2) {
	reaction := b.talent.reaction
	// It is quicker on one whom it has just seen, or who walks into the angle that it holds.
	holding := b.settled && at.Sub(b.here()).Normalize().Dot(b.in.Yaw.Dir()) > 0.9
	if holding || enemy == b.recent && b.now < b.forget {
		reaction /= 2
	}
	b.ready = b.after(reaction)
	// The first flick is wide of the mark.
	b.stray = b.scatter(1.5 * b.talent.shake)
}

func (b *bot) fighting() bool { return b.target != tickwire.Entity{} && b.now >= b.ready }

// showing returns which part of a body is in sight: its chest, its head or a shoulder.
func (b *bot) showing(body rules.Body) (offset geom.Vec3, shows bool) {
	towards := level(body.Pos).Sub(b.here()).Normalize().Scale(0.35)
	for _, offset := range [...]geom.Vec3{{Y: 0.1}, {Y: 0.7}, {X: -towards.Y, Z: towards.X}, {X: towards.Y, Z: -towards.X}} {
		if b.sees(body.Pos.Add(offset)) {
			return offset, true
		}
	}
	return geom.Vec3{}, false
}

func (b *bot) sees(at geom.Vec3) bool {
	eye := b.body.Eye()
	if b.blind || level(at).Sub(b.here()).Normalize().Dot(b.in.Yaw.Dir()) < halfView || b.g.Space.Blocked(eye, at) {
		return false
	}
	for _, cloud := range b.g.Clouds.All(b.c.World()) {
		if eye.Dist(at) > 2 && offLine(level(cloud.Pos), b.here(), level(at)) < cloudReach {
			return false
		}
	}
	return true
}

// offLine is a point's distance from the line between two others.
func offLine(at, from, to geom.Vec2) float32 {
	line := to.Sub(from)
	share := at.Sub(from).Dot(line) / max(line.Dot(line), 1e-6)
	return at.Dist(from.Lerp(to, min(max(share, 0), 1)))
}

// listenTo notes an unseen enemy only if they make a noise. One who stands still is not there.
func (b *bot) listenTo(e tickwire.Entity, drawn rules.Body, far float32) {
	newest, _ := b.g.Bodies.Get(b.c.World(), e)
	walking := level(newest.Pos).Dist(level(drawn.Pos)) > 0.03
	if far < stepsHeard && (walking || drawn.Reloading) || far < workHeard && drawn.Working {
		b.hear(level(drawn.Pos))
	}
}

func (b *bot) hearShot(act tickwire.Act[rules.Shot]) {
	if body, ok := b.g.Bodies.Get(b.c.World(), act.Entity); ok && act.Stage == tickwire.Begun && body.Side != b.body.Side && act.Value.Item.Spec().Magazine > 0 {
		b.hear(level(body.Pos))
	}
}

// hear lets one sound hold the bot's attention for a while.
func (b *bot) hear(at geom.Vec2) {
	b.alarm(at)
	if b.now > b.forget-1 {
		b.suspect(at.Add(b.scatter(vagueness)))
	}
}

func (b *bot) feelHurt(m *tickwire.Message[rules.Hurt]) {
	if b.target == (tickwire.Entity{}) {
		b.suspect(b.here().Add(m.Value.Bearing.Dir().Scale(2)))
	}
}

func (b *bot) suspect(at geom.Vec2) {
	if b.now >= b.forget {
		b.heed = b.after(b.talent.reaction)
	}
	b.clue, b.forget = at, b.now+2
}

func (b *bot) scatter(deviation float32) geom.Vec2 {
	return geom.V2(b.random.NormFloat64(), b.random.NormFloat64()).Scale(deviation)
}
