package tickwire

import (
	"errors"
	"iter"
)

var errSpectator = errors.New("spectators may not send it")

// OnSpectate adds a function that greets a new spectator: a Player who only
// watches. Spectators are not among [World.Players], have no input, and cause
// none of the hooks for players. Until they are given a viewpoint, they see from
// the first player who controls an entity.
func (g *Game) OnSpectate(greet func(t *Tick, p *Player)) { addServerHook(g, &g.onSpectate, greet) }

// Spectator reports whether the player only watches.
func (p *Player) Spectator() bool { return p.spectator }

// Spectators yields the spectators in the order they joined. A client's world has none.
func (w *World) Spectators() iter.Seq[*Player] {
	return func(yield func(*Player) bool) {
		for _, p := range w.everyone() {
			if p.spectator && !yield(p) {
				return
			}
		}
	}
}

// findSomeoneToWatch is for a spectator whose viewpoint has gone.
func (p *Player) findSomeoneToWatch() {
	for _, other := range p.server.players {
		if p.viewpoint = other.Controlled(); p.viewpoint != (Entity{}) {
			return
		}
	}
}

func (w *World) everyone() []*Player {
	if !w.IsServer() {
		return nil
	}
	return w.server.everyone
}
