package netfox

import (
	"errors"
	"fmt"
	"math"

	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

const (
	commandServer = "NetworkCommandServer/"
	// commandNode is what Godot names the command server's child. Any child is taken for it on receipt.
	commandNode = commandServer + "Node"
)

var submit = [...]string{
	godot.Reliable: "_submit_reliable", godot.Unreliable: "_submit_unreliable", godot.UnreliableOrdered: "_submit_unreliable_ordered",
}

// IsCommandPacket is netfox's is_command_packet with raw commands on: whether bytes from send_bytes are netfox's.
// The Godot server's OnBytes handlers get those too, and can skip them by it.
func IsCommandPacket(data []byte) bool { return foxwire.HasPrefix(data) }

// Handle sets what runs when a client sends the server a command, in either form. It may keep the payload.
//
// It replaces any earlier handler, the clock's included. A pong or a time from a client never reaches one, nor does
// state without Options.ClientState. Which nodes a payload names is for the handler to check.
func (s *Server) Handle(id uint8, handle func(from godot.PeerID, payload []byte)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[id] = handle
}

// Send sends a command on channel 0, with targets as for [godot.Server.RPC]. It copies the payload, and does not wait.
func (s *Server) Send(to godot.PeerID, id uint8, payload []byte, mode godot.Mode) error {
	switch {
	case s.format.NoCommands:
		return fmt.Errorf("netfox %s has no commands; they came in 1.38", s.options.Version)
	case int(mode) >= len(submit):
		return fmt.Errorf("%d is no transfer mode", mode)
	case s.options.SendAsRPC:
		return s.godot.RPC(to, commandNode, submit[mode], id, payload)
	}
	return s.godot.SendBytes(to, foxwire.AppendRaw(make([]byte, 0, len(payload)+4), id, payload), mode, 0)
}

func (s *Server) declareCommands() error {
	var methods []godot.Method
	for mode, name := range submit {
		methods = append(methods, godot.Method{Name: name, AnyPeer: true, Mode: godot.Mode(mode), Handler: func(call godot.Call, args ...any) error {
			id, payload, err := commandOf(args)
			if err == nil {
				s.dispatch(call.Sender, id, payload)
			}
			return err
		}})
	}
	s.godot.OnBytes(func(from godot.PeerID, data []byte) {
		if id, payload, ok := foxwire.CutRaw(data); ok {
			s.dispatch(from, id, payload)
		}
	})
	return s.godot.Node(commandServer+"*", methods...)
}

// commandOf takes only the exact types. Godot would convert others, which could then pass a guard as something else.
func commandOf(args []any) (id uint8, payload []byte, err error) {
	if len(args) == 2 {
		number, isInt := args[0].(int64)
		if payload, isBytes := args[1].([]byte); isInt && isBytes && number >= 0 && number <= math.MaxUint8 {
			return uint8(number), payload, nil
		}
	}
	return 0, nil, errors.New("a netfox command's arguments are an int from 0 to 255 and a PackedByteArray")
}

func (s *Server) dispatch(from godot.PeerID, id uint8, payload []byte) {
	s.mu.RLock()
	handle := s.handlers[id]
	s.mu.RUnlock()
	switch err := s.checkDirection(id); {
	case err != nil:
		s.refuse(from, id, err)
	case handle != nil:
		handle(from, payload)
	default: // a broadcast comes here too, so this is no fault
		s.godot.Logger().Debug("a netfox command has no handler", "peer", from, "command", id)
	}
}

func (s *Server) refuse(from godot.PeerID, id uint8, why error) {
	s.godot.Logger().Warn("refused a netfox command", "peer", from, "command", id, "reason", why)
}
