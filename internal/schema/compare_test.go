package schema

import (
	"slices"
	"testing"
)

func TestCompareNamesTheFieldThatDiffers(t *testing.T) {
	server := &Schema{Components: []*Layout{layoutOf[everything](t, nil)}}
	for _, c := range []struct{ path, tag, field, detail string }{
		{"Debt", "bits=8", "Debt", "the client int -128..127"},
		{"Debt", "delta=linear", "Debt", "delta=linear"},
		{"Mass", "range=0..1,bits=4", "Mass", "the server has exact float32"},
		{"Pos", "range=0..64/-8..9,step=0.25,position", "Pos.Y", "-8..9"},
		{"Pos", "range=0..64/-8..8,step=0.25", "Pos", "position"},
		{"Speed", "range=-2..2,step=1", "Speed", "in 4 steps"},
		{"Turn", "bits=9", "Turn", "9 bits"},
		{"Name", "max=16", "Name", "once"},
		{"Name", "once,max=17", "Name", "at most 17"},
		{"Word", "max=3", "Word", "at most 3 bytes"},
		{"Target", "", "Target", "from=owner"},
		{"Raw", "to=owner", "Raw", "to=team"},
		{"Rows", "max=3,elem.max=4", "Rows[]", "at most 4"},
		{"Bags", "max=3,key.max=9,elem.max=2", "Bags[key]", "at most 9"},
		{"Party.Level", "", "Party[].Level", "1..60"},
		{"Stats.Title", "-", "Stats.Title", "does not"},
	} {
		client := &Schema{Components: []*Layout{layoutOf[everything](t, map[string]string{c.path: c.tag})}}
		wantError(t, Compare(client, server), "everything."+c.field, c.detail)
		wantError(t, Compare(server, client), "everything."+c.field)
	}
}

func TestCompareNamesTheDeclarationThatDiffers(t *testing.T) {
	field := func(s *Schema, name string) *Type {
		for _, f := range s.Components[0].Type.Fields {
			if f.Name == name {
				return f.Type
			}
		}
		return nil
	}
	for want, change := range map[string]func(*Schema){
		`the game "arena", and the client "other"`: func(s *Schema) { s.Game = "other" },
		`the server has the component "stats"`:     func(s *Schema) { s.Components = s.Components[:1] },
		`the client has the input "stats"`:         func(s *Schema) { s.Inputs = append(s.Inputs, s.Components[1]) },
		`the server has the table of constants`:    func(s *Schema) { s.Tables = nil },
		`the server has the reply "stats"`:         func(s *Schema) { s.Replies = s.Requests },
		`"orc"; use the same order`:                func(s *Schema) { s.Kinds = []string{"elf", "orc"} },
		"a kind is declared twice":                 func(s *Schema) { s.Kinds = append(s.Kinds, "elf") },
		"the event stats has another Delivery":     func(s *Schema) { s.EventLanes[0] = 0 },
		"the command with id 7":                    func(s *Schema) { s.CommandLanes[7] = 0 },
		"everything.Grid differs":                  func(s *Schema) { field(s, "Grid").Len++ },
		"everything.Weapon differs":                func(s *Schema) { field(s, "Weapon").Name = "Spell" },
		`the field "everything.Stats.Title" where`: func(s *Schema) { slices.Reverse(field(s, "Stats").Fields) },
	} {
		client := arena(t)
		change(client)
		wantError(t, Compare(client, arena(t)), want)
	}
}
