package slots

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

// rig joins the two ends. Its packets have nothing but records, and the tick is the packet's number.
type rig struct {
	t *testing.T
	Sender
	client Receiver
	own    Entity
	number uint32
}

func newRig(t *testing.T) *rig { return &rig{t: t, own: entity(1000, 0, 0)} }

// entity has its ID as its sheet, and stands at a place in metres.
func entity(id uint64, x, y int32) Entity {
	e := Entity{ID: id, Position: ryzomwire.Position{X: 1000 * x, Y: 1000 * y}}
	e.Set(ryzomwire.PropSheet, id)
	return e
}

func (r *rig) show(others ...Entity) { r.Show(&r.own, others) }

// send builds a packet, and hands it over if it arrives. It reports nothing.
func (r *rig) send(arrives bool) (records []ryzomwire.Record) {
	r.t.Helper()
	var w bitstream.Writer
	r.number++
	r.Write(&w, r.number, r.number)
	err := ryzomwire.ReadRecords(bitstream.NewReader(w.Bytes()), nil, func(record ryzomwire.Record) {
		records = append(records, record)
		if !arrives {
			return
		}
		// Whatever is not a removal needs a sheet, in itself or before.
		_, _, present := r.client.Get(record.Slot)
		known := present && r.client.slots[record.Slot].association == record.Association
		if (record.Has != 0 || record.HasPosition) && record.Has&sheetBit == 0 && !known {
			r.t.Fatalf("packet %d has data for slot %d before its sheet", r.number, record.Slot)
		}
		r.client.apply(&record, r.number)
	})
	if err != nil {
		r.t.Fatal(err)
	}
	if r.Budget > 0 && len(w.Bytes()) > r.Budget && len(records) > 1 {
		r.t.Fatalf("packet %d has %d bytes, over the budget of %d", r.number, len(w.Bytes()), r.Budget)
	}
	return records
}

func (r *rig) exchange(arrives bool) []ryzomwire.Record {
	r.t.Helper()
	records := r.send(arrives)
	r.Report(r.number, arrives)
	return records
}

// settle exchanges packets until one is empty.
func (r *rig) settle() {
	r.t.Helper()
	for start := r.number; len(r.exchange(true)) > 0; {
		if r.number-start > 2000 {
			r.t.Fatal("the sender never falls silent")
		}
	}
}

// sees requires that the client has these and no others.
func (r *rig) sees(others ...Entity) {
	r.t.Helper()
	count := 0
	for n := uint8(1); n < None; n++ {
		if _, _, ok := r.client.Get(n); ok {
			count++
		}
	}
	if count != len(others) {
		r.t.Fatalf("the client has %d entities, want %d", count, len(others))
	}
	for _, want := range others {
		got, _, _ := r.client.Get(r.Slot(want.ID))
		want.Position, got.ID = want.Position.Pack().Unpack(r.client.X, r.client.Y), want.ID
		if got != want {
			r.t.Fatalf("slot %d has %+v, want %+v", r.Slot(want.ID), got, want)
		}
	}
}

func TestAClientConvergesUnderLossAndChurn(t *testing.T) {
	for seed := range uint64(60) {
		random, r := rand.New(rand.NewPCG(seed, 11)), newRig(t)
		r.Budget = []int{1, 40, 290}[seed%3]
		loss, lag := 0.2+0.7*random.Float64(), 1+random.Uint32N(8)
		var world []Entity
		if seed%4 == 0 { // with few slots free, each is reused often
			for i := range uint64(250) {
				world = append(world, entity(2000+i, 400, 400))
			}
		}
		fixed, nextID := len(world), uint64(10_000)
		arrived := map[uint32]bool{}
		for range 300 {
			if i := fixed + random.IntN(4); i < len(world) && random.IntN(2) == 0 {
				world = slices.Delete(world, i, i+1)
			}
			if len(world) < fixed+4 && random.IntN(2) == 0 {
				nextID++
				world = append(world, entity(nextID, 0, 0))
				world[len(world)-1].Set(ryzomwire.PropSheet, nextID%2) // so a sheet does not tell them apart
			}
			for i := fixed; i < len(world); i++ {
				mutate(&world[i], random)
			}
			r.show(world...)
			arrives := random.Float64() > loss
			r.send(arrives)
			// Some packets get no report, as before the first ack.
			if arrived[r.number] = arrives; r.number > lag && random.IntN(10) > 0 {
				r.Report(r.number-lag, arrived[r.number-lag])
			}
		}
		r.exchange(true)
		r.settle()
		r.sees(world...)
	}
}

func mutate(e *Entity, random *rand.Rand) {
	switch p := ryzomwire.Property(random.IntN(60)); {
	case p == ryzomwire.PropTargetList:
		e.Set(p, 0)
		e.Targets = "abcdefgh"[:2*random.IntN(5)]
	case p == ryzomwire.PropSheet:
		e.Alias = random.Uint32N(2)
	case p.Bits() > 0:
		e.Set(p, random.Uint64()>>(64-p.Bits()))
	case p > 50:
		e.Position = ryzomwire.Position{X: random.Int32N(100_000), Y: -random.Int32N(100_000), Z: random.Int32N(9000)}
	}
}

func TestTheCounterNeverLapsAClientThatHearsNothing(t *testing.T) {
	for unheard := range uint64(10) {
		r := newRig(t)
		r.show(entity(1, 0, 0))
		r.settle()
		for i := range unheard {
			r.lastTaken = 0 // slot 1 again
			r.show(entity(2+i, 0, 0))
			r.exchange(false)
		}
		r.show()
		r.settle()
		r.sees()
	}
}

func TestAnEntityThatWasNeverSentCostsNoRemoval(t *testing.T) {
	r := newRig(t)
	r.show()
	r.settle()
	r.show(entity(1, 0, 0))
	r.show()
	if records := r.send(true); len(records) != 0 {
		t.Errorf("it sent %+v", records)
	}
}

func TestOnlyWhatWasLostIsResentAndAsItIsNow(t *testing.T) {
	r, e := newRig(t), entity(1, 5, 5)
	e.Set(ryzomwire.PropName, 7)
	r.show(e)
	r.settle()
	e.Set(ryzomwire.PropBars, 1)
	r.show(e)
	r.send(false)
	lost := r.number
	e.Set(ryzomwire.PropBars, 2)
	r.show(e)
	r.send(false)
	r.Report(lost, false)
	records := r.send(true)
	if len(records) != 1 || records[0].Has != 1<<ryzomwire.PropBars || records[0].HasPosition || records[0].Age != 1 {
		t.Errorf("it sent %+v", records)
	}
	r.sees(e)
}

func TestAPropertyThatIsTakenAwayIsSentAsNothing(t *testing.T) {
	r, e := newRig(t), entity(1, 0, 0)
	e.Set(ryzomwire.PropTarget, 3)
	e.Set(ryzomwire.PropName, 3)
	r.show(e)
	r.settle()
	r.show(entity(1, 0, 0))
	r.settle()
	e.Set(ryzomwire.PropTarget, None)
	e.Set(ryzomwire.PropName, 0)
	r.sees(e)
}

func TestTheNearestGetTheSlots(t *testing.T) {
	r := newRig(t)
	var world []Entity
	for i := range int32(400) {
		world = append(world, entity(uint64(2000+i), 400-i, 0))
	}
	r.show(world...)
	r.settle()
	r.sees(world[146:]...)

	world[145].Position.X -= 2000 // now a little nearer than the last with a slot
	r.show(world...)
	r.settle()
	r.sees(world[146:]...)

	world[145].Position.X = 0
	r.show(world...)
	r.settle()
	r.sees(append([]Entity{world[145]}, world[147:]...)...)
}

func TestWhatWouldDecodeWronglyGetsNoSlot(t *testing.T) {
	r := newRig(t)
	r.own = entity(1000, 9000, -7000)
	near := entity(1, 9500, -7500)
	r.show(near, entity(2, 9501, -7000), entity(3, 9000, 2_000_000), r.own)
	r.settle()
	r.client.X, r.client.Y = r.own.Position.X, r.own.Position.Y // after the records
	r.sees(near)
	if got, _, _ := r.client.Get(r.Slot(1)); got.Position != near.Position {
		t.Errorf("it is at %+v", got.Position)
	}
}

func TestTheNearAreSentMoreOftenAndNoneStarves(t *testing.T) {
	r := newRig(t)
	r.Budget = 60
	var world []Entity
	for i := range int32(50) {
		world = append(world, entity(uint64(1+i), 8*i, 0))
	}
	var updates [None]int
	for range 400 {
		for i := range world {
			world[i].Position.Y += 16
		}
		r.show(world...)
		for _, record := range r.exchange(true) {
			updates[record.Slot]++
		}
	}
	if near, far := updates[r.Slot(1)], updates[r.Slot(50)]; far < 10 || near < 10*far {
		t.Errorf("the nearest had %d updates, and the farthest %d", near, far)
	}
}

func TestSlotZeroIsToldNothingOfItsOwnMovement(t *testing.T) {
	r := newRig(t)
	r.own.Set(ryzomwire.PropOrientation, 1)
	r.own.Set(ryzomwire.PropBars, 1)
	r.own.Set(ryzomwire.PropName, 1)
	r.show()
	records := r.exchange(true)
	if len(records) != 1 || records[0].Slot != Own || records[0].HasPosition || records[0].Has != sheetBit|1<<ryzomwire.PropName {
		t.Errorf("it sent %+v", records)
	}
	r.own.Position.X += 1000
	r.show()
	if records := r.send(true); len(records) != 0 {
		t.Errorf("it sent %+v", records)
	}
}

func TestAClientThatAcknowledgesNothingGrowsNothing(t *testing.T) {
	r, e := newRig(t), entity(1, 0, 0)
	r.show(e)
	r.settle()
	for range 5 * maxUnreported {
		e.Position.X += 16
		r.show(e)
		r.send(false)
	}
	if len(r.ledger) != maxUnreported {
		t.Errorf("the ledger has %d entries", len(r.ledger))
	}
}

func TestBothEndsStartAgainAfterAReset(t *testing.T) {
	r := newRig(t)
	for id := range uint64(3) {
		r.lastTaken = 0
		r.show(entity(1+id, 0, 0))
		r.settle()
	}
	r.Reset()
	r.client.Reset()
	r.sees()
	r.show(entity(3, 0, 0))
	if records := r.exchange(true); len(records) != 2 || records[0].Association|records[1].Association != 0 {
		t.Errorf("it sent %+v", records)
	}
	r.sees(entity(3, 0, 0))
}

// The original server sends on without waiting, and repeats only what was lost.
func TestAReceiverKeepsWhatCameBeforeTheSheet(t *testing.T) {
	var client Receiver
	moved := ryzomwire.Record{Slot: 4, HasAge: true, Age: 3, HasPosition: true, Position: ryzomwire.Packed{X: 10}}
	sheet := ryzomwire.Record{Slot: 4}
	sheet.Set(ryzomwire.PropSheet, 9)
	client.apply(&moved, 100)
	if _, _, ok := client.Get(4); ok {
		t.Fatal("there is an entity with no sheet")
	}
	for range 2 {
		client.apply(&sheet, 101)
		if e, tick, _ := client.Get(4); e.ID != 1 || e.Position.X != 160 || tick != 97 {
			t.Errorf("the slot has %+v of tick %d", e, tick)
		}
	}
	sheet.Set(ryzomwire.PropSheet, 10)
	client.apply(&sheet, 102)
	if e, _, _ := client.Get(4); e.ID != 2 || e.Position.X != 0 {
		t.Errorf("after another sheet the slot has %+v", e)
	}
}

func TestAFrameAllocatesNothing(t *testing.T) {
	r := newRig(t)
	var world []Entity
	for i := range int32(300) {
		world = append(world, entity(uint64(2000+i), i, 0))
	}
	var w bitstream.Writer
	var reader bitstream.Reader
	frame := func() {
		for i := range world {
			world[i].Position.Y += 16
		}
		r.Show(&r.own, world)
		r.number++
		w.Reset(w.Bytes())
		r.Write(&w, r.number, r.number)
		r.Report(r.number, true)
		reader.Reset(w.Bytes())
		if err := r.client.Read(&reader, r.number); err != nil {
			t.Fatal(err)
		}
	}
	for range 200 {
		frame()
	}
	if allocations := testing.AllocsPerRun(20, frame); allocations != 0 {
		t.Errorf("a frame makes %v allocations", allocations)
	}
}

// Showing only those whose turn is near must send what showing all would: fresh, and none starved.
func TestRefreshingACrowdSendsOnlyWhatIsFresh(t *testing.T) {
	r := newRig(t)
	var world []Entity
	for i := range int32(250) {
		world = append(world, entity(uint64(2000+i), i, 0))
	}
	looked, sentAt := 0, map[uint8]uint32{}
	for tick := range 400 {
		for i := range world {
			world[i].Position.Y += 16
		}
		ids, crowded := r.Upcoming(nil)
		if !crowded || tick%10 == 0 {
			r.show(world...)
			looked += len(world)
		} else {
			var some []Entity
			for _, id := range ids {
				some = append(some, world[id-2000])
			}
			r.Refresh(&r.own, some, nil)
			looked += len(some)
		}
		for _, record := range r.exchange(true) {
			if sentAt[record.Slot] = r.number; record.Slot != Own && record.Position.Y != world[0].Position.Pack().Y {
				t.Fatalf("packet %d has a stale position for slot %d", r.number, record.Slot)
			}
		}
	}
	for _, e := range world {
		if n := r.Slot(e.ID); r.number-sentAt[n] > 40 {
			t.Errorf("slot %d was last sent in packet %d", n, sentAt[n])
		}
	}
	if looked > 400*len(world)/2 {
		t.Errorf("it looked at %d entities", looked)
	}

	world[0].Position.X = 2 * reach
	r.Refresh(&r.own, world[:1], []uint64{world[1].ID})
	r.Refresh(&r.own, world[2:], nil)
	r.settle()
	r.sees(world[2:]...)
	if _, crowded := r.Upcoming(nil); crowded {
		t.Error("it is crowded with nothing to send")
	}
}
