package host

import (
	"net/http"
	"time"

	"github.com/tickwire/tickwire/internal/hosthook"
)

func init() {
	hosthook.Handle = func(server any, pattern string, handler http.Handler) {
		server.(*Server).routes.Handle(pattern, handler)
	}
	hosthook.OnTick = func(room any, report func(time.Duration)) { room.(*RoomOptions).onTick = report }
}
