package dungeon

import (
	"crypto/subtle"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/geom"
)

const (
	// doorTicks is the notice that a door gives, so that clients hear of a change before they predict its tick.
	doorTicks = second / 2
	doorDepth = 0.5
	// unlockTicks is how long the right password holds a door open.
	unlockTicks = 6 * second

	guessBurst = 3
	guessSpan  = 6 * time.Second
)

var (
	errNoLock        = errors.New("that takes no password")
	errWrongPassword = errors.New("that is not the word")
)

// Guess asks a door to open.
type Guess struct {
	Password string `net:"max=32"`
}

// password is a Saved component, which the engine has no way to send.
type password string

// latch holds a door open until a tick.
type latch struct{ Until int64 }

// riddle is a hint for the map's own door.
type riddle struct{ question, answer string }

// newPassword forgives case, spacing and a leading article.
func newPassword(text string) password {
	words := strings.Fields(strings.ToLower(text))
	if len(words) > 1 && slices.Contains([]string{"a", "an", "the", "my", "your"}, words[0]) {
		words = words[1:]
	}
	return password(strings.Join(words, " "))
}

func (d Door) passable(tick int64) bool { return d.Open == (tick >= d.From) }

func (g *Game) guess(t *tickwire.Tick, m *tickwire.Message[Guess]) error {
	secret, ok := g.passwords.Get(t.World, m.Target)
	if !ok {
		return errNoLock
	}
	if subtle.ConstantTimeCompare([]byte(secret), []byte(newPassword(m.Value.Password))) == 0 {
		return errWrongPassword
	}
	g.latches.Set(t.World, m.Target, latch{t.Number + unlockTicks})
	return nil
}

func (g *Game) workDoors(t *tickwire.Tick) {
	w := t.World
	for e, l := range g.latches.EditAll(w) {
		if g.someoneLeaving(w, e) {
			l.Until = max(l.Until, t.Number+second)
		}
		open := t.Number < l.Until || g.powered(w, e)
		if d := g.doors.Edit(w, e); d != nil && d.Open != open && t.Number >= d.From {
			d.Open, d.From = open, t.Number+doorTicks
		}
	}
}

// someoneLeaving reports whether a hero is just inside a door, on the side that it is
// turned to. It opens for them, so no one can be locked in.
func (g *Game) someoneLeaving(w *tickwire.World, e tickwire.Entity) bool {
	f, _ := g.fixtures.Get(w, e)
	d, _ := g.doors.Get(w, e)
	for h := range g.livingNear(w, f.Pos, 2) {
		to := h.Pos.Sub(f.Pos)
		if depth := to.Dot(axis(f.Turn)); depth > 0 && depth < 1.2 && max(to.X, -to.X) < float32(d.Width)/2 {
			return true
		}
	}
	return false
}

func (g *Game) shutDoorAt(t *tickwire.Tick, at geom.Vec2) bool {
	for hit := range g.space.Overlaps(t.World.View(), geom.Solid{Shape: geom.Sphere(fireballRadius), At: at.Vec3()}, collide.Filter{Layers: collide.Default}) {
		if d, ok := g.doors.Get(t.World, hit.Entity); ok && !d.passable(t.Number) {
			return true
		}
	}
	return false
}
