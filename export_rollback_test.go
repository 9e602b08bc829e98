package tickwire

import "testing"

// These let a benchmark correct a client again and again, with no network in between.

// RunAhead takes the prediction to exactly so many ticks beyond the confirmed one.
func (c *Client) RunAhead(tb testing.TB, ticks int64) {
	p := &c.predictor
	if p.run(p.settled + ticks); p.tick != p.settled+ticks {
		tb.Fatalf("the client is %d ticks ahead", p.tick-p.settled)
	}
}

// Truth returns what the server is taken to have said of a predicted entity.
func (s *Store[T]) Truth(c *Client, e Entity) *T {
	column := s.base.in(c.world)
	return (*T)(column.at(column.truthRow(c.world.find(e))))
}

// Reconcile acts as if the truth had just come.
func (c *Client) Reconcile() {
	p := &c.predictor
	for i := range p.members {
		p.members[i].checked = 0
	}
	p.news = true
	p.run(p.tick)
}
