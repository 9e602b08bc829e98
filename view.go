package tickwire

import (
	"cmp"
	"iter"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/state"
)

// View is a world as it looks at some moment: now, on a client's screen, or as a
// player saw it when they acted. Read it with [Store.At], [Store.AllAt] and its
// own methods. It changes nothing, so there is nothing to restore.
//
// Values are as clients get them, quantised. Fields tagged smooth are blended
// between ticks. Strings, slices, maps and local components are always the
// present ones, and so is which components an entity has. What has been
// despawned is in no view. A View is good for the tick or frame that it was got in.
type View struct {
	world *World
	// at is the time of what the viewer does not predict, or zero for the present.
	at     float64
	viewer *Player
	// shown is set in the view that a client draws.
	shown bool
}

// View returns the present.
func (w *World) View() View { return View{world: w} }

// World returns the world that is viewed.
func (v View) World() *World { return v.world }

// Time returns the moment at which the view has what its viewer does not predict, in the ticks of a [Clock].
// For a player's view, the present tick less this is how far ahead of others they are drawn.
func (v View) Time() float64 {
	switch {
	case v.shown:
		return v.world.client.clock.Interpolated
	case v.at != 0:
		return v.at
	}
	return float64(v.world.Tick())
}

// View returns the world as the player saw it: when they sent the event or request
// that is being handled, or else when they made this tick's input. What they
// predict is in the present, and the rest at most Config.MaxRewind ago.
func (p *Player) View() View {
	s, c := p.server, cmp.Or(p.speaker, p.conn)
	if c == nil {
		return s.world.View()
	}
	at := c.messageView
	if at == 0 {
		at = float64(s.tick.Number) - c.lag()
	}
	return View{world: s.world, at: s.rules.rewound(at, s.tick.Number), viewer: p}
}

// ViewOf is [Player.View] for the owner of an entity, or the present if it has
// none. On a client it is the same view, in replays too, for what that client owns.
func (t *Tick) ViewOf(e Entity) View {
	w := t.World
	if owner := w.Owner(e); owner != nil {
		return owner.View()
	}
	if c := w.client; c != nil && c.recorder != nil && w.Owned(e) {
		if lag, known := c.recorder.Lag(t.Number); known {
			return View{world: w, at: c.rules.rewound(float64(t.Number)-lag, t.Number)}
		}
	}
	return w.View()
}

// has reports whether an entity that is alive had reached the viewer.
func (v View) has(index int32) bool {
	if v.viewer == nil || v.viewer.conn == nil {
		return true
	}
	return v.world.records[index].born <= v.viewer.conn.acked() || v.world.server.predicts(v.viewer, index)
}

// At is Get in a view.
func (s *Store[T]) At(v View, e Entity) (value T, ok bool) {
	if p := s.base.at(v, e); p != nil {
		return *(*T)(p), true
	}
	return value, false
}

func (s *store) at(v View, e Entity) unsafe.Pointer {
	if c, index, row := s.rowOf(v.world, e); row >= 0 && v.has(index) {
		return c.handOut(c.seen(v, index, row))
	}
	return nil
}

// AllAt is All in a view. It goes in the order of handles, which is the same on every side.
func (s *Store[T]) AllAt(v View) iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		s.base.allAt(v, func(e Entity, value unsafe.Pointer) bool { return yield(e, *(*T)(value)) })
	}
}

func (s *store) allAt(v View, yield func(Entity, unsafe.Pointer) bool) {
	w, c := v.world, s.in(v.world)
	c.inOrder(w, func(index int32) bool {
		return !v.has(index) || yield(w.ids[index], c.handOut(c.seen(v, index, c.row(index))))
	})
}

// Pose returns where an entity is in the world and how it is turned, from the
// fields tagged position and rotation on it and its ancestors. It reports false
// if none of them has a position.
func (v View) Pose(e Entity) (at geom.Vec3, turn geom.Quat, ok bool) {
	if index := v.world.find(e); index != 0 && v.has(index) {
		return v.pose(index, true)
	}
	return at, geom.Quat{W: 1}, false
}

func (v View) pose(index int32, turned bool) (at geom.Vec3, turn geom.Quat, ok bool) {
	w := v.world
	turn.W = 1
	for index := range w.lineOf(index) {
		for i := 0; (ok || turned) && i < len(w.turning); i++ {
			if row := w.turning[i].row(index); row >= 0 {
				own := w.turning[i].rotationIn(v, index, row)
				at, turn = own.Rotate(at), own.Mul(turn)
				break
			}
		}
		if own, placed := v.offset(index); placed {
			at, ok = at.Add(own), true
		}
	}
	return at, turn, ok
}

// offset returns an entity's own position, which is relative to its parent.
func (v View) offset(index int32) (at geom.Vec3, ok bool) {
	for _, s := range v.world.placing {
		if row := s.row(index); row >= 0 {
			return s.positionIn(v, index, row), true
		}
	}
	return at, false
}

// teleported is every game's second component: the low bits of the last tick in which an entity jumped.
type teleported struct {
	Tick uint32 `net:"delta=none"`
}

// Teleport says that an entity's changes in this tick are a jump, so that no
// view blends across them. It is predicted like any other change.
func (w *World) Teleport(e Entity) {
	if index := w.find(e); index != 0 && (w.IsServer() || w.predicting) {
		w.game.teleports.Set(w, e, teleported{uint32(w.Tick())})
	}
}

// jumped reports whether a teleport lies after one tick and no later than another.
func (t teleported) jumped(from, to state.Tick) bool {
	return t.Tick != 0 && t.Tick-uint32(from)-1 < uint32(to-from)
}

// Blend replaces how views blend the component between two ticks, for types that
// the smooth tag cannot handle. A share above 1 asks for extrapolation. Mix
// must do nothing else, and gets the present strings, slices and maps of what is not predicted.
func (s *Store[T]) Blend(mix func(from, to T, share float32) T) {
	s.base.setBlend(checkHook(mix), func(value, from, to unsafe.Pointer, share float32) { *(*T)(value) = mix(*(*T)(from), *(*T)(to), share) })
}

func (s *store) setBlend(err error, mix func(value, from, to unsafe.Pointer, share float32)) {
	s.game.declare(func() error {
		s.blend, s.game.smooth = mix, true
		return err
	})
}
