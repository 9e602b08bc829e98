package replay

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// difference names the first thing in which two worlds differ.
func difference(got, want *snapshot.World) string {
	has, had := facts(got), facts(want)
	all := maps.Clone(has)
	maps.Copy(all, had)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch is, was := has[name], had[name]; {
		case is == "":
			return name + " is missing"
		case was == "":
			return name + " was not there"
		case is != was:
			return fmt.Sprintf("%s is %.200s, and was %.200s", name, is, was)
		}
	}
	return "other entities have come and gone"
}

// facts lists a world's values by name, an entity's own before its components'.
func facts(w *snapshot.World) map[string]string {
	found := map[string]string{}
	nameOf := func(e snapshot.Entity) string { return fmt.Sprintf("entity %d.%d", e.ID.Index, e.ID.Generation) }
	for _, e := range w.Entities {
		found[nameOf(e)] = "there"
		addFields(found, nameOf(e)+": ", reflect.ValueOf(e))
	}
	for _, p := range w.Players {
		addFields(found, fmt.Sprintf("player %q: ", p.ID), reflect.ValueOf(p))
	}
	for _, t := range w.Tables {
		found["the table "+t.Name] = fmt.Sprint(t.Names, t.Values)
	}
	for _, c := range w.Columns {
		for item, row := range c.Rows {
			name := "the world"
			if row != snapshot.Global {
				name = nameOf(w.Entities[row])
			}
			if c.Viewer != 0 {
				name += fmt.Sprintf(", for %q", w.Players[c.Viewer-1].ID)
			}
			found[name+": "+c.Name] = "there"
			addFields(found, name+": "+c.Name+".", reflect.ValueOf(c.Values).Index(item))
		}
	}
	return found
}

func addFields(found map[string]string, prefix string, value reflect.Value) {
	if value.Kind() != reflect.Struct {
		found[prefix+"Value"] = fmt.Sprintf("%#v", value)
		return
	}
	for f, field := range value.Fields() {
		if found[prefix+f.Name] = fmt.Sprintf("%+v", field); field.Kind() == reflect.String {
			found[prefix+f.Name] = fmt.Sprintf("%q", field)
		}
	}
}
