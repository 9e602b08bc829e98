package ryzom

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/internal/conn"
	"github.com/tickwire/tickwire/compat/ryzom/internal/slots"
)

// The reports come from the real acks here, also across the probing that follows an outage.
func TestSlotsRecoverFromLossAndOutages(t *testing.T) {
	for seed := range uint64(10) {
		random, r := rand.New(rand.NewPCG(seed, 5)), newRig(t, Options{AnyCookie: true, Timeout: time.Hour})
		var view slots.Receiver
		p := r.dial("127.0.0.1", "")
		limits := conn.Limits{MaxQueue: 1 << 20, MaxPartial: 1 << 20}
		p.Client = conn.NewClient(conn.ClientConfig{Limits: limits, TicksPerPacket: 1}, p, &view, r.time)
		r.step(8)
		peer, world := r.byAddr[p.addr], make([]Entity, 40)
		for tick := range 400 {
			for i := range world {
				if id := uint64(1 + len(world)*tick + i); tick == 0 || random.IntN(30) == 0 {
					world[i] = Entity{ID: id, Sheet: uint32(id)}
				}
				if random.IntN(10) == 0 {
					world[i].X = 16 * random.Int32N(10_000)
					world[i].Set(PropBars, uint64(tick))
				}
			}
			peer.Show(Entity{}, world)
			p.mute, p.deaf = random.IntN(3) == 0 || tick/50 == 2, random.IntN(3) == 0 || tick/50 == 6
			r.step(1)
		}
		p.mute, p.deaf = false, false
		r.step(60)
		if r.Stats().Probes == 0 {
			t.Errorf("seed %d: there was no probe", seed)
		}
		want := map[uint8]Entity{}
		for _, e := range world {
			want[peer.Slot(e.ID)] = e
		}
		for slot := uint8(1); slot < NoSlot; slot++ {
			found, _, _ := view.Get(slot)
			got := entityOf(&found, 0)
			if got.ID = uint64(got.Sheet); got != want[slot] {
				t.Fatalf("seed %d: slot %d has %+v, want %+v", seed, slot, got, want[slot])
			}
		}
	}
}
