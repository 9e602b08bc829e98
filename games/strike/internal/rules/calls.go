package rules

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/bridge"
	"github.com/tickwire/tickwire/geom"
)

// Manual is what a client draws the arena and the buy menu from.
type Manual struct {
	Blocks []Block
	Sites  []Site
	// Items is indexed by Item.
	Items []Spec
}

// ReadManual returns the arena and the items' numbers. Do not change them.
func ReadManual() Manual { return Manual{blocks, sites[:], specs[:]} }

// Ray asks where a shot ends on this screen.
type Ray struct {
	Shooter tickwire.Entity
	Shot    Shot
}

// Tracer is a shot's line. Normal is zero if it met nothing, and Body is none unless it met one.
type Tracer struct {
	From, To, Normal geom.Vec3
	Body             tickwire.Entity
}

// Offer is the answer to a [Buy], as the server would give it.
type Offer struct {
	// Refusal is empty if it may be bought.
	Refusal string
}

// declareCalls lets the page use the rules, and so keep no copy of them.
func (g *Game) declareCalls() {
	bridge.Export(g.Game, "manual", func(*tickwire.Client, struct{}) (Manual, error) { return ReadManual(), nil })
	bridge.Export(g.Game, "trace", func(c *tickwire.Client, ray Ray) (Tracer, error) {
		body, _ := g.Bodies.At(c.View(), ray.Shooter)
		met, _ := g.Trace(c.View(), ray.Shooter, body.Eye(), Aim(ray.Shot.Yaw, ray.Shot.Pitch), ray.Shot.Item)
		return Tracer{body.Eye(), met.Point, met.Normal, met.Entity}, nil
	})
	bridge.Export(g.Game, "offer", func(c *tickwire.Client, buy Buy) (offer Offer, _ error) {
		if err := g.CanBuy(c, buy.Item); err != nil {
			offer.Refusal = err.Error()
		}
		return offer, nil
	})
}
