package host

import (
	"crypto/tls"
	"encoding/json"
	"log"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/carrier/ws"
	"github.com/tickwire/tickwire/internal/quiet"
	"github.com/tickwire/tickwire/internal/secure"
)

// These keep idle and slow connections from using up the process.
const (
	httpTimeout   = 10 * time.Second
	maxHTTPHeader = 16 << 10
)

func (s *Server) newHTTPServer(rest http.Handler, secured bool) *http.Server {
	routes := http.NewServeMux()
	s.routes = routes
	s.share(routes, http.MethodPost, "/join", s.serveJoin)
	s.share(routes, http.MethodGet, "/transports", s.serveTransports)
	s.share(routes, http.MethodGet, "/"+carrier.Route, s.serveWebSocket)
	s.share(routes, http.MethodPost, "/rejoin", s.serveRejoin)
	s.share(routes, http.MethodGet, "/rooms", s.serveRooms)
	s.addOperations(routes)
	if rest != nil {
		routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
			// A download may be slow. The lobby bounds how many are.
			_ = http.NewResponseController(w).SetWriteDeadline(time.Time{}) // it fails only once the client has gone
			rest.ServeHTTP(w, r)
		})
	}
	server := &http.Server{
		Handler: routes, MaxHeaderBytes: maxHTTPHeader, ConnContext: withVisitor, ErrorLog: log.New(httpLog{s.log}, "", 0),
		ReadTimeout: httpTimeout, WriteTimeout: httpTimeout, IdleTimeout: httpTimeout,
		// A WebSocket needs its connection to itself.
		Protocols: new(http.Protocols),
	}
	if server.Protocols.SetHTTP1(true); secured {
		server.TLSConfig = &tls.Config{GetCertificate: s.certificates.get, MinVersion: tls.VersionTLS12}
	}
	return server
}

// httpLog leaves out what any stranger can cause.
type httpLog struct{ log *quiet.Log }

func (l httpLog) Write(line []byte) (int, error) {
	if !strings.HasPrefix(string(line), "http: TLS handshake error") {
		l.log.Warn("the HTTP server has a problem", "error", strings.TrimSpace(string(line)))
	}
	return len(line), nil
}

// share adds a route that pages of the allowed origins may use.
func (s *Server) share(routes *http.ServeMux, method, path string, serve http.HandlerFunc) {
	guarded := func(w http.ResponseWriter, r *http.Request) {
		origin, header := r.Header.Get("Origin"), w.Header()
		// Any page may read that it was refused, or its author would see only that the fetch failed.
		if header.Set("Vary", "Origin"); origin != "" {
			header.Set("Access-Control-Allow-Origin", origin)
		}
		switch {
		case r.Method == http.MethodOptions:
			header.Set("Access-Control-Allow-Headers", "Authorization")
			header.Set("Access-Control-Max-Age", "600")
			w.WriteHeader(http.StatusNoContent)
		case !s.allowHTTP(r):
			refuse(w, http.StatusForbidden, tickwire.Refused, "pages from "+origin+" may not connect; add it to the server's Origins")
		default:
			serve(w, r)
		}
	}
	routes.HandleFunc(method+" "+path, guarded)
	routes.HandleFunc(http.MethodOptions+" "+path, guarded)
}

// reply is the JSON of the routes that lead to a connection.
type reply struct {
	Version      int                `json:"version"`
	Ticket       string             `json:"ticket,omitempty"`
	Room         string             `json:"room,omitempty"`
	Code         string             `json:"code,omitempty"`
	Server       string             `json:"server,omitempty"`
	Others       []string           `json:"others,omitempty"`
	Error        string             `json:"error,omitempty"`
	Reason       tickwire.Reason    `json:"reason,omitempty"`
	UDP          string             `json:"udp,omitempty"`
	WebTransport *webTransportReply `json:"webtransport,omitempty"`
}

type webTransportReply struct {
	URL    string   `json:"url"`
	Hashes []string `json:"hashes,omitempty"`
}

func answer(w http.ResponseWriter, status int, r reply) {
	r.Version = secure.Version
	writeJSON(w, status, r)
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client has gone
}

func refuse(w http.ResponseWriter, status int, reason tickwire.Reason, why string) {
	answer(w, status, reply{Error: why, Reason: reason})
}

func (s *Server) serveRooms(w http.ResponseWriter, r *http.Request) {
	game := r.URL.Query().Get("game")
	writeJSON(w, http.StatusOK, slices.DeleteFunc(s.Rooms(), func(room RoomInfo) bool { return room.Private || game != "" && room.Game != game }))
}

func (s *Server) serveTransports(w http.ResponseWriter, r *http.Request) {
	name, port := s.publicName, s.publicPort
	if name == "" {
		// A browser may take localhost to be ::1 for QUIC, and try no other. But a real certificate is for the name.
		if name = hostName(publicHost(r)); name == "" || isLoopback(name) && r.TLS == nil {
			local := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
			if name == "" || local.IP.IsLoopback() {
				name = local.IP.String()
			}
		}
	}
	offer := reply{UDP: net.JoinHostPort(name, strconv.Itoa(port))}
	if s.quic != nil {
		offer.WebTransport = &webTransportReply{
			URL: "https://" + net.JoinHostPort(name, strconv.Itoa(port+1)) + "/" + carrier.Route, Hashes: s.certificates.hashes(),
		}
	}
	answer(w, http.StatusOK, offer)
}

func (s *Server) serveWebSocket(w http.ResponseWriter, r *http.Request) {
	v := r.Context().Value(visitorKey{}).(*visitor)
	if conn, err := ws.Accept(w, r, &v.Conn); err == nil {
		// The request's own goroutine has a deep stack and buffers, which a long connection would keep.
		go s.hub.Serve(conn, s.conditions, v.admit)
	}
}
