package tickwire

import (
	"reflect"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// recordSeconds is how often changed records go to the store.
const recordSeconds = 5

// Records reaches one type of what a game keeps of each player between rooms.
type Records[T any] struct{ index int }

// Record declares a struct that each player has one of, whichever room they are
// in: a level, a purse, settings. It starts as zero, is read from the host's store
// before OnJoin, and is written back within five seconds of a change and after OnLeave.
// Its fields are stored as [Saved] ones are, and are not replicated.
//
// A player of a game that has records is in one of its rooms at a time: joining
// another has them leave the first, as [Replaced].
func Record[T any](g *Game) *Records[T] {
	r := new(Records[T])
	if hasServer {
		g.declare(func() error {
			r.index = len(g.records)
			return addStored(&g.records, reflect.TypeFor[T](), nil)
		})
	}
	return r
}

// Get returns a copy of a player's record.
func (r *Records[T]) Get(p *Player) T {
	return p.server.game.records[r.index].loose(r.of(p)).Values.([]T)[0]
}

// Edit returns a player's record for changing. Do not keep the pointer beyond the tick.
func (r *Records[T]) Edit(p *Player) *T {
	if !p.joined {
		p.server.world.problem("record", "the record of %q was edited after they had left, so the change is lost", p.id)
	}
	p.recordsChanged = true
	return r.of(p)
}

func (r *Records[T]) of(p *Player) *T {
	if p.records[r.index] == nil {
		p.records[r.index] = new(T)
	}
	return p.records[r.index].(*T)
}

func (s *server) keepRecords() {
	for i := 0; len(s.game.records) > 0 && i < len(s.everyone); i++ {
		s.everyone[i].keepRecords()
	}
}

func (p *Player) keepRecords() {
	if !p.recordsChanged || p.stay == nil {
		return
	}
	p.recordsChanged = false
	p.stay.Keep(p.copyRecords())
}

func (p *Player) copyRecords() *snapshot.World {
	kept := new(snapshot.World)
	for i, value := range p.records {
		if value != nil {
			kept.Columns = append(kept.Columns, p.server.game.records[i].loose(value))
		}
	}
	return kept
}
