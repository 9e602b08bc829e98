// Package legacy lets the original R-Type client play package rtype's game, in
// the same matches as native and browser players, and has a bot that plays as one.
package legacy

import (
	"github.com/tickwire/tickwire"
	compat "github.com/tickwire/tickwire/compat/rtype"
	"github.com/tickwire/tickwire/games/rtype"
	"github.com/tickwire/tickwire/host"
)

// Listen opens a gateway to a game that the server hosts. Close it before the server.
func Listen(server *host.Server, game *rtype.Game, options compat.Options) (*compat.Gateway, error) {
	return compat.Listen(server, game.Game, func(c *tickwire.Client) compat.Pilot { return NewPilot(game, c) }, options)
}

// noSide is the Side of a mob whose spawn was not seen.
const noSide = 2

type pilot struct {
	game   *rtype.Game
	client *tickwire.Client
	scene  compat.Scene
	// born has the spawns since the last Look.
	born       map[tickwire.Entity]rtype.Spawn
	introduced bool
	// mode is a launch that waits for the client's first Poll.
	mode compat.Code
	// flown is Match.Launches for the player's match, once that has begun.
	flown  uint16
	flying bool
}

// NewPilot returns what plays the game for an original client, through one that has not yet polled.
func NewPilot(game *rtype.Game, c *tickwire.Client) compat.Pilot {
	p := &pilot{game: game, client: c, born: map[tickwire.Entity]rtype.Spawn{}}
	game.Spawns.OnClient(c, 0, func(m *tickwire.Message[rtype.Spawn]) { p.born[m.Target] = m.Value })
	return p
}

// ask ignores refusals, which the protocol has no message for.
func ask[T any](p *pilot, requests *tickwire.Requests[T, struct{}], value T) error {
	return requests.Send(p.client, tickwire.Entity{}, value, func(struct{}, error) {})
}

func (p *pilot) Launch(mode compat.Code) {
	if p.mode = mode; ask(p, p.game.Launches, rtype.Launch{Mode: rtype.Mode(mode - compat.Classic)}) == nil {
		p.mode = 0
	}
}

func (p *pilot) Ready() {
	_ = ask(p, p.game.Readies, rtype.Ready{}) // without it, the match only starts later
}

func (p *pilot) Steer(keys [6]uint8, charging bool) {
	totals := rtype.Totals{Up: keys[0], Down: keys[1], Left: keys[2], Right: keys[3], Fire: keys[4], Drop: keys[5]}
	p.game.Controls.Set(p.client, rtype.Controls{Totals: totals, Hold: charging})
}

func (p *pilot) Look() compat.Scene {
	defer clear(p.born)
	m, s := p.game.Match.Get(p.client.World()), &p.scene
	index := m.SeatOf(p.client.PlayerID())
	if index < 0 {
		return *s
	}
	if !p.introduced {
		p.introduced = ask(p, p.game.Introductions, rtype.Introduce{Name: "Original client"}) == nil
	}
	if p.mode != 0 {
		p.Launch(p.mode)
	}
	s.Players = s.Players[:0]
	for _, seat := range m.Seats {
		s.Players = append(s.Players, seat.Player)
	}
	switch seat := m.Seats[index]; {
	case p.flying && m.Launches != p.flown: // another match has replaced it
		s.Ending, s.Bodies = compat.Lost, nil
	case m.Phase == rtype.Launching:
		s.Launches = int(m.Launches) + 1
	case seat.Flying:
		p.flying, p.flown = true, m.Launches
		s.Launches, s.Slot = int(m.Launches)+1, int32(seat.Slot)
		p.lookAtMatch(m)
	}
	return *s
}

func (p *pilot) lookAtMatch(m rtype.Match) {
	s := &p.scene
	// The original client flies as soon as it has a ship, so it gets none while input would be ignored.
	s.Started = p.client.Stats().Tick >= m.Begins
	if s.Stage, s.Score = int32(m.Stage), int32(m.Score); m.Outcome != rtype.Undecided {
		s.Ending, s.Score = compat.Won+compat.Code(m.Outcome-rtype.Won), int32(m.Final)
	}
	s.Bodies = s.Bodies[:0]
	for e, b := range p.game.Bodies.All(p.client.World()) {
		body := compat.Body{
			Entity: e, Code: codeOf(b, s.Slot), Slot: int32(b.Slot), Team: int32(b.Team), Side: noSide,
			Strength: int32(b.Strength), Health: int32(b.Health), Pos: b.Pos, Vel: b.Vel, From: b.Pos,
		}
		if spawn, ok := p.born[e]; ok {
			body.From, body.Side = spawn.Pos, int32(spawn.Side)
		}
		s.Bodies = append(s.Bodies, body)
	}
}

func codeOf(b rtype.Body, ownSlot int32) compat.Code {
	switch {
	case b.Kind <= rtype.Pod:
		return compat.PataPata + compat.Code(b.Kind)
	case b.Kind >= rtype.Missile:
		return compat.Missile + compat.Code(b.Kind-rtype.Missile)
	case int32(b.Slot) == ownSlot:
		return compat.OwnShip
	}
	return compat.OtherShip
}
