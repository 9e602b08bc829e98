// Package meshtest is a cluster in memory, whose nodes a test can cut off, stop and fail.
package meshtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/mesh"
	"github.com/tickwire/tickwire/internal/storekey"
)

var (
	errCut     = errors.New("meshtest: this node is cut off or closed")
	errNoNode  = errors.New("meshtest: no such node")
	errTooLong = errors.New("meshtest: longer than mesh.MaxMessage")
)

// Network joins nodes.
type Network struct {
	store store.Store

	mu    sync.Mutex // also guards the nodes' fields
	nodes map[string]*Node
}

// New returns a network with no nodes and an empty store.
func New() *Network { return &Network{store: store.Memory(), nodes: map[string]*Node{}} }

// Store returns the nodes' store, past all cuts and interceptions.
func (n *Network) Store() store.Store { return n.store }

// Node adds a node.
func (n *Network) Node() *Node {
	n.mu.Lock()
	defer n.mu.Unlock()
	node := &Node{
		net: n, id: fmt.Sprintf("node%d", len(n.nodes)+1),
		entries: map[entry][]byte{}, wake: make(chan struct{}, 1),
	}
	node.life, node.end = context.WithCancel(context.Background())
	n.nodes[node.id] = node
	return node
}

// change makes a change that members may have to hear of.
func (n *Network) change(do func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	do()
	for _, node := range n.nodes {
		select {
		case node.wake <- struct{}{}:
		default:
		}
	}
}

// Node is a [mesh.Mesh]. As in a real cluster, entries and messages arrive a moment after they are sent.
type Node struct {
	net     *Network
	id      string
	life    context.Context
	end     context.CancelFunc
	wake    chan struct{}
	running sync.WaitGroup

	member    mesh.Member
	cut       bool
	lagging   bool
	entries   map[entry][]byte
	inbox     [][]byte
	intercept func(op, key string, done bool) error

	heard map[entry][]byte // only deliver touches it
}

type entry struct{ node, key string }

// Cut makes the node's store operations and Alive fail, and calls and messages from and
// to it. It hears no more entries, and for the others its lease has ended.
func (n *Node) Cut() { n.net.change(func() { n.cut = true }) }

// Mend undoes Cut.
func (n *Node) Mend() { n.net.change(func() { n.cut = false }) }

// Lag keeps new entries and messages from the node, or lets them through again. Calls still work.
func (n *Node) Lag(on bool) { n.net.change(func() { n.lagging = on }) }

// Intercept sets what is called before (done is false) and after each of the node's store
// operations: "get", "put", "delete" or "list". It may wait. Its error is returned instead.
func (n *Node) Intercept(f func(op, key string, done bool) error) {
	n.net.change(func() { n.intercept = f })
}

func (n *Node) connected() bool { return !n.cut && n.life.Err() == nil }
func (n *Node) leased() bool    { return n != nil && n.member != nil && n.connected() }

// ID implements [mesh.Mesh].
func (n *Node) ID() string { return n.id }

// Store implements [mesh.Mesh].
func (n *Node) Store() store.Store { return nodeStore{n} }

// Join implements [mesh.Mesh].
func (n *Node) Join(_ context.Context, member mesh.Member) (err error) {
	n.net.change(func() {
		if !n.connected() {
			err = errCut
			return
		}
		n.member = member
	})
	if err != nil {
		return err
	}
	n.deliver()
	n.running.Go(func() {
		for {
			select {
			case <-n.wake:
				n.deliver()
			case <-n.life.Done():
				return
			}
		}
	})
	return nil
}

func (n *Node) deliver() {
	n.net.mu.Lock()
	if !n.connected() || n.lagging {
		n.net.mu.Unlock()
		return
	}
	now := map[entry][]byte{}
	for _, other := range n.net.nodes {
		if other != n && other.leased() {
			maps.Copy(now, other.entries)
		}
	}
	inbox := n.inbox
	n.inbox = nil
	n.net.mu.Unlock()

	for e := range n.heard {
		if now[e] == nil {
			n.member.Entry(e.node, e.key, nil)
		}
	}
	for e, value := range now {
		if old, ok := n.heard[e]; !ok || !bytes.Equal(old, value) {
			n.member.Entry(e.node, e.key, bytes.Clone(value))
		}
	}
	n.heard = now
	for _, message := range inbox {
		n.member.Hear(message)
	}
}

// Publish implements [mesh.Mesh]. It panics at what a real mesh would log and drop.
func (n *Node) Publish(key string, value []byte) {
	if err := errors.Join(storekey.Check(key), fits(value)); err != nil {
		panic(err)
	}
	n.net.change(func() {
		if value == nil {
			delete(n.entries, entry{n.id, key})
		} else {
			n.entries[entry{n.id, key}] = bytes.Clone(value)
		}
	})
}

// Alive implements [mesh.Mesh].
func (n *Node) Alive(_ context.Context, node string) (bool, error) {
	_, err := n.reach(node)
	if errors.Is(err, errNoNode) {
		return false, nil
	}
	return err == nil, err
}

func (n *Node) reach(node string) (*Node, error) {
	n.net.mu.Lock()
	defer n.net.mu.Unlock()
	if !n.connected() {
		return nil, errCut
	}
	if other := n.net.nodes[node]; other.leased() {
		return other, nil
	}
	return nil, errNoNode
}

// Call implements [mesh.Mesh].
func (n *Node) Call(ctx context.Context, node string, request []byte) ([]byte, error) {
	other, err := n.reach(node)
	if err := errors.Join(err, fits(request), ctx.Err()); err != nil {
		return nil, err
	}
	request = bytes.Clone(request)
	answered := make(chan []byte, 1)
	answering, cancel := context.WithCancel(other.life)
	defer cancel()
	go func() { answered <- other.member.Answer(answering, request) }()
	select {
	case answer := <-answered:
		_, err := n.reach(node)
		if err := errors.Join(err, fits(answer)); err != nil {
			return nil, err
		}
		return answer, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Send implements [mesh.Mesh].
func (n *Node) Send(node string, message []byte) error {
	other, err := n.reach(node)
	if err := errors.Join(err, fits(message)); err != nil {
		return err
	}
	n.net.change(func() { other.inbox = append(other.inbox, bytes.Clone(message)) })
	return nil
}

// Close implements [mesh.Mesh].
func (n *Node) Close() error {
	n.net.change(n.end)
	n.running.Wait()
	return nil
}

func fits(message []byte) error {
	if len(message) > mesh.MaxMessage {
		return errTooLong
	}
	return nil
}
