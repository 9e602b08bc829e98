package tickwire

import (
	"iter"
	"slices"
	"time"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/state"
)

// Player is someone in a world, on the server. A player outlives a connection:
// one who connects again takes over their entities and viewpoint.
type Player struct {
	server *server
	conn   *connection // nil once they have left
	// speaker is the connection whose message is being handled, which may have just been replaced.
	speaker *connection
	// admitted is set once the host has let them in, and joined while they are in the world.
	admitted, joined, spectator bool
	// heldUntil is when their seat is given up. It is set from a drop until they play again or leave.
	heldUntil time.Duration
	resumes   bucket
	// passes are the newest that they were sent, and the one before if they may lack that.
	passes [2]driver.Pass

	// played is the entity that their last input drove.
	controlled, played Entity

	viewpoint Entity
	// fixedView is set once the game has chosen the viewpoint.
	fixedView bool
	sighted   bool
	eye       geom.Vec3
	zone      Zone
	radius    float32

	team  Team
	owned []int32
	// overrides has, by entity, the components that this player alone is shown.
	overrides map[int32][]state.Attachment
	limits    []bucket // for each event and request that has a Limit
	id        string

	stay driver.Stay // nil without a host
	// records has a pointer or nil for each of the game's types.
	records        []any
	recordsChanged bool
	// These are set during a move.
	moveFailed  func(*Tick, error)
	destination string
}

// ID returns the name in the player's ticket.
func (p *Player) ID() string { return p.id }

// World returns the world that the player is in.
func (p *Player) World() *World { return p.server.world }

// Players yields the players in the order they joined. A client's world has none.
func (w *World) Players() iter.Seq[*Player] {
	if !w.IsServer() {
		return slices.Values([]*Player(nil))
	}
	return slices.Values(w.server.players)
}

// Player returns the player or spectator with an id, or nil.
func (w *World) Player(id string) *Player {
	if !w.IsServer() || w.server.seats[id] == nil || !w.server.seats[id].joined {
		return nil
	}
	return w.server.seats[id]
}

// Control gives the player an entity to own and to drive with their input.
// They see from it too, unless LookFrom or LookAt has been called.
func (p *Player) Control(e Entity) {
	if w := p.server.world; w.Owner(e) != p {
		w.Set(e, OwnedBy(p))
	}
	before := p.controlled
	if p.controlled = e; !p.fixedView {
		p.viewpoint = e
	}
	for _, changed := range [...]Entity{before, e} {
		if index := p.server.world.find(changed); index != 0 {
			p.server.review(index)
		}
	}
}

// Controlled returns the entity that the player drives, or none.
func (p *Player) Controlled() Entity {
	if w := p.server.world; w.records[w.find(p.controlled)].owner == p {
		return p.controlled
	}
	return Entity{}
}

// LookFrom has the player see from any entity, such as a camera or someone
// whom they spectate. If it goes, they see from where it last was. The zero
// Entity returns the view to what they control.
func (p *Player) LookFrom(e Entity) {
	if p.viewpoint, p.fixedView = e, e != (Entity{}); !p.fixedView {
		p.viewpoint = p.controlled
	}
}

// LookAt has the player see from a fixed point.
func (p *Player) LookAt(at geom.Vec3, zone Zone) {
	p.viewpoint, p.fixedView = Entity{}, true
	p.eye, p.zone, p.sighted = at, zone, true
}

// SetViewRadius replaces Config.ViewRadius for this player.
func (p *Player) SetViewRadius(radius float32) {
	if err := checkRange("a view radius", radius, 0, maxLength); err != nil {
		p.server.world.problem("view radius", "%w", err)
		return
	}
	p.radius = radius
}

func (p *Player) follow() {
	w := p.server.world
	if p.spectator && !p.fixedView && !w.Alive(p.viewpoint) {
		p.findSomeoneToWatch()
	}
	if index := w.find(p.viewpoint); index != 0 {
		p.eye, p.sighted = w.position(index)
		p.zone = w.records[w.rootOf(index)].zone
	}
}

// Kick closes the player's connection, after the reliable messages already
// sent. Nothing more of theirs is handled, and they leave in the next tick.
func (p *Player) Kick(detail string) { p.dismiss(newDisconnect(Kicked, detail)) }

func (p *Player) dismiss(why *Disconnect) {
	if c := p.conn; c != nil {
		if c.why != nil && c.why.Reason == TimedOut {
			c.why = nil // or they could resume
		}
		c.close(p.server.now, why)
	}
}

// Stats describes the player's connection.
func (p *Player) Stats() LinkStats {
	if p.conn == nil {
		return LinkStats{}
	}
	return p.conn.stats()
}
