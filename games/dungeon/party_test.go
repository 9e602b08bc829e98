package dungeon

import (
	"testing"

	"github.com/tickwire/tickwire/lobby"
	"github.com/tickwire/tickwire/netsim"
)

func TestAPartySetsOutTogetherAndGathersAgain(t *testing.T) {
	g := New()
	network, err := netsim.New(g.Game, netsim.Options{Conditions: good, Properties: map[string]string{"party": "yes"}})
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{g, t, network, network.World()}
	ann, bob := r.join("ann", Tile{29, 24}), r.join("bob", Tile{20, 25})
	atTheStart := func(phase lobby.Phase) func() bool {
		return func() bool {
			return r.party.State(bob.World()).Phase == phase && tileAt(ann.pos()).X < 9 && tileAt(bob.pos()).X < 9
		}
	}
	r.refused(call(ann, r.using, r.at(30, 24), Use{}), errGathering)
	if members := r.party.Members(bob.World()); len(members) != 2 || members[1].Name != names[1] {
		t.Errorf("the party is %v", members)
	}

	r.must(r.party.SetReady(ann.Client.Client, true, nil))
	r.must(r.party.SetReady(bob.Client.Client, true, nil))
	r.until("both to be ready", func() bool { return r.party.State(ann.World()).Ready == 2 })
	r.must(r.party.AskLaunch(ann.Client.Client, nil))
	r.until("the launch", atTheStart(lobby.Launched))

	bob.jump(Tile{29, 24})
	r.must(call(bob, r.using, r.at(30, 24), Use{}))
	ann.jump(Tile{13, 13})
	r.must(call(ann, r.using, r.at(13, 12), Use{}))
	r.until("the party to gather again", atTheStart(lobby.Gathering))
	if get(r.switches, r.w, r.at(30, 24)).On || r.quest.Get(r.w).Round != 2 {
		t.Error("want the gate shutting, and a new round")
	}
	r.must(r.conserved(r.w))
	r.must(network.Err())
}
