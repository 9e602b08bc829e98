package rules

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickwire/tickwire/geom"
)

// brawl has all ten in sight of each other. Each turns in every tick, runs, jumps and fires at the sky without pause.
func brawl(r *rig) (frame func()) {
	random := rand.New(rand.NewPCG(7, 8))
	r.begin()
	turns := make([]geom.Vec2, len(r.players))
	for i, p := range r.players {
		p.place(float32(i)-4, 19.5)
		p.arm(M4A1)
	}
	return func() {
		for i, p := range r.players {
			if random.IntN(second/3) == 0 {
				p.in.Forward, p.in.Right, p.in.Jump = int8(random.IntN(3)-1), int8(random.IntN(3)-1), random.IntN(4) == 0
			}
			turns[i] = turns[i].Scale(0.8).Add(geom.V2(random.Float32()-0.5, random.Float32()-0.5).Scale(0.04))
			p.in.Yaw, p.in.Pitch, p.in.Fire = p.in.Yaw+geom.Angle(turns[i].X), min(max(p.in.Pitch+geom.Angle(turns[i].Y/3), 0.8), 1.3), true
			if f := p.server(); f.gear.Slots[primarySlot].Loaded == 0 {
				f.gear.Slots[primarySlot].Loaded, f.gear.Recoil = 30, 0
			}
		}
	}
}

// No match keeps this up. The bots' package measures a whole one.
func TestTrafficOfABrawl(t *testing.T) {
	r := newRig(t, MaxPlayers, badNetwork)
	frame := brawl(r)
	r.Run(time.Second)
	const seconds = 5
	before := r.players[0].Stats()
	for range seconds * second {
		frame()
		r.Step()
	}
	after := r.players[0].Stats()
	down, up := (after.BytesIn-before.BytesIn)/seconds, (after.BytesOut-before.BytesOut)/seconds
	if t.Logf("%d bytes/s down and %d up", down, up); down > 9000 || up > 4000 {
		t.Error("that is over 9,000 down or 4,000 up")
	}
}
