package rules

import (
	"errors"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
)

const fullHealth = 100

var names = [MaxPlayers]string{"Kestrel", "Viper", "Badger", "Lynx", "Heron", "Jackal", "Otter", "Raven", "Bison", "Gecko"}

var (
	errNoSeat    = errors.New("you have no seat")
	errBadName   = errors.New("a name needs a letter or digit, and only printable characters")
	errNameTaken = errors.New("someone has that name")
)

// fighter is all of a player on the server, for one tick.
type fighter struct {
	player *tickwire.Player
	entity tickwire.Entity
	seat   *Seat
	body   *Body
	gear   *Gear
	career *career
}

func (g *Game) fighter(p *tickwire.Player) (f fighter, ok bool) {
	w, e := p.World(), p.Controlled()
	f = fighter{player: p, entity: e, body: g.Bodies.Edit(w, e), gear: g.Gears.Edit(w, e), career: g.careers.Edit(w, e)}
	if f.body != nil {
		f.seat = g.Seats.Edit(w, f.body.Seat)
	}
	return f, f.seat != nil && f.gear != nil && f.career != nil && f.career.Number < MaxPlayers
}

// roster appends the players in the order they joined. One whom the inspector has taken apart joins afresh.
func (g *Game) roster(t *tickwire.Tick, all []fighter) []fighter {
	for p := range t.World.Players() {
		if _, whole := g.fighter(p); !whole {
			for e := range t.World.Entities() {
				if t.World.Owner(e) == p {
					t.World.Despawn(e)
				}
			}
			g.join(t, p)
		}
		if f, whole := g.fighter(p); whole {
			all = append(all, f)
		}
	}
	return all
}

func (g *Game) join(t *tickwire.Tick, p *tickwire.Player) {
	w := t.World
	if g.takeOver(p) {
		return
	}
	var taken uint
	var heads [CounterTerrorists + 1]int
	for other := range w.Players() {
		if f, ok := g.fighter(other); ok {
			taken |= 1 << f.career.Number
			heads[f.seat.Side]++
		}
	}
	side, number := Terrorists, uint8(bits.TrailingZeros(^taken))
	if heads[CounterTerrorists] < heads[Terrorists] {
		side = CounterTerrorists
	}
	p.SetTeam(tickwire.Team(side))
	seat := w.Spawn(tickwire.OwnedBy(p), tickwire.Unpredicted,
		g.Seats.With(Seat{Name: g.freeName(w), Side: side, Bot: p.Bot(), Money: g.Settings.startMoney()}))
	// Until they play, their body lies under the floor.
	p.Control(w.Spawn(g.Bodies.With(Body{Seat: seat, Side: side, Dead: true}), g.Gears.With(Gear{}), g.careers.With(career{Number: number})))
	g.blindfold(w, number)
	if phase := g.Match.Get(w).Phase; phase == WarmUp || phase == Freeze {
		f, _ := g.fighter(p)
		g.respawn(w, f)
	}
}

func (g *Game) leave(t *tickwire.Tick, p *tickwire.Player, why *tickwire.Disconnect) {
	w := t.World
	if f, ok := g.fighter(p); ok && p.Bot() && why.Reason == tickwire.Kicked {
		// Someone is about to join in its place, and its going must not decide the round.
		w.Set(f.body.Seat, tickwire.OwnedBy(nil))
		w.Set(f.entity, tickwire.OwnedBy(nil))
	} else if ok {
		g.dropBomb(w, f.body)
	}
	for e := range g.Grenades.All(w) {
		if w.Owner(e) == p {
			w.Set(e, tickwire.OwnedBy(nil), p.Team()) // or it would vanish with them
		}
	}
}

// takeOver gives a player the seat and body that a bot has just left, if there are any.
func (g *Game) takeOver(p *tickwire.Player) bool {
	w := p.World()
	for e, body := range g.Bodies.All(w) {
		if seat := g.Seats.Edit(w, body.Seat); seat != nil && w.Owner(e) == nil {
			seat.Bot, seat.Kills, seat.Deaths = p.Bot(), 0, 0
			p.SetTeam(tickwire.Team(seat.Side))
			w.Set(body.Seat, tickwire.OwnedBy(p))
			p.Control(e)
			return true
		}
	}
	return false
}

// clearVacancies removes what no one has taken over.
func (g *Game) clearVacancies(w *tickwire.World) {
	for e, body := range g.Bodies.EditAll(w) {
		if w.Owner(e) == nil {
			g.dropBomb(w, body)
			w.Despawn(body.Seat)
			w.Despawn(e)
		}
	}
}

// evenSides moves the newest player across, if one side has two more than the other.
func (g *Game) evenSides(w *tickwire.World, all []fighter) {
	for _, f := range slices.Backward(all) {
		if mates, _ := count(all, f.seat.Side); 2*mates > len(all)+1 {
			f.seat.Side, f.body.Dead = f.seat.Side.enemy(), true
			f.player.SetTeam(tickwire.Team(f.seat.Side))
			g.blindfold(w, f.career.Number)
			g.respawn(w, f)
			return
		}
	}
}

// respawn puts a player on a free spawn of their side. The dead start with new gear.
func (g *Game) respawn(w *tickwire.World, f fighter) {
	if f.body.Dead {
		*f.gear, f.seat.Armour, f.seat.Kit = starterGear(f.seat.Side), 0, false
	}
	f.gear.Reloaded, f.gear.Recoil, f.gear.Rise, f.gear.Grounded = 0, 0, 0, true
	f.seat.Alive, f.seat.Health, f.seat.Blind, f.seat.Work = true, fullHealth, Span{}, Span{}
	f.body.Dead = true // so that they are not in their own way
	place := 0
	for place < len(spawns)-1 && g.occupied(w, f.seat.Side, place) {
		place++
	}
	*f.body = Body{Seat: f.body.Seat, Side: f.seat.Side, Pos: spawnPoint(f.seat.Side, place), Holding: f.gear.Slots[f.gear.Drawn].Item}
	if f.seat.Side == CounterTerrorists {
		f.body.Yaw = -math.Pi
	}
	w.Set(f.entity, g.exposures.With(exposure{}), g.Space.Colliders.With(collide.Collider{Shape: bodyShape, Layers: f.seat.Side.layer()}))
	w.Teleport(f.entity)
}

func (g *Game) occupied(w *tickwire.World, side Side, place int) bool {
	for _, body := range g.Bodies.All(w) {
		if !body.Dead && body.Pos.Dist(spawnPoint(side, place)) < 2*bodyRadius {
			return true
		}
	}
	return false
}

func (g *Game) freeName(w *tickwire.World) string {
	for _, name := range names {
		if !g.isTaken(w, name) {
			return name
		}
	}
	return names[0]
}

func (g *Game) isTaken(w *tickwire.World, name string) bool {
	for _, seat := range g.Seats.All(w) {
		if strings.EqualFold(seat.Name, name) {
			return true
		}
	}
	return false
}

func (g *Game) rename(t *tickwire.Tick, f fighter, to Rename) error {
	name := strings.Join(strings.Fields(strings.ToValidUTF8(to.Name, "\x00")), " ")
	switch {
	case strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }),
		!strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
		return errBadName
	case g.isTaken(t.World, name) && !strings.EqualFold(f.seat.Name, name):
		return errNameTaken
	}
	f.seat.Name = name
	return nil
}

// count returns how many play on a side, and how many of those are alive.
func count(all []fighter, side Side) (playing, alive int) {
	for _, f := range all {
		if f.seat.Side == side {
			if playing++; !f.body.Dead {
				alive++
			}
		}
	}
	return playing, alive
}
