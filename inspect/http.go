package inspect

import (
	"crypto/sha256"
	"crypto/subtle"
	"embed"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/tickwire/tickwire/web"
)

//go:embed page
var embedded embed.FS

const (
	// transferTime replaces the server's deadlines, which suit small requests.
	transferTime = 5 * time.Minute
	policy       = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)

type roomRoutes map[string]func(*room, *http.Request) (any, error)

// roomRoutes are below /inspect/api/rooms/{room}/.
func (i *Inspector) roomRoutes() roomRoutes {
	return roomRoutes{
		"GET catalog":                                (*room).catalog,
		"GET status":                                 (*room).status,
		"GET map":                                    (*room).chart,
		"GET list":                                   (*room).list,
		"GET constants/{table}":                      (*room).constants,
		"GET sight":                                  (*room).sight,
		"GET meter":                                  (*room).meter,
		"POST entities":                              (*room).create,
		"GET entities/{entity}":                      (*room).detail,
		"DELETE entities/{entity}":                   (*room).despawn,
		"POST entities/{entity}/place":               (*room).move,
		"POST entities/{entity}/traits/{trait}":      (*room).setTrait,
		"POST entities/{entity}/methods/{method}":    (*room).call,
		"PUT entities/{entity}/components/{type}":    (*room).addComponent,
		"PATCH entities/{entity}/components/{type}":  (*room).setField,
		"DELETE entities/{entity}/components/{type}": (*room).removeComponent,
		"POST console":                               i.runConsole,
		"GET scene":                                  (*room).downloadScene,
		"POST scene":                                 i.saveScene,
		"POST recording":                             i.record,
		"DELETE recording":                           (*room).endRecording,
		"POST replays":                               i.openRecording,
		"POST seek":                                  (*room).seek,
		"DELETE replay":                              i.closeReplay,
	}
}

func (i *Inspector) handler() http.Handler {
	api := http.NewServeMux()
	for pattern, serve := range map[string]endpoint{
		"GET /rooms":             i.listRooms,
		"GET /recordings":        i.listRecordings,
		"GET /recordings/{name}": i.downloadRecording,
		"/":                      func(*http.Request) (any, error) { return nil, missing("the inspector has no such route") },
	} {
		api.Handle(pattern, serve)
	}
	for pattern, serve := range i.roomRoutes() {
		api.Handle(strings.Replace(pattern, " ", " /rooms/{room}/", 1), endpoint(func(r *http.Request) (any, error) {
			found, err := i.room(r.PathValue("room"))
			if err != nil {
				return nil, err
			}
			return serve(found, r)
		}))
	}
	site := sync.OnceValue(func() *web.Site {
		files, _ := fs.Sub(embedded, "page") // the name is valid
		return web.New(web.Options{Files: files, Log: io.Discard})
	})

	routes := http.NewServeMux()
	routes.Handle("/inspect/api/", i.guard(http.StripPrefix("/inspect/api", api)))
	routes.Handle("/inspect/", http.StripPrefix("/inspect", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { site().ServeHTTP(w, r) })))
	routes.HandleFunc("/inspect", func(w http.ResponseWriter, r *http.Request) {
		// The address is relative, for a proxy that has stripped a prefix.
		w.Header().Set("Location", (&url.URL{Path: "inspect/", RawQuery: r.URL.RawQuery}).String())
		w.WriteHeader(http.StatusFound)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
			"Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		if i.ctx.Err() != nil {
			refuse(w, http.StatusServiceUnavailable, "the inspector is closed")
			return
		}
		routes.ServeHTTP(w, r)
	})
}

func (i *Inspector) guard(next http.Handler) http.Handler {
	wanted := sha256.Sum256([]byte(i.server.AdminToken()))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		switch shown := sha256.Sum256([]byte(token)); {
		case isForeign(r):
			refuse(w, http.StatusForbidden, "pages from another origin may not use the inspector")
		case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(shown[:], wanted[:]) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "this needs the admin token, as Authorization: Bearer TOKEN")
		default:
			// These fail only once the client has gone.
			control, deadline := http.NewResponseController(w), time.Now().Add(transferTime)
			_, _ = control.SetReadDeadline(deadline), control.SetWriteDeadline(deadline)
			next.ServeHTTP(w, r)
		}
	})
}

// isForeign believes a browser that says where a request is from, since a proxy may have changed Host.
func isForeign(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site != "same-origin" && site != "none"
	}
	origin := r.Header.Get("Origin")
	page, err := url.Parse(origin)
	proxied, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ",")
	return origin != "" && (err != nil || page.Host == "" || !strings.EqualFold(page.Host, r.Host) && !strings.EqualFold(page.Host, proxied))
}
