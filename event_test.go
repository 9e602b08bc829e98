package tickwire_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

type Ping struct {
	N     uint16
	About tw.Entity
}

func (g *guest) hear(pings *tw.Events[Ping]) {
	pings.OnClient(g.Client.Client, 0, func(m *tw.Message[Ping]) { g.say("ping %d for %v", m.Value.N, m.Target) })
	g.OnRefusal(func(r *tw.Refusal) { g.say("%v", r) })
	g.tell()
}

func TestEventsGoToTheirAudience(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 10})
	pings := tw.Event[Ping](r.Game, tw.Ordered)
	owner, near, far := r.start(awful).join("owner"), r.join("near"), r.join("far")
	far.LookAt(geom.V3(500, 0, 0), 0)
	e := r.spawn(Body{}, tw.OwnedBy(owner.Player))
	r.settle()
	for _, g := range []*guest{owner, near, far} {
		g.hear(pings)
	}
	pings.ToOwner(r.server, e, Ping{N: 1})
	pings.ToViewers(r.server, e, Ping{N: 2})
	pings.ToViewers(r.server, e, Ping{N: 3}, owner.Player)
	pings.ToPlayers(r.server, e, Ping{N: 4}, near.Player, far.Player, far.Player)
	pings.ToAll(r.server, Ping{N: 5})
	r.Run(3 * time.Second)
	equal(t, owner.tell(), f("ping 1 for %v, ping 2 for %[1]v, ping 5 for none", e))
	equal(t, near.tell(), f("ping 2 for %v, ping 3 for %[1]v, ping 4 for %[1]v, ping 5 for none", e))
	equal(t, far.tell(), "ping 4 for none, ping 5 for none")
}

func TestAReliableEventComesAfterItsStateAndBeforeItsEntityGoes(t *testing.T) {
	r := newRig(t, tw.Config{Bandwidth: 4 << 10})
	pings := tw.Event[Ping](r.Game, tw.Reliable)
	g := r.start(awful).join("a")
	var entities []tw.Entity
	heard := 0
	pings.OnClient(g.Client.Client, 0, func(m *tw.Message[Ping]) {
		if heard++; get(t, r.bodies, g.world, m.Target).Health < uint8(m.Value.N) {
			t.Errorf("an event about %v came before its state", m.Target)
		}
	})
	for range 100 {
		e := r.spawn(Body{Health: 1}, r.notes.With(Note{Text: "something to take up the budget"}))
		pings.ToViewers(r.server, e, Ping{N: 1})
		entities = append(entities, e)
	}
	r.until("the events for new entities", func() bool { return heard == 100 })
	for _, e := range entities {
		r.bodies.Edit(r.server, e).Health = 2
		pings.ToViewers(r.server, e, Ping{N: 2})
	}
	r.until("the events for changes", func() bool { return heard == 200 })
	for _, e := range entities {
		pings.ToViewers(r.server, e, Ping{N: 2})
		r.server.Despawn(e)
	}
	r.until("the entities to go", func() bool { return g.world.Len() == 0 })
	equal(t, heard, 300)
}

func TestAnEventCostsNoDelayAndComesBeforeTheDisappearance(t *testing.T) {
	for delivery := tw.Unreliable; delivery <= tw.Ordered; delivery++ {
		r := newRig(t, tw.Config{})
		pings := tw.Event[Ping](r.Game, delivery)
		g := r.start(tw.Conditions{}).join("a")
		g.hear(pings)
		e := r.spawn(Body{})
		pings.ToViewers(r.server, e, Ping{N: 1})
		r.Step()
		pings.ToViewers(r.server, e, Ping{N: 2})
		r.server.Despawn(e)
		r.Step()
		equal(t, g.tell(), f("%v appeared, ping 1 for %[1]v, ping 2 for %[1]v, %[1]v destroyed", e))
		pings.ToViewers(r.server, e, Ping{})
		r.expectProblem("send before despawning")
	}
}

func TestHandlersRunByPriorityAndCanConsume(t *testing.T) {
	r := newRig(t, tw.Config{})
	pings, ran := tw.Event[Ping](r.Game, tw.Reliable), ""
	pings.Allow(tw.Anyone)
	handler := func(name string) func(*tw.Message[Ping]) {
		return func(m *tw.Message[Ping]) {
			if ran, m.Value.N = ran+f("%s%d ", name, m.Value.N), m.Value.N+1; name == "shield" && m.Value.N > 10 {
				m.Consume()
			}
		}
	}
	handlers := []struct {
		name     string
		priority int
	}{{"low", -5}, {"shield", 0}, {"high", 9}, {"after", 0}}
	for _, h := range handlers {
		pings.OnServer(h.priority, func(_ *tw.Tick, m *tw.Message[Ping]) { handler(h.name)(m) })
	}
	g := r.start(tw.Conditions{}).join("a")
	for _, h := range handlers {
		pings.OnClient(g.Client.Client, h.priority, handler(h.name))
	}
	for _, send := range []func(Ping){
		func(p Ping) { must(t, pings.Send(g.Client.Client, tw.Entity{}, p)) },
		func(p Ping) { pings.ToAll(r.server, p) },
	} {
		ran = ""
		send(Ping{N: 1})
		send(Ping{N: 20})
		r.settle()
		equal(t, ran, "high1 shield2 after3 low4 high20 shield21 ")
	}
}

func TestAClientsEventPassesItsRuleOrIsVisiblyRefused(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 10})
	pings, orders := tw.Event[Ping](r.Game, tw.Reliable), tw.Event[Score](r.Game, tw.Reliable)
	pings.Allow(tw.IfWithin(3))
	var handled []string
	pings.OnServer(0, func(_ *tw.Tick, m *tw.Message[Ping]) {
		if handled = append(handled, f("%s %v %v", m.From.ID(), m.Target, m.Value.About)); m.Value.N == 13 {
			m.Refuse(errors.New("un\nlucky"))
		}
	})
	g := r.start(tw.Conditions{}).join("a")
	g.Control(r.spawn(Body{}))
	chest, distant, hidden, gone := r.spawn(at(2, 0)), r.spawn(at(8, 0)), r.spawn(at(1, 0), tw.OwnerOnly), r.spawn(Body{})
	r.server.Despawn(gone)
	r.settle()
	g.hear(pings)
	send := func(target tw.Entity, p Ping) string {
		must(t, pings.Send(g.Client.Client, target, p))
		r.settle()
		return strings.TrimPrefix(g.tell(), "the server refused Ping: ")
	}
	equal(t, send(chest, Ping{About: distant}), "")
	equal(t, send(chest, Ping{N: 13}), "un\uFFFDlucky")
	equal(t, send(distant, Ping{}), "it is too far away")
	// What is hidden and what is gone get the same answer.
	equal(t, []string{send(hidden, Ping{}), send(gone, Ping{})}, slices.Repeat([]string{"its target is not in scope"}, 2))
	equal(t, []string{send(chest, Ping{About: hidden}), send(chest, Ping{About: gone})}, slices.Repeat([]string{"it names an entity that is not in scope"}, 2))
	equal(t, handled, []string{f("a %v %v", chest, distant), f("a %v none", chest)})

	mentions(t, pings.Send(g.Client.Client, g.world.Spawn(), Ping{}), "is local")
	mentions(t, orders.Send(g.Client.Client, chest, Score{}), "Allow")
	must(t, orders.SendAnyway(g.Client.Client, chest, Score{}))
	r.settle()
	equal(t, g.tell(), "the server refused Score: clients may not send it")
}

func TestRulesForOwnerAndSight(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{})
	g := r.join("a")
	mine, other := r.server.Spawn(tw.HeldBy(r.server.Spawn(tw.OwnedBy(g.Player)))), r.server.Spawn()
	passes := func(rule tw.Rule) (passed []bool) {
		for _, e := range []tw.Entity{mine, other, {}} {
			passed = append(passed, rule(g.Player, e) == nil)
		}
		return passed
	}
	equal(t, [][]bool{passes(tw.IfOwner), passes(tw.IfSeen), passes(tw.Anyone)}, [][]bool{{true, false, false}, {true, true, false}, {true, true, true}})
}

type Chest struct {
	Gold  uint8
	Label string
	Code  uint16 `net:"to=owner"`
}

func TestEveryRequestGetsOneReplyRefusalOrTimeOut(t *testing.T) {
	r := newRig(t, tw.Config{RequestTimeout: 3 * time.Second})
	chests := tw.Component[Chest](r.Game)
	take := tw.Request(r.Game, tw.IfSeen, func(t *tw.Tick, m *tw.Message[Ping]) (Score, error) {
		chest := chests.Edit(t.World, m.Target)
		if chest.Gold == 0 {
			return Score{}, errors.New("it is empty")
		}
		chest.Gold--
		return Score{Red: uint16(chest.Gold)}, nil
	})
	take.Before(0, func(_ *tw.Tick, m *tw.Message[Ping]) {
		if m.Value.N == 13 {
			m.Consume()
		}
	})
	a, b := r.start(awful).join("a"), r.join("b")
	chest := r.server.Spawn(chests.With(Chest{Gold: 15}))
	r.settle()
	outcomes := map[string]int{}
	ask := func(g *guest, n uint16) {
		must(t, take.Send(g.Client.Client, chest, Ping{N: n}, func(left Score, err error) {
			if outcomes[f("%v", err)]++; err == nil && uint16(get(t, chests, g.world, chest).Gold) > left.Red {
				t.Error("a reply came before the state that it speaks of")
			}
		}))
	}
	for range 10 {
		ask(a, 0)
		ask(b, 0)
		r.Step()
	}
	ask(a, 13)
	r.Run(5 * time.Second)
	a.Partition(true)
	ask(a, 0)
	r.Run(4 * time.Second)
	a.Partition(false)
	ask(b, 0)
	b.Close()
	r.Run(5 * time.Second)
	equal(t, outcomes, map[string]int{
		"<nil>": 15, "the server refused Ping: it is empty": 5, "the server refused Ping: it is not possible now": 1,
		tw.ErrNoReply.Error(): 1, "left": 1,
	})
}

func TestAProposalChangesASharedThingForEveryone(t *testing.T) {
	r := newRig(t, tw.Config{})
	chests := tw.Component[Chest](r.Game)
	chests.AllowProposals(tw.IfSeen)
	chests.Validate(func(_ *tw.Tick, _ *tw.Player, _ tw.Entity, _ Chest, after *Chest) error {
		if after.Gold = min(after.Gold, 50); after.Label == "rude" {
			return errors.New("mind your language")
		}
		return nil
	})
	a, b := r.start(awful).join("a"), r.join("b")
	chest := r.server.Spawn(chests.With(Chest{1, "old", 1234}))
	r.settle()
	propose := func(g *guest, change func(*Chest)) {
		g.tell()
		must(t, chests.Propose(g.Client.Client, chest, change, func(err error) { g.say("%v", err) }))
	}
	propose(a, func(c *Chest) { c.Gold = 99 })
	propose(b, func(c *Chest) { c.Label = "new" })
	equal(t, get(t, chests, a.world, chest).Gold, 1)
	r.Run(3 * time.Second)
	equal(t, []string{a.tell(), b.tell()}, []string{"<nil>", "<nil>"})
	equal(t, []Chest{get(t, chests, a.world, chest), get(t, chests, b.world, chest)}, []Chest{{50, "new", 0}, {50, "new", 0}})

	propose(a, func(c *Chest) { c.Gold, c.Label = 2, "rude" })
	propose(b, func(c *Chest) { c.Code = 1 })
	r.Run(3 * time.Second)
	equal(t, []string{a.tell(), b.tell()}, []string{"the server refused Chest: mind your language", "the server refused Chest: Chest.Code may not be changed"})
	equal(t, get(t, chests, r.server, chest), Chest{50, "new", 1234})
	mentions(t, r.notes.Propose(a.Client.Client, chest, func(*Note) {}, nil), "AllowProposals")
}

func TestAnEventsLimitHoldsForEachPlayer(t *testing.T) {
	r := newRig(t, tw.Config{})
	pings, handled := tw.Event[Ping](r.Game, tw.Reliable), map[string]int{}
	pings.Allow(tw.Anyone)
	pings.Limit(3, 10*time.Second)
	pings.OnServer(0, func(_ *tw.Tick, m *tw.Message[Ping]) { handled[m.From.ID()]++ })
	a, b := r.start(tw.Conditions{}).join("a"), r.join("b")
	a.hear(pings)
	for range 5 {
		must(t, pings.Send(a.Client.Client, tw.Entity{}, Ping{}))
	}
	must(t, pings.Send(b.Client.Client, tw.Entity{}, Ping{}))
	r.Run(4 * time.Second)
	must(t, pings.Send(a.Client.Client, tw.Entity{}, Ping{}))
	r.settle()
	equal(t, handled, map[string]int{"a": 4, "b": 1})
	equal(t, strings.Count(a.tell(), "too often"), 2)
}

func TestAClientTooFarBehindForAReliableEventIsDisconnected(t *testing.T) {
	r := newRig(t, tw.Config{})
	notes := tw.Event[Note](r.Game, tw.Reliable)
	r.start(tw.Conditions{}).join("a").Partition(true)
	for range 100 {
		notes.ToAll(r.server, Note{Text: strings.Repeat("x", 60000)})
	}
	r.Run(time.Second)
	mentions(t, errors.New(r.story[1]), "overwhelmed")
}

func TestTheHandlerOfProblemsMaySend(t *testing.T) {
	r := newRig(t, tw.Config{})
	var g *guest
	logs := 0
	log := r.Command(tw.Ordered, func(*tw.Tick, *tw.Player, []byte) { logs++ })
	pings := tw.Event[Ping](r.Game, tw.Ordered)
	pings.Allow(tw.Anyone)
	pings.OnServer(0, func(*tw.Tick, *tw.Message[Ping]) { logs++ })
	r.OnProblem(func(error) {
		must(t, errors.Join(log.Send(g.Client.Client, nil), pings.Send(g.Client.Client, tw.Entity{}, Ping{})))
	})
	echo := tw.Request(r.Game, tw.Anyone, func(_ *tw.Tick, m *tw.Message[Score]) (Score, error) { return m.Value, nil }, tw.Tags{"Red": "range=0..9"})
	g = r.start(tw.Conditions{}).join("a")
	must(t, echo.Send(g.Client.Client, tw.Entity{}, Score{Red: 99}, func(s Score, err error) { g.say("%v %v", s, err) }))
	r.settle()
	equal(t, []any{g.tell(), logs}, []any{"{9 0} <nil>", 2})
}

func TestAnEventAboutAnEntityOfOneTickReachesThoseNearIt(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 10})
	pings := tw.Event[Ping](r.Game, tw.Reliable)
	near, far, shooter := r.start(tw.Conditions{}).join("near"), r.join("far"), r.join("shooter")
	far.LookAt(geom.V3(500, 0, 0), 0)
	r.Step()
	for _, g := range []*guest{near, far, shooter} {
		g.hear(pings)
	}
	bullet := r.spawn(at(1, 0))
	pings.ToViewers(r.server, bullet, Ping{N: 1}, shooter.Player)
	r.server.Despawn(bullet)
	r.Step()
	equal(t, []string{near.tell(), far.tell(), shooter.tell()}, []string{"ping 1 for none", "", ""})
}
