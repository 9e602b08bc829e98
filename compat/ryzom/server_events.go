package ryzom

import (
	"fmt"
	"runtime/debug"
	"slices"
)

type eventKind uint8

const (
	joined eventKind = iota
	messaged
	targeted
	quit
	left
	ticked
)

// An event waits for the server's lock to be released, and then goes to its handler.
type event struct {
	kind   eventKind
	target Target
	cycle  uint32
	peer   *Peer
	data   []byte
}

// peerApp turns what a peer's connection delivers into events.
type peerApp Peer

func (p *peerApp) Message(cycle uint32, data []byte) {
	if s := p.server; s.options.OnMessage != nil {
		s.events = append(s.events, event{kind: messaged, peer: (*Peer)(p), cycle: cycle, data: slices.Clone(data)})
	}
}

func (p *peerApp) Target(_ uint32, slot, mode uint8) {
	if s := p.server; s.options.OnTarget != nil {
		s.events = append(s.events, event{kind: targeted, peer: (*Peer)(p), target: Target{slot, mode}})
	}
}

func (s *Server) dispatch() {
	for i := range s.events {
		s.handle(&s.events[i])
	}
	clear(s.events)
	s.events = s.events[:0]
}

func (s *Server) handle(e *event) {
	defer s.survive(e.peer)
	switch o, p := &s.options, e.peer; {
	case e.kind == messaged && !p.kicked():
		o.OnMessage(p, newMessage(o.Messages, e.data, e.cycle))
	case e.kind == targeted && !p.kicked():
		o.OnTarget(p, e.target)
	case e.kind == joined && o.OnJoin != nil:
		o.OnJoin(p)
	case e.kind == quit && o.OnQuit != nil:
		o.OnQuit(p)
	case e.kind == left && o.OnLeave != nil:
		o.OnLeave(p, p.link.Err())
	case e.kind == ticked:
		o.OnTick(s)
	}
}

// survive confines a handler's panic to the peer that it was for.
func (s *Server) survive(p *Peer) {
	cause := recover()
	if cause == nil {
		return
	}
	s.log.Error("ryzom: a handler panicked", "panic", cause, "stack", string(debug.Stack()))
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stats.Panics++; p != nil {
		p.link.Kick(fmt.Errorf("%w: its handler panicked: %v", ErrKicked, cause))
	}
}
