package host_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/mesh/meshtest"
)

func creating(options host.RoomOptions) host.Options {
	return host.Options{Hosting: host.Hosting{NoMain: true, Created: &options}}
}

func call(t *testing.T, method, url, token, body string) (status int, answer string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	check(t, err)
	if r.Close = true; token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(r)
	check(t, err)
	text, err := io.ReadAll(response.Body)
	check(t, errors.Join(err, response.Body.Close()))
	return response.StatusCode, string(text)
}

func (n *node) listed() (rooms []host.RoomInfo) {
	_, text := call(n.t, http.MethodGet, n.URL()+"rooms", "", "")
	check(n.t, json.Unmarshal([]byte(text), &rooms))
	return rooms
}

func TestRoomsAreJoinedByIDCodeAndProperties(t *testing.T) {
	t.Parallel()
	n := newRealm(tickwire.Config{}).serve(t, creating(host.RoomOptions{Capacity: 3}))
	if _, text := call(t, http.MethodGet, n.URL()+"rooms", "", ""); text != "[]\n" {
		t.Errorf("no rooms are listed as %q", text)
	}
	ctf, duel := map[string]string{"mode": "<b>ctf"}, map[string]string{"mode": "duel"}
	first, other := n.dial(tickwire.DialOptions{Properties: ctf}), n.dial(tickwire.DialOptions{Properties: duel})
	secret := n.dial(tickwire.DialOptions{Create: true, Private: true, Capacity: 2, Properties: ctf})
	typed := strings.ToLower(secret.RoomCode()[:4] + "-" + secret.RoomCode()[4:] + " ")
	for want, options := range map[*tickwire.Client]tickwire.DialOptions{first: {Properties: ctf}, other: {Room: other.RoomID()}, secret: {Code: typed}} {
		if got := n.dial(options).RoomID(); got != want.RoomID() {
			t.Errorf("%+v led to the room %s, want %s", options, got, want.RoomID())
		}
	}
	rooms := n.listed()
	if len(rooms) != 2 || len(n.Rooms()) != 3 || rooms[0].Players != 2 || rooms[0].Capacity != 3 || rooms[0].Game != "realm" || rooms[0].Node != n.Addr() {
		t.Errorf("the public rooms are %+v", rooms)
	}
	n.refuses(tickwire.DialOptions{Room: secret.RoomID()}, tickwire.Refused, "no such room")
	n.refuses(tickwire.DialOptions{Room: "nowhere"}, tickwire.Refused, "no such room")
	n.refuses(tickwire.DialOptions{Code: "22222222"}, tickwire.Refused, "no room has the code")
	n.refuses(tickwire.DialOptions{Code: secret.RoomCode()}, tickwire.Full, "all 2 seats")
	n.refuses(tickwire.DialOptions{Create: true, Capacity: 4}, tickwire.Refused, "at most 3")

	n.in(first.RoomID(), func(w *tickwire.World) { w.Room().SetProperty("mode", "over") })
	n.in(other.RoomID(), func(w *tickwire.World) { w.Room().Lock(true) })
	n.refuses(tickwire.DialOptions{Room: other.RoomID()}, tickwire.Full, "locked")
	if n.dial(tickwire.DialOptions{Properties: ctf}).RoomID() == first.RoomID() || n.dial(tickwire.DialOptions{Properties: duel}).RoomID() == other.RoomID() {
		t.Error("a player was matched into a room that has changed, or is locked")
	}
}

func TestBadJoinsAreRefusedByName(t *testing.T) {
	t.Parallel()
	n := newRealm(tickwire.Config{}).serve(t, host.Options{Hosting: host.Hosting{Admit: func(a host.Applicant) error {
		return map[bool]error{true: errors.New("no peeking")}[a.Spectator]
	}}})
	for query, want := range map[string]string{
		"create=1": "does not let players create", "create=yes": "create must be", "capacity=-1&create=1": "capacity must be",
		"room=a&code=22222222": "only one of", "private=1": "only with create", "code=abc": "has 8 letters", "p.a=%00": "printable",
		"p.mode=x": "no room of that sort", "spectate=1": "no peeking", "room=" + strings.Repeat("x", 9000): "no such room",
	} {
		if status, text := call(t, http.MethodPost, n.URL()+"join?"+query, "", ""); status < 400 || !strings.Contains(text, want) {
			t.Errorf("%.40s gave %d %s, want %q", query, status, text, want)
		}
	}
	n.refuses(tickwire.DialOptions{Token: "short"}, tickwire.Refused, "at least 16")
	for _, pass := range []string{"", "a.b", "." + strings.Repeat("A", 5000)} {
		if status, text := call(t, http.MethodPost, n.URL()+"rejoin", "", pass); status != http.StatusForbidden {
			t.Errorf("the pass %.10q gave %d %s", pass, status, text)
		}
	}
}

func TestOneAddressCannotTakeEverySeat(t *testing.T) {
	t.Parallel()
	n := newRealm(tickwire.Config{}).serve(t, host.Options{JoinRate: 1})
	for i, want := range []int{http.StatusOK, http.StatusTooManyRequests, http.StatusOK} {
		r, err := http.NewRequestWithContext(t.Context(), http.MethodPost, n.URL()+"join", nil)
		check(t, err)
		r.Header.Set("X-Forwarded-For", fmt.Sprint("192.0.2.", i/2))
		r.Close = true
		response, err := http.DefaultClient.Do(r)
		check(t, err)
		if check(t, response.Body.Close()); response.StatusCode != want {
			t.Errorf("request %d gave %d, want %d", i, response.StatusCode, want)
		}
	}
	if seats := n.Room("realm").Info().Players; seats != 2 {
		t.Errorf("%d seats are reserved", seats)
	}
}

func TestACrowdFillsRoomsExactly(t *testing.T) {
	t.Parallel()
	for name, lagging := range map[string]bool{"with a prompt directory": false, "with a lagging one": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, network := newRealm(tickwire.Config{}), meshtest.New()
			nodes := []*node{g.join(t, network, creating(host.RoomOptions{Capacity: 5})), g.join(t, network, creating(host.RoomOptions{Capacity: 5}))}
			// Until they know of each other, each makes rooms by itself.
			for i, n := range nodes {
				sign := fmt.Sprint("sign", i)
				n.open(host.RoomOptions{ID: sign, Private: true})
				eventually(t, "the nodes had met", func() bool { return nodes[1-i].lists(sign) })
				nodes[1-i].mesh.Lag(lagging)
			}
			var crowd sync.WaitGroup
			for i := range 40 {
				crowd.Go(func() {
					if status, text := call(t, http.MethodPost, nodes[i%2].URL()+"join", "", ""); status != http.StatusOK {
						t.Error(text)
					}
				})
			}
			crowd.Wait()
			nodes[0].mesh.Lag(false)
			on := map[string]int{}
			eventually(t, "all had a seat", func() bool {
				clear(on)
				for _, room := range nodes[0].listed() {
					on[room.Node] += room.Players
				}
				return on[nodes[0].Addr()]+on[nodes[1].Addr()] == 40
			})
			if rooms := nodes[0].listed(); len(rooms) != 8 || len(on) != 2 || lagging && on[nodes[0].Addr()] != 20 {
				t.Errorf("want eight full rooms, on both nodes, and got %+v", rooms)
			}
		})
	}
}

func TestSpectatorsWatchAndTakeNoSeat(t *testing.T) {
	t.Parallel()
	g := newRealm(tickwire.Config{ViewRadius: 5})
	n := g.serve(t, host.Options{Hosting: host.Hosting{Main: host.RoomOptions{Capacity: 1, Spectators: 1}}})
	watcher := n.dial(tickwire.DialOptions{Spectate: true})
	player := n.dial(tickwire.DialOptions{})
	n.refuses(tickwire.DialOptions{Spectate: true}, tickwire.Full, "spectators' seats")
	eventually(t, "the spectator saw the hero", func() bool {
		check(t, watcher.Poll())
		return g.heroes.Len(watcher.World()) == 1
	})
	if info := n.Room("realm").Info(); info.Players != 1 || info.Spectators != 1 || strings.Contains(g.diary.String(), watcher.PlayerID()) {
		t.Errorf("the room is %+v, after\n%s", info, &g.diary)
	}
	g.awaitHero(t, player, "realm")
}

func TestRoomsEnd(t *testing.T) {
	t.Parallel()
	g, kept, results := newRealm(tickwire.Config{}), store.Memory(), make(chan string, 1)
	options := creating(host.RoomOptions{Idle: 300 * time.Millisecond})
	options.Store, options.MaxRooms = kept, 2
	options.Hosting.OnResult = func(room host.RoomInfo, result any) { results <- fmt.Sprint(room.ID, result) }
	n := g.serve(t, options)
	winner, quitter := n.dial(tickwire.DialOptions{Create: true}), n.dial(tickwire.DialOptions{Create: true})
	if status, text := call(t, http.MethodPost, n.URL()+"join?create=1", "", ""); status != http.StatusServiceUnavailable || !strings.Contains(text, "no space") {
		t.Errorf("a room too many gave %d %s", status, text)
	}
	n.in(winner.RoomID(), func(w *tickwire.World) {
		w.Room().Report(" 3:1")
		w.Room().Close("well played")
	})
	wantDisconnect(t, awaitEnd(t, winner), tickwire.Ended, "well played")
	if got := <-results; got != winner.RoomID()+" 3:1" {
		t.Errorf("the result is %q", got)
	}
	quitter.Close()
	eventually(t, "both rooms had gone", func() bool { return n.Room(winner.RoomID()) == nil && n.Room(quitter.RoomID()) == nil })
	for _, folder := range []string{"saves/", "leases/"} {
		if keys, err := kept.List(t.Context(), folder); len(keys) > 0 || err != nil {
			t.Errorf("the store has %v, %v", keys, err)
		}
	}
	if stats := n.Stats(); stats.Rooms != 0 || stats.Ticks == 0 {
		t.Errorf("got %+v", stats)
	}
}

func TestVersionsAreMatched(t *testing.T) {
	t.Parallel()
	network, games := meshtest.New(), map[string]*realm{}
	var last *node
	for _, version := range []string{"1", "2"} {
		games[version] = newRealm(tickwire.Config{Version: version})
		options := creating(host.RoomOptions{})
		options.Node = "runs " + version
		last = games[version].join(t, network, options)
	}
	for version, g := range games {
		c, err := dial(t, g.Game, last.Addr(), tickwire.DialOptions{})
		check(t, err)
		g.diary.await(t, c.RoomID(), "joined")
		eventually(t, "the room was listed", func() bool { return last.lists(c.RoomID()) })
		if version == "1" {
			last.refuses(tickwire.DialOptions{Code: c.RoomCode()}, tickwire.Incompatible, `the client is version "2", and the server "1"`)
		}
	}
	_, err := dial(t, newRealm(tickwire.Config{Version: "0.9"}).Game, last.Addr(), tickwire.DialOptions{})
	wantDisconnect(t, err, tickwire.Incompatible, `"0.9", and the server "1" or "2"; update the game`)
}

func TestMailReachesOtherRoomsInOrder(t *testing.T) {
	t.Parallel()
	g, network := newRealm(tickwire.Config{}), meshtest.New()
	a, b := g.join(t, network, host.Options{}), g.join(t, network, host.Options{})
	a.open(host.RoomOptions{ID: "near"})
	b.open(host.RoomOptions{ID: "far"})
	eventually(t, "the far room was listed", func() bool { return a.lists("far") })
	var errs []error
	a.in("realm", func(w *tickwire.World) {
		errs = append(errs, g.shouts.Send(w, "far", Shout{1}), g.shouts.Send(w, "far", Shout{2}), g.shouts.Broadcast(w, Shout{3}), g.shouts.Send(w, "gone", Shout{}))
	})
	check(t, errors.Join(errs[:3]...))
	wantError(t, errs[3], `no room "gone"`)
	g.diary.await(t, "near heard realm 3")
	g.diary.await(t, "far heard realm 3")
	if got := strings.ReplaceAll(g.diary.String(), "near heard realm 3\n", ""); got != "far heard realm 1\nfar heard realm 2\nfar heard realm 3\n" {
		t.Errorf("the rooms heard\n%s", got)
	}
}

func TestOperationsNeedTheAdminToken(t *testing.T) {
	t.Parallel()
	n := newRealm(tickwire.Config{}).serve(t, host.Options{})
	n.dial(tickwire.DialOptions{})
	for path, want := range map[string]string{
		"metrics": "\ntickwire_clients 1\n", "debug/pprof/": "heap", "debug/pprof/goroutine?debug=1": "realtime.(*Room).run", "debug/pprof/profile?seconds=0": "from 1 to",
	} {
		for _, token := range []string{"", "guess"} {
			if status, _ := call(t, http.MethodGet, n.URL()+path, token, ""); status != http.StatusUnauthorized {
				t.Errorf("%s with the token %q gave %d", path, token, status)
			}
		}
		if _, text := call(t, http.MethodGet, n.URL()+path, n.AdminToken(), ""); !strings.Contains(text, want) {
			t.Errorf("%s lacks %q:\n%s", path, want, text)
		}
	}
}

func TestAdmitIsAskedAboutAPlayerInTheProcess(t *testing.T) {
	t.Parallel()
	s := serve(t, host.Options{Hosting: host.Hosting{Admit: func(a host.Applicant) error {
		return errors.New("no " + a.Player + " at the " + a.Room.ID)
	}}})
	_, err := s.Join(t.Context(), "host")
	wantDisconnect(t, err, tickwire.Refused, "no host at the table")
}
