package authority

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

// link is the way to one Godot peer.
type link interface {
	command(id uint8, payload []byte, mode godot.Mode)
	relayed(player string, id uint8, payload []byte, mode godot.Mode)
	// call is an RPC on the autoload.
	call(method string, args ...any)
	// own says whether the peer may send other peers the input of a node.
	own(path string, mine bool)
	// roundTrip is in seconds, or zero if the transport does not know.
	roundTrip() float64
	warn(what string, why error)
}

// message is something from a Godot peer.
type message struct {
	kind    messageKind
	id      uint8
	payload []byte
	// One forPlayer is for a peer, or else a player, or with neither for all others.
	to     godot.PeerID
	player string
	at     float64 // in seconds
}

type messageKind uint8

const (
	forServer messageKind = iota
	forPlayer
	synced
)

// size is about what a message holds in memory.
func (m message) size() int64 { return int64(len(m.payload) + len(m.player) + 128) }

// mustArrive reports whether to lose a message is to break a promise.
func (m *mapping) mustArrive(msg message) bool {
	if cmd := m.commands[msg.id]; cmd != nil && msg.kind != synced {
		return modeOf(cmd) == godot.Reliable
	}
	return msg.kind == synced || msg.id == m.ids.RequestTime
}

func modeOf(cmd *tickwire.Command) godot.Mode {
	switch cmd.Delivery() {
	case tickwire.Unreliable:
		return godot.Unreliable
	case tickwire.Sequenced:
		return godot.UnreliableOrdered
	}
	return godot.Reliable
}

// session translates between one Godot peer and its client. It has no socket, clock or goroutine.
type session struct {
	*mapping
	client *tickwire.Client
	link   link
	pacer  pacer
	inputs inputs
	mirror mirror

	// wantsTime is set while a request waits for the client's own clock, and playing once the peer has the time.
	wantsTime, playing bool
	toldAt             float64
}

func newSession(m *mapping, client *tickwire.Client, l link) *session {
	s := &session{mapping: m, client: client, link: l, pacer: pacer{rate: float64(m.tickRate)}}
	s.mirror = mirror{mapping: m, client: client, link: l, byKey: map[nodeKey]*shown{}, byPath: map[string]*shown{}}
	s.inputs = inputs{mapping: m, link: l, offered: map[string]uint64{}}
	client.SetPrediction(false)
	client.SetInterpolation(false)
	client.OnRefusal(func(r *tickwire.Refusal) {
		l.warn("the game refused a netfox peer's command", r)
	})
	if m.controls != nil {
		m.controls.supply(client, s.inputs.take)
	}
	for id, cmd := range m.commands {
		cmd.OnReceive(client, func(from string, data []byte) {
			if from == "" {
				l.command(id, data, modeOf(cmd))
			} else {
				l.relayed(from, id, data, modeOf(cmd))
			}
		})
	}
	return s
}

// poll trades with the room, and sends the peer what is new. An error ends the session.
func (s *session) poll(clock func() float64) error {
	before, now := s.client.Stats().Tick, clock()
	if err := s.client.Poll(); err != nil {
		return err
	}
	if s.client.Resuming() {
		return errors.New("the player has moved to another room, where a Godot peer cannot follow")
	}
	if due := s.client.Clock().Predicted; due > 0 {
		s.pacer.observe(now, due)
		s.tellTime(now)
	}
	if s.playing {
		if s.client.Stats().Tick != before {
			before = 0 // a packet came meanwhile, so the world-wide values are of either tick
		}
		s.mirror.update(before)
		s.inputs.control(s.mirror.controlled)
	}
	return nil
}

func (s *session) tellTime(now float64) {
	if s.wantsTime && s.pacer.running {
		s.wantsTime, s.toldAt = false, now
		s.link.command(s.ids.SetTime, foxwire.EncodeTime(s.pacer.start(now, s.link.roundTrip())), godot.Reliable)
	}
}

// hear takes a message. An error ends the session, so a payload that is merely bad is only logged.
func (s *session) hear(m message, now float64) error {
	var bad error
	switch cmd := s.commands[m.id]; {
	case m.kind == synced:
		if !s.playing && s.toldAt != 0 {
			s.pacer.confirm(m.at-s.toldAt, s.link.roundTrip())
		}
		s.playing = true
	case cmd != nil:
		return s.pass(cmd, m)
	case m.kind == forPlayer:
		bad = errors.New("the game has no such command")
	case m.id == s.ids.RequestTime:
		s.wantsTime = true
		s.tellTime(now)
	case m.id == s.ids.Ping:
		bad = s.pong(m, now)
	case m.id == s.ids.Input:
		bad = s.inputs.hear(m.payload, int64(s.pacer.due(m.at)), func(tick int64) { s.pacer.arrived(m.at, tick) })
	case m.id == s.ids.Identities:
		bad = s.mirror.learn(m.payload)
	}
	if bad != nil {
		s.link.warn("refused a netfox command", fmt.Errorf("command %d: %w", m.id, bad))
	}
	return nil
}

func (s *session) pong(m message, now float64) error {
	sample, err := foxwire.DecodePing(m.payload)
	if err == nil && s.pacer.running {
		pong := foxwire.Pong{Sample: sample, Received: s.pacer.time(m.at), Sent: s.pacer.time(now)}
		s.link.command(s.ids.Pong, foxwire.EncodePong(pong), godot.Unreliable)
	}
	return err
}

func (s *session) pass(cmd *tickwire.Command, m message) (err error) {
	if m.kind == forPlayer {
		err = cmd.Relay(s.client, m.player, m.payload)
	} else {
		err = cmd.Send(s.client, m.payload)
	}
	if err == nil {
		return nil
	}
	if err = fmt.Errorf("command %d: %w", m.id, err); s.mustArrive(m) {
		return err
	}
	s.link.warn("dropped a netfox command", err)
	return nil
}
