package godot

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/coder/websocket"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

func (c *Client) dialWebSocket(ctx context.Context, url string) error {
	socket, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // the library does
	if err != nil {
		return err
	}
	// Ending a read's context breaks the connection off, even in the middle of closing it.
	alive, abort := context.WithCancel(context.Background())
	l := newSocketLink(alive, socket, &c.limits, abort)
	var running sync.WaitGroup
	running.Add(1)
	c.attach(l, 0, running.Wait)
	go func() {
		defer running.Done()
		l.run(func(message []byte) { c.receive(mainLane(c.codec.Godot3), message) }, c.end)
	}()
	return nil
}

func (c *Client) receive(l lane, message []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		return
	}
	if c.id == 0 {
		c.takeGreeting(message)
		return
	}
	switch err := c.route(l, message); {
	case errors.Is(err, ErrLimit) && l.mode == Reliable:
		c.endLocked(err)
	case err != nil:
		c.log.Warn("dropped a packet", "reason", err)
	}
}

func (c *Client) takeGreeting(message []byte) {
	id, err := c.codec.DecodeGreeting(message)
	if c.codec.Godot3 {
		var f godotwire.Frame
		f, err = c.codec.DecodeWebSocketFrame(message)
		id = f.Peer
	}
	if err != nil || PeerID(id) <= ServerID {
		c.endLocked(fmt.Errorf("the first message is not a peer id as a %v server sends it", c.version))
		return
	}
	c.greet(PeerID(id))
}

func (c *Client) route(l lane, message []byte) error {
	f, p, err := c.conn.decode(c.id, l, message)
	from, about := PeerID(f.Source), PeerID(f.Peer)
	paths := c.peers[from]
	switch {
	case err != nil:
		return err
	case c.peers == nil && p.Kind == godotwire.Auth:
		c.auth.take(p.Data)
		c.enterIfReady()
		return nil
	case paths == nil:
		// An unreliable packet can overtake the news of its sender.
		return nil
	case f.Kind == godotwire.FrameAdd:
		c.add(about)
		return nil
	case f.Kind == godotwire.FrameRemove && about != ServerID && c.peers[about] != nil:
		delete(c.peers, about)
		c.work.post(&c.inbox, false, func() { c.left(about, nil) })
		return nil
	}
	if err := c.identify(paths, &p); err != nil {
		return err
	}
	if p.Kind != godotwire.SimplifyPath {
		return c.handle(from, paths, &c.inbox, &p)
	}
	answer := confirmation(p.Node, p.Path, c.checksumMatches(from, &p), c.codec.Godot3 || c.options.Before43)
	return c.conn.sendPacket(mainLane(c.codec.Godot3), c.id, from, answer)
}
