package rules

import (
	"errors"
	"slices"

	"github.com/tickwire/tickwire"
)

// deathView is for how long the dead still see from where they fell.
const deathView = 1.5 * second

var errAlive = errors.New("only the dead watch others")

// chooseViews gives each dead player someone to watch.
func (g *Game) chooseViews(t *tickwire.Tick, all []fighter) {
	for _, f := range all {
		justDied := f.career.Died != 0 && t.Number < f.career.Died+deathView
		switch at := indexOf(all, f.seat.Watching); {
		case !f.body.Dead, justDied && f.seat.Watching == f.entity:
			f.seat.Watching = f.entity
		case at < 0 || !mayWatch(all, f, all[at]):
			f.watchNext(all, 1)
		}
	}
}

// mayWatch shows the dead an enemy's view only when they have no one left to tell.
func mayWatch(all []fighter, watcher, watched fighter) bool {
	_, mates := count(all, watcher.seat.Side)
	return !watched.body.Dead && (watched.seat.Side == watcher.seat.Side || mates == 0)
}

func (f fighter) watchNext(all []fighter, step int) {
	at := max(indexOf(all, f.seat.Watching), 0)
	for range all {
		if at = (at + len(all) + step) % len(all); mayWatch(all, f, all[at]) {
			f.seat.Watching = all[at].entity
			return
		}
	}
	f.seat.Watching = f.entity
}

func indexOf(all []fighter, body tickwire.Entity) int {
	return slices.IndexFunc(all, func(f fighter) bool { return f.entity == body })
}

func (g *Game) watch(t *tickwire.Tick, f fighter, ask Watch) error {
	if !f.body.Dead {
		return errAlive
	}
	step := 1
	if ask.Back {
		step = -1
	}
	f.watchNext(g.roster(t, nil), step)
	return nil
}
