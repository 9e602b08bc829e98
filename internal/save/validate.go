package save

import (
	"fmt"
	"math"

	"github.com/tickwire/tickwire/internal/snapshot"
)

const (
	maxHandlePart = 1<<24 - 1
	// derivedBit marks the index of an entity that a predicted step spawned, which is not its slot.
	derivedBit = 1 << 23

	maxTick                      = 1 << 40
	maxPlayerID                  = 128
	maxVisibility, maxPrediction = 2, 3
	maxConstants                 = math.MaxUint16
)

// validate checks all of a world but its values.
func validate(w *snapshot.World) error {
	if w.Tick < 0 || w.Tick > maxTick {
		return fmt.Errorf("the tick %d is out of range", w.Tick)
	}
	for _, check := range []func(*snapshot.World) error{validatePlayers, validateEntities, validateColumns, validateTables} {
		if err := check(w); err != nil {
			return err
		}
	}
	return nil
}

func finite(numbers ...float32) bool {
	for _, n := range numbers {
		if !(math.Abs(float64(n)) <= math.MaxFloat32) {
			return false
		}
	}
	return true
}

func inRange(h snapshot.Handle) bool { return h.Index|h.Generation <= maxHandlePart }

func validatePlayers(w *snapshot.World) error {
	seen := map[string]bool{}
	for _, p := range w.Players {
		switch {
		case p.ID == "" || len(p.ID) > maxPlayerID:
			return fmt.Errorf("a player's id has %d bytes, and must have 1 to %d", len(p.ID), maxPlayerID)
		case seen[p.ID]:
			return fmt.Errorf("the player %q is there twice", p.ID)
		case !finite(p.Radius, p.Eye[0], p.Eye[1], p.Eye[2]):
			return fmt.Errorf("the view of the player %q is not finite", p.ID)
		case !inRange(p.Controlled) || !inRange(p.Viewpoint):
			return fmt.Errorf("the player %q has a handle that is out of range", p.ID)
		}
		seen[p.ID] = true
	}
	return nil
}

// places finds entities by their handles. A place counts from one.
type places struct {
	entities []snapshot.Entity
	bySlot   []int32
	// others has those whose handle does not tell their slot.
	others map[snapshot.Handle]int32
}

func (p *places) tellsSlot(h snapshot.Handle) bool {
	return len(p.bySlot) > 0 && h.Index&derivedBit == 0
}

func (p *places) find(h snapshot.Handle) int32 {
	if !p.tellsSlot(h) {
		return p.others[h]
	}
	if uint64(h.Index) < uint64(len(p.bySlot)) {
		if place := p.bySlot[h.Index]; place != 0 && p.entities[place-1].ID == h {
			return place
		}
	}
	return 0
}

func validateEntities(w *snapshot.World) error {
	if len(w.Generations) > maxHandlePart+1 {
		return fmt.Errorf("%d slots are too many", len(w.Generations))
	}
	for slot, generation := range w.Generations {
		if generation > maxHandlePart {
			return fmt.Errorf("the generation of slot %d is out of range", slot)
		}
	}
	p := places{w.Entities, make([]int32, len(w.Generations)), map[snapshot.Handle]int32{}}
	for i := range w.Entities {
		e := &w.Entities[i]
		if fault := p.fault(w, e); fault != "" {
			return entityError(e, fault)
		}
		if len(p.bySlot) > 0 {
			p.bySlot[e.Slot] = int32(i + 1)
		}
		if !p.tellsSlot(e.ID) {
			p.others[e.ID] = int32(i + 1)
		}
	}
	return p.validateTree()
}

func entityError(e *snapshot.Entity, fault string) error {
	return fmt.Errorf("the entity %d.%d %s", e.ID.Index, e.ID.Generation, fault)
}

func (p *places) fault(w *snapshot.World, e *snapshot.Entity) string {
	switch whole := len(p.bySlot) > 0; {
	case e.ID.Index == 0 || e.ID.Generation == 0 || !inRange(e.ID):
		return "has a handle that is out of range"
	case p.find(e.ID) != 0:
		return "is there twice"
	case !whole && e.Slot != 0, whole && (e.Slot < 1 || int(e.Slot) >= len(p.bySlot)):
		return "has a slot that is out of range"
	case whole && p.bySlot[e.Slot] != 0:
		return "shares its slot"
	case p.tellsSlot(e.ID) && e.ID != handle(uint32(e.Slot), w.Generations[e.Slot]):
		return "does not match its slot"
	case e.Owner < 0 || int(e.Owner) > len(w.Players):
		return "has an owner who is not there"
	case !finite(e.Radius, e.Priority):
		return "has a radius or priority that is not finite"
	case e.Visibility > maxVisibility || e.Prediction > maxPrediction:
		return "has an unknown visibility or prediction"
	}
	return ""
}

// validateTree takes away entities that nothing hangs from, until none is left or only cycles are.
func (p *places) validateTree() error {
	above, below := make([][2]int32, len(p.entities)+1), make([]int32, len(p.entities)+1)
	for i := range p.entities {
		e := &p.entities[i]
		for side, h := range [...]snapshot.Handle{e.Parent, e.Holder} {
			if isNone(h) {
				continue
			}
			place := p.find(h)
			if place == 0 {
				return entityError(e, "has a parent or holder that is not there")
			}
			above[i+1][side] = place
			below[place]++
		}
	}
	const taken = -1
	var loose []int32
	for start := range int32(len(below)) {
		if below[start] == 0 {
			loose = append(loose, start)
		}
		for len(loose) > 0 {
			place := loose[len(loose)-1]
			loose, below[place] = loose[:len(loose)-1], taken
			for _, next := range above[place] {
				if next == 0 {
					continue
				}
				if below[next]--; below[next] == 0 {
					loose = append(loose, next)
				}
			}
		}
	}
	for place, left := range below {
		if left != taken {
			return entityError(&p.entities[place-1], "is in or above a cycle of parents and holders")
		}
	}
	return nil
}

type columnKey struct {
	name   string
	viewer int32
}

func validateColumns(w *snapshot.World) error {
	seen := map[columnKey]bool{}
	lastIn := make([]int32, len(w.Entities)+1) // the last column with each row, from one
	for i, c := range w.Columns {
		key := columnKey{c.Name, c.Viewer}
		if c.Viewer < 0 || int(c.Viewer) > len(w.Players) {
			return fmt.Errorf("the column %q has a viewer who is not there", c.Name)
		}
		if seen[key] {
			return fmt.Errorf("the column %q is there twice", c.Name)
		}
		seen[key] = true
		for _, row := range c.Rows {
			if row < snapshot.Global || int(row) >= len(w.Entities) {
				return fmt.Errorf("the column %q has the row %d, which is out of range", c.Name, row)
			}
			if lastIn[row+1] == int32(i+1) {
				return fmt.Errorf("the column %q has the row %d twice", c.Name, row)
			}
			lastIn[row+1] = int32(i + 1)
		}
	}
	return nil
}

func validateTables(w *snapshot.World) error {
	seen := map[string]bool{}
	for _, t := range w.Tables {
		if seen[t.Name] {
			return fmt.Errorf("the table %q is there twice", t.Name)
		}
		seen[t.Name] = true
		if len(t.Names) > maxConstants {
			return fmt.Errorf("the table %q has %d constants, and may have %d", t.Name, len(t.Names), maxConstants)
		}
		names := make(map[string]bool, len(t.Names))
		for _, name := range t.Names {
			if name == "" {
				return fmt.Errorf("the table %q has a constant with no name", t.Name)
			}
			if names[name] {
				return fmt.Errorf("the table %q has the constant %q twice", t.Name, name)
			}
			names[name] = true
		}
	}
	return nil
}
