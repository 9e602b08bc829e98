package authority

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

const (
	joinTimeout = 10 * time.Second
	// These bound what waits for a peer's goroutine.
	maxWaiting      = 1024
	maxWaitingBytes = 4 << 20
)

var errBacklog = errors.New("the peer sends commands faster than the room takes them")

// peer runs a session on a goroutine, with the real clock and the Godot server.
type peer struct {
	gateway *gateway
	id      godot.PeerID
	player  string // under the gateway's lock
	inbox   chan message
	waiting atomic.Int64
	// held has the game's commands, in order, behind one for a peer who has joined Godot's game and not yet the room.
	held []message
	// left is done once the peer has gone, after which its id may be another's.
	left   context.Context
	cancel context.CancelFunc
}

// join starts a peer's goroutine, unless it has one or has gone. A guard may hear from a peer before OnJoin has run.
func (g *gateway) join(id godot.PeerID) *peer {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.peers[id] != nil || !slices.Contains(g.godot.Peers(), id) {
		return g.peers[id]
	}
	p := &peer{gateway: g, id: id, inbox: make(chan message, maxWaiting)}
	p.left, p.cancel = context.WithCancel(context.Background())
	g.peers[id] = p
	go func() {
		if err := p.run(); err != nil && p.left.Err() == nil {
			p.warn("disconnected a netfox peer", err)
			g.godot.Kick(id, err)
		}
	}()
	return p
}

func (g *gateway) leave(id godot.PeerID, _ error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if p := g.peers[id]; p != nil {
		p.cancel()
		delete(g.peers, id)
		if g.byPlayer[p.player] == p {
			delete(g.byPlayer, p.player)
		}
	}
}

func (g *gateway) post(from godot.PeerID, m message) {
	g.mu.RLock()
	p := g.peers[from]
	g.mu.RUnlock()
	if p == nil {
		if p = g.join(from); p == nil {
			return
		}
	}
	m.at = g.fox.Time()
	if p.waiting.Add(m.size()) <= maxWaitingBytes {
		select {
		case p.inbox <- m:
			return
		default:
		}
	}
	p.waiting.Add(-m.size())
	if g.mustArrive(m) {
		g.godot.Kick(from, errBacklog)
	}
}

func (p *peer) run() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a function of the mapping panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	g := p.gateway
	info, _ := g.godot.Peer(p.id)
	player, err := g.player(p.id, info)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(p.left, joinTimeout)
	defer cancel()
	client, err := g.room.Join(ctx, player)
	if err != nil {
		return err
	}
	defer client.Close()
	p.seat(player)

	s, ready := newSession(g.mapping, client, p), client.Ready()
	for err = s.poll(g.fox.Time); err == nil; {
		select {
		case <-p.left.Done():
			return p.catchUp(s, true) // its last words
		case m := <-p.inbox:
			err = p.take(s, m)
		case <-ready:
			err = p.catchUp(s, false)
		}
	}
	return err
}

func (p *peer) take(s *session, m message) error {
	if m.kind != synced && s.commands[m.id] != nil {
		p.held = append(p.held, m)
		return p.release(s)
	}
	p.waiting.Add(-m.size())
	return s.hear(m, p.gateway.fox.Time())
}

func (p *peer) release(s *session) (err error) {
	for g := p.gateway; len(p.held) > 0 && err == nil; p.held = p.held[1:] {
		m, present := p.held[0], true
		if m.to != godot.Everyone {
			m.player = g.playerOf(m.to)
			if _, present = g.godot.Peer(m.to); present && m.player == "" {
				return nil
			}
		}
		p.waiting.Add(-p.held[0].size())
		if p.held[0] = (message{}); present {
			err = s.hear(m, g.fox.Time())
		}
	}
	return err
}

// catchUp polls after taking what has come, since the poll may ask for an input that is among it.
func (p *peer) catchUp(s *session, last bool) error {
	for range len(p.inbox) {
		if err := p.take(s, <-p.inbox); err != nil {
			return err
		}
	}
	if err := p.release(s); err != nil {
		return err
	}
	s.playing = s.playing && !last
	return s.poll(p.gateway.fox.Time)
}

func (p *peer) seat(player string) {
	g := p.gateway
	g.mu.Lock()
	defer g.mu.Unlock()
	if p.left.Err() == nil {
		p.player, g.byPlayer[player] = player, p
	}
}

// whileHere holds the id for a send, so that nothing meant for this peer reaches the next to have it.
func (p *peer) whileHere(send func() error) {
	p.gateway.mu.RLock()
	defer p.gateway.mu.RUnlock()
	if p.left.Err() != nil {
		return
	}
	if err := send(); err != nil && !errors.Is(err, godot.ErrNoPeer) {
		p.warn("could not send to a netfox peer", err)
	}
}

func (p *peer) command(id uint8, payload []byte, mode godot.Mode) {
	p.whileHere(func() error { return p.gateway.fox.Send(p.id, id, payload, mode) })
}

func (p *peer) call(method string, args ...any) {
	p.whileHere(func() error { return p.gateway.godot.RPC(p.id, autoload, method, args...) })
}

// relayed never passes a player's command off as the server's. One who has no peer id is named by an RPC.
func (p *peer) relayed(player string, id uint8, payload []byte, mode godot.Mode) {
	g := p.gateway
	p.whileHere(func() error {
		if from := g.byPlayer[player]; from != nil && g.godot.RelayBytes(from.id, p.id, foxwire.AppendRaw(nil, id, payload), mode, 0) == nil {
			return nil
		}
		return g.godot.RPC(p.id, autoload, "relayed", player, id, payload)
	})
}

func (p *peer) own(path string, mine bool) {
	p.whileHere(func() error {
		if server := p.gateway.godot; mine {
			server.SetAuthority(path, p.id)
		} else if server.Authority(path) == p.id {
			server.SetAuthority(path, 0)
		}
		return nil
	})
}

func (p *peer) roundTrip() float64 {
	info, _ := p.gateway.godot.Peer(p.id)
	return info.RTT.Seconds()
}

func (p *peer) warn(what string, why error) {
	p.gateway.godot.Logger().Warn(what, "peer", p.id, "reason", why)
}
