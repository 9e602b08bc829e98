package bench

import (
	"context"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/internal/bots"
)

// censuses has one for each room, by its id.
type censuses map[string]*census

// await returns nil once every client matches its room's, or else a difference.
func (c censuses) await(ctx context.Context, game *plaza.Game, swarm *bots.Swarm[*bots.Player]) (err error) {
	all := map[string][]plaza.Body{}
	for id, room := range c {
		if all[id] = room.exact(); len(room.Eyes) != game.Config.Players {
			return fmt.Errorf("the room %s has %d players, and should have %d", id, len(room.Eyes), game.Config.Players)
		}
	}
	for deadline := time.Now().Add(settleTime); ; {
		time.Sleep(300 * time.Millisecond)
		err = nil
		swarm.Each(func(p *bots.Player) {
			switch room := c[p.RoomID()]; {
			case err != nil:
			case room == nil || room.Eyes[p.PlayerID()] == "":
				err = fmt.Errorf("%s is not in the room %q, as it believes", p.PlayerID(), p.RoomID())
			default:
				err = room.check(game, all[p.RoomID()], p)
			}
		})
		if err == nil || time.Now().After(deadline) || ctx.Err() != nil {
			return err
		}
	}
}

// exact lists the bodies, as a slice is quicker to walk for every client.
func (c *census) exact() []plaza.Body {
	all := make([]plaza.Body, 0, len(c.Bodies))
	for _, body := range c.Bodies {
		all = append(all, body.Exact)
	}
	return all
}

// check holds a client to the workload's definition, not to the engine's own idea of scope.
func (c *census) check(game *plaza.Game, all []plaza.Body, p *bots.Player) error {
	eye, radius := c.Bodies[c.Eyes[p.PlayerID()]].Exact.Pos, game.Config.ViewRadius
	required := func(b plaza.Body) bool { return radius == 0 || b.Pos.Dist(eye) < radius-0.001 }
	missing := 0
	for _, body := range all {
		if required(body) {
			missing++
		}
	}
	for e := range p.World().Entities() {
		got, _ := game.Bodies.Get(p.World(), e)
		want, exists := c.Bodies[e.String()]
		switch {
		case !exists || radius > 0 && want.Exact.Pos.Dist(eye) > radius*200/180:
			return fmt.Errorf("%s has entity %v, which is out of its scope", p.PlayerID(), e)
		case got != want.Quantized:
			return fmt.Errorf("%s has entity %v as %+v, and the server as %+v", p.PlayerID(), e, got, want.Quantized)
		case required(want.Exact):
			missing--
		}
	}
	if missing != 0 {
		return fmt.Errorf("%s lacks %d entities that are in its scope", p.PlayerID(), missing)
	}
	return nil
}
