package host

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/proof"
)

// requestPatience bounds a join, and whatever one node asks of another.
const requestPatience = 8 * time.Second

// request is what a node asks of another, or of itself. One field is set. A node
// refuses what it does not know, so builds can be mixed.
type request struct {
	Reserve *seatRequest   `json:",omitempty"`
	Rejoin  *rejoinRequest `json:",omitempty"`
	// Match finds or makes a public room, and Create makes one as a player asks.
	Match  *wish `json:",omitempty"`
	Create *wish `json:",omitempty"`
	// Open opens a room as it is described, from its save if it has one.
	Open    *opening        `json:",omitempty"`
	Collect *collectRequest `json:",omitempty"`
	Evict   *evictRequest   `json:",omitempty"`
}

type rejoinRequest struct {
	Room string
	Had  proof.Seat
	// Moved says that a move leads there, and Settled that none leads away. With neither, only a pass will do.
	Moved, Settled bool
}

type response struct {
	Refusal *refusal `json:",omitempty"`
	Room    listing
	// Ticket is "" if the player's pass is good still. URL is that of the room's node.
	Ticket, URL string
}

func (s *Server) ask(ctx context.Context, node string, r request) (response, error) {
	if node == s.id {
		return s.answer(ctx, r)
	}
	var reply response
	if s.mesh == nil {
		return reply, errNotHere
	}
	data, err := json.Marshal(r)
	if err == nil {
		data, err = s.mesh.Call(ctx, node, data)
	}
	if err == nil {
		err = json.Unmarshal(data, &reply)
	}
	if err != nil {
		return reply, fmt.Errorf("%w: %w", errUnsure, err)
	}
	if reply.Refusal != nil {
		return reply, reply.Refusal
	}
	return reply, nil
}

func (m member) Answer(ctx context.Context, data []byte) []byte {
	ctx, cancel := context.WithTimeout(ctx, requestPatience)
	defer cancel()
	var r request
	var reply response
	err := json.Unmarshal(data, &r)
	if err == nil {
		reply, err = m.answer(ctx, r)
	}
	if err != nil {
		reply = response{Refusal: m.refusalFor(err)}
	}
	data, _ = json.Marshal(reply) // these are plain structs
	return data
}

func (s *Server) answer(ctx context.Context, r request) (reply response, err error) {
	switch {
	case r.Reserve != nil:
		return s.reserve(*r.Reserve)
	case r.Rejoin != nil:
		return s.readmit(*r.Rejoin)
	case r.Match != nil:
		reply.Room, err = s.matchmake(ctx, *r.Match)
	case r.Create != nil:
		reply.Room, err = s.createHere(ctx, *r.Create)
	case r.Open != nil:
		reply.Room, err = s.openHere(ctx, *r.Open)
	case r.Collect != nil:
		err = s.collect(ctx, *r.Collect)
	case r.Evict != nil:
		err = s.evict(ctx, *r.Evict)
	default:
		err = refusef(http.StatusServiceUnavailable, tickwire.Incompatible, "the node %s is too old for that request", s.name)
	}
	return reply, err
}

// message is a request that has no answer.
type message struct {
	Mail *mail `json:",omitempty"`
	Kick *kick `json:",omitempty"`
}

// tell never waits. With no node it tells all.
func (s *Server) tell(node string, m message) error {
	if node == "" || node == s.id {
		s.hear(m)
	}
	if s.mesh == nil || node == s.id {
		return nil
	}
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	if node != "" {
		return s.mesh.Send(node, data)
	}
	s.mu.Lock()
	ids := slices.Collect(maps.Keys(s.peers))
	s.mu.Unlock()
	for _, id := range ids {
		err = cmp.Or(err, s.mesh.Send(id, data))
	}
	return err
}

func (m member) Hear(data []byte) {
	var heard message
	if json.Unmarshal(data, &heard) == nil {
		m.hear(heard)
	}
}

func (s *Server) hear(m message) {
	switch {
	case m.Mail != nil:
		s.deliver(m.Mail)
	case m.Kick != nil:
		s.dismiss(m.Kick)
	}
}
