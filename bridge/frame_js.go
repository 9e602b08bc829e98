package bridge

import (
	"bytes"
	"slices"
	"time"
	"unsafe"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/plain"
	"github.com/tickwire/tickwire/internal/schema"
)

// The records of a frame, which sdk/js/src/wasm/frame.ts reads. Each is a tag, and then plain values.
const (
	appeared    = iota // serial, id, kind
	placed             // serial, parent's serial, flags
	valued             // serial, component, which of state and view (1, 2 or both), value or nothing
	disappeared        // serial, why
	event              // event, target's serial, stage, id, value
	commanded          // id, from, data
	replied            // serial, value or nothing
	failed             // serial or 0, error
	entered            // the room's id and code
	ended              // status, the controlled entity's serial, figures
)

// The flags of an entity.
const (
	owned = 1 << iota
	friendly
	predicted
)

// frame is what a page is told of one Poll: only what has changed.
type frame struct {
	s *session
	plain.Writer
	// shown has the entities that have appeared. The page knows the world's own as serial zero.
	shown   map[tickwire.Entity]*mirror
	order   []*mirror
	globals mirror
	serial  int
	// resuming is as of the last frame.
	resuming bool
	// newest and seen are scratch space.
	newest, seen plain.Writer
}

// mirror is what the page has of an entity.
type mirror struct {
	entity                tickwire.Entity
	serial, parent, flags int
	// values has each component's state and view, as they were written.
	values [][2][]byte
	gone   bool
}

func (f *frame) start(s *session) {
	f.s, f.shown = s, map[tickwire.Entity]*mirror{}
	f.Writer, f.newest, f.seen = plain.NewWriter(s), plain.NewWriter(s), plain.NewWriter(s)
	f.globals.values = make([][2][]byte, len(s.Schema().Components))
	w := s.client.World()
	w.OnAppear(f.appear)
	w.OnDisappear(f.disappear)
	for i, layout := range s.Schema().Events {
		s.Listen(i, func(target tickwire.Entity, value unsafe.Pointer, stage tickwire.Stage, id uint64) {
			f.Numbers(event, float64(i), float64(f.serialOf(target)), float64(stage), float64(id))
			f.Value(layout, value, plain.Everything)
		})
	}
	for id := range 256 {
		if command := s.Command(uint8(id)); command != nil {
			command.OnReceive(s.client, func(from string, data []byte) {
				f.Numbers(commanded, float64(id))
				f.Text(from)
				f.Text(string(data))
			})
		}
	}
	s.client.OnRefusal(func(r *tickwire.Refusal) { f.settle(0, nil, nil, r) })
}

// describe gives the player, the room, and the types that later frames go by.
func (f *frame) describe() []byte {
	w, all := &f.newest, f.s.Schema()
	w.Reset()
	w.Text(f.s.client.PlayerID())
	w.Numbers(float64(f.s.client.Stats().Transport))
	w.Text(f.s.client.RoomID())
	w.Text(f.s.client.RoomCode())
	var results []*schema.Layout
	for _, call := range all.Calls {
		results = append(results, &schema.Layout{Name: call.Name, Type: call.Result.Type})
	}
	replies := slices.Clone(all.Replies)
	for i, request := range all.Requests {
		replies[i] = &schema.Layout{Name: request.Name, Type: replies[i].Type}
	}
	for _, list := range [...][]*schema.Layout{all.Components, all.Events, all.Tables, replies, results} {
		w.Numbers(float64(len(list)))
		for _, layout := range list {
			w.Text(layout.Name)
			w.Shape(layout.Type)
		}
	}
	return w.Bytes()
}

// alone returns one value, outside any frame.
func (f *frame) alone(layout *schema.Layout, value unsafe.Pointer) []byte {
	f.newest.Reset()
	f.newest.Numbers(1) // so that no answer is empty
	f.newest.Value(layout, value, plain.Everything)
	return f.newest.Bytes()
}

//go:noinline
func (f *frame) serialOf(e tickwire.Entity) int {
	if m := f.shown[e]; m != nil {
		return m.serial
	}
	return 0
}

func (f *frame) appear(e tickwire.Entity) {
	f.serial++
	m := &mirror{entity: e, serial: f.serial, values: make([][2][]byte, len(f.globals.values))}
	f.shown[e], f.order = m, append(f.order, m)
	f.Numbers(appeared, float64(m.serial))
	f.Text(e.String())
	f.Text(f.s.client.World().Kind(e))
}

func (f *frame) disappear(e tickwire.Entity, why tickwire.Departure) {
	m := f.shown[e]
	f.update(m) // this is the last chance to read it
	m.gone = true
	delete(f.shown, e)
	f.Numbers(disappeared, float64(m.serial), float64(why))
}

func (f *frame) update(m *mirror) {
	w, e := f.s.client.World(), m.entity
	flags := 0
	for i, set := range [...]bool{w.Owned(e), w.Friendly(e), f.s.Predicts(e)} {
		if set {
			flags |= owned << i
		}
	}
	if parent := f.serialOf(w.Parent(e)); m.serial != 0 && (parent != m.parent || flags != m.flags) {
		m.parent, m.flags = parent, flags
		f.Numbers(placed, float64(m.serial), float64(parent), float64(flags))
	}
	audiences := f.s.Audiences(e)
	f.s.Values(e, func(component int, newest, shown unsafe.Pointer) {
		last := &m.values[component]
		if newest == nil {
			if last[0] != nil {
				*last = [2][]byte{}
				f.Numbers(valued, float64(m.serial), float64(component), 3, 0)
			}
			return
		}
		layout := f.s.Schema().Components[component]
		encode := func(to *plain.Writer, value unsafe.Pointer) []byte {
			to.Reset()
			to.Numbers(1)
			to.Value(layout, value, audiences)
			return to.Bytes()
		}
		now := [2][]byte{encode(&f.newest, newest)}
		if now[1] = now[0]; shown != newest {
			now[1] = encode(&f.seen, shown)
		}
		for which := range now {
			if !bytes.Equal(now[which], last[which]) {
				last[which] = append(last[which][:0], now[which]...)
				f.Numbers(valued, float64(m.serial), float64(component), float64(1+which))
				f.Raw(now[which])
			}
		}
	})
}

// settle tells the outcome of a request or proposal.
func (f *frame) settle(serial int, layout *schema.Layout, reply unsafe.Pointer, err error) {
	if err != nil {
		f.Numbers(failed, float64(serial))
		f.failure(err)
		return
	}
	if f.Numbers(replied, float64(serial)); layout != nil {
		f.Value(layout, reply, plain.Everything)
	}
}

func (f *frame) failure(err error) {
	code, texts := explain(err)
	f.Numbers(float64(code))
	for _, text := range texts {
		f.Text(text)
	}
}

// end finishes the frame after a Poll, and returns it until the next begins.
func (f *frame) end(closed error) []byte {
	c := f.s.client
	f.update(&f.globals)
	kept := f.order[:0]
	for _, m := range f.order {
		if !m.gone {
			f.update(m)
			kept = append(kept, m)
		}
	}
	clear(f.order[len(kept):])
	f.order = kept
	status := 0.0
	if f.s.closed = closed != nil; f.s.closed {
		status = 2
	} else if c.Resuming() {
		status = 1
	}
	if f.resuming && status == 0 {
		f.Numbers(entered)
		f.Text(c.RoomID())
		f.Text(c.RoomCode())
	}
	f.resuming = status == 1
	clock, stats := c.Clock(), c.Stats()
	milliseconds := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	f.Numbers(ended, status, float64(f.serialOf(c.Controlled())), float64(stats.Transport),
		float64(clock.TickRate), clock.Server, clock.Predicted, clock.Interpolated,
		milliseconds(stats.RTT), milliseconds(stats.Jitter), stats.Loss, float64(stats.BytesIn), float64(stats.BytesOut),
		float64(stats.Tick), float64(stats.Updates), float64(stats.Corrections))
	if closed != nil {
		f.failure(closed)
	}
	defer f.Reset()
	return f.Bytes()
}
