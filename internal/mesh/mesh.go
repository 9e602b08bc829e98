// Package mesh is the border between a server and what joins it to the other nodes of a cluster.
package mesh

import (
	"context"

	"github.com/tickwire/tickwire/host/store"
)

// MaxMessage bounds a request, an answer, a message and an entry.
const MaxMessage = 256 << 10

// Mesh is one node's place in a cluster. It is safe for concurrent use.
type Mesh interface {
	// ID is this node's, of lower-case letters and digits. No other, and no restart of this one, has it.
	ID() string
	// Store is shared by all nodes.
	Store() store.Store
	// Join takes out this node's lease and keeps renewing it. It returns once the
	// member has heard of the entries that are there. Call it once.
	Join(ctx context.Context, member Member) error
	// Publish sets one of this node's entries, or with nil removes it. It never waits: the
	// newest value goes out soon, and again after an outage. Keys are as a store's.
	Publish(key string, value []byte)
	// Alive says whether a node holds its lease. It fails if it cannot tell, which includes
	// the time after an outage in which a live node may not have renewed yet.
	Alive(ctx context.Context, node string) (bool, error)
	// Call asks another node. It fails quickly if there is none, or no connection.
	Call(ctx context.Context, node string, request []byte) ([]byte, error)
	// Send never waits. Messages to one node arrive in order, or not at all.
	Send(node string, message []byte) error
	// Close gives up the lease, so that the node's entries go at once. Closing twice is harmless.
	Close() error
}

// Member is a server, as its mesh sees it.
type Member interface {
	// Entry hears of another live node's entry, or with nil of its removal. When a lease
	// ends, all of that node's are removed. Calls come one at a time, and must not wait.
	Entry(node, key string, value []byte)
	// Answer is called on a goroutine of its own, for a bounded number of requests at once.
	Answer(ctx context.Context, request []byte) []byte
	// Hear gets messages one at a time, and must not wait.
	Hear(message []byte)
}

// Hidden is what a host.Cluster is made of: a Mesh that shows users none of its methods.
type Hidden struct{ mesh Mesh }

// Wrap hides a mesh in a host.Cluster.
func Wrap[Cluster ~struct{ mesh Mesh }](m Mesh) *Cluster { return new(Cluster(Hidden{m})) }

// Of undoes Wrap.
func Of[Cluster ~struct{ mesh Mesh }](c *Cluster) Mesh { return Hidden(*c).mesh }
