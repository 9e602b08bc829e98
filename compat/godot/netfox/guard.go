package netfox

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

// Command is one that a client wants relayed, in either form. Its payload is valid only while a guard runs.
type Command struct {
	// From is the true sender. To may be godot.Everyone, or negative.
	From, To godot.PeerID
	ID       uint8
	Payload  []byte
}

// Guard adds a check on the commands that clients send each other, after netfox's own. It runs as
// [godot.Server.Guard] says: alongside handlers and other guards, and an error drops the command.
func (s *Server) Guard(check func(Command) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.guards = append(s.guards, check)
}

var (
	errClock = errors.New("only the server keeps netfox's clock and tick rate")
	errState = errors.New("only the server sends state; if clients own some in this game, turn on ClientState")
)

func (s *Server) guard(p *godot.Packet) error {
	command := Command{From: p.From, To: p.To}
	switch {
	case p.Kind == godot.KindBytes && IsCommandPacket(p.Data):
		var whole bool
		if command.ID, command.Payload, whole = foxwire.CutRaw(p.Data); !whole {
			return errors.New("a netfox command has no id")
		}
	case p.Kind != godot.KindRPC:
		return nil
	case p.Path == handshakeNode || p.Path == oldClockNode:
		return errClock
	case strings.HasPrefix(p.Path, commandServer):
		args, err := p.Args()
		if err == nil {
			command.ID, command.Payload, err = commandOf(args)
		}
		if err != nil {
			return err
		}
	default:
		return nil
	}
	if err := s.checkRelayed(command); err != nil {
		return fmt.Errorf("netfox command %d: %w", command.ID, err)
	}
	s.mu.RLock()
	guards := s.guards
	s.mu.RUnlock()
	for _, check := range guards {
		if err := check(command); err != nil {
			return err
		}
	}
	return nil
}

// checkDirection refuses what a client may send to no one.
func (s *Server) checkDirection(id uint8) error {
	switch ids := &s.options.IDs; id {
	case ids.Pong, ids.SetTime:
		return errClock
	case ids.FullState, ids.DiffState, ids.FullSync, ids.DiffSync:
		if !s.options.ClientState && !s.format.NoSnapshots {
			return errState
		}
	}
	return nil
}

func (s *Server) checkRelayed(c Command) error {
	ids := &s.options.IDs
	if err := s.checkDirection(c.ID); err != nil {
		return err
	}
	if c.ID == ids.Ping || c.ID == ids.RequestTime {
		return errClock
	}
	if s.format.NoSnapshots { // the other ids are the game's then
		return nil
	}
	switch c.ID {
	case ids.Identities:
		offers, err := s.format.Identities(c.Payload)
		if err != nil {
			return err
		}
		return s.owners.learn(c.From, offers)
	case ids.Input:
		bundle, err := s.format.Bundle(c.Payload)
		if err != nil {
			return s.unreadable(err)
		}
		return s.owners.check(c.From, c.To, bundle...)
	case ids.FullState, ids.DiffState, ids.FullSync, ids.DiffSync:
		snapshot, err := s.format.Snapshot(c.Payload, c.ID == ids.DiffState || c.ID == ids.DiffSync)
		if err != nil {
			return s.unreadable(err)
		}
		return s.owners.check(c.From, c.To, snapshot)
	}
	return nil
}

func (s *Server) unreadable(err error) error {
	if s.options.Version == "" {
		return fmt.Errorf("%w; if the game's netfox is older than 1.45, give its version", err)
	}
	return err
}
