package rtype_test

import (
	"maps"
	"testing"

	"github.com/tickwire/tickwire/compat/rtype"
)

// original is a model of the original client, after its specification. It fails the test if a server breaks one of its needs.
type original struct {
	t testing.TB

	index    int32
	lobby    []rtype.Message
	launched bool

	// things are what it draws, and ticks the last state's of each id.
	things  map[int32]*thing
	ticks   map[int32]int32
	own     *thing
	stage   int32
	ending  rtype.Message
	newest  int32
	highest int32

	// spawns counts them by code, and timedOut the things that it had to remove for silence.
	spawns              map[rtype.Code]int
	timedOut, datagrams int
	// lossless says that it has been sent every datagram.
	lossless bool
	spawned  map[int32]bool
}

type thing struct {
	spawn rtype.Message
	x, y  float32
}

func newOriginal(t testing.TB) *original {
	return &original{
		t: t, things: map[int32]*thing{}, ticks: map[int32]int32{}, stage: 1,
		spawns: map[rtype.Code]int{}, spawned: map[int32]bool{}, lossless: true,
	}
}

func isWall(id int32) bool { return id >= 4 && id <= 7 }

// readTCP takes only whole messages, and reports whether it is time for the one Claim.
func (o *original) readTCP(data []byte) (claim bool) {
	o.t.Helper()
	for _, m := range decodeAll(o.t, data, rtype.FromServer) {
		if o.lobby = append(o.lobby, m); o.datagrams > 0 {
			o.t.Errorf("%v came over TCP, into the buffer that UDP is using", m.Code)
		}
		switch m.Code {
		case rtype.Accepted:
			o.index = m.ID
		case rtype.Launched:
			claim, o.launched = !o.launched, true
		}
	}
	return claim
}

func (o *original) readUDP(datagram []byte) {
	o.t.Helper()
	if o.datagrams++; len(datagram) > 1024 {
		o.t.Fatalf("a datagram has %d bytes, of which 1024 are read", len(datagram))
	}
	for _, m := range decodeAll(o.t, datagram, rtype.FromServer) {
		switch {
		case o.ending.Code != 0:
		case m.Code >= rtype.Won && m.Code <= rtype.LeftWon:
			o.ending = m
		case m.Code == rtype.Stage:
			o.stage = m.ID
		case m.Code == rtype.State:
			o.state(m)
		default:
			o.spawn(m)
		}
	}
}

func (o *original) spawn(m rtype.Message) {
	if m.ID < 0 || isWall(m.ID) || m.Code == rtype.OwnShip && m.ID != o.index {
		o.t.Errorf("%v spawns at the id %d", m.Code, m.ID)
	}
	th := &thing{spawn: m, x: m.X + float32(m.Left), y: m.Y + float32(m.Top)}
	switch m.Code {
	case rtype.Bink:
		th.x = 600
	case rtype.OwnShip:
		o.own = th
	}
	o.things[m.ID], o.spawned[m.ID], o.highest = th, true, max(o.highest, m.ID)
	o.spawns[m.Code]++
}

func (o *original) state(m rtype.Message) {
	if m.Tick < o.newest {
		o.t.Errorf("the tick went down from %d to %d", o.newest, m.Tick)
	}
	if o.lossless && !isWall(m.ID) && !o.spawned[m.ID] {
		o.t.Errorf("the id %d has a state before a spawn", m.ID)
	}
	if th := o.things[m.ID]; th != nil && m.X != -100 && m.Y != -100 {
		th.x, th.y = m.X, m.Y
	}
	o.ticks[m.ID], o.newest = m.Tick, m.Tick
	for id, tick := range o.ticks {
		if m.Tick-tick > 20 && !isWall(id) && o.things[id] != nil {
			o.timedOut++
			delete(o.things, id)
		}
	}
}

// frame removes what has left the field.
func (o *original) frame() {
	maps.DeleteFunc(o.things, func(_ int32, th *thing) bool { return th.x < -75 || th.x > 1035 || th.y < -75 || th.y > 615 })
}

// flying reports whether it has its ship, without which it sends no input.
func (o *original) flying() bool { return o.own != nil && o.things[o.own.spawn.ID] == o.own }
