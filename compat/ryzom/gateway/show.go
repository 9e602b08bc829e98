package gateway

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/ryzom"
	"github.com/tickwire/tickwire/compat/ryzom/internal/slots"
)

// surveyEvery is the most ticks between looks at all of a scope. In a crowd a packet has room for
// a tenth of it, so the ticks between look only at those whose turn to be sent is near.
const surveyEvery = 10

var refresher = slots.Refresher.(interface {
	Upcoming(p *ryzom.Peer, ids []uint64) (_ []uint64, crowded bool)
	Refresh(p *ryzom.Peer, own *ryzom.Entity, some []ryzom.Entity, gone []uint64)
})

// show reports whether the player has an entity. Without one, slot 0 stays as it was.
func (s *Seat) show(tick uint32) (embodied bool) {
	g, controlled, formerly := s.gateway, s.Client.Controlled(), s.own.ID
	g.looks = g.looks[:0]
	if s.Client.World().Alive(controlled) && s.describe(controlled) {
		g.looks[0].ID = s.id(controlled)
		s.own, embodied, g.looks = g.looks[0], true, g.looks[:0]
	}
	crowded := false
	if (tick+s.turn)%surveyEvery != 0 && s.own.ID == formerly {
		g.ids, crowded = refresher.Upcoming(s.Peer, g.ids[:0])
	}
	if crowded {
		s.refresh(g.ids)
	} else {
		s.survey(controlled)
	}
	s.gone = s.gone[:0]
	s.wishing = s.wishing && (embodied || s.own.ID == 0) // one from before the first body may wait for it
	return embodied
}

func (s *Seat) survey(controlled tickwire.Entity) {
	g := s.gateway
	for e := range s.Client.World().Entities() {
		if e != controlled && s.describe(e) {
			g.looks[len(g.looks)-1].ID = s.id(e)
		}
	}
	if s.lastID != 0 {
		s.Peer.Show(s.own, g.looks)
	}
}

func (s *Seat) refresh(ids []uint64) {
	g := s.gateway
	for _, id := range ids {
		if e, ok := s.entities[id]; ok && s.describe(e) {
			g.looks[len(g.looks)-1].ID = id
		} else {
			s.gone = append(s.gone, id)
		}
	}
	refresher.Refresh(s.Peer, &s.own, g.looks, s.gone)
}

// describe adds an entity to the gateway's looks, unless it is hidden.
func (s *Seat) describe(e tickwire.Entity) (shown bool) {
	g, last := s.gateway, len(s.gateway.looks)
	g.looks = append(g.looks, ryzom.Entity{})
	if shown = g.adapter.Describe(s, e, &g.looks[last]); !shown {
		g.looks = g.looks[:last]
	}
	return shown
}

func (s *Seat) id(e tickwire.Entity) uint64 {
	id, ok := s.ids[e]
	if !ok {
		s.lastID++
		id, s.ids[e], s.entities[s.lastID] = s.lastID, s.lastID, e
	}
	return id
}
