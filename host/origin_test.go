package host_test

import (
	"crypto/tls"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/quic-go/webtransport-go"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

type response struct {
	status int
	header http.Header
}

type reply struct {
	Ticket, Error, UDP string
	WebTransport       struct {
		URL    string
		Hashes []string
	}
}

func request(t *testing.T, method, url string, header http.Header) (got response, body reply) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	check(t, err)
	if r.Close = true; header != nil {
		r.Header, r.Host = header, header.Get("Host")
	}
	answer, err := http.DefaultClient.Do(r)
	check(t, err)
	defer func() { _ = answer.Body.Close() }()
	if answer.StatusCode != http.StatusSwitchingProtocols {
		_ = json.NewDecoder(answer.Body).Decode(&body) // not every answer is JSON
	}
	return response{answer.StatusCode, answer.Header}, body
}

func (s *served) webTransportStatus(origin string) int {
	_, offer := request(s.t, http.MethodGet, s.URL()+"transports", nil)
	transport := webtransport.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}} //nolint:gosec // it is our own
	defer func() { _ = transport.Close() }()
	answer, session, err := transport.Dial(s.t.Context(), offer.WebTransport.URL, http.Header{"Origin": {origin}}) //nolint:bodyclose // the body is the session
	if answer == nil {
		s.t.Fatal(err)
	}
	if err == nil {
		check(s.t, session.CloseWithError(0, ""))
	}
	return answer.StatusCode
}

func TestOriginsAreChecked(t *testing.T) {
	t.Parallel()
	s := serve(t, host.Options{Origins: []string{"https://Games.example:443/", "https://*.cdn.example"}})
	for origin, allowed := range map[string]bool{
		"http://" + s.Addr(): true, "https://games.example": true, "https://eu.cdn.example": true,
		"http://games.example": false, "https://games.example:8443": false, "https://games.example.evil.example": false,
		"https://evilcdn.example": false, "https://cdn.example": false, "null": false, "%": false,
	} {
		header := http.Header{"Origin": {origin}}
		joined, ticket := request(t, http.MethodPost, s.URL()+"join", header)
		_, offer := request(t, http.MethodGet, s.URL()+"transports", header)
		socket, _ := request(t, http.MethodGet, s.URL()+"play", http.Header{
			"Origin": {origin}, "Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Version": {"13"},
			"Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="}, "Sec-Websocket-Protocol": {"tickwire.1"},
		})
		got := [...]bool{ticket.Ticket != "", offer.UDP != "", socket.status != http.StatusForbidden, s.webTransportStatus(origin) != http.StatusForbidden}
		if got != [...]bool{allowed, allowed, allowed, allowed} || !allowed && !strings.Contains(ticket.Error, "Origins") {
			t.Errorf("%s got a ticket, an offer, a WebSocket and WebTransport: %v; %s", origin, got, ticket.Error)
		}
		if joined.header.Get("Access-Control-Allow-Origin") != origin {
			t.Errorf("a page from %s could not read the answer", origin)
		}
	}
	preflight, _ := request(t, http.MethodOptions, s.URL()+"join", http.Header{"Origin": {"https://games.example"}})
	if preflight.status != http.StatusNoContent || preflight.header.Get("Access-Control-Allow-Headers") != "Authorization" {
		t.Errorf("the preflight got %+v", preflight)
	}
	if _, got := request(t, http.MethodPost, serve(t, host.Options{Origins: []string{"*"}}).URL()+"join", http.Header{"Origin": {"null"}}); got.Ticket == "" {
		t.Errorf("with * got %+v", got)
	}
}

func TestTransportsAreOfferedWhereTheClientCanReachThem(t *testing.T) {
	t.Parallel()
	s, behindNAT := serve(t, host.Options{}), serve(t, host.Options{PublicAddr: "play.example:4000"})
	port := strings.TrimPrefix(s.Addr(), "127.0.0.1")
	for _, test := range []struct {
		server *served
		header http.Header
		want   string
	}{
		{s, http.Header{"Host": {"localhost" + port}}, s.Addr()},
		{s, http.Header{"Host": {"game.example"}}, "game.example" + port},
		{s, http.Header{"X-Forwarded-Host": {"game.example:8443, inner"}, "Origin": {"https://game.example:8443"}}, "game.example" + port},
		{behindNAT, nil, "play.example:4000"},
	} {
		if _, offer := request(t, http.MethodGet, test.server.URL()+"transports", test.header); offer.UDP != test.want || len(offer.WebTransport.Hashes) != 1 {
			t.Errorf("for %v got %+v, want %s", test.header, offer, test.want)
		}
	}
	if _, offer := request(t, http.MethodGet, behindNAT.URL()+"transports", nil); offer.WebTransport.URL != "https://play.example:4001/play" {
		t.Errorf("got %+v", offer)
	}
}

func TestBadWebOptionsAreNamed(t *testing.T) {
	t.Parallel()
	for want, options := range map[string]host.Options{
		`"example.com" is no origin`:           {Origins: []string{"example.com"}},
		`"https://a.example/x" is no origin`:   {Origins: []string{"https://a.example/x"}},
		`"https://*evil.example" is no origin`: {Origins: []string{"https://*evil.example"}},
		"PublicAddr":                           {PublicAddr: "example.com"},
		"both CertFile and KeyFile":            {CertFile: "cert.pem"},
		"missing.pem":                          {CertFile: "missing.pem", KeyFile: "missing.pem"},
		"load the certificate host.go":         {CertFile: "host.go", KeyFile: "key.go"},
	} {
		options.Addr = "127.0.0.1:0"
		_, err := host.Listen(newTable(tickwire.Config{}).Game, options)
		wantError(t, err, want)
	}
}
