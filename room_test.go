package tickwire_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
)

type Cheer struct{ Loudness uint8 }

func (r *rig) spectate(name string) *guest {
	r.t.Helper()
	c, err := r.Spectate(name)
	must(r.t, err)
	return r.await(&guest{Client: c, world: c.World()})
}

func TestASpectatorHearsAndIsNotHeard(t *testing.T) {
	for _, heard := range []bool{false, true} {
		y := newYard(t, tw.Config{ViewRadius: 5, SpectatorsSend: heard})
		cheers, got := tw.Event[Cheer](y.Game, tw.Reliable), 0
		cheers.Allow(tw.Anyone)
		cheers.OnServer(0, func(*tw.Tick, *tw.Message[Cheer]) { got++ })
		y.OnSpectate(func(_ *tw.Tick, p *tw.Player) { y.story = append(y.story, p.ID()+" watches") })
		y.start(lagging)
		eye, ann := y.spectate("eye"), y.join("ann")
		cheers.OnClient(eye.Client.Client, 0, func(*tw.Message[Cheer]) { eye.say("cheer") })
		eye.OnRefusal(func(r *tw.Refusal) { eye.say("%s", r.Why) })

		y.pawns.Edit(y.server, ann.Player.Controlled()).Pos.X = 30
		cheers.ToAll(y.server, Cheer{})
		must(t, cheers.Send(eye.Client.Client, tw.Entity{}, Cheer{}))
		y.Run(time.Second)
		equal(t, eye.tell(), map[bool]string{false: "cheer, spectators may not send it", true: "cheer"}[heard])
		equal(t, got == 1, heard)
		equal(t, y.pawns.Len(eye.world), 1)
		equal(t, slices.Collect(y.server.Players()), []*tw.Player{ann.Player})
		equal(t, slices.Collect(y.server.Spectators()), []*tw.Player{eye.Player})

		eye.Close()
		y.Run(time.Second)
		equal(t, y.story, []string{"eye watches", "ann joined"})
		equal(t, len(slices.Collect(y.server.Spectators())), 0)
	}
}

func TestARoomLocksAndCloses(t *testing.T) {
	r := newRig(t, tw.Config{})
	cheers := tw.Event[Cheer](r.Game, tw.Reliable)
	room := r.start(lagging).server.Room()
	ann := r.join("ann")
	cheers.OnClient(ann.Client.Client, 0, func(*tw.Message[Cheer]) { ann.say("cheer") })
	room.Lock(true)
	late := r.dial(r.Game, "late")
	r.until("the refusal", func() bool { return late.Err() != nil })
	mentions(t, late.Err(), "locked")

	room.SetProperty("map", "moor")
	room.SetProperty("map", strings.Repeat("x", 200))
	r.expectProblem("at most 128 bytes")
	equal(t, room.Property("map"), "moor")
	equal(t, ann.world.Room().ID(), "")

	var failure error
	ann.Move("cave", func(_ *tw.Tick, err error) { failure = err })
	mentions(t, failure, "package host")

	cheers.ToAll(r.server, Cheer{})
	room.Close("well played")
	r.until("the end", func() bool { return ann.Err() != nil })
	equal(t, ann.tell(), "cheer")
	equal(t, r.story, []string{"ann joined", "ann ended: well played"})
}
