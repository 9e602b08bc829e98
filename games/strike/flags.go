//go:build !js

package strike

import "flag"

// Flags returns a match's settings and the bots' skill as a server's flags. Set them before the game is served.
func (g *Game) Flags() *flag.FlagSet {
	flags := g.rules.Settings.Flags()
	flags.Var(&g.skill, "skill", "the bots' `skill`: easy, normal or hard")
	return flags
}
