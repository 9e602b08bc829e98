package bot

import (
	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/geom"
)

// post is a place to stand, and what to watch from it.
type post struct{ at, watch geom.Vec2 }

// approach is a way into a site: where to gather out of sight, and what to throw from there.
type approach struct {
	// via keeps a walk to the long route. Its watch is unused.
	via, gather  post
	smoke, flash *lineup
}

// ground is what players know of a site.
type ground struct {
	middle, plant, backDoor geom.Vec2
	short, long, retake     approach
	// holds are the defenders' before the bomb is planted, and guards the terrorists' afterwards.
	holds, guards []post
	// refuge is where a defender keeps their weapon when the round is lost.
	refuge post
}

// grounds has A, and then B, which is nearly its mirror image.
var grounds = [...]ground{survey(1), survey(-1)}

func survey(side float32) ground {
	at := func(x, z float32) geom.Vec2 { return geom.V2(x, z*side) }
	middle, shortDoor, longDoor, backDoor := at(4.5, 7.5), at(-1, 3.5), at(5.75, 12), at(10, 6)
	enter := func(via, gather, watch geom.Vec2) approach {
		return approach{post{via, gather}, post{gather, watch}, practise(rules.Smoke, gather, backDoor), practise(rules.Flashbang, gather, at(5, 7.5))}
	}
	return ground{
		middle: middle, backDoor: backDoor, plant: at(2.3, 5),
		short:  enter(at(-8, 6.3), at(-3.4, 6), shortDoor),
		long:   enter(at(-16, 12), at(2.6, 16.2), at(6, 15.5)),
		retake: enter(at(12, 2), at(12, 3), backDoor),
		holds: []post{
			{at(8.2, 3.4), shortDoor}, {at(1.2, 6.2), longDoor}, {at(8.3, 7.4), shortDoor},
			{at(2.8, 9.2), shortDoor}, {at(6.8, 6.4), longDoor}, {at(5.5, 2), longDoor},
		},
		guards: []post{
			{at(2.5, 2.6), backDoor}, {at(5.5, 11), at(8.5, 5.5)}, {at(3.6, 8.8), backDoor},
			{at(-2.5, 3.4), at(8, 3.4)}, {at(5.4, 2), backDoor},
		},
		refuge: post{at(17, 12), at(16.5, 5)},
	}
}

func groundAt(at geom.Vec2) *ground {
	if at.Y < 0 {
		return &grounds[1]
	}
	return &grounds[0]
}

// haunts are where to look for the last enemies.
var haunts = [...]geom.Vec2{
	{X: 7, Y: 7}, {X: 14}, {X: 7, Y: -7}, {X: -3, Y: -4}, {X: -12}, {X: -3, Y: 4},
	{X: 5, Y: 18}, {X: 5, Y: -18}, {X: -16, Y: 16}, {X: -16, Y: -16}, {X: 17, Y: 16}, {X: 17, Y: -16},
}
