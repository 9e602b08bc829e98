package tickwire_test

import (
	"fmt"
	"testing"

	tw "github.com/tickwire/tickwire"
)

func TestANameIsOneEntitysAtATime(t *testing.T) {
	r := newRig(t, tw.Config{})
	w := r.start(tw.Conditions{}).server
	first, second := w.Spawn(tw.Name("ball")), w.Spawn(tw.Name("ball"))
	r.expectProblem(`"ball" is taken`)
	equal(t, []any{w.Named("ball"), w.Name(first), w.Name(second)}, []any{first, "ball", ""})
	w.Set(first, tw.Name("orb"))
	w.Set(second, tw.Name("ball"))
	w.Despawn(first)
	equal(t, []tw.Entity{w.Named("ball"), w.Named("orb"), w.Named("")}, []tw.Entity{second, {}, {}})
}

func TestAMethodOfTheWrongShapeIsAMistake(t *testing.T) {
	for want, declare := range map[string]func(*rig){
		"must take [*tickwire.Tick tickwire.Entity]": func(r *rig) { r.bodies.Method("heal", "", func(*tw.Tick, int) {}) },
		"needs a function":                           func(r *rig) { r.Method("heal", "", nil) },
		"letters, digits":                            func(r *rig) { r.Method("9 lives", "", func(*tw.Tick) {}) },
		"only a value, an error":                     func(r *rig) { r.Method("heal", "", func(*tw.Tick) (a, b int) { return }) },
		"declared twice": func(r *rig) {
			r.Method("heal", "", func(*tw.Tick) {})
			r.Method("heal", "", func(*tw.Tick) {})
		},
	} {
		r := newRig(t, tw.Config{})
		declare(r)
		mentions(t, r.Game.Err(), want)
	}
}

// In the console, this is ball:heal(5).
func ExampleStore_Method() {
	game := tw.NewGame("example", tw.Config{})
	bodies := tw.Component[Body](game)
	bodies.Method("heal", "Adds to its health, and returns that.", func(t *tw.Tick, e tw.Entity, points uint8) uint8 {
		body := bodies.Edit(t.World, e)
		body.Health += points
		return body.Health
	})
	game.OnStart(func(w *tw.World) { w.Spawn(tw.Name("ball"), bodies.With(Body{})) })
	fmt.Println(game.Err())
	// Output: <nil>
}
