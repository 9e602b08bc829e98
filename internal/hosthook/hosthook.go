// Package hosthook opens package host to the inspector, the demo and the
// benchmarks, without adding to what it promises to games.
package hosthook

import (
	"net/http"
	"time"
)

// Package host sets these.
var (
	// Handle adds a route to a *host.Server, as [http.ServeMux.Handle] does. It comes before Options.Handler.
	Handle func(server any, pattern string, handler http.Handler)
	// OnTick has the room of a *host.RoomOptions say how long after it was due each tick had been sent, on
	// the tick's goroutine. Only for the main room and places does it hold after the room has been resumed.
	OnTick func(room any, report func(took time.Duration))
)

// Timed returns a host.RoomOptions that has been given to [OnTick].
func Timed[RoomOptions any](room RoomOptions, report func(took time.Duration)) RoomOptions {
	OnTick(&room, report)
	return room
}
