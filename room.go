package tickwire

import (
	"maps"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
)

// Room is where a server's world runs. On a client its methods do nothing and return zero.
type Room struct{ world *World }

// Room returns the world's room.
func (w *World) Room() *Room { return &Room{w} }

// options returns those of the server, or on a client none.
func (r *Room) options() *driver.ServerOptions {
	if !r.world.IsServer() {
		return new(driver.ServerOptions)
	}
	return &r.world.server.options
}

// ID returns the name that no other room of the cluster has.
func (r *Room) ID() string { return r.options().Room }

// Code returns what players type to join the room, even if it is private.
func (r *Room) Code() string { return r.options().Code }

// Capacity returns the most players that the room takes.
func (r *Room) Capacity() int {
	if !r.world.IsServer() {
		return 0
	}
	return r.options().Seats.Capacity()
}

// Property returns one that the room was created with or given, or "".
// Where players create rooms, it is a player's text.
func (r *Room) Property(name string) string { return r.options().Properties[name] }

// SetProperty changes what the list of rooms shows and joins are matched by. An
// empty value removes the property.
func (r *Room) SetProperty(name, value string) {
	o := r.options()
	if !r.world.IsServer() || o.Properties[name] == value {
		return
	}
	// The host reads the last map on other goroutines.
	properties := map[string]string{}
	if maps.Copy(properties, o.Properties); value == "" {
		delete(properties, name)
	} else {
		properties[name] = value
	}
	if err := driver.CheckProperties(properties); err != nil {
		r.world.problem("property", "SetProperty had no effect: %w", err)
	} else if o.Properties = properties; o.Host != nil {
		o.Host.SetProperties(properties)
	}
}

// Lock keeps new players out, as during a match, or lets them in again.
// Spectators, and players who have a seat or a reservation, may still come.
func (r *Room) Lock(locked bool) {
	if r.world.IsServer() {
		r.options().Seats.Lock(locked)
	}
}

// Save has the world saved soon after this tick, if the room is one that is saved.
func (r *Room) Save() {
	if host := r.options().Host; host != nil {
		host.Save()
	}
}

// Report gives a match's result to the host's OnResult, on another goroutine. Do not change it afterwards.
func (r *Room) Report(result any) {
	if host := r.options().Host; host != nil {
		host.Report(result)
	}
}

// Close ends the room for good, and deletes its save. Players get this tick's
// reliable events but not its state, and leave as [Ended].
func (r *Room) Close(detail string) {
	if !r.world.IsServer() || r.world.server.closed != nil {
		return
	}
	s := r.world.server
	if s.Shutdown(s.now, driver.Farewell{Reason: uint8(Ended), Detail: detail}); s.options.Host != nil {
		s.options.Host.Closed()
	}
}

// Ban removes the player from every room, and keeps them out of the server's
// games for a time, or with zero for good. They are shown the reason.
func (p *Player) Ban(reason string, lasts time.Duration) {
	if p.dismiss(newDisconnect(Banned, reason)); p.server.options.Host != nil {
		p.server.options.Host.Ban(p.id, reason, lasts)
	}
}
