package host

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/secure"
)

const (
	// ticketLifetime covers a slow handshake.
	ticketLifetime = 30 * time.Second
	// These keep idle and slow connections from using up the process.
	maxHTTPConnections = 4096
	httpTimeout        = 10 * time.Second
	maxHTTPHeader      = 16 << 10
)

func newHTTPServer(desk *ticketDesk) *http.Server {
	routes := http.NewServeMux()
	routes.Handle("POST /join", desk)
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "ok\n")
	})
	return &http.Server{
		Handler: routes, MaxHeaderBytes: maxHTTPHeader,
		ReadTimeout: httpTimeout, WriteTimeout: httpTimeout, IdleTimeout: httpTimeout,
	}
}

// ticketDesk answers requests to join.
type ticketDesk struct {
	key          Key
	room         string
	authenticate func(*http.Request) (string, error)
}

type joinReply struct {
	Version int    `json:"version"`
	Ticket  string `json:"ticket,omitempty"`
	Error   string `json:"error,omitempty"`
}

func admitGuest(*http.Request) (string, error) {
	return "guest-" + strings.ToLower(rand.Text()[:13]), nil
}

func (d *ticketDesk) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status, reply := d.answer(r)
	reply.Version = secure.Version
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply) // the client has gone
}

func (d *ticketDesk) answer(r *http.Request) (int, joinReply) {
	if d.authenticate == nil {
		return http.StatusForbidden, joinReply{Error: "this server takes only tickets from the game's backend"}
	}
	player, err := d.authenticate(r)
	if err != nil {
		return http.StatusForbidden, joinReply{Error: err.Error()}
	}
	ticket, err := d.key.Ticket(player, d.room, ticketLifetime)
	if err != nil {
		return http.StatusInternalServerError, joinReply{Error: err.Error()}
	}
	return http.StatusOK, joinReply{Ticket: ticket}
}
