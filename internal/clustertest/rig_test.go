package clustertest

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

// rig is NATS and three nodes, each a process, with players walking in every room.
type rig struct {
	t        *testing.T
	nats     *process
	natsRole []string
	nodes    map[string]*node

	game    *pasture
	mu      sync.Mutex // held while the clients are used
	players []*player
}

type node struct {
	*process
	url   string
	rooms []string // those that it opened
}

type player struct {
	*tickwire.Client
	room, home string
	entity     tickwire.Entity
	pawn       Pawn // when last noted
	resumed    bool
	ended      error
}

func newRig(t *testing.T, roomsPerNode, playersPerRoom int) *rig {
	r := &rig{t: t, nodes: map[string]*node{}, game: newPasture("")}
	url := r.startNATS()
	for _, name := range []string{"a", "b", "c"} {
		n := new(node)
		for i := range roomsPerNode {
			n.rooms = append(n.rooms, fmt.Sprint("field-", name, i))
		}
		n.process, r.nodes[name] = start(t, append([]string{"node", name, url}, n.rooms...)...), n
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(r.nats, "\n", r.nodes["a"], "\n", r.nodes["b"], "\n", r.nodes["c"])
		}
	})
	for _, n := range r.nodes {
		n.url = n.expect("ready")
	}
	for name := range r.nodes {
		eventually(t, name+" lists every room", func() bool { return len(r.list(name)) == 3*roomsPerNode })
	}
	r.play()
	for name, n := range r.nodes {
		for _, room := range n.rooms {
			for i := range playersPerRoom {
				r.join(string(rune('a'+i%3)), room, name) // so some know only their own node, until it tells them of others
			}
		}
	}
	r.awaitWalking()
	r.awaitSaves()
	return r
}

// startNATS takes a port below those that the system hands out, so that it is still free for a restart.
func (r *rig) startNATS() (url string) {
	dir := r.t.TempDir()
	for range 10 {
		r.natsRole = []string{"nats", fmt.Sprint("127.0.0.1:", 20000+rand.IntN(10000)), dir}
		r.nats = start(r.t, r.natsRole...)
		if r.nats.await("ready") != "" {
			break
		}
	}
	return r.nats.expect("ready")
}

func (r *rig) join(via, room, home string) {
	ctx, cancel := context.WithTimeout(r.t.Context(), patience)
	defer cancel()
	c, err := tickwire.Dial(ctx, r.game.Game, r.nodes[via].url, tickwire.DialOptions{Room: room, Transport: tickwire.UDP})
	must(r.t, err)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.players = append(r.players, &player{Client: c, room: room, home: home})
}

// play is every player's render loop.
func (r *rig) play() {
	var loop sync.WaitGroup
	r.t.Cleanup(func() {
		loop.Wait()
		var closing sync.WaitGroup
		for _, p := range r.players {
			closing.Go(p.Close)
		}
		closing.Wait()
	})
	loop.Go(func() {
		for ; r.t.Context().Err() == nil; time.Sleep(time.Second / 30) {
			r.all(func(p *player) bool {
				r.game.walks.Set(p.Client, Walk{true})
				p.ended = p.Poll()
				p.resumed = p.resumed || p.Resuming()
				return true
			})
		}
	})
}

func (r *rig) all(holds func(*player) bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := true
	for _, p := range r.players {
		all = holds(p) && all
	}
	return all
}

// sees returns a player's pawn, and the node that it comes from.
func (r *rig) sees(p *player) (Pawn, string) {
	if p.ended != nil {
		r.t.Fatalf("a player of %s is out: %v", p.room, p.ended)
	}
	pawn, _ := r.game.pawns.Get(p.World(), p.Controlled())
	return pawn, r.game.runner.Get(p.World()).Node
}

// awaitWalking returns once each player's input has moved the pawn that they have always had.
func (r *rig) awaitWalking() {
	r.t.Helper()
	eventually(r.t, "each player has a pawn", func() bool {
		return r.all(func(p *player) bool {
			pawn, _ := r.sees(p)
			if pawn.Serial == 0 {
				return false
			}
			if p.pawn.Serial != 0 && (pawn.Serial != p.pawn.Serial || p.Controlled() != p.entity || p.RoomID() != p.room) {
				r.t.Fatalf("a player who had %v %v in %s has %v %v in %s", p.entity, p.pawn, p.room, p.Controlled(), pawn, p.RoomID())
			}
			p.entity, p.pawn = p.Controlled(), pawn
			return true
		})
	})
	eventually(r.t, "each player walks", func() bool {
		return r.all(func(p *player) bool {
			pawn, _ := r.sees(p)
			return pawn.Steps > p.pawn.Steps
		})
	})
}

// awaitAway returns once a node's players are on others.
func (r *rig) awaitAway(from string) {
	r.t.Helper()
	eventually(r.t, "the players of "+from+" are elsewhere", func() bool {
		return r.all(func(p *player) bool {
			_, node := r.sees(p)
			return node != from && node != ""
		})
	})
}

// undisturbed checks that the players of some nodes have had one connection all along.
func (r *rig) undisturbed(nodes ...string) {
	r.t.Helper()
	r.all(func(p *player) bool {
		if _, node := r.sees(p); slices.Contains(nodes, p.home) && (p.resumed || node != p.home) {
			r.t.Errorf("a player of %s had to resume, and is on %s", p.room, node)
		}
		return true
	})
}

// awaitSaves returns once each room has a save that was taken after the call.
func (r *rig) awaitSaves() {
	r.t.Helper()
	wanted := map[string]int{}
	for _, n := range r.nodes {
		for _, room := range n.rooms {
			wanted[room] = len(n.saves(room)) + 2
		}
	}
	for _, n := range r.nodes {
		for _, room := range n.rooms {
			eventually(r.t, room+" is saved", func() bool { return len(n.saves(room)) >= wanted[room] })
		}
	}
}

// saves returns the revisions that a node has written of a room. NATS counts them up across all nodes.
func (n *node) saves(room string) (revisions []int) {
	for _, write := range n.said("wrote") {
		if key, number, _ := strings.Cut(write, " "); key == "saves/"+room {
			revision, _ := strconv.Atoi(number)
			revisions = append(revisions, revision)
		}
	}
	return revisions
}

// list returns the node of each room in another's /rooms.
func (r *rig) list(asked string) map[string]string {
	r.t.Helper()
	response, err := (&http.Client{Timeout: patience}).Get(r.nodes[asked].url + "rooms")
	must(r.t, err)
	defer func() { _ = response.Body.Close() }()
	var rooms []host.RoomInfo
	must(r.t, json.NewDecoder(response.Body).Decode(&rooms))
	where := map[string]string{}
	for _, room := range rooms {
		if _, twice := where[room.ID]; twice {
			room.Node = "two nodes"
		}
		where[room.ID] = room.Node
	}
	return where
}

// restored returns the rooms that the nodes have restored, as often as they have.
func (r *rig) restored() (rooms []string) {
	for _, n := range r.nodes {
		rooms = append(rooms, n.said("restored")...)
	}
	slices.Sort(rooms)
	return rooms
}
