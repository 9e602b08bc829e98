package netfox

import (
	"errors"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

const (
	timeNode      = "NetworkTime"
	handshakeNode = "NetworkTime/NetworkTickrateHandshake"
	// oldClockNode keeps the time before 1.38.
	oldClockNode = "NetworkTimeSynchronizer"
)

// Time returns the seconds since Attach, which is the time that clients keep.
func (s *Server) Time() float64 { return time.Since(s.started).Seconds() }

// Tick returns the tick that clients are at.
func (s *Server) Tick() int64 { return int64(s.Time() * float64(s.options.TickRate)) }

// OnSync adds a handler for a client's word that it has the time, and has begun to tick.
func (s *Server) OnSync(handle func(peer godot.PeerID)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.synced = append(s.synced, handle)
}

// A send fails only for a peer that has gone or is too far behind, which the Godot server deals with.
func (s *Server) declareClock() error {
	ids := s.options.IDs
	s.Handle(ids.RequestTime, func(from godot.PeerID, _ []byte) {
		_ = s.Send(from, ids.SetTime, foxwire.EncodeTime(s.Time()), godot.Reliable)
	})
	s.Handle(ids.Ping, func(from godot.PeerID, payload []byte) {
		sample, err := foxwire.DecodePing(payload)
		if err != nil {
			s.refuse(from, ids.Ping, err)
			return
		}
		now := s.Time()
		_ = s.Send(from, ids.Pong, foxwire.EncodePong(foxwire.Pong{Sample: sample, Received: now, Sent: now}), godot.Unreliable)
	})
	s.godot.OnJoin(func(peer godot.PeerID) { _ = s.godot.RPC(peer, handshakeNode, "_submit_tickrate", s.options.TickRate) })
	return errors.Join(
		s.godot.Node(timeNode, godot.Method{Name: "_submit_sync_success", AnyPeer: true, Handler: s.hearSync}),
		s.godot.Node(handshakeNode, godot.Method{Name: "_submit_tickrate", AnyPeer: true, Handler: s.hearTickRate}),
		s.declareOldClock(),
	)
}

// declareOldClock is for every version, since it costs the newer ones nothing.
func (s *Server) declareOldClock() error {
	return s.godot.Node(oldClockNode,
		godot.Method{Name: "_request_timestamp", AnyPeer: true, Handler: func(call godot.Call) error {
			return s.godot.RPC(call.Sender, oldClockNode, "_set_timestamp", s.Time())
		}},
		godot.Method{Name: "_send_ping", AnyPeer: true, Mode: godot.Unreliable, Handler: func(call godot.Call, sample int64) error {
			now := s.Time()
			return s.godot.RPC(call.Sender, oldClockNode, "_send_pong", sample, now, now)
		}},
		godot.Method{Name: "_send_pong", Mode: godot.Unreliable},
		godot.Method{Name: "_set_timestamp"},
	)
}

func (s *Server) hearSync(call godot.Call) {
	s.mu.RLock()
	handlers := s.synced
	s.mu.RUnlock()
	for _, handle := range handlers {
		handle(call.Sender)
	}
}

func (s *Server) hearTickRate(call godot.Call, rate int) error {
	if rate == s.options.TickRate {
		return nil
	}
	err := fmt.Errorf("the client ticks %d times a second and the server %d; set netfox/time/tickrate to match", rate, s.options.TickRate)
	if s.options.RequireTickRate {
		s.godot.Kick(call.Sender, err)
	}
	return err
}
