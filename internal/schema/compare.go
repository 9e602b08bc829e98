package schema

import (
	"fmt"
	"slices"
)

// Compare describes the first way in which a client's schema differs from the
// server's, or returns nil.
func Compare(client, server *Schema) error {
	if client.Game != server.Game {
		return fmt.Errorf("the server runs the game %q, and the client %q", server.Game, client.Game)
	}
	for i, what := range listNames {
		ours, theirs := *client.lists()[i], *server.lists()[i]
		name := func(l *Layout) string { return l.Name }
		if err := compareNames(what, "", names(ours, name), names(theirs, name)); err != nil {
			return err
		}
		for j, l := range ours {
			if err := compareTypes(l.Name, l.Type, theirs[j].Type); err != nil {
				return err
			}
		}
	}
	for i, lane := range client.EventLanes {
		if lane != server.EventLanes[i] {
			return fmt.Errorf("the event %s has another Delivery on the server", client.Events[i].Name)
		}
	}
	for id, lane := range client.CommandLanes {
		if lane != server.CommandLanes[id] {
			return fmt.Errorf("the command with id %d is missing on one side, or has another Delivery", id)
		}
	}
	return compareNames("kind", "", client.Kinds, server.Kinds)
}

func names[T any](items []T, name func(T) string) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = name(item)
	}
	return list
}

func compareNames(what, prefix string, client, server []string) error {
	if slices.Equal(client, server) {
		return nil
	}
	for _, name := range server {
		if !slices.Contains(client, name) {
			return fmt.Errorf("the server has the %s %q, and the client does not", what, prefix+name)
		}
	}
	for i, name := range client {
		if !slices.Contains(server, name) {
			return fmt.Errorf("the client has the %s %q, and the server does not", what, prefix+name)
		}
		if i < len(server) && server[i] != name {
			return fmt.Errorf("the client declares the %s %q where the server declares %q; use the same order", what, prefix+name, prefix+server[i])
		}
	}
	if len(client) != len(server) {
		return fmt.Errorf("a %s is declared twice", what)
	}
	return nil
}

func compareTypes(path string, client, server *Type) error {
	if ours, theirs := client.String(), server.String(); ours != theirs {
		return fmt.Errorf("the field %s differs: the server has %s, and the client %s", path, theirs, ours)
	}
	if client.Key != nil {
		if err := compareTypes(path+"[key]", client.Key, server.Key); err != nil {
			return err
		}
	}
	if client.Elem != nil {
		return compareTypes(path+"[]", client.Elem, server.Elem)
	}
	name := func(f Field) string { return f.Name }
	if err := compareNames("field", path+".", names(client.Fields, name), names(server.Fields, name)); err != nil {
		return err
	}
	for i, ours := range client.Fields {
		theirs := server.Fields[i]
		if ours.options() != theirs.options() {
			return fmt.Errorf("the field %s.%s differs: the server has %s, and the client %s", path, ours.Name, theirs.options(), ours.options())
		}
		if err := compareTypes(path+"."+ours.Name, ours.Type, theirs.Type); err != nil {
			return err
		}
	}
	return nil
}

func (f *Field) options() string {
	text := "to=" + f.Audience.String() + [roles]string{"", ",position", ",rotation"}[f.Role]
	if f.FromOwner {
		text += ",from=owner"
	}
	if f.Once {
		text += ",once"
	}
	if f.Smooth {
		text += ",smooth"
	}
	if f.Press {
		text += ",press"
	}
	return text
}
