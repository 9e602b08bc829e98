package inspect

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire"
)

const (
	first     = "GET entities/1.1"
	editFirst = "PATCH entities/1.1/components/Crate"
)

func TestAnEditChangesOnlyItsField(t *testing.T) {
	r := newRig(t, 0)
	r.do(editFirst, `{"path":["Pos","Y"],"value":"7"}`)
	r.do(editFirst, `{"path":["Next"],"value":"2.1"}`)
	r.do(editFirst, `{"path":["Labels","a.b"],"value":3}`)
	const want = "map[Labels:map[a.b:3] Ledger:[] Next:2.1 Pos:[0 7] Secret:gold Serial:9223372036854775809 Weight:2]"
	r.expect(first, "components.Crate", want)

	r.refused(editFirst, `{"path":["Weight"],"value":10}`, 400, "from 0 to 9")
	r.refused(editFirst, `{"path":[],"value":{"Secret":"lead","Weight":10}}`, 400, "from 0 to 9")
	r.refused(editFirst, `{"path":["Wieght"],"value":1}`, 400, "Weight")
	r.refused(editFirst, `{"path":["Next"],"value":"9.9"}`, 400, "not alive")
	r.refused(editFirst, `{"path":["Serial"],"value":1}`, 400, "once")
	r.refused("POST entities/1.1/place", `{"at":[5,5000,null]}`, 400, "1000")
	r.expect(first, "components.Crate", want)

	r.do("POST entities/1.1/place", `{"at":[5,null,null]}`)
	r.expect(first, "at", "[5 7 0]")
}

func TestAHugeFieldIsLeftOutAndKept(t *testing.T) {
	r := newRig(t, 0)
	room := r.server.Room(roomID)
	r.check(room.Do(func(w *tickwire.World) { r.crates.Edit(w, w.Named("first")).Ledger = make([]int32, maxShown) }))
	r.do(editFirst, `{"path":["Weight"],"value":3}`)
	r.expect(first, "components.Crate.Ledger", "<nil>")
	r.expect(first, "components.Crate.Weight", "3")
	r.check(room.Look(func(w *tickwire.World) {
		if crate, _ := r.crates.Get(w, w.Named("first")); len(crate.Ledger) != maxShown {
			t.Errorf("the ledger has %d items", len(crate.Ledger))
		}
	}))
}

func TestEntitiesAndComponentsComeAndGo(t *testing.T) {
	r := newRig(t, 0)
	r.refused("POST entities", `{"kind":"barrel"}`, 400, "no kind")
	r.refused("POST entities", `{"kind":"crate","at":[5000,0,null]}`, 400, "1000")
	r.expect("GET status", "entities", "2")
	made := "entities/" + r.part("POST entities", `{"kind":"crate","at":[3,4,null],"zone":2}`, "id")
	r.expect("GET "+made, "at", "[3 4 0]")
	r.await("GET list?q=zone:2", "total", "1")
	r.do("DELETE "+made, "")
	r.await("GET list", "total", "2")

	const bare = " entities/2.1/components/Crate"
	r.refused("PATCH"+bare, `{"path":["Weight"],"value":1}`, 404, "has no Crate")
	r.do("PUT"+bare, `{"value":{"Weight":4}}`)
	r.refused("PUT"+bare, "{}", 400, "already")
	r.expect("GET entities/2.1", "components.Crate.Weight", "4")
	r.do("DELETE"+bare, "")
	r.expect("GET entities/2.1", "components", "map[]")
}

func TestTraitsAreSetOrRefused(t *testing.T) {
	r := newRig(t, 0)
	r.join("ada")
	r.await("GET status", "clientCount", "1")
	for _, c := range []struct{ trait, good, bad, why string }{
		{"Name", "second", "first", "has that name"},
		{"Parent", "1.1", "2.1", "under itself"},
		{"Holder", "1.1", "frist", "first"},
		{"Owner", "ada", "bob", "no player"},
		{"Team", "3", "70000", "65535"},
		{"Zone", "4", "-1", "whole number"},
		{"Radius", "2.5", "-1", "from 0"},
		{"Priority", "2", "17", "to 16"},
		{"Visibility", "Always", "Never", "one of"},
		{"Prediction", "Unpredicted", "9", "one of"},
	} {
		route := "POST entities/2.1/traits/" + c.trait
		r.do(route, fmt.Sprintf(`{"value":%q}`, c.good))
		r.refused(route, fmt.Sprintf(`{"value":%q}`, c.bad), 400, c.why)
		r.expect("GET entities/2.1", "traits."+c.trait, c.good)
	}
}

func TestMethodsAreCalledAndCannotCrashTheRoom(t *testing.T) {
	r := newRig(t, 0)
	const load = "POST entities/1.1/methods/load"
	r.expect("GET catalog", "methods.0.help", "Adds weight.")
	if got := r.part(load, `{"on":"Crate","arguments":["3"]}`, "result"); got != "5" {
		t.Errorf("it returned %s", got)
	}
	r.refused(load, `{"on":"Crate","arguments":[9]}`, 400, "too heavy")
	r.refused(load, `{"on":"Crate","arguments":["x"]}`, 400, "argument 1")
	r.refused(load, `{"on":"Crate"}`, 400, "takes 1")
	r.refused("POST entities/2.1/methods/load", `{"on":"Crate","arguments":[1]}`, 404, "has no Crate")
	r.refused("POST entities/world/methods/explode", "{}", 400, "panic: boom")
	r.expect(first, "components.Crate.Weight", "5")
}

func TestConsoleSessionsAreKeptApartAndBounded(t *testing.T) {
	r := newRig(t, 0)
	run := func(session int, code, part, want string) {
		t.Helper()
		if got := r.part("POST console", fmt.Sprintf(`{"session":"%d","code":%q}`, session, code), part); got != want {
			t.Errorf("%s: the %s is %q, want %q", code, part, got, want)
		}
	}
	const recall = `print(rawget(_G, "kept"))`
	run(0, "first.weight = 6; kept = 1", "error", "<nil>")
	r.expect(first, "components.Crate.Weight", "6")
	run(0, recall, "output", "1\n")
	for session := range maxSessions {
		run(session+1, recall, "output", "nil\n")
	}
	run(0, recall, "output", "nil\n")
}
