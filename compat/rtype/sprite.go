package rtype

import "slices"

// A spawn may be lost, and the client removes what dies in its own simulation, so spawns are
// repeated: at once, and then at these gaps in ticks. What a repeat does to the client sets them.
const (
	soon        = 2
	shipEvery   = 15
	repeatEvery = 30
	// bossEvery is long because each repeat has the boss slide in again.
	bossEvery = 15 * 62
	never     = 1<<31 - 1

	// bossEntrance is where that slide starts, if it is to end where the boss stands.
	bossEntrance = 970
	// bossHealth is what each spawn gives it in the client.
	bossHealth = 50
)

// sprite is a body as a client has been told of it.
type sprite struct {
	Body
	id        int32
	seen, due int32
	spawns    int
	// hurt is the health that it has just lost, and worn what the client's copy has since its last spawn.
	hurt, worn int32
}

func (s *sprite) see(b Body, tick int32) {
	if b.Code == Pod && b.Team == neutralTeam && s.Team != neutralTeam {
		s.due, s.spawns = tick, 0 // it was dropped, and only a spawn un-collects it
	}
	s.hurt, s.Body, s.seen = s.Health-b.Health, b, tick
}

// wear has the boss spawn again if the client's beams, which may be stronger than the server's, have killed it there.
func (s *sprite) wear(beams, tick int32) {
	if s.hurt > 0 {
		if s.worn += max(s.hurt, beams); s.worn >= bossHealth {
			s.due = tick
		}
	}
}

// append adds its state, after its spawn if that is due. They share a datagram, since a spawn rounds or ignores the position.
func (s *sprite) append(out []byte, tick int32, scene *Scene) []byte {
	collected := s.Code == Pod && s.Team != neutralTeam
	if s.spawns == 0 || tick >= s.due && !collected {
		out = s.spawn().Append(out, FromServer)
		s.spawns, s.worn = s.spawns+1, 0
		if s.due = never; s.gap(scene) != never {
			s.due = tick + s.gap(scene)
		}
	}
	return s.state(tick).Append(out, FromServer)
}

func (s *sprite) gap(scene *Scene) int32 {
	switch {
	case s.Code == Missile || s.Code == Beam:
		// Each spawn plays a sound. One more in the next tick, for a shot that can kill the player, is heard as the same.
		if s.spawns == 1 && slices.ContainsFunc(scene.Bodies, func(b Body) bool { return b.Code == OwnShip && b.Team != s.Team }) {
			return 1
		}
		return never
	case s.spawns <= 2:
		return soon * int32(s.spawns)
	case s.Code == Boss:
		return bossEvery
	case s.Code.isShip():
		return shipEvery
	}
	return repeatEvery
}

func (s *sprite) spawn() Message {
	m := Message{
		Code: s.Code, ID: s.id, Left: int32(s.From.X), Top: int32(s.From.Y), X: s.From.X, Y: s.From.Y,
		Side: s.Side, Color: s.Slot, Team: s.Team, Strength: s.Strength,
	}
	switch s.Code {
	case Boss:
		m.Left = bossEntrance
	case Missile:
		m.ShotVX = missileSpeed
	case Bullet:
		m.ShotVX, m.ShotVY = float64(s.Vel.X), float64(s.Vel.Y)
	}
	return m
}

func (s *sprite) state(tick int32) Message {
	return Message{Code: State, ID: s.id, X: s.Pos.X, Y: s.Pos.Y, VX: s.Vel.X, VY: s.Vel.Y, Tick: tick}
}
