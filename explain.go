package tickwire

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/schema"
)

// Sees reports whether an entity is in the player's scope, as of the last tick.
func (p *Player) Sees(e Entity) bool {
	c := cmp.Or(p.speaker, p.conn)
	return c != nil && c.sees(e)
}

// Explain says in plain words why the player has or lacks an entity, and so the
// events for its viewers, and which of its fields are kept from them. It is for
// people: the wording may change.
func (p *Player) Explain(e Entity) string {
	w := p.server.world
	index := w.find(e)
	switch {
	case index == 0:
		return "the entity is not alive"
	case p.server.replay != nil:
		return "a replay does not work out scope"
	case p.conn == nil || !p.conn.playing():
		return "the player is not connected"
	}
	slot, held := p.conn.sender.Slot(index)
	if !held {
		if why, _ := p.excludes(index); why != "" {
			return "out of scope: " + why
		}
		return "about to enter scope, or waiting for room in it"
	}
	text := "in scope"
	switch confirmed, waiting := p.conn.sender.Status(slot); {
	case waiting:
		text += ", but its update is waiting for budget"
	case confirmed == 0:
		text += ", but its creation is not yet acknowledged"
	default:
		text += fmt.Sprintf(", and confirmed %d ticks ago", p.server.tick.Number-confirmed)
	}
	return strings.Join(append([]string{text}, p.hiddenFields(index)...), "; ")
}

// excludes works out from the rules alone why an entity does not enter the
// player's scope. Within the margin it may still stay there.
func (p *Player) excludes(index int32) (why string, inMargin bool) {
	w, filter := p.server.world, p.server.game.filter
	for at := index; at != 0; at = w.leader(at) {
		switch r := &w.records[at]; {
		case r.owner == p:
		case r.visibility == OwnerOnly:
			return fmt.Sprintf("entity %v is OwnerOnly", w.ids[at]), false
		case filter != nil && !filter(p, w.ids[at]):
			return fmt.Sprintf("the game's Filter hides entity %v", w.ids[at]), false
		}
	}
	root := w.rootOf(index)
	r := &w.records[root]
	at, placed := w.position(root)
	switch distance := at.Dist(p.eye) - float32(r.radius); {
	case r.owner == p || r.visibility == Always || !placed && r.zone == 0:
	case r.zone != p.zone:
		return fmt.Sprintf("it is in zone %d, and the player's viewpoint in zone %d", r.zone, p.zone), false
	case !placed || p.radius == 0:
	case !p.sighted:
		return "the player has no viewpoint; call Control, LookFrom or LookAt", false
	case !(distance <= p.radius):
		return fmt.Sprintf("it is %.4g away, and the view radius is %.4g", distance, p.radius),
			distance <= p.radius+p.conn.viewer.Margin
	}
	return "", false
}

func (p *Player) hiddenFields(index int32) (notes []string) {
	s := p.server
	view := s.world.viewFor(index, p)
	for _, a := range s.store.Entities[index].Attached {
		layout := s.game.schema.Components[a.Component]
		if p.findOverride(index, a.Component) >= 0 {
			notes = append(notes, layout.Name+" is replaced by the player's own version")
		}
		for _, part := range layout.Parts {
			if part.Audience != schema.Everyone && !view.Sees(part.Audience) && part != layout.Revision {
				notes = append(notes, fmt.Sprintf("to=%v hides %s", part.Audience, strings.ReplaceAll(part.Name(), " or ", ", ")))
			}
		}
	}
	return notes
}
