// Package inspect serves the inspector: a page at /inspect that shows and edits a
// server's running rooms, for whoever has its admin token. See docs/inspector.md.
package inspect

import (
	"context"
	"net/url"
	"sync"
	"time"

	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/hosthook"
)

// Options names the folders that the inspector writes in. They are made when first needed.
type Options struct {
	_ [0]func() // rules out ==, so that any field can be added

	// Scenes is where a scene is saved, as GAME.yaml. Without it, scenes can only be downloaded.
	Scenes string
	// Replays is where recordings are kept. Without it, they can only be uploaded.
	Replays string
}

// Inspector is the page and its API. Its methods are safe for concurrent use.
type Inspector struct {
	server  *host.Server
	options Options
	// ctx ends with the inspector or its server, and then swept is closed.
	ctx   context.Context
	stop  context.CancelFunc
	swept chan struct{}

	sessions sessions
	// saving keeps a scene and its backup in order, and opening holds one unread recording in memory at a time.
	saving, opening sync.Mutex

	mu      sync.Mutex
	live    map[*host.Room]*room
	replays []*room
}

// Attach serves the inspector at /inspect. Call it once for a server. Until someone looks, it costs the rooms nothing.
func Attach(server *host.Server, options Options) *Inspector {
	i := &Inspector{server: server, options: options, swept: make(chan struct{}), live: map[*host.Room]*room{}}
	i.ctx, i.stop = context.WithCancel(context.Background())
	handler := i.handler()
	hosthook.Handle(server, "/inspect", handler)
	hosthook.Handle(server, "/inspect/", handler)
	go i.sweep()
	return i
}

// LoginURL returns a link to the page that logs in. It holds the admin token, so keep it as secret.
func (i *Inspector) LoginURL() string {
	return i.server.URL() + "inspect/#token=" + url.PathEscape(i.server.AdminToken())
}

// Close stops answering, ends console sessions, and waits until recordings are written.
func (i *Inspector) Close() {
	i.stop()
	<-i.swept
}

// sweep lets go of what nobody uses, and at the end of everything.
func (i *Inspector) sweep() {
	defer close(i.swept)
	ticker := time.NewTicker(indexLife)
	defer ticker.Stop()
	for i.ctx.Err() == nil {
		select {
		case now := <-ticker.C:
			i.sessions.expire(now.Add(-sessionLife))
			for _, r := range i.opened() {
				r.index.expire(now.Add(-indexLife))
				i.forgetIfEnded(r)
			}
		case <-i.server.Done():
			i.stop()
		case <-i.ctx.Done():
		}
	}
	i.sessions.expire(time.Now().Add(time.Hour))
	for _, r := range i.opened() {
		_, _ = r.stopRecording() // there is nobody left to tell, and what was written can be replayed
	}
}
