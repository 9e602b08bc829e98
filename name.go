package tickwire

import "github.com/tickwire/tickwire/internal/schema"

// Name is what scene files, the console and [World.Named] know an entity by. No two
// entities of a world have the same, and "" is none. It is saved, and not sent to clients.
type Name string

// entityName is the component behind a Name.
type entityName struct{ Name string }

func (g *Game) nameStore() *Store[entityName] { return g.names.(*Store[entityName]) }

func (n Name) apply(w *World, index int32) {
	if !w.IsServer() {
		return
	}
	e := w.ids[index]
	switch holder := w.Named(string(n)); {
	case holder == e:
	case holder != Entity{} || len(n) > schema.MaxName:
		w.problem("name", "the name %.140q is taken or over %d bytes, so it was not given", n, schema.MaxName)
	default:
		if w.game.nameStore().Remove(w, e); n != "" && w.game.nameStore().Set(w, e, entityName{string(n)}) {
			w.server.named[string(n)] = e
		}
	}
}

// Named returns the entity with a name, on the server, or none.
func (w *World) Named(name string) Entity {
	if !w.IsServer() {
		return Entity{}
	}
	return w.server.named[name]
}

// Name returns an entity's name, on the server, or "".
func (w *World) Name(e Entity) string {
	if !w.IsServer() {
		return ""
	}
	own, _ := w.game.nameStore().Get(w, e)
	return own.Name
}

func (s *server) trackNames() {
	s.named = map[string]Entity{}
	s.game.nameStore().OnRemove(s.world, func(e Entity, last entityName) {
		if s.named[last.Name] == e {
			delete(s.named, last.Name)
		}
	})
}

// listNames is for entities that have come with names. One that is taken here is dropped.
func (s *server) listNames(indices []int32) {
	w := s.world
	for _, index := range indices {
		e := w.ids[index]
		switch name := w.Name(e); {
		case name == "":
		case w.Name(s.named[name]) == name && s.named[name] != e:
			s.game.nameStore().Remove(w, e)
		default:
			s.named[name] = e
		}
	}
}
