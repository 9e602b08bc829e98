package rtype

import (
	"math/rand/v2"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	// botPause is how long bots that have a room to themselves wait before they launch.
	botPause = 4 * second
	// In a duel a bot's attention lapses about so often, or it would dodge or shoot down every shot.
	lapseEvery = 5 * second
	// A bot looks so many ticks ahead, at every second one.
	horizon = 36
	// A ship is free between the ceiling and the floor.
	ceiling, floor = 55, 485
)

type bot struct {
	*Game
	c      *tickwire.Client
	random *rand.Rand

	tick    int64
	asking  bool
	waited  int
	trigger int64 // the tick at which it lets go of the fire key
	lapse   int64 // the tick until which it sees nothing
	others  []Body
}

// Bot returns a function that plays one frame for a client. The bot dodges and shoots. It leaves
// launching and the pod to any people in the room; bots that are alone play match after match.
func (g *Game) Bot(c *tickwire.Client, seed uint64) (frame func()) {
	b := &bot{Game: g, c: c, random: rand.New(rand.NewPCG(seed, 9))}
	return b.frame
}

func (b *bot) frame() {
	tick := int64(b.c.Clock().Predicted)
	if tick == b.tick {
		return
	}
	b.tick = tick
	w := b.c.World()
	m := b.Match.Get(w)
	seat := m.SeatOf(b.c.PlayerID())
	if seat < 0 {
		return
	}
	alone := !slices.ContainsFunc(m.Seats, func(s Seat) bool { return !s.Bot })
	b.attend(m, m.Seats[seat], alone)
	var in Controls
	if own, ok := b.Bodies.Get(w, b.c.Controlled()); ok {
		if m.Mode == PvP && b.random.IntN(lapseEvery) == 0 {
			b.lapse = tick + 3*second/2
		}
		b.look(own)
		goal, target := b.choose(own, alone, m.Original)
		in = Controls{Move: b.dodge(own, goal, m.Original), Fire: b.fire(own, target, m)}
	}
	b.Controls.Set(b.c, in)
}

// attend makes the lobby's requests, one at a time.
func (b *bot) attend(m Match, own Seat, alone bool) {
	if b.waited++; !alone || m.Phase == Launching || m.Phase == Playing {
		b.waited = 0
	}
	switch {
	case b.asking:
	case !own.Bot:
		ask(b, b.Introductions, Introduce{Name: "Bot", Bot: true})
	case m.Phase == Launching && !own.Ready:
		ask(b, b.Readies, Ready{})
	case b.waited > botPause:
		b.waited = 0
		ask(b, b.Launches, Launch{Mode: Classic})
	}
}

// ask ignores a refusal, since the bot asks again if the lobby still calls for it.
func ask[T any](b *bot, requests *tickwire.Requests[T, struct{}], value T) {
	b.asking = requests.Send(b.c, tickwire.Entity{}, value, func(struct{}, error) { b.asking = false }) == nil
}

// look lists the other bodies, where they will be when this tick's input counts, with their whole velocities.
func (b *bot) look(own Body) {
	w := b.c.World()
	lag := float32(b.tick-b.c.Stats().Tick) * float32(dt)
	b.others = b.others[:0]
	for e, other := range b.Bodies.All(w) {
		if w.Owned(e) || other.Team == own.Team && other.Kind != Fighter || b.tick < b.lapse {
			continue
		}
		if other.Kind == Bink || other.Kind == Blaster || other.Team == Neutral {
			other.Vel.X -= scrollSpeed
		}
		other.Pos = other.Pos.Add(other.Vel.Scale(lag))
		b.others = append(b.others, other)
	}
}

func (b Body) centre(original bool) geom.Vec2 { return b.Pos.Add(b.box(original).Scale(0.5)) }

// choose returns where the bot wants its middle to be, and what it would hit from there.
func (b *bot) choose(own Body, wantsPod, original bool) (goal geom.Vec2, target *Body) {
	at := own.centre(original)
	lane := 160 + 50*float32(own.Slot) // so that two bots do not hide each other
	goal, ahead := geom.V2(lane, fieldHeight/2), float32(1)
	if own.Team == Enemy {
		goal.X, ahead = fieldWidth-lane, -1
	}
	best := float32(10 * fieldWidth)
	for i, other := range b.others {
		to := other.centre(original)
		if other.Team == Neutral && wantsPod && to.X < fieldWidth/2 {
			return to, nil
		}
		rival := other.Kind == Fighter && other.Team != own.Team && other.Team > Neutral
		gap := (to.X - at.X) * ahead
		if cost := gap + 2*abs(to.Y-at.Y); (other.Kind < Pod || rival) && gap > 0 && cost < best {
			best, target = cost, &b.others[i]
			goal.Y = min(max(to.Y+other.Vel.Y*gap/shotSpeed/2, ceiling+8), floor-8)
		}
	}
	return goal, target
}

// dodge tries dashes of a few lengths each way, and returns the start of the one that is safest and nearest the goal.
func (b *bot) dodge(own Body, goal geom.Vec2, original bool) (move geom.Vec2) {
	const stride = keysPerTick * shipSpeed / float32(keyRate)
	at, half := own.centre(original), own.box(original).Scale(0.5)
	cost := func(dir geom.Vec2, ticks int) (cost float32) {
		place := func(tick int) geom.Vec2 {
			p := at.Add(dir.Scale(stride * float32(min(tick, ticks))))
			return geom.V2(min(max(p.X, half.X), fieldWidth-half.X), min(max(p.Y, ceiling+half.Y), floor-half.Y))
		}
		for _, other := range b.others {
			from := other.centre(original)
			if other.Kind == Pod || other.Team == own.Team || abs(from.X-at.X) > fieldWidth/2 {
				continue
			}
			reach := other.box(original).Scale(0.5).Add(half)
			for tick := 1; tick < horizon; tick += 2 {
				apart := from.Add(other.Vel.Scale(float32(tick) * float32(dt))).Sub(place(tick))
				room := float32(10 + tick/2)
				if gap := max(abs(apart.X)-reach.X, abs(apart.Y)-reach.Y, 0); gap < room {
					cost += 4000 * (1 - gap/room) * (1 - gap/room) / float32(tick)
				}
			}
		}
		off := place(horizon).Sub(goal)
		return cost + abs(off.X)/12 + abs(off.Y)/4 + float32(ticks)/4
	}
	least := cost(move, 0)
	for i := range 9 {
		dir := geom.V2(float32(i%3-1), float32(i/3-1))
		for _, ticks := range [...]int{2, 6, 14} {
			if c := cost(dir, ticks); c < least {
				least, move = c, dir
			}
		}
	}
	return move
}

// fire taps about as fast as a person can, unless that would hit a friend.
func (b *bot) fire(own Body, target *Body, m Match) bool {
	blocked := m.Mode == FriendlyFire && slices.ContainsFunc(b.others, func(other Body) bool {
		return other.Kind == Fighter && other.Pos.X > own.Pos.X && abs(other.Pos.Y-own.Pos.Y) < 60
	})
	if b.tick > b.trigger+1 && target != nil {
		b.trigger = b.tick + 4 + b.random.Int64N(4)
	}
	if blocked && b.tick <= b.trigger {
		b.trigger = b.tick + 1
	}
	return b.tick < b.trigger
}
