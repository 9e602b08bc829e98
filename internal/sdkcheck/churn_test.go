package sdkcheck

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const herdSize = 24

// churn changes the herd at random, and notes each state that a client could be sent.
func (z *zoo) churn(t *tickwire.Tick) {
	if !z.churning {
		return
	}
	w := t.World
	z.weather.Edit(w).Wind = 30 * z.random.Float32()
	if z.oneIn(120) && len(z.arsenal) < 50 {
		z.addWeapon(w)
	}
	if z.oneIn(8) && len(z.herd) > 0 {
		e := z.anyBeast()
		version, _ := z.versions.Get(w, e)
		z.changed.ToViewers(w, e, Changed{Version: version.Number, Last: true})
		w.Despawn(e)
	}
	z.herd = slices.DeleteFunc(z.herd, func(e tickwire.Entity) bool { return !w.Alive(e) })
	for _, e := range z.herd {
		if z.oneIn(3) {
			z.change(w, e)
			z.versions.Edit(w, e).Number++
			z.note(w, e)
		}
	}
	for len(z.herd) < herdSize {
		z.spawnBeast(w)
	}
}

func (z *zoo) oneIn(n int) bool { return z.random.IntN(n) == 0 }

func (z *zoo) anyBeast() tickwire.Entity { return z.herd[z.random.IntN(len(z.herd))] }

func (z *zoo) note(w *tickwire.World, e tickwire.Entity) {
	version, _ := z.versions.Get(w, e)
	if version.Number%4 == 0 {
		z.changed.ToViewers(w, e, Changed{Version: version.Number, Weapon: z.arsenal[len(z.arsenal)-1]})
	}
	z.past[fmt.Sprint(e, " ", version.Number)] = w.Inspect(e)
}

func (z *zoo) addWeapon(w *tickwire.World) {
	n := len(z.arsenal)
	weapon := Weapon{Damage: uint16(10 * n), Ranges: []float32{1.5, float32(n)}, Lore: z.text(200)}
	added, err := z.weapons.Add(w, fmt.Sprint("weapon ", n), weapon)
	if err != nil {
		panic(err)
	}
	z.arsenal = append(z.arsenal, added)
}

func (z *zoo) spawnBeast(w *tickwire.World) {
	secrets := Secrets{Born: uint16(z.random.Uint32()), OwnerBorn: z.text(5)}
	e := w.Spawn(z.beast, z.versions.With(Version{}), z.secrets.With(secrets), z.places.With(Place{Pos: z.vec3(200).XY()}))
	z.herd = append(z.herd, e)
	if z.oneIn(2) {
		z.everythings.Set(w, e, z.everything())
	}
	if z.oneIn(12) || z.huges.Len(w) == 0 {
		huge := Huge{Story: z.text(2000)}
		for i := range huge.Tiles {
			huge.Tiles[i] = uint16(z.random.Uint32())
		}
		z.huges.Set(w, e, huge)
	}
	z.note(w, e)
}

func (z *zoo) change(w *tickwire.World, e tickwire.Entity) {
	place := z.places.Edit(w, e)
	place.Pos, place.Turn = place.Pos.Add(geom.V2(0.25, -0.125)), place.Turn+0.05
	if all := z.everythings.Edit(w, e); all != nil {
		z.nudge(all)
	}
	if z.huges.Has(w, e) && z.oneIn(4) {
		huge := z.huges.Edit(w, e)
		huge.Tiles[z.random.IntN(len(huge.Tiles))]++
		huge.Story = strings.Replace(huge.Story, z.text(1), z.text(1), 1)
		if z.oneIn(10) {
			huge.Story = z.text(2000)
		}
	}
	switch secrets := z.secrets.Edit(w, e); z.random.IntN(60) {
	case 0:
		place.Pos = z.vec3(350).XY() // often out of scope
		w.Teleport(e)
	case 1:
		z.everythings.Set(w, e, z.everything())
	case 2:
		z.everythings.Remove(w, e)
	case 3, 4:
		if !z.tags.Remove(w, e) {
			z.tags.Set(w, e, Tag{})
		}
	case 5, 6:
		z.adopt(w, e, z.anyBeast())
	case 7:
		w.Set(e, tickwire.ChildOf(tickwire.Entity{}))
	case 8, 22, 23:
		w.Set(e, tickwire.Team(z.random.IntN(3)))
	case 9:
		w.Set(e, tickwire.OwnedBy(nil))
	case 10:
		for p := range w.Players() {
			w.Set(e, tickwire.OwnedBy(p))
		}
	case 11, 12, 13, 14, 15, 16, 17, 18:
		secrets.Public++
		secrets.OwnerCode += 3
		secrets.OthersLie--
		secrets.MorePublic[z.random.IntN(9)]++
	case 19, 20, 21:
		secrets.TeamPlan = z.text(10)
		secrets.TeamInner.B++
	}
}

func (z *zoo) adopt(w *tickwire.World, child, parent tickwire.Entity) {
	for above := parent; w.Alive(above); above = w.Parent(above) {
		if above == child {
			return
		}
	}
	w.Set(child, tickwire.ChildOf(parent))
}

// nudge makes small changes, which deltas send as differences, and now and then a large one.
func (z *zoo) nudge(all *Everything) {
	all.Count += 1000
	all.Wide = all.Wide%900_000_000_000 + 5_000_000_000
	all.Big--
	all.Double += 0.25
	all.Fine = min(all.Fine+0.001, 4000)
	all.Heading += 0.1
	all.Plane.X = min(all.Plane.X+0.3, 100)
	all.Turn = all.Turn.Mul(geom.AxisAngle(geom.V3(1, 2, 3), 0.05))
	all.Grid[1][2] = (all.Grid[1][2] + 1) % 300
	switch fresh := z.everything(); z.random.IntN(12) {
	case 0:
		*all = fresh
	case 1:
		all.Name, all.Path, all.Scores = fresh.Name, fresh.Path, fresh.Scores
	case 2:
		all.Bag, all.Normal, all.Weapon = fresh.Bag, fresh.Normal, fresh.Weapon
	}
}

func (z *zoo) everything() Everything {
	r := z.random
	all := Everything{
		Flag: z.oneIn(2), Small: int8(r.IntN(96) - 5), Fixed: uint8(7 + r.IntN(2)), Count: r.Uint32(),
		Wide: r.Int64N(2e12) - 1e12, Big: int64(r.Uint64()), Biggest: r.Uint64(), Wait: time.Duration(r.Int64()),
		Share: 2*r.Float32() - 1, Fine: 3 + 3997*r.Float64(), Stepped: 40*r.Float64() - 10,
		Single: float32(r.NormFloat64()), Double: r.NormFloat64() * 1e9,
		Heading: geom.Angle(20 * r.Float32()), Pitch: geom.Angle(3*r.Float32() - 1.5), Radians: 6 * r.Float64(),
		Plane: geom.V2(200*r.Float32()-100, 50*r.Float32()), Space: z.vec3(1e6), Facing: z.vec3(1).XY(), Normal: z.vec3(1),
		Turn: geom.AxisAngle(z.vec3(1), geom.Angle(7*r.Float32())), Paint: geom.Color{R: uint8(r.Uint32()), B: 9, A: 255},
		Friend: z.anyBeast(), Weapon: z.arsenal[r.IntN(len(z.arsenal))], Name: z.text(r.IntN(10)),
		Data: []byte(z.text(r.IntN(5))), Cell: Cell{uint8(r.Uint32()), 1}, Grid: [2][3]int16{{-300, int16(r.IntN(300))}, {300}},
		Scores: map[string]int16{}, ByNumber: map[int16]bool{}, ByEntity: map[tickwire.Entity]uint8{},
	}
	if z.oneIn(8) {
		all.Single, all.Double = float32(math.Inf(-1)), math.NaN()
	}
	all.Nested.Inner, all.Nested.Last = z.item(), z.oneIn(2)
	for range r.IntN(4) {
		all.Path = append(all.Path, geom.V2(64*r.Float32(), 64*r.Float32()))
		all.Bag = append(all.Bag, z.item())
		all.Scores[z.text(2)] = int16(r.Uint32())
		all.ByNumber[int16(r.Uint32())] = z.oneIn(2)
		all.ByEntity[z.anyBeast()] = uint8(r.Uint32())
	}
	return all
}

func (z *zoo) item() Item {
	return Item{Label: z.text(3), Marks: []uint8{1, 2}, Words: []string{z.text(1), ""}[:z.random.IntN(3)], Mass: 10 * z.random.Float32()}
}

func (z *zoo) vec3(most float32) geom.Vec3 {
	return geom.V3(2*z.random.Float32()-1, 2*z.random.Float32()-1, 2*z.random.Float32()-1).Scale(most)
}

func (z *zoo) text(length int) string {
	letters := []rune("abcdefghé世🎲\ufeff")
	text := make([]rune, length)
	for i := range text {
		text[i] = letters[z.random.IntN(len(letters))]
	}
	return string(text)
}
