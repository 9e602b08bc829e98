package host

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"io"
	"net/http"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"strings"
	"time"
)

// maxProfile bounds how long one request may profile.
const maxProfile = 5 * time.Minute

func (s *Server) addOperations(routes *http.ServeMux) {
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if s.isDraining() {
			http.Error(w, "draining", http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	})
	routes.Handle("GET /metrics", s.forAdmin(s.metrics()))
	routes.Handle("GET /debug/pprof/{name...}", s.forAdmin(http.HandlerFunc(serveProfile)))
}

func (s *Server) forAdmin(next http.Handler) http.Handler {
	wanted := sha256.Sum256([]byte(s.adminToken))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if shown := sha256.Sum256([]byte(token)); !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(shown[:], wanted[:]) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "this needs the admin token, as Authorization: Bearer TOKEN", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// serveProfile stands in for net/http/pprof, whose import would put the profiles,
// with no token, on the default mux of every program that hosts a game.
func serveProfile(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch name := r.PathValue("name"); {
	case name == "profile":
		record(w, r, 30, pprof.StartCPUProfile, pprof.StopCPUProfile)
	case name == "trace":
		record(w, r, 1, trace.Start, trace.Stop)
	case pprof.Lookup(name) != nil:
		debug, _ := strconv.Atoi(r.FormValue("debug"))
		_ = pprof.Lookup(name).WriteTo(w, debug) // the client has gone
	default:
		if name != "" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, "profile\ntrace\n")
		for _, p := range pprof.Profiles() {
			_, _ = io.WriteString(w, p.Name()+"\n")
		}
	}
}

func record(w http.ResponseWriter, r *http.Request, seconds int, start func(io.Writer) error, stop func()) {
	seconds, err := strconv.Atoi(cmp.Or(r.FormValue("seconds"), strconv.Itoa(seconds)))
	if err != nil || seconds < 1 || seconds > int(maxProfile/time.Second) {
		http.Error(w, "seconds must be from 1 to 300", http.StatusBadRequest)
		return
	}
	length, control := time.Duration(seconds)*time.Second, http.NewResponseController(w)
	// These fail only once the client has gone.
	_, _ = control.SetReadDeadline(time.Time{}), control.SetWriteDeadline(time.Now().Add(length+httpTimeout))
	w.Header().Set("Content-Type", "application/octet-stream")
	if err := start(w); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	defer stop()
	pause(r.Context(), length)
}
