package tickwire_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
)

type Unit struct {
	Name     string
	Orders   string `net:"to=owner"`
	Plan     string `net:"to=team"`
	Disguise string `net:"to=others"`
	Skin     string `net:"once"`
}

func TestEachFieldReachesOnlyItsAudience(t *testing.T) {
	r := newRig(t, tw.Config{})
	units := tw.Component[Unit](r.Game)
	owner, friend, foe := r.start(awful).join("owner"), r.join("friend"), r.join("foe")
	owner.SetTeam(1)
	friend.SetTeam(1)
	e := r.server.Spawn(tw.OwnedBy(owner.Player), units.With(Unit{"name", "first orders", "first plan", "first disguise", "skin"}))
	r.settle()
	late := r.await(r.dial(nil, "late"))
	*units.Edit(r.server, e) = Unit{"name", "next orders", "next plan", "next disguise", "skin"}
	r.settle()

	equal(t, get(t, units, owner.world, e), Unit{"name", "next orders", "next plan", "", "skin"})
	equal(t, get(t, units, friend.world, e), Unit{"name", "", "next plan", "", "skin"})
	equal(t, get(t, units, foe.world, e), Unit{"name", "", "", "next disguise", "skin"})
	equal(t, late.world.Inspect(e)["Unit"], tw.Fields{"Name": "name", "Disguise": "next disguise", "Skin": "skin"})
	for player, want := range map[string][3]bool{"owner": {true, true, false}, "friend": {false, true, false}, "foe": {false, false, true}, "late": {false, false, true}} {
		equal(t, [3]bool{r.reached(player, "orders"), r.reached(player, " plan"), r.reached(player, "disguise")}, want)
	}
	equal(t, []bool{owner.world.Owned(e), friend.world.Owned(e), friend.world.Friendly(e), foe.world.Friendly(e)}, []bool{true, false, true, false})

	friend.SetTeam(2)
	foe.SetTeam(1)
	r.settle()
	equal(t, get(t, units, friend.world, e), Unit{"name", "", "", "next disguise", "skin"})
	equal(t, get(t, units, foe.world, e), Unit{"name", "", "next plan", "", "skin"})
}

func TestAFieldSentOnceKeepsItsFirstValueForEveryone(t *testing.T) {
	r := newRig(t, tw.Config{})
	units := tw.Component[Unit](r.Game)
	early, e := r.start(tw.Conditions{}).join("early"), r.server.Spawn(units.With(Unit{Skin: "red"}))
	r.Step()
	units.Edit(r.server, e).Skin = "blue"
	late := r.join("late")
	equal(t, []string{get(t, units, early.world, e).Skin, get(t, units, late.world, e).Skin}, []string{"red", "red"})
	r.expectProblem("Unit.Skin is tagged once")
}

func TestAPlayerCanBeShownTheirOwnVersion(t *testing.T) {
	r := newRig(t, tw.Config{})
	units := tw.Component[Unit](r.Game)
	chosen, other := r.start(awful).join("chosen"), r.join("other")
	e := r.spawn(Body{}, r.notes.With(Note{Text: "the ordinary text"}))
	r.notes.EditFor(chosen.Player, e).Text = "your quest"
	units.EditFor(chosen.Player, e).Name = "a marker"
	r.settle()
	equal(t, []any{get(t, r.notes, chosen.world, e).Text, units.Has(chosen.world, e)}, []any{"your quest", true})
	equal(t, []any{get(t, r.notes, other.world, e).Text, units.Has(other.world, e)}, []any{"the ordinary text", false})
	equal(t, []bool{r.reached("chosen", "ordinary"), r.reached("other", "quest"), r.reached("other", "marker")}, []bool{false, false, false})
	shown, _ := r.notes.GetFor(chosen.Player, e)
	equal(t, []any{shown.Text, r.notes.Len(r.server)}, []any{"your quest", 1})

	chosen = r.join("chosen") // it outlives the connection
	r.notes.EditFor(chosen.Player, e).Text += " is done"
	r.settle()
	equal(t, get(t, r.notes, chosen.world, e).Text, "your quest is done")
	r.notes.ResetFor(chosen.Player, e)
	r.settle()
	equal(t, get(t, r.notes, chosen.world, e).Text, "the ordinary text")
}

func TestVisibilityFollowsATransferAtOnceDownTheChain(t *testing.T) {
	r := newRig(t, tw.Config{})
	units := tw.Component[Unit](r.Game)
	giver, taker := r.start(tw.Conditions{}).join("giver"), r.join("taker")
	hero := r.server.Spawn(tw.OwnedBy(giver.Player))
	bag := r.server.Spawn(tw.HeldBy(hero), units.With(Unit{Orders: "rope"}))
	gem := r.server.Spawn(tw.HeldBy(bag), tw.OwnerOnly)
	hat := r.server.Spawn(tw.ChildOf(hero), units.With(Unit{Orders: "rabbit"}))
	r.settle()
	equal(t, []any{r.server.Owner(gem), r.server.Holder(gem), slices.Collect(r.server.Held(hero))}, []any{giver.Player, bag, []tw.Entity{bag}})
	has := func(g *guest) []any {
		return []any{get(t, units, g.world, bag).Orders, get(t, units, g.world, hat).Orders, g.world.Alive(gem), g.world.Owned(bag)}
	}
	equal(t, has(giver), []any{"rope", "rabbit", true, true})

	r.server.Set(hero, tw.OwnedBy(taker.Player))
	r.Step()
	equal(t, has(giver), []any{"", "", false, false})
	equal(t, has(taker), []any{"rope", "rabbit", true, true})
	units.Edit(r.server, bag).Orders = "a later secret"
	r.settle()
	equal(t, []bool{r.reached("giver", "later secret"), r.reached("taker", "later secret")}, []bool{false, true})

	r.server.Set(hero, tw.HeldBy(gem))
	r.expectProblem("under itself")
}

func TestWhatIsOwnedIsDestroyedWithItsHolderOrPlayer(t *testing.T) {
	r := newRig(t, tw.Config{})
	var heirloom tw.Entity
	r.OnLeave(func(t *tw.Tick, _ *tw.Player, _ *tw.Disconnect) { t.World.Set(heirloom, tw.OwnedBy(nil)) })
	g := r.start(tw.Conditions{}).join("a")
	hero := r.server.Spawn(tw.OwnedBy(g.Player))
	bag := r.server.Spawn(tw.HeldBy(hero))
	gem := r.server.Spawn(tw.HeldBy(bag))
	heirloom = r.server.Spawn(tw.HeldBy(hero))
	r.server.Spawn(tw.HeldBy(hero))
	r.server.Despawn(bag)
	equal(t, r.server.Alive(gem), false)
	g.Close()
	r.Run(time.Second)
	equal(t, slices.Collect(r.server.Entities()), []tw.Entity{heirloom})
}

type Pilot struct {
	Aim    float32 `net:"from=owner"`
	Volume uint8   `net:"from=owner,to=server"`
	Fuel   uint8
}

func pilotRig(t *testing.T, conditions tw.Conditions) (r *rig, pilots *tw.Store[Pilot], owner, other *guest, e tw.Entity) {
	r = newRig(t, tw.Config{})
	pilots = tw.Component[Pilot](r.Game)
	pilots.Validate(func(_ *tw.Tick, _ *tw.Player, _ tw.Entity, _ Pilot, after *Pilot) error {
		if after.Volume = min(after.Volume, 100); after.Aim < 0 {
			return errors.New("backwards")
		}
		return nil
	})
	owner, other = r.start(conditions).join("owner"), r.join("other")
	e = r.spawn(Body{}, pilots.With(Pilot{Aim: 1, Volume: 5, Fuel: 9}), tw.OwnedBy(owner.Player))
	r.settle()
	return r, pilots, owner, other, e
}

func TestAnOwnersWritesReachTheServerAndOthersWithNoEcho(t *testing.T) {
	r, pilots, owner, other, e := pilotRig(t, awful)
	for aim := float32(2); aim <= 100; aim++ {
		pilots.Edit(owner.world, e).Aim, pilots.Edit(owner.world, e).Volume = aim, 50
		pilots.Edit(r.server, e).Fuel++
		r.Step()
		equal(t, get(t, pilots, owner.world, e).Aim, aim)
	}
	r.Run(2 * time.Second)
	r.settle()
	equal(t, []Pilot{get(t, pilots, r.server, e), get(t, pilots, owner.world, e), get(t, pilots, other.world, e)},
		[]Pilot{{100, 50, 108}, {100, 50, 108}, {100, 0, 108}})
}

func TestTheServerValidatesAndOverridesAnOwner(t *testing.T) {
	r, pilots, owner, _, e := pilotRig(t, lagging)
	write := func(p Pilot) Pilot {
		pilots.Set(owner.world, e, p)
		r.Run(time.Second)
		equal(t, get(t, pilots, owner.world, e), get(t, pilots, r.server, e))
		return get(t, pilots, r.server, e)
	}
	equal(t, write(Pilot{2, 200, 9}), Pilot{2, 100, 9})
	equal(t, write(Pilot{-1, 7, 9}), Pilot{2, 100, 9})
	equal(t, write(Pilot{float32(math.NaN()), 7, 9}), Pilot{2, 100, 9})

	// An override wins over an owner who never stops writing, and over their writes in flight.
	owner.OnFrame(func() { pilots.Edit(owner.world, e).Aim++ })
	r.Run(time.Second)
	pilots.Edit(r.server, e).Aim = 1000
	for range 30 {
		if r.Step(); get(t, pilots, r.server, e).Aim < 1000 {
			t.Fatal("a stale write undid the override")
		}
	}
	if aim := get(t, pilots, r.server, e).Aim; aim < 1010 || get(t, pilots, owner.world, e).Aim < aim {
		t.Errorf("the owner did not go on from the override: %v", aim)
	}
}

func TestAClientsOtherWritesAreReportedAndDoNotLast(t *testing.T) {
	r, pilots, owner, other, e := pilotRig(t, tw.Conditions{})
	for words, write := range map[string]func(){
		"Pilot.Fuel":      func() { pilots.Edit(owner.world, e).Fuel = 255 },
		"change to Body":  func() { r.bodies.Edit(owner.world, e).Health = 255 },
		"change to Pilot": func() { pilots.Remove(owner.world, e) },
		"change to Note":  func() { r.notes.Set(owner.world, e, Note{}) },
		"Despawn":         func() { owner.world.Despawn(e) },
		"OwnedBy":         func() { other.world.Set(e, tw.OwnedBy(nil)) },
		"A change to Pi":  func() { pilots.Edit(other.world, e).Aim = 7 },
	} {
		write()
		r.settle()
		r.expectProblem(words)
	}
	equal(t, get(t, pilots, r.server, e), Pilot{1, 5, 9})
}

func TestAForgedWriteIsDroppedAndCounted(t *testing.T) {
	r, pilots, _, other, e := pilotRig(t, tw.Conditions{})
	other.Pretend(e)
	pilots.Edit(other.world, e).Aim = 66
	r.Run(time.Second)
	equal(t, []any{get(t, pilots, r.server, e).Aim, r.stats().Refused}, []any{float32(1), uint64(1)})
}

func TestWritesFromAnEarlierSpellOfOwnershipDoNotCount(t *testing.T) {
	r, pilots, owner, other, e := pilotRig(t, lagging)
	pilots.Edit(owner.world, e).Aim = 50
	r.Step()
	r.server.Set(e, tw.OwnedBy(other.Player))
	r.server.Set(e, tw.OwnedBy(owner.Player))
	r.Run(time.Second)
	equal(t, []float32{get(t, pilots, r.server, e).Aim, get(t, pilots, owner.world, e).Aim}, []float32{1, 1})
}

func TestCodeCanAskAnEntitysRole(t *testing.T) {
	r, _, owner, other, e := pilotRig(t, tw.Conditions{})
	local := other.world.Spawn(r.bodies.With(at(1, 2)))
	r.bodies.Edit(other.world, local).Health = 3
	r.settle()
	equal(t, f("%v", []tw.Role{r.server.Role(e), owner.world.Role(e), other.world.Role(e), other.world.Role(local), r.server.Role(local)}),
		"[authoritative predicted replica local absent]")
	equal(t, []bool{r.server.IsServer(), other.world.IsServer(), other.world.Despawn(local)}, []bool{true, false, true})
}

func TestInputDrivesOnlyWhatThePlayerControls(t *testing.T) {
	type Move struct {
		X     int8
		Chase tw.Entity
	}
	r := newRig(t, tw.Config{})
	var chased []tw.Entity
	moves := tw.OnInput(r.Game, func(t *tw.Tick, e tw.Entity, in Move) {
		r.bodies.Edit(t.World, e).Pos.X += float32(in.X)
		chased = append(chased, in.Chase)
	})
	driver, thief := r.start(tw.Conditions{}).join("driver"), r.join("thief")
	car, hidden := r.spawn(Body{}), r.spawn(Body{}, tw.OwnerOnly)
	driver.Control(car)
	moves.Set(driver.Client.Client, Move{1, hidden})
	moves.Set(thief.Client.Client, Move{100, car})
	r.Run(time.Second)
	before := get(t, r.bodies, r.server, car).Pos.X
	r.Run(time.Second)
	equal(t, get(t, r.bodies, r.server, car).Pos.X-before, 30)
	equal(t, slices.Compact(chased), []tw.Entity{{}})

	// Input stops soon after the client does, and at once when the entity changes hands.
	driver.Stall(true)
	r.Run(5 * time.Second)
	stopped := get(t, r.bodies, r.server, car).Pos.X
	if ticks := stopped - before - 30; ticks < 8 || ticks > 11 {
		t.Errorf("input went on for %v ticks, want a quarter of a second after the last one's", ticks)
	}
	driver.Stall(false)
	r.server.Set(car, tw.OwnedBy(thief.Player))
	r.Run(time.Second)
	equal(t, get(t, r.bodies, r.server, car).Pos.X, stopped)
}

func TestSystemsRunOnTheirSideInOrder(t *testing.T) {
	r := newRig(t, tw.Config{})
	ran := map[bool]string{}
	add := func(side tw.Side, order int, name string) {
		r.System(side, order, func(t *tw.Tick) { ran[t.World.IsServer()] += name })
	}
	add(tw.OnBoth, 5, "d")
	add(tw.OnServer, 0, "b")
	add(tw.OnClients, 0, "C")
	add(tw.OnBoth, -1, "a")
	add(tw.OnBoth, 5, "e")
	g := r.start(tw.Conditions{}).join("a")
	clear(ran)
	r.Run(time.Second)
	equal(t, ran, map[bool]string{true: strings.Repeat("abde", 30), false: strings.Repeat("aCde", 30)})

	g.Stall(true)
	r.Run(5 * time.Second)
	clear(ran)
	g.Stall(false)
	r.Step()
	equal(t, ran[false], strings.Repeat("aCde", 8))
}

func TestExplainSaysWhyAPlayerLacksSomething(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 10})
	units, cloaked := tw.Component[Unit](r.Game), tw.Local[bool](r.Game)
	r.Filter(func(p *tw.Player, e tw.Entity) bool { return !cloaked.Has(p.World(), e) })
	g := r.start(tw.Conditions{}).join("a")
	cases := map[string]tw.Entity{
		"50 away, and the view radius is 10": r.spawn(at(50, 0)),
		"in zone 3":                          r.spawn(Body{}, tw.Zone(3)),
		"is OwnerOnly":                       r.spawn(Body{}, tw.ChildOf(r.spawn(Body{}, tw.OwnerOnly))),
		"Filter hides":                       r.spawn(Body{}, cloaked.With(true)),
		"to=owner hides Unit.Orders":         r.spawn(Body{}, units.With(Unit{})),
		"not alive":                          {},
	}
	r.settle()
	for words, e := range cases {
		mentions(t, errors.New(g.Explain(e)), words)
		equal(t, g.Sees(e), g.world.Alive(e))
	}
}

func TestAnItemWithNoPlaceIsSeenWithItsHolder(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 10}).start(tw.Conditions{})
	g := r.join("a")
	near, far := r.spawn(at(1, 0)), r.spawn(at(1, 0), tw.Zone(7))
	bag := r.server.Spawn(tw.HeldBy(far))
	gem := r.server.Spawn(tw.HeldBy(bag))
	// Owning what is stuck to an enemy does not give the enemy away.
	bomb := r.server.Spawn(tw.ChildOf(far), tw.OwnedBy(g.Player))
	r.Step()
	equal(t, slices.Collect(g.world.Entities()), []tw.Entity{near})
	r.server.Set(bag, tw.HeldBy(near))
	r.Step()
	equal(t, []bool{g.world.Alive(bag), g.world.Alive(gem), g.world.Alive(bomb)}, []bool{true, true, false})
	r.bodies.Set(r.server, bag, at(50, 0))
	r.Step()
	equal(t, g.world.Len(), 1)
}

func TestALoopOverHoldingsMayDespawnThem(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{})
	hero := r.server.Spawn()
	r.server.Spawn(tw.HeldBy(hero))
	sight := r.server.Spawn(tw.HeldBy(hero))
	r.server.Set(sight, tw.ChildOf(r.server.Spawn(tw.HeldBy(hero))))
	for e := range r.server.Held(hero) {
		equal(t, r.server.Despawn(e), true)
	}
	equal(t, r.server.Len(), 1)
	equal(t, []any{r.server.Spawn(tw.HeldBy(sight)), r.server.Len()}, []any{tw.Entity{}, 1})
	r.expectProblem("not alive")
}

func TestValidateMayEditTheComponentItself(t *testing.T) {
	r := newRig(t, tw.Config{})
	chests := tw.Component[Chest](r.Game)
	chests.AllowProposals(tw.IfSeen)
	chests.Validate(func(t *tw.Tick, _ *tw.Player, e tw.Entity, _ Chest, _ *Chest) error {
		chests.Edit(t.World, e).Code++
		return nil
	})
	g, e := r.start(tw.Conditions{}).join("a"), r.server.Spawn(chests.With(Chest{}))
	r.Step()
	must(t, chests.Propose(g.Client.Client, e, func(c *Chest) { c.Gold = 3 }, nil))
	r.settle()
	equal(t, get(t, chests, r.server, e), Chest{Gold: 3, Code: 1})
}
