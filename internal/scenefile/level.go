package scenefile

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"weak"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/edit"
)

// level is what a game has declared about scenes.
type level struct {
	omissions
	used bool

	mu sync.Mutex
	// file gives way to plan, or to its mistakes, when it is first needed.
	file     *File
	plan     *Plan
	mistakes error
}

// levels has a weak pointer to each game's level, by one to the game, which keeps its level alive by a hook.
var levels sync.Map

func levelIfAny(game *tickwire.Game) *level {
	if found, ok := levels.Load(weak.Make(game)); ok {
		return found.(weak.Pointer[level]).Value()
	}
	return nil
}

func levelOf(game *tickwire.Game) *level {
	l := levelIfAny(game)
	if l != nil {
		return l
	}
	l = &level{}
	game.OnStart(func(*tickwire.World) { runtime.KeepAlive(l) })
	driver.AddCheck(game, func() error {
		catalog, err := edit.CatalogOf(game)
		if err == nil {
			_, err = l.planFor(game)
			err = errors.Join(err, l.check(catalog))
		}
		return err
	})
	levels.Store(weak.Make(game), weak.Make(l))
	runtime.AddCleanup(game, func(key weak.Pointer[tickwire.Game]) { levels.Delete(key) }, weak.Make(game))
	return l
}

// planFor returns nil if there is no level.
func (l *level) planFor(game *tickwire.Game) (*Plan, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file != nil {
		l.plan, l.mistakes = l.file.Compile(game)
		l.file = nil
	}
	return l.plan, l.mistakes
}

// use has the level loaded at this point among the game's OnStart hooks.
func (l *level) use(game *tickwire.Game) {
	driver.AddStart(game, func(world any) error {
		plan, err := l.planFor(game)
		if plan == nil {
			return err
		}
		return plan.Fill(world.(*tickwire.World))
	})
	l.used = true
}

// Use is scene.Use.
func Use(game *tickwire.Game, name string, data []byte) {
	l := levelOf(game)
	if l.used {
		game.AddError(fmt.Errorf("%s: the game has a level already; call scene.Load in an OnStart hook for more", name))
		return
	}
	var err error
	l.use(game)
	l.file, err = Parse(name, data)
	game.AddError(err)
}

// Replace is scene.Replace.
func Replace(game *tickwire.Game, name string, data []byte) error {
	file, err := Parse(name, data)
	if err != nil {
		return err
	}
	l, err := usedLevel(game)
	if err != nil {
		return err
	}
	plan, err := file.Compile(game)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.file, l.plan, l.mistakes = nil, plan, nil
	return nil
}

// usedLevel gives a game that has no level a place for one, after its own hooks.
func usedLevel(game *tickwire.Game) (l *level, err error) {
	defer func() {
		if recover() != nil { // a declaration came too late
			err = fmt.Errorf("the game %s is running with no level; give it one before serving", game.Name())
		}
	}()
	if l = levelOf(game); !l.used {
		l.use(game)
	}
	return l, nil
}

// Omit adds to what is kept out of the scenes that are written.
func Omit(game *tickwire.Game, kinds, paths []string) {
	game.AddError(nil) // which panics if the game is running
	l := levelOf(game)
	l.kinds, l.paths = append(l.kinds, kinds...), append(l.paths, paths...)
}
