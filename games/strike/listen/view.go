package main

import (
	"fmt"
	"image"
	"image/color"

	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/geom"
)

var (
	materials = [...]geom.Vec3{
		rules.Wall: {X: 205, Y: 180, Z: 135}, rules.Building: {X: 190, Y: 150, Z: 120},
		rules.Crate: {X: 150, Y: 105, Z: 55}, rules.Container: {X: 70, Y: 125, Z: 105},
	}
	sideNames = [...]string{"Nobody", "Terrorists", "Counter-terrorists", ""}
	white     = geom.V3(255, 255, 255)
	red       = geom.V3(255, 40, 30)
)

// thing is something to draw.
type thing struct {
	geom.Solid
	colour geom.Vec3
	walled bool
}

// frame returns the picture, with two pixels to a character, and the text above and below it.
func (p *player) frame(columns, rows int) (picture *image.RGBA, above, below []string) {
	p.columns = columns
	w, view := p.c.World(), p.c.View()
	body, _ := p.g.Bodies.At(view, p.c.Controlled())
	seat, _ := p.g.Seats.Get(w, body.Seat)
	eyes, ok := p.g.Bodies.At(view, seat.Watching)
	if !ok || !body.Dead {
		eyes = body
		eyes.Yaw, eyes.Pitch = p.in.Yaw, p.in.Pitch
	}
	above, below = p.text(body, seat)
	// A larger picture than this would cost more than the match.
	picture = image.NewRGBA(image.Rect(0, 0, min(max(columns, 1), 240), 2*min(max(rows-len(below), 1), 70)))
	tint, share := red, either[float32](p.hurt > 0, 0.3, 0)
	watched, _ := p.g.Seats.Get(w, eyes.Seat)
	if blind, now := watched.Blind, int64(p.c.Clock().Predicted); now < blind.Until {
		tint, share = white, min(1.5*float32(blind.Until-now)/float32(max(blind.Until-blind.From, 1)), 1)
	}
	paint(picture, eyes, p.things(eyes), tint, share)
	for _, arm := range [...]image.Point{{-2, 0}, {2, 0}, {0, -2}, {0, 2}} {
		at := picture.Rect.Max.Div(2).Add(arm)
		picture.SetRGBA(at.X, at.Y, pixel(either(p.hit > 0, red, geom.V3(60, 255, 60))))
	}
	return picture, above, below
}

func (p *player) things(eyes rules.Body) (all []thing) {
	add := func(shape geom.Shape, at, colour geom.Vec3) {
		all = append(all, thing{geom.Solid{Shape: shape, At: at}, colour, false})
	}
	for _, b := range rules.ReadManual().Blocks {
		add(geom.Box(b.Max.Sub(b.Min)), b.Min.Lerp(b.Max, 0.5), materials[b.Material])
		all[len(all)-1].walled = true
	}
	view := p.c.View()
	for _, b := range p.g.Bodies.AllAt(view) {
		if !b.Dead && b.Seat != eyes.Seat && b.Pos.Dist(eyes.Pos) > 0.7 {
			add(geom.Capsule(2, 0.5), b.Pos, either(b.Side == rules.Terrorists, geom.V3(240, 95, 30), geom.V3(50, 110, 255)))
			add(geom.Sphere(0.25), b.Eye().Add(rules.Aim(b.Yaw, b.Pitch).Scale(0.33)), geom.V3(35, 35, 35))
		}
	}
	for _, grenade := range p.g.Grenades.AllAt(view) {
		add(geom.Sphere(0.15), grenade.Pos, geom.V3(30, 60, 30))
	}
	for _, bomb := range p.g.Bombs.AllAt(view) {
		add(geom.Sphere(0.3), bomb.Pos, red)
	}
	for _, cloud := range p.g.Clouds.AllAt(view) {
		add(geom.Capsule(8, 3), cloud.Pos, geom.V3(190, 190, 195))
	}
	return all
}

// paint casts a ray for each pixel, across 90 degrees.
func paint(picture *image.RGBA, eyes rules.Body, things []thing, tint geom.Vec3, share float32) {
	const far = 64
	eye, ahead, right := eyes.Eye(), rules.Aim(eyes.Yaw, eyes.Pitch), rules.Aim(eyes.Yaw+1.5708, 0)
	up, size, sun := right.Cross(ahead), picture.Rect.Max, geom.V3(0.5, 0.8, 0.2)
	var column []thing
	for x := range size.X {
		through := ahead.Add(right.Scale(float32(2*x-size.X) / float32(size.X)))
		// Only what the column's plane cuts can show in it.
		across := through.Cross(up).Normalize()
		column = column[:0]
		for _, t := range things {
			reach, off := t.Extent(), t.At.Sub(eye).Dot(across)
			if max(off, -off) <= reach.Dot(geom.V3(max(across.X, -across.X), max(across.Y, -across.Y), max(across.Z, -across.Z))) {
				column = append(column, t)
			}
		}
		for y := range size.Y {
			ray := through.Add(up.Scale(float32(size.Y-2*y) / float32(size.X))).Normalize()
			end, colour := eye.Add(ray.Scale(far)), geom.V3(185, 210, 235).Lerp(geom.V3(80, 135, 215), max(ray.Y, 0))
			if ray.Y*far < -eye.Y {
				end = eye.Add(ray.Scale(-eye.Y / ray.Y))
				colour = floorAt(end)
			}
			for _, t := range column {
				if hit, ok := t.Ray(eye, end); ok {
					end, colour = hit.Point, t.colour.Scale(0.78+0.28*hit.Normal.Dot(sun)+pattern(hit.Point.Sub(hit.Normal.Scale(0.01)), t))
				}
			}
			picture.SetRGBA(x, y, pixel(colour.Lerp(tint, share)))
		}
	}
}

// pattern chequers the map's blocks, so that distance and movement show.
func pattern(at geom.Vec3, t thing) float32 {
	return either[float32](t.walled && (int(at.X/2+64)+int(at.Y)+int(at.Z/2+64))%2 == 0, 0.06, 0)
}

func floorAt(at geom.Vec3) geom.Vec3 {
	colour := geom.V3(110, 105, 95)
	for _, site := range rules.ReadManual().Sites {
		if site.Min.X < at.X && at.X < site.Max.X && site.Min.Z < at.Z && at.Z < site.Max.Z {
			colour = geom.V3(150, 85, 75)
		}
	}
	return colour.Scale(either[float32]((int(at.X/2+64)+int(at.Z/2+64))%2 == 0, 1, 0.9))
}

func pixel(c geom.Vec3) color.RGBA {
	level := func(x float32) uint8 { return uint8(min(max(x, 0), 255)) }
	return color.RGBA{level(c.X), level(c.Y), level(c.Z), 255}
}

func (p *player) text(body rules.Body, seat rules.Seat) (above, below []string) {
	m, now, rate := p.g.Match.Get(p.c.World()), int64(p.c.Clock().Predicted), int64(p.g.TickRate())
	gear, _ := p.g.Gears.Get(p.c.World(), p.c.Controlled())
	slot, left, state := gear.Slots[gear.Drawn%4], max(m.Ends-now, 0)/rate, ""
	switch {
	case m.Phase == rules.WarmUp:
		state, above = "Warm-up", append(above, p.notes...)
	case m.Phase == rules.Freeze:
		state, above = "B buys", append(above, p.notes...)
	case m.Phase != rules.Active:
		state = sideNames[m.Winner%4] + " won the " + either(m.Phase == rules.MatchEnd, "match", "round")
	case body.Dead:
		state = "Dead"
	case body.Working:
		state = fmt.Sprintf("%s %d s", either(m.Planted, "Defusing", "Planting"), max(seat.Work.Until-now, 0)/rate+1)
	case m.Planted:
		state = "Bomb planted"
	case body.HasBomb:
		state = "You have the bomb"
	}
	if p.shopping {
		above = nil
		for i, item := range forSale {
			line := fmt.Sprintf("%d %-10s $%-4d", i+1, item.Spec().Name, item.Spec().Price)
			if err := p.g.CanBuy(p.c, item); err != nil {
				line += " " + err.Error()
			}
			above = append(above, line)
		}
	}
	ammo := either(body.Reloading, "reloading", fmt.Sprintf("%d/%d", slot.Loaded, slot.Reserve))
	const help = "WASD X:stop Mouse/arrows Click/F:fire Space R:reload 1-4 B:buy E:use Ctrl-C:quit"
	return above, []string{
		fmt.Sprintf("%s  HP %d+%d  $%d  %s %s  T %d:%d CT  %d:%02d  %s", either(body.Side == rules.Terrorists, "T", "CT"), seat.Health, seat.Armour,
			seat.Money, slot.Item.Spec().Name, either(slot.Item.Spec().Magazine > 0, ammo, ""), m.Wins[0], m.Wins[1], left/60, left%60, state),
		either(p.newsFor > 0, p.news, p.log.or(help)),
	}
}
