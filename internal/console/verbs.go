package console

import (
	"errors"
	"maps"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire"
)

// verb makes a Lua function of one on the world.
func (s *Session) verb(do func(w *world, arguments []any) (any, error)) lua.LGFunction {
	return func(l *lua.LState) int {
		arguments := s.arguments(l)
		return s.ask(l, func(w *world) (any, error) { return do(w, arguments) })
	}
}

// command is verb for one that takes an entity and a value, and returns nothing. Several values are a list.
func (s *Session) command(do func(w *world, e tickwire.Entity, loose any) error) lua.LGFunction {
	return func(l *lua.LState) int {
		arguments := s.arguments(l)
		s.with(l, func(w *world) error {
			e, err := w.entityOf(argument(arguments, 0))
			if err != nil {
				return err
			} else if len(arguments) > 2 {
				return do(w, e, arguments[1:])
			}
			return do(w, e, argument(arguments, 1))
		})
		return 0
	}
}

func (w *world) alive(arguments []any) (any, error) {
	_, err := w.entityOf(argument(arguments, 0))
	return err == nil, nil
}

func (w *world) has(arguments []any) (any, error) {
	e, err := w.entityOf(argument(arguments, 0))
	if err != nil {
		return nil, err
	}
	typ, err := w.component(argument(arguments, 1))
	return err == nil && w.editor.Has(e, typ), err
}

func (w *world) component(name any) (typ int, err error) {
	names := make([]string, len(w.catalog.Types))
	for typ, t := range w.catalog.Types {
		if !t.Global {
			names[typ] = t.Name
		}
	}
	return choose("component", name, names)
}

func (w *world) kind(name any) (string, error) {
	at, err := choose("kind", name, w.catalog.Kinds)
	if err != nil {
		return "", err
	}
	return w.catalog.Kinds[at], nil
}

// spawn leaves no entity behind if one of its fields is refused.
func (w *world) spawn(arguments []any) (_ any, err error) {
	kind := ""
	if _, bare := argument(arguments, 0).(map[string]any); !bare {
		if kind, err = w.kind(argument(arguments, 0)); err != nil {
			return nil, err
		}
		arguments = arguments[1:]
	}
	fields, ok := argument(arguments, 0).(map[string]any)
	if !ok && len(arguments) > 0 {
		return nil, errors.New(`spawn takes a kind and a table of fields, as in spawn("ball", {at = {1, 2}})`)
	}
	e, err := w.editor.Spawn(kind)
	if err != nil {
		return nil, err
	}
	// Components, with their capitals, come before the fields that are looked for in them.
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if err := w.write(ref{entity: e}, key, fields[key]); err != nil {
			w.Despawn(e)
			return nil, err
		}
	}
	return e, nil
}

func (w *world) everyone() []*tickwire.Player {
	return slices.AppendSeq(slices.Collect(w.Players()), w.Spectators())
}

func (w *world) players([]any) (any, error) {
	list := []any{}
	for _, p := range w.everyone() {
		list = append(list, map[string]any{
			"id": p.ID(), "entity": p.Controlled(), "team": int64(p.Team()), "connected": p.Connected(),
			"spectator": p.Spectator(), "rtt": int64(p.Stats().RTT / time.Millisecond),
		})
	}
	return list, nil
}

// player takes an id, or an item of players().
func (w *world) player(loose any) (*tickwire.Player, error) {
	if fields, ok := loose.(map[string]any); ok {
		loose = fields["id"]
	}
	everyone := w.everyone()
	ids := make([]string, len(everyone))
	for i, p := range everyone {
		ids[i] = p.ID()
	}
	at, err := choose("player", loose, ids)
	if err != nil {
		return nil, err
	}
	return everyone[at], nil
}

func (w *world) why(arguments []any) (any, error) {
	p, err := w.player(argument(arguments, 0))
	if err != nil {
		return nil, err
	}
	e, err := w.entityOf(argument(arguments, 1))
	return p.Explain(e), err
}
