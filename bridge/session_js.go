package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"syscall/js"
	"time"
	"unsafe"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/plain"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

type fill = func(value unsafe.Pointer) error

// untyped is the root package's type of that name.
type untyped interface {
	plain.Constants
	Schema() *schema.Schema
	Values(e tickwire.Entity, read func(component int, newest, shown unsafe.Pointer))
	Predicts(e tickwire.Entity) bool
	Audiences(e tickwire.Entity) state.View
	Write(component int, e tickwire.Entity, change fill) error
	Propose(component int, e tickwire.Entity, change fill, done func(error)) error
	SetInput(set fill) error
	PollIdly() error
	Listen(event int, heard func(target tickwire.Entity, value unsafe.Pointer, stage tickwire.Stage, id uint64))
	Send(event int, target tickwire.Entity, set fill) error
	Request(request int, target tickwire.Entity, set fill, done func(reply unsafe.Pointer, err error)) error
	Command(id uint8) *tickwire.Command
}

// session serves one page's calls.
type session struct {
	client *tickwire.Client
	untyped
	page  js.Value
	frame frame
	// polledAt is zero until the page has begun, so that its handlers miss nothing.
	polledAt time.Duration
	closed   bool
}

// serve answers with how many bytes it has put in the page's buffer, or with an error.
func (s *session) serve(what string, args []js.Value) any {
	answer, err := s.do(what, args)
	switch {
	case err != nil:
		return describe(err)
	case len(answer) > 0:
		js.CopyBytesToJS(s.page.Call("buffer", len(answer)), answer)
	}
	return len(answer)
}

func (s *session) do(what string, args []js.Value) (answer []byte, err error) {
	switch what {
	case "describe":
		return s.frame.describe(), nil
	case "poll":
		s.polledAt = mono.Now()
		return s.frame.end(s.client.Poll()), nil
	case "idle":
		return s.frame.end(s.PollIdly()), nil
	case "input":
		if len(s.Schema().Inputs) == 0 {
			return nil, errors.New("the game has no input")
		}
		return nil, s.SetInput(s.from(args[0], s.Schema().Inputs[0]))
	case "call":
		return s.call(args[0].String(), args[1])
	case "constant":
		return s.constant(args[0].String(), args[1].String()), nil
	case "command", "relay":
		return nil, s.command(args[0].Int(), args[1], args[2:])
	case "conditions":
		return nil, s.client.SetConditions(conditionsOf(args[0]))
	case "prediction":
		s.client.SetPrediction(args[0].Truthy())
	case "interpolation":
		s.client.SetInterpolation(args[0].Truthy())
	case "delay":
		s.client.SetInputDelay(args[0].Int())
	case "close":
		s.client.Close()
	default:
		return nil, s.post(what, args[0].String(), args[1], args[2].String(), args[3].Int())
	}
	return nil, nil
}

func (s *session) from(value js.Value, layout *schema.Layout) fill {
	return func(at unsafe.Pointer) error { return plain.Read(value, layout, at, s) }
}

// post sends what has a type and a target. The page knows its outcome by a serial.
func (s *session) post(what, name string, value js.Value, id string, serial int) error {
	all := s.Schema()
	list, kind := all.Components, "component"
	switch what {
	case "send":
		list, kind = all.Events, "event"
	case "request":
		list, kind = all.Requests, "request"
	}
	index := slices.IndexFunc(list, func(l *schema.Layout) bool { return l.Name == name })
	if index < 0 {
		return fmt.Errorf("the game has no %s %q", kind, name)
	}
	var target tickwire.Entity
	if err := plain.ParseEntity(id, unsafe.Pointer(&target)); err != nil {
		return err
	}
	if what == "request" || what == "propose" {
		s.polledAt = cmp.Or(s.polledAt, mono.Now()) // its promise must settle
	}
	set := s.from(value, list[index])
	switch what {
	case "send":
		return s.Send(index, target, set)
	case "request":
		return s.Request(index, target, set, func(reply unsafe.Pointer, err error) { s.frame.settle(serial, all.Replies[index], reply, err) })
	case "propose":
		return s.Propose(index, target, set, func(err error) { s.frame.settle(serial, nil, nil, err) })
	}
	return s.Write(index, target, set)
}

func (s *session) call(name string, args js.Value) ([]byte, error) {
	for _, call := range s.Schema().Calls {
		if call.Name == name {
			result, err := call.Run(s.client, s.from(args, call.Args))
			if err != nil {
				return nil, err
			}
			return s.frame.alone(call.Result, result), nil
		}
	}
	return nil, fmt.Errorf("the game exports no function %q", name)
}

func (s *session) constant(table, name string) []byte {
	for _, layout := range s.Schema().Tables {
		if layout.Name != table {
			continue
		}
		if _, value := s.Constant(table, s.ConstantID(table, name)); value != nil {
			return s.frame.alone(layout, value)
		}
	}
	return nil
}

func (s *session) command(id int, array js.Value, to []js.Value) error {
	command := s.Command(uint8(id))
	if command == nil || id != int(uint8(id)) {
		return fmt.Errorf("the game has no command %d", id)
	}
	data, ok := plain.Bytes(array)
	switch {
	case !ok:
		return errors.New("a command's data must be a Uint8Array")
	case len(to) > 0:
		return command.Relay(s.client, to[0].String(), data)
	}
	return command.Send(s.client, data)
}
