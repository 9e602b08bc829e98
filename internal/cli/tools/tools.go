// Package tools joins the inspector, scene files, recordings and the console to
// the command line, for the tickwire command and package app.
package tools

import (
	"fmt"
	"log/slog"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/inspect"
	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/scene"
)

// maxScene only keeps a wrong file out of memory. Package scene has the real limit.
const maxScene = 256 << 20

// Kit is what the flags of one server ask for.
type Kit struct {
	flags     cli.InspectFlags
	recorder  recorder
	inspector *inspect.Inspector
}

// New returns a kit that has done nothing yet.
func New(flags cli.InspectFlags, log *slog.Logger) *Kit {
	return &Kit{flags: flags, recorder: recorder{folder: flags.Replays, log: log, perFile: maxRecording, inAll: maxRecordings}}
}

// Prepare is for each game, before its declarations end.
func (k *Kit) Prepare(game *tickwire.Game) error {
	if !k.flags.Record {
		return nil
	}
	return Declare("--record", func() {
		game.OnStart(k.recorder.start)
		game.OnRestore(k.recorder.start)
	})
}

// Declare adds the hooks that a flag needs, which a game that has been served refuses with a panic.
func Declare(flag string, add func()) (err error) {
	defer func() {
		if refusal := recover(); refusal != nil {
			err = fmt.Errorf("%s: %v", flag, refusal)
		}
	}()
	add()
	return nil
}

// Attach serves the inspector, if it is wanted.
func (k *Kit) Attach(server *host.Server) {
	if k.flags.Inspect {
		k.inspector = inspect.Attach(server, inspect.Options{Scenes: k.flags.Scenes, Replays: k.flags.Replays})
	}
}

// LoginURL holds the admin token. It is "" without an inspector.
func (k *Kit) LoginURL() string {
	if k.inspector == nil {
		return ""
	}
	return k.inspector.LoginURL()
}

// Close is for once the server has stopped. It waits for recordings to be written.
func (k *Kit) Close() error {
	if k.inspector != nil {
		k.inspector.Close()
	}
	return k.recorder.wait()
}

// UseScene makes a file the game's level, which ends its declarations.
func UseScene(game *tickwire.Game, file string) error {
	data, err := cli.ReadAtMost(file, maxScene)
	if err != nil {
		return fmt.Errorf("cannot read the scene: %w", err)
	}
	return scene.Replace(game, file, data)
}
