package tickwire

import "github.com/tickwire/tickwire/internal/state"

// Correction is the first thing that a client was found to have predicted wrongly.
type Correction struct {
	Tick int64
	// Entity is none for a world-wide value.
	Entity Entity
	// Field is a path such as "Body.Pos.X", or the name of a component that only one
	// side has. It is empty if only one side has the entity.
	Field string
}

// OnCorrection adds a function that a client's Poll calls once it has replayed
// for a correction. It is how to find out why there are many: usually a step
// reads what the client lacks, or only the server moves what should be [Unpredicted].
func (c *Client) OnCorrection(corrected func(Correction)) {
	c.handlers.corrected = append(c.handlers.corrected, corrected)
}

// difference is a Correction before its field is known.
type difference struct {
	tick   state.Tick
	entity Entity
	column predictedColumn
}

// report runs before the rollback, while the wrong value can still be read.
func (p *predictor) report() {
	w, c := p.world, p.world.client
	if p.corrections.Add(1); len(c.handlers.corrected) == 0 {
		return
	}
	if c.correction = (Correction{Tick: p.wrong.tick, Entity: p.wrong.entity}); p.wrong.column != nil {
		c.correction.Field = p.wrong.column.differing(w, p.memberOf(w.lookup(p.wrong.entity)))
	}
}

func (c *Client) tellCorrection() {
	if last := c.correction; last.Tick != 0 {
		c.correction = Correction{}
		if last.Entity == vacant {
			last.Entity = Entity{} // a world-wide value
		}
		for _, corrected := range c.handlers.corrected {
			corrected(last)
		}
	}
}
