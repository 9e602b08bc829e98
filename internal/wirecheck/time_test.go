package wirecheck

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// A bout is a duel with its client.
type bout struct {
	*match
	duel        *duel
	hero        id
	drawn       map[int]fields // the rail, at the ticks at which it was confirmed
	confirmedAt map[id]int
	// These are of the last tick in which the input handler ran, and the newest input that it got.
	lastTick, lastSerial int

	pressed map[int]bool // the ticks whose press has been used
}

func TestASecondClientKeepsTime(t *testing.T) {
	b := &bout{duel: newDuel(), drawn: map[int]fields{}, confirmedAt: map[id]int{}, pressed: map[int]bool{}}
	b.match = join(t, b.duel.Game)
	b.onConfirm, b.onState = b.checkGhost, b.checkGroup
	b.until("the hero and the rail", func() bool { return b.hero != id{} && len(b.drawn) > 8 })
	b.equal("the welcome", []int{b.tickRate, b.sendRate, b.seen["rewind"], b.seen["extrapolation"], b.seen["smoothing"]}, []int{60, 25, 205, 70, 90})

	b.control(controlsAt)
	b.meet(8, "report that agrees with the last", "coded input", "input that does not differ",
		"bullet", "broadcast input", "whole group", "view of an input", "view of an event", "view of a request")
	b.meet(2, "view across a teleport", "view too old", "view too new", "view after the last sent tick")
	b.margin = -8
	b.meet(2, "late press", "repeated input", "aged broadcast input")
	b.checkSilence()
	b.checkActions()
}

// controlsAt has small changes, large ones and none, in its words and its lag.
func controlsAt(tick int) (fields, int) {
	n := tick
	if tick%4 == 0 {
		n--
	}
	return fields{
		"Serial": int64(n), "Push": float64(n/2%9)/4 - 1, "Yaw": float64(n*n%50) / 20, "Zoom": float64(n / 5),
		"A": n%2 == 0, "B": n%3 == 0, "C": true, "D": false, "Fire": tick%8 == 1, "Gear": int64(int8(n / 3 * 50)),
	}, []int{0, 300, 301, 290, 65535, 555, 70}[(tick%7+7)%7]
}

// meet plays until each feature has been met so many times.
func (b *bout) meet(times int, features ...string) {
	for _, feature := range features {
		b.until(feature, func() bool {
			if b.seen[feature] >= times {
				return true
			}
			b.view = b.tick*64 - b.loss.IntN(6*64)
			b.event("Peek", id{}, fields{"View": int64(b.view)})
			b.request("Peek", id{}, fields{"View": int64(b.view)})
			b.checkSights()
			return false
		})
	}
}

// checkSights checks what the server's handlers got, up to the client's tick.
func (b *bout) checkSights() {
	take := func(from *[]sight) (taken []sight) {
		for len(*from) > 0 && (*from)[0].tick <= b.tick {
			taken, *from = append(taken, (*from)[0]), (*from)[1:]
		}
		return taken
	}
	b.duel.mu.Lock()
	peeks, asks, inputs := take(&b.duel.peeks), take(&b.duel.asks), take(&b.duel.inputs)
	b.duel.mu.Unlock()
	for _, s := range peeks {
		b.checkView("view of an event", s, float64(s.view)/64)
	}
	for _, s := range asks {
		b.checkView("view of a request", s, float64(s.view)/64)
	}
	for _, s := range inputs {
		b.checkInput(s)
	}
}

func (b *bout) grace() int { return b.tickRate/4 + 1 }

// isInput reports whether a value is the input that was made for a tick, but for its presses.
func (b *bout) isInput(tick int, field func(name string) any) bool {
	made, ok := b.made[tick]
	return ok && !slices.ContainsFunc(b.lists[inputs][0].leaves, func(t *typ) bool {
		return !t.press && t.word(field(t.name)) != t.word(made.value[t.name])
	})
}

func (b *bout) checkInput(s sight) {
	b.lastTick, b.lastSerial = s.tick, max(b.lastSerial, int(s.input.Serial))
	field := func(name string) any {
		switch v := reflect.ValueOf(s.input).FieldByName(name); {
		case v.CanFloat():
			return v.Float()
		case v.CanInt():
			return v.Int()
		default:
			return v.Bool()
		}
	}
	if from := int(s.input.Serial); s.input.Fire && from != s.tick {
		// It stands in for another input, and gains the bools that are true in that.
		own := field
		field = func(name string) any {
			if made, isBool := b.made[from].value[name].(bool); isBool && own(name) == true {
				expect(made || !s.onTime || b.made[s.tick].value[name] == true, "tick %d gained %s from nowhere", s.tick, name)
				return made
			}
			return own(name)
		}
	}
	// An input with a press differs from its neighbours, so its serial is its tick.
	from := int(s.input.Serial)
	if s.onTime && !s.input.Fire {
		from = s.tick
	}
	expect(b.isInput(from, field) && from <= s.tick && s.tick <= from+b.grace()+1, "tick %d got %+v, not %v", s.tick, s.input, b.made[from].value)
	expect(s.input.Fire || !s.onTime || b.made[s.tick].value["Fire"] == false, "tick %d lost its press", s.tick)
	if s.input.Fire {
		expect(b.made[from].value["Fire"] == true && !b.pressed[from], "tick %d has a press that was not made, or was used", s.tick)
		b.pressed[from] = true
	}
	switch view := float64(from) - float64(b.made[from].lag)/64; {
	case from == s.tick:
		b.note("coded input", s.tick%batch != 0)
		b.note("input that does not differ", s.tick%batch != 0 && s.tick%4 == 3)
		b.checkView("view of an input", s, view)
	case s.input.Fire:
		b.seen["late press"]++
		b.checkView("view of a late press", s, view)
	default:
		b.seen["repeated input"]++
	}
}

func (b *bout) note(feature string, met bool) bool {
	if met {
		b.seen[feature]++
	}
	return met
}

// checkView compares the server's view with what the client would draw, if it has both ticks.
func (b *bout) checkView(what string, s sight, asked float64) {
	limit := min(float64(b.seen["rewind"]*b.tickRate)/1000, float64(b.ring-b.interval()))
	view := min(max(asked, float64(s.tick-1)-limit), float64(s.tick-1))
	first := int(view)
	for !b.isSent(first) {
		first--
	}
	second := first + 1
	for !b.isSent(second) {
		second++
	}
	if b.drawn[first] == nil || b.drawn[second] == nil && second < s.tick {
		return
	}
	share := (view - float64(first)) / float64(second-first)
	if b.note("view after the last sent tick", second >= s.tick) {
		second, share = first, 0
	}
	if jump, ok := b.drawn[second]["teleported"].(fields); ok && b.note("view across a teleport", share > 0 && int(jump["Tick"].(uint64)) > first) {
		share = 0
	}
	from, to := b.drawn[first]["Rail"].(fields), b.drawn[second]["Rail"].(fields)
	_, l := b.lookUp(components, "Rail")
	x := from["X"].(float64) + share*(to["X"].(float64)-from["X"].(float64))
	b.equal("which leaves are smooth", []bool{l.leaves[0].smooth, l.leaves[1].smooth}, []bool{true, false})
	if math.Abs(s.rail.X-x) > 0.001 || int64(s.rail.Step) != from["Step"] {
		b.t.Errorf("%s at %v, kept to %v, in tick %d: got %+v, want %v between %v and %v", what, asked, view, s.tick, s.rail, x, from, to)
	}
	b.note(what, share > 0)
	b.note("view too old", asked < view)
	b.note("view too new", asked > view)
}

func (b *bout) checkGhost(g *ghost, tick int) {
	kind, all := b.kinds[g.kind], b.inspect(g)
	b.confirmedAt[g.id] = tick
	b.equal("the mode of "+kind, g.mode, map[string]int{"hero": 3, "ball": 1, "bullet": 1}[kind])
	switch kind {
	case "rail":
		b.drawn[tick] = all
	case "hero":
		b.hero = g.id
		if played, ok := all["played[Controls]"].(fields); ok {
			age, value := int(played["Age"].(uint64)), played["Input"].(fields)
			from := tick - age
			if value["Fire"] == true { // it may have come late
				from = int(value["Serial"].(int64))
				b.equal("the age of a press", age, 0)
			}
			field := func(name string) any {
				// A late press gains the bools of the input that it stands in for, which may be a repeated one.
				for other := from - b.grace(); value[name] == true && value["Fire"] == true && from != tick && other <= tick; other++ {
					if b.made[other].value[name] == true {
						return b.made[from].value[name]
					}
				}
				return value[name]
			}
			if !b.isInput(from, field) {
				b.t.Errorf("at tick %d, %v is not %v", tick, played, b.made[from].value)
			}
			b.note("broadcast input", age == 0)
			b.note("aged broadcast input", age > 0)
		}
	case "bullet":
		bullet := all["Bullet"].(fields)
		born, n := uint64(bullet["Born"].(int64)), uint64(bullet["Place"].(int64))
		roll := func(e id) uint64 { return rand.NewPCG(draw(e, 1, b.seed, born, n), mix(b.seed+born)).Uint64() }
		b.equal("a derived id", g.id, id{1<<23 + int(draw(b.hero, 0, 0, born, n)%(1<<23)), int(born%(1<<24-1)) + 1})
		b.equal("random numbers", []any{bullet["Roll"], bullet["Wind"]}, []any{roll(b.hero), roll(id{})})
		b.seen["bullet"]++
	}
}

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func draw(e id, purpose, seed, tick, n uint64) uint64 {
	return mix(mix(mix(seed+tick)+uint64(e.index)<<32+uint64(e.generation)) + purpose<<32 + n)
}

// checkGroup counts the group after a packet that has confirmed every slot.
func (b *bout) checkGroup() {
	covered, members := 0, 0
	for _, r := range b.confirmed {
		if r[2] == b.tick && r[0] == covered {
			covered = r[1]
		}
	}
	for _, g := range b.ghosts {
		if b.confirmedAt[g.id] == b.tick {
			members += g.mode & 1
		}
	}
	expect(members <= b.group && (covered < 1<<16 || members == b.group), "%d of a group of %d at tick %d", members, b.group, b.tick)
	b.note("whole group", members == b.group && members > 2)
}

// checkSilence stops the inputs, and counts the ticks for which the server repeats the last.
func (b *bout) checkSilence() {
	b.source = nil
	b.until("silence", func() bool { return b.tick > b.newest+2*b.grace() })
	b.checkSights()
	last := b.lastSerial
	if last%4 == 3 && (last+1)%batch == 0 { // the input after it is the same, and was the last of a packet
		last++
	}
	b.equal("the ticks with a repeated input", b.lastTick-last, b.grace())
}

// checkActions compares the events count of each packet with the actions that came.
func (b *bout) checkActions() {
	last := b.eventsBy[b.tick]
	var actions []message
	b.until("every action", func() bool {
		actions = slices.DeleteFunc(slices.Clone(b.got), func(m message) bool { return m.number == 0 })
		return len(actions) >= last
	})
	expect(last >= 3, "only %d actions", last)
	for _, m := range actions {
		b.equal("an action", []any{m.what, m.lane, m.target, m.value}, []any{"Shot", reliable, b.hero, fields{"Born": int64(m.at)}})
		for tick, events := range b.eventsBy {
			b.equal(fmt.Sprintf("action %d of tick %d is among the %d by tick %d", m.number, m.at, events, tick), m.number <= events, m.at <= tick)
		}
	}
}
