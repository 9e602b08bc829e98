package legacy

import (
	"math"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/ryzom"
	"github.com/tickwire/tickwire/compat/ryzom/gateway"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// visitor uses the adapter as a gateway would, in virtual time.
type visitor struct {
	t       *testing.T
	game    *plaza.Playable
	adapter gateway.Adapter
	network *netsim.Network
	seat    *gateway.Seat
}

func visit(t *testing.T) *visitor {
	v := &visitor{t: t}
	v.game, v.adapter = New()
	var err error
	if v.network, err = netsim.New(v.game.Game, netsim.Options{Seed: 1}); err != nil {
		t.Fatal(err)
	}
	client, err := v.network.Join("ann")
	if err != nil {
		t.Fatal(err)
	}
	client.SetPrediction(false)
	v.seat = &gateway.Seat{Client: client.Client}
	v.network.Run(300 * time.Millisecond)
	t.Cleanup(func() {
		if err := v.network.Err(); err != nil {
			t.Error(err)
		}
	})
	return v
}

func (v *visitor) look() (look ryzom.Entity) {
	if !v.adapter.Describe(v.seat, v.seat.Client.Controlled(), &look) {
		v.t.Fatal("the visitor has no look")
	}
	return look
}

// move takes a tenth of a second, and returns any refusal.
func (v *visitor) move(x, y int32) (refusal error) {
	answered := false
	if err := v.adapter.Move(v.seat, ryzom.Position{X: x, Y: y}, 1, func(err error) { answered, refusal = true, err }); err != nil {
		v.t.Fatal(err)
	}
	if v.network.Run(100 * time.Millisecond); !answered {
		v.t.Fatal("there is no answer")
	}
	return refusal
}

func (v *visitor) metresFrom(x, y int32) float64 {
	look := v.look()
	return math.Hypot(float64(look.X)-float64(x), float64(look.Y)-float64(y)) / 1000
}

func TestARunPassesAndALeapDoesNot(t *testing.T) {
	v := visit(t)
	start := v.look()
	if health, _ := start.Get(ryzom.PropBars); start.Sheet != visitorSheet || health != 127 || math.Abs(v.metresFrom(0, 0)-50) > 0.1 {
		t.Errorf("it starts as %+v", start)
	}
	x := start.X
	for range 15 {
		if x += 7400; v.move(x, start.Y) != nil || v.metresFrom(x, start.Y) > 0.02 {
			t.Fatalf("a run at full speed is held back at %+v", v.look())
		}
	}
	v.network.Run(2 * time.Second) // standing saves up no more than half a second
	if v.move(x-40_000, start.Y) == nil || v.metresFrom(x, start.Y) > 0.02 {
		t.Errorf("a leap took it to %+v", v.look())
	}
	if err := v.move(x-1000, start.Y); err != nil || math.Abs(float64(v.look().Heading-1)) > 0.02 {
		t.Errorf("after a refusal it is %+v: %v", v.look(), err)
	}
}

func TestAClientThatHeedsNoCorrectionGetsThereAtARun(t *testing.T) {
	v := visit(t)
	start := v.look()
	for tenths := 1; v.metresFrom(500_000, -500_000) > 0.02; tenths++ {
		_ = v.move(math.MaxInt32, math.MinInt32)
		if gone := v.metresFrom(start.X, start.Y); gone > 7.5*float64(tenths) || tenths < 10 && gone > 0 || tenths > 120 {
			t.Fatalf("after %d tenths of a second it has gone %v m", tenths, gone)
		}
	}
}

func TestInputAndMovesTogetherAreNoFaster(t *testing.T) {
	v := visit(t)
	start := v.look()
	v.game.Moves.Set(v.seat.Client, plaza.Move{Dir: geom.V2(1, 0)})
	for range 30 {
		_ = v.move(500_000, start.Y)
	}
	if gone := v.metresFrom(start.X, start.Y); gone < 200 || gone > 75*(3+saved) {
		t.Errorf("in three seconds it has gone %v m", gone)
	}
}

func TestAProposalChangesOnlyThePlaceOfOnesOwnBody(t *testing.T) {
	v := visit(t)
	client, refusals := v.seat.Client, 0
	var walker tickwire.Entity
	for e := range v.game.Bodies.All(client.World()) {
		if e != client.Controlled() {
			walker = e
		}
	}
	for _, e := range []tickwire.Entity{walker, client.Controlled()} {
		if err := v.game.Bodies.Propose(client, e, func(b *plaza.Body) { b.Health = 1 }, func(err error) {
			if err != nil {
				refusals++
			}
		}); err != nil {
			t.Fatal(err)
		}
	}
	v.network.Run(200 * time.Millisecond)
	if body, _ := v.game.Bodies.Get(v.network.World(), client.Controlled()); refusals != 1 || body.Health != 127 {
		t.Errorf("%d were refused, and it is %+v", refusals, body)
	}
}
