//go:build !js

package scene

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/scenefile"
)

// Use gives a game its level, which each new world loads. The name is for errors.
//
// It counts as an OnStart hook: hooks that add the constants which the level names
// go before it, and those that look for its entities after it. The file is read once.
// Bad syntax is in [tickwire.Game.Err] at once, and other mistakes when the game is
// first served. A constant that is missing fails the world that lacks it.
func Use(game *tickwire.Game, name string, data []byte) { scenefile.Use(game, name, data) }

// Replace gives a game another level in place of the one from [Use], or else one that
// loads after its OnStart hooks. It ends the game's declarations, as serving does.
// After an error the game keeps the level that it had.
func Replace(game *tickwire.Game, name string, data []byte) error {
	return scenefile.Replace(game, name, data)
}

// Load adds a scene to a server's world, in a hook or between ticks. It may refer to
// the world's named entities. An error lists up to 20 mistakes, each with its line,
// and then the world is as it was.
func Load(w *tickwire.World, name string, data []byte) error {
	file, err := scenefile.Parse(name, data)
	if err != nil {
		return err
	}
	return file.Load(w)
}

// Write returns a server's world as a scene in YAML: what differs from each kind's
// defaults, but for what players own and what the game omits. It fails if that
// would not load, as when a field is outside its range.
func Write(w *tickwire.World) ([]byte, error) {
	shot, err := scenefile.Capture(w)
	if err != nil {
		return nil, err
	}
	return shot.Format()
}

// OmitKinds keeps entities of some kinds, and all that is under them, out of the scenes
// that are written. It is for projectiles, and for what the game's own code spawns at the start.
func OmitKinds(game *tickwire.Game, kinds ...string) { scenefile.Omit(game, kinds, nil) }

// OmitFields keeps the state of play out of the scenes that are written. A path is a
// component or world-wide value like "Score", a field like "Door.Open", or a trait like
// "team". With a kind before it, as in "chest:Loot", it holds for that kind only.
func OmitFields(game *tickwire.Game, paths ...string) { scenefile.Omit(game, nil, paths) }
