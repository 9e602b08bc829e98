package legacy

import (
	"context"
	"maps"
	"math"
	"time"

	compat "github.com/tickwire/tickwire/compat/rtype"
	"github.com/tickwire/tickwire/geom"
)

const (
	// frameRate is the original client's, which sends each held key in every frame.
	frameRate = 120
	keyStep   = 500.0 / frameRate
	// forgetAfter is the ticks without a state after which a body is dead.
	forgetAfter = 20
	// maxBodies bounds what a server can have a bot remember.
	maxBodies = 4096
	// deference keeps the bots of one lobby from all launching at once.
	deference = 200 * time.Millisecond
	// The bot taps the fire key: down for some frames of each cycle.
	tapFrames, tapCycle = 4, 14

	neutralTeam, enemyTeam = 5, 7
	ceiling, floor         = 62, 464
)

// Bot plays through the original protocol, on any server of it, with what the original client would know.
type Bot struct {
	// Mode is what it launches, if no one has after Wait. With none it leaves that to others.
	Mode compat.Code
	Wait time.Duration
}

// Play dodges and shoots until the match ends, and returns the message that says how.
func (b Bot) Play(ctx context.Context, c *compat.Client) (ending compat.Message, err error) {
	frames := time.NewTicker(time.Second / frameRate)
	defer frames.Stop()
	f := field{bodies: map[int32]*body{}, own: -1}
	for joined, frame := time.Now(), 0; ; frame++ {
		if err := c.Poll(f.hear); f.ending.Code != 0 {
			return f.ending, nil
		} else if err != nil {
			return ending, err
		}
		if !f.launched && b.Mode != 0 && time.Since(joined) >= b.Wait+time.Duration(c.Index())*deference {
			if err := c.Launch(b.Mode); err != nil {
				return ending, err
			}
			f.launched = true
		}
		for _, key := range f.keys(frame) {
			_ = c.Press(key) // a failure is a loss like any other
		}
		select {
		case <-frames.C:
		case <-ctx.Done():
			return ending, ctx.Err()
		}
	}
}

// field is what a bot has heard.
type field struct {
	launched  bool
	bodies    map[int32]*body
	own, tick int32
	ending    compat.Message
}

type body struct {
	code       compat.Code
	team, tick int32
	// vel is in pixels a tick, as observed, since the wire's leaves out scrolling.
	pos, vel geom.Vec2
}

func (b *body) box() geom.Vec2 {
	switch b.code {
	case compat.Boss:
		return geom.V2(155, 205)
	case compat.Scant:
		return geom.V2(58, 54)
	case compat.Bullet:
		return geom.V2(7, 7)
	case compat.Missile, compat.OwnShip, compat.OtherShip:
		return geom.V2(33, 14)
	case compat.Beam:
		return geom.V2(81, 14)
	}
	return geom.V2(32, 32)
}

func (b *body) centre() geom.Vec2 { return b.pos.Add(b.box().Scale(0.5)) }

func (f *field) hear(m compat.Message) {
	switch b := f.bodies[m.ID]; {
	case m.Code == compat.Launched:
		f.launched = true
	case m.Code >= compat.Won && m.Code <= compat.LeftWon:
		f.ending = m
	case m.Code >= compat.PataPata && m.Code <= compat.Bullet && (b == nil || b.code != m.Code) && len(f.bodies) < maxBodies:
		switch {
		case m.Code < compat.Pod:
			m.Team = enemyTeam
		case m.Code == compat.Pod:
			m.Team = neutralTeam
		case m.Code == compat.OwnShip:
			f.own = m.ID
		}
		f.bodies[m.ID] = &body{code: m.Code, team: m.Team, tick: -1}
	case m.Code != compat.State || b == nil:
	case m.X < -500:
		delete(f.bodies, m.ID)
	default:
		pos := geom.V2(m.X, m.Y)
		if b.tick >= 0 && m.Tick > b.tick {
			b.vel = pos.Sub(b.pos).Scale(1 / float32(m.Tick-b.tick))
		}
		b.pos, b.tick, f.tick = pos, m.Tick, m.Tick
	}
}

func (f *field) keys(frame int) (keys []compat.Code) {
	// The original's tick also goes down, at each stage.
	maps.DeleteFunc(f.bodies, func(_ int32, b *body) bool { return b.tick >= 0 && max(f.tick-b.tick, b.tick-f.tick) > forgetAfter })
	own := f.bodies[f.own]
	if own == nil || own.tick < 0 {
		return nil
	}
	goal, fire := f.aim(own)
	move := f.dodge(own, goal)
	for key, held := range [...]bool{move.Y < 0, move.Y > 0, move.X < 0, move.X > 0, fire && frame%tapCycle < tapFrames} {
		if held {
			keys = append(keys, compat.Up+compat.Code(key))
		}
	}
	return keys
}

// aim lines up with the nearest target ahead, and holds fire while another player of no side is in the way.
func (f *field) aim(own *body) (goal geom.Vec2, fire bool) {
	at, ahead := own.centre(), float32(1)
	if goal = geom.V2(120+40*float32(f.own), 270); own.team == enemyTeam {
		goal.X, ahead = 960-goal.X, -1
	}
	nearest, blocked := float32(math.MaxFloat32), false
	for _, b := range f.bodies {
		apart := b.centre().Sub(at)
		switch far := apart.X*ahead + 2*abs(apart.Y); {
		case b.tick < 0 || b.team == own.team || b.code == compat.Pod || b.code >= compat.Missile || apart.X*ahead < 0:
		case b.team < neutralTeam:
			blocked = blocked || abs(apart.Y) < 40
		case far < nearest:
			nearest, goal.Y, fire = far, b.centre().Y, true
		}
	}
	return goal, fire && !blocked
}

// dodge returns the direction whose short dash ends furthest from danger, and nearest the goal.
func (f *field) dodge(own *body, goal geom.Vec2) (best geom.Vec2) {
	const dash, horizon, berth = 4, 30, 30
	least := float32(math.MaxFloat32)
	for i := range 9 {
		dir := geom.V2(float32((i+1)%3-1), float32((i/3+1)%3-1)) // standing still comes first
		place := func(tick int) geom.Vec2 {
			p := own.centre().Add(dir.Scale(2 * keyStep * float32(min(tick, dash))))
			return geom.V2(min(max(p.X, 20), 940), min(max(p.Y, ceiling), floor))
		}
		cost := abs(place(dash).X-goal.X)/8 + abs(place(dash).Y-goal.Y)/3
		for _, b := range f.bodies {
			if b.tick < 0 || b.team == own.team || b.code == compat.Pod {
				continue
			}
			reach := b.box().Add(own.box()).Scale(0.5)
			for tick := 3; tick <= horizon; tick += 3 {
				apart := b.centre().Add(b.vel.Scale(float32(tick))).Sub(place(tick))
				if gap := max(abs(apart.X)-reach.X, abs(apart.Y)-reach.Y); gap < berth {
					cost += (berth - gap) * (berth - gap) / float32(tick)
				}
			}
		}
		if cost < least {
			least, best = cost, dir
		}
	}
	return best
}

func abs(f float32) float32 { return max(f, -f) }
