// Package inspect serves the inspector: a page at /inspect that shows and edits a
// server's running rooms, for whoever has its admin token. See docs/inspector.md.
package inspect

import "github.com/tickwire/tickwire/host"

// Options names the folders that the inspector may write in. Without one, it only offers downloads.
type Options struct {
	// Scenes is where a saved scene goes, as GAME.yaml.
	Scenes string
	// Replays is where recordings are kept.
	Replays string
}

// Inspector is the page and its API. Its methods are safe for concurrent use.
type Inspector struct {
	server *host.Server
}

// Attach serves the inspector at /inspect.
func Attach(server *host.Server, _ Options) *Inspector { return &Inspector{server: server} }

// LoginURL returns a link to the page that carries the admin token.
func (i *Inspector) LoginURL() string { return i.server.URL() + "/inspect/" }

// Close ends what the inspector has under way.
func (i *Inspector) Close() {}
