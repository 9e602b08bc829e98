package host

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/mono"
)

// The directory is what each node says of itself and its rooms. It may be a moment
// out of date, so it only says whom to ask: seats and leases decide.

const (
	nodeEntry, roomEntry = "node", "room/"
	// maxOthers is how many more nodes a client is told of.
	maxOthers = 4
	// maxSiblings bounds the origins of nodes past and present.
	maxSiblings = 4096
	// directoryLag is how long a new room is expected to show in the directory.
	directoryLag = 2 * time.Second
)

// node is what one says of itself.
type node struct {
	ID, URL  string
	Draining bool
	MaxRooms int
	Games    map[string]offer
	// The rest is counted from its rooms.
	rooms, seats int
}

// offer is a node's build of a game.
type offer struct {
	Version       string
	Main, Creates bool
}

// listing is a room in the directory.
type listing struct {
	RoomInfo
	NodeID string
	// draining is its node's.
	draining bool
}

type peer struct {
	node  node
	rooms map[string]listing
	// placed has the capacities of the rooms that this node has just had it open.
	placed map[string]int
}

func (s *Server) joinCluster() (err error) {
	ctx, cancel := context.WithTimeout(s.life, mainPatience)
	defer cancel()
	if s.secret, err = s.ledger.Secret(ctx); err != nil || s.mesh == nil {
		return err
	}
	if s.addr.Addr().IsUnspecified() && s.publicURL == s.URL() {
		s.log.Warn("other nodes will send players to localhost; give this one a public URL", "url", s.publicURL)
	}
	return s.mesh.Join(ctx, member{s})
}

// self needs the lock.
func (s *Server) self() node {
	n := node{ID: s.id, URL: s.publicURL, Draining: s.draining, MaxRooms: s.maxRooms, Games: map[string]offer{}, rooms: s.opening}
	for _, g := range s.games {
		n.Games[g.Name()] = offer{g.Version(), !g.NoMain, g.Created != nil}
	}
	return n
}

// announce needs the lock, which keeps entries in order.
func (s *Server) announce() { s.publish(nodeEntry, s.self()) }

func (s *Server) publish(key string, value any) {
	if s.mesh == nil {
		return
	}
	var data []byte
	if value != nil {
		data, _ = json.Marshal(value) // these are plain structs
	}
	s.mesh.Publish(key, data)
}

// publishRooms tells the cluster of those that have changed.
func (s *Server) publishRooms() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.rooms {
		s.publishRoom(r)
	}
}

// withdraw takes a room that is stopping out of the directory.
func (s *Server) withdraw(r *Room) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.publish(roomEntry+ledger.Slug(r.spec.ID), nil)
}

func (s *Server) publishRoom(r *Room) {
	if s.mesh == nil || r.stopping.Load() {
		return
	}
	info, was := r.Info(), r.published
	if was.ID == "" || info.Players != was.Players || info.Spectators != was.Spectators || info.Locked != was.Locked || !maps.Equal(info.Properties, was.Properties) {
		r.published = info
		s.publish(roomEntry+ledger.Slug(info.ID), listing{RoomInfo: info, NodeID: s.id})
	}
}

// member is a server as its mesh sees it.
type member struct{ *Server }

func (m member) Entry(id, key string, value []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := cmp.Or(m.peers[id], &peer{rooms: map[string]listing{}, placed: map[string]int{}})
	var room listing
	switch {
	case key == nodeEntry:
		if p.node = (node{}); json.Unmarshal(value, &p.node) == nil && len(m.siblings) < maxSiblings {
			m.siblings[siblingKey(p.node.URL)] = true
		}
	case !strings.HasPrefix(key, roomEntry):
	case json.Unmarshal(value, &room) != nil:
		delete(p.rooms, key)
		nudge(m.changed)
	default:
		if p.rooms[key] = room; m.rooms[room.ID] != nil {
			nudge(m.changed)
		}
	}
	if m.peers[id] = p; p.node.ID == "" && len(p.rooms) == 0 {
		delete(m.peers, id)
	}
}

// Rooms returns those of every node, private ones too, by game and id.
func (s *Server) Rooms() []RoomInfo {
	rooms := []RoomInfo{}
	for _, l := range s.listings(func(*listing) bool { return true }) {
		l.Properties = maps.Clone(l.Properties)
		rooms = append(rooms, l.RoomInfo)
	}
	slices.SortStableFunc(rooms, func(a, b RoomInfo) int { return cmp.Or(cmp.Compare(a.Game, b.Game), cmp.Compare(a.ID, b.ID)) })
	// One that is changing nodes may be there twice.
	return slices.CompactFunc(rooms, func(a, b RoomInfo) bool { return a.ID == b.ID })
}

// Room returns the one with an id if it is on this node, or else nil.
func (s *Server) Room(id string) *Room {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rooms[id]
}

func (s *Server) ownRooms() []*Room {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.rooms))
}

// listings returns the wanted rooms, with this node's first.
func (s *Server) listings(wanted func(*listing) bool) (found []listing) {
	var l listing
	draining := s.isDraining()
	// A tick that sends mail takes the lock, so the copying is outside it.
	for _, r := range s.ownRooms() {
		if l = (listing{r.Info(), s.id, draining}); !r.stopping.Load() && wanted(&l) {
			found = append(found, l)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.peers {
		// Entries come in any order, and only the node's own says whether it drains.
		if p.node.ID == "" {
			continue
		}
		for _, l = range p.rooms {
			if l.draining = p.node.Draining; wanted(&l) {
				found = append(found, l)
			}
		}
	}
	return found
}

func (s *Server) find(id string) (listing, bool) {
	if r := s.Room(id); r != nil {
		return listing{RoomInfo: r.Info(), NodeID: s.id}, true
	}
	return s.findElsewhere(id)
}

func (s *Server) findElsewhere(id string) (listing, bool) {
	key := roomEntry + ledger.Slug(id)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.peers {
		if l, ok := p.rooms[key]; ok {
			return l, true
		}
	}
	return listing{}, false
}

// nodes returns all, the least loaded first. A room weighs as much as a player.
func (s *Server) nodes() []node {
	s.mu.Lock()
	defer s.mu.Unlock()
	all, now := []node{s.self()}, mono.Now()
	for _, r := range s.rooms {
		count := r.seats.Count(now)
		all[0].count(count.Players + count.Spectators)
	}
	for _, p := range s.peers {
		if n := p.node; n.ID != "" {
			for _, l := range p.rooms {
				n.count(l.Players + l.Spectators)
			}
			for key, capacity := range p.placed {
				if _, listed := p.rooms[key]; !listed {
					n.count(capacity)
				}
			}
			all = append(all, n)
		}
	}
	rand.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	slices.SortStableFunc(all, func(a, b node) int { return cmp.Compare(a.rooms+a.seats, b.rooms+b.seats) })
	return all
}

// expect counts a new room as full until the directory can show it, or a crowd
// would have all its rooms put on the node that was the emptiest.
func (s *Server) expect(room listing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p, key := s.peers[room.NodeID], roomEntry+ledger.Slug(room.ID)
	if p == nil {
		return
	}
	p.placed[key] = room.Capacity
	time.AfterFunc(directoryLag, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(p.placed, key)
	})
}

func (n *node) count(seats int) { n.rooms, n.seats = n.rooms+1, n.seats+seats }

// runs reports whether it has a version of a game, or with "" any.
func (n node) runs(game, version string) bool {
	own, has := n.Games[game]
	return has && (version == "" || own.Version == version)
}

// places returns the nodes that could open a room, the least loaded first.
func (s *Server) places(game, version string) []node {
	return slices.DeleteFunc(s.nodes(), func(n node) bool { return n.Draining || n.rooms >= n.MaxRooms || !n.runs(game, version) })
}

// heirs is places for a saved room, which goes to another version only if its own is gone.
func (s *Server) heirs(game string, versions ...string) []node {
	for _, version := range versions {
		if same := s.places(game, version); version != "" && len(same) > 0 {
			return same
		}
	}
	return s.places(game, "")
}

// others returns the addresses of a few nodes besides one.
func (s *Server) others(besides string) (urls []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, p := range s.peers {
		if id != besides && p.node.URL != "" && !p.node.Draining && len(urls) < maxOthers {
			urls = append(urls, p.node.URL)
		}
	}
	return urls
}

// alive says whether a node holds its lease on the cluster.
func (s *Server) alive(ctx context.Context, id string) (bool, error) {
	if id == s.id || s.mesh == nil {
		return id == s.id, nil
	}
	alive, err := s.mesh.Alive(ctx, id)
	if err != nil {
		return false, fmt.Errorf("%w: %w", errUnsure, err)
	}
	return alive, nil
}
