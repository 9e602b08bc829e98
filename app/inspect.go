package app

import (
	"io"
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/cli/tools"
)

// addHooks comes before Configure, which may end the game's declarations.
func (n *node) addHooks() error {
	n.kit = tools.New(n.flags.InspectFlags, n.log.Logger)
	n.closers = append(n.closers, n.kit.Close)
	if err := n.kit.Prepare(n.Game.Game); err != nil || n.flags.Scene == "" {
		return err
	}
	return tools.Declare("--scene", func() {
		n.Game.Game.OnRestore(func(w *tickwire.World) {
			if n.options.Store != nil || n.options.Cluster != nil { // else it is a replay's
				n.log.Warn("a room was restored from its save, which wins over --scene; to start from the scene, serve without that save",
					"room", w.Room().ID(), "scene", n.flags.Scene)
			}
		})
	})
}

// inspectorNote keeps a token that the server was given out of what may be a log.
func (n *node) inspectorNote(out io.Writer) string {
	link := n.kit.LoginURL()
	if link == "" {
		return ""
	}
	if n.options.AdminToken != "" && cli.TerminalHeight(out) == 0 {
		link, _, _ = strings.Cut(link, "#")
	}
	return "Inspector: " + link + "\n"
}
