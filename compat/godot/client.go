package godot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
)

// ClientOptions configure a client.
type ClientOptions struct {
	Version Version
	// Before43 answers a SIMPLIFY_PATH as Godot 4.0 to 4.2 do.
	Before43 bool
	// ID is the one to ask for over ENet. The default is random.
	ID PeerID
	// Authenticate must be set if the server authenticates, and only then. Returning nil is complete_auth.
	Authenticate func(ctx context.Context, a *Auth) error
	// Limits has five fields that apply: AckTimeout, MaxMessage, MaxQueue, MaxBacklog and MaxPathCache.
	Limits Limits
	Logger *slog.Logger
}

// Client plays the part of a Godot game, for bots and tests. Declare its nodes and handlers, and then call Connect.
// As in Godot, OnJoin and OnLeave are told of the server too.
type Client struct {
	scene
	options ClientOptions
	inbox   mailbox
	// greeted, entered and done are closed when it has an id, is in the game, and has left it.
	greeted, entered, done chan struct{}

	mu       sync.Mutex
	started  bool
	conn     *conn
	id       PeerID
	auth     *Auth
	approved bool
	// peers is nil outside the game.
	peers   map[PeerID]*pathCache
	numbers map[string]uint32
	ended   bool
	reason  error
	// release waits for the transport to finish.
	release func()
}

// NewClient returns a client that is not connected yet. Close releases it.
func NewClient(o ClientOptions) *Client {
	c := &Client{options: o, greeted: make(chan struct{}), entered: make(chan struct{}), done: make(chan struct{}), numbers: map[string]uint32{}}
	c.init(o.Version, o.Limits, o.Logger)
	return c
}

// Connect joins a server: over ENet at a host and port, or over WebSocket at a ws:// or wss:// URL. It returns once
// the client is in the game. A client connects only once.
func (c *Client) Connect(ctx context.Context, addr string) error {
	c.mu.Lock()
	used := c.started || c.ended
	c.started = true
	c.mu.Unlock()
	if used {
		return errors.New("a client connects only once")
	}
	dial := c.dialENet
	if strings.Contains(addr, "://") {
		dial = c.dialWebSocket
	}
	err := errors.Join(checkVersion(c.version, c.options.Authenticate != nil), c.limits.check())
	if err == nil {
		stop := context.AfterFunc(ctx, func() { c.end(context.Cause(ctx)) })
		if err = dial(ctx, addr); err == nil {
			err = c.join()
		}
		if !stop() {
			err = context.Cause(ctx)
		}
	}
	if err != nil {
		c.end(err)
		_ = c.Close() // it cannot fail
		return fmt.Errorf("cannot join %s: %w", addr, err)
	}
	return nil
}

func (c *Client) join() error {
	if err := c.await(c.greeted); err != nil || c.auth == nil {
		return err
	}
	if err := c.auth.decide(&c.scene, c.options.Authenticate); err != nil {
		return err
	}
	c.mu.Lock()
	err := c.auth.send(nil)
	c.approved = true
	c.enterIfReady()
	c.mu.Unlock()
	return cmp.Or(c.await(c.entered), err)
}

func (c *Client) await(step <-chan struct{}) error {
	select {
	case <-step:
	case <-c.done:
	}
	select {
	case <-step:
		return nil
	default:
		return cmp.Or(c.Err(), errDismissed)
	}
}

var errDismissed = errors.New("the server ended the connection")

// attach is called before the link delivers anything. The id is zero if the server is to give one.
func (c *Client) attach(l link, id PeerID, release func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.conn, c.release = &conn{link: l, codec: c.codec, webSocket: id == 0, toServer: true}, release
	if c.ended {
		l.close(c.reason)
	} else if id != 0 {
		c.greet(id)
	}
}

func (c *Client) greet(id PeerID) {
	if c.id = id; c.options.Authenticate != nil {
		c.auth = newAuth(c.conn, ServerID)
	}
	c.enterIfReady()
	close(c.greeted)
}

func (c *Client) enterIfReady() {
	if !c.ended && c.peers == nil && (c.auth == nil || c.approved && c.auth.otherFinished()) {
		c.peers = map[PeerID]*pathCache{}
		c.add(ServerID)
		close(c.entered)
	}
}

func (c *Client) add(id PeerID) {
	if c.peers[id] == nil && id > 0 && id != c.id {
		c.peers[id] = new(pathCache)
		c.work.post(&c.inbox, false, func() { c.joined(id) })
	}
}

func (c *Client) end(reason error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.endLocked(reason)
}

func (c *Client) endLocked(reason error) {
	if c.ended {
		return
	}
	c.ended, c.reason = true, cmp.Or(reason, errDismissed)
	if c.conn != nil {
		c.conn.close(reason)
	}
	if c.auth != nil {
		c.auth.cancel(c.reason)
	}
	if c.peers != nil {
		c.peers = nil
		c.work.post(&c.inbox, true, func() { c.left(ServerID, reason) })
	}
	close(c.done)
}

// Close leaves the game, after sending what is queued for up to two seconds. It does not wait for handlers.
func (c *Client) Close() error {
	c.end(ErrClosed)
	c.mu.Lock()
	release := c.release
	c.mu.Unlock()
	if release != nil {
		release()
	}
	c.log.Close()
	return nil
}

// Done is closed when the connection has ended.
func (c *Client) Done() <-chan struct{} { return c.done }

// Err says why the connection ended, and is nil until it has.
func (c *Client) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.reason
}

// ID is the client's own, once it has connected.
func (c *Client) ID() PeerID {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.id
}

// Peers returns the server and the other clients, in order of id.
func (c *Client) Peers() []PeerID {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.peers))
}

// RPC calls a declared method on a peer, on Everyone, or with a negative id on all but one. It does not wait.
func (c *Client) RPC(to PeerID, path, method string, args ...any) error {
	o, err := c.prepareCall(path, method, args)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.reaches(to); err != nil {
		return err
	}
	// As in Godot, a node has one number toward all peers.
	if c.numbers[path] == 0 && len(c.numbers) < maxOwnPaths {
		c.numbers[path] = uint32(len(c.numbers) + 1)
	}
	send := func(id PeerID) error {
		if c.numbers[path] == 0 {
			return c.conn.sendPacket(o.lane, c.id, id, &o.packet)
		}
		return o.sendCall(c.conn, c.id, id, c.peers[id], c.numbers[path])
	}
	if to > 0 {
		return send(to)
	}
	for id := range c.peers {
		if to.includes(id) {
			err = cmp.Or(err, send(id))
		}
	}
	return err
}

// SendBytes is send_bytes, with targets as for RPC. It copies the data, and does not wait: when too much is queued,
// the error is an [ErrLimit].
func (c *Client) SendBytes(to PeerID, data []byte, mode Mode, channel int) error {
	o, err := c.prepareBytes(data, mode, channel)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.reaches(to); err != nil {
		return err
	}
	return c.conn.sendPacket(o.lane, c.id, to, &o.packet)
}

func (c *Client) reaches(to PeerID) error {
	if c.peers == nil || to > 0 && c.peers[to] == nil {
		return cmp.Or(c.reason, ErrNoPeer)
	}
	return nil
}
