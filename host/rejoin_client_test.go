package host_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/mesh"
	"github.com/tickwire/tickwire/internal/mesh/meshtest"
)

type (
	Hiker  struct{ Steps int32 }
	Stride struct{ Length uint8 }
)

// hike is a predicted game, and one client of it.
type hike struct {
	*tickwire.Game
	t       *testing.T
	hikers  *tickwire.Store[Hiker]
	strides *tickwire.Input[Stride]
	client  *tickwire.Client
	// systemTick is the last that the client's system ran in.
	systemTick int64
}

var quickToDrop = tickwire.Config{Version: "v2", Timeout: 2 * time.Second, Grace: patience}

// eachHike runs a test on both native transports.
func eachHike(t *testing.T, config tickwire.Config, test func(h *hike, options tickwire.DialOptions)) {
	t.Helper()
	t.Parallel()
	for _, transport := range []tickwire.Transport{tickwire.UDP, tickwire.WebSocket} {
		t.Run(transport.String(), func(t *testing.T) {
			t.Parallel()
			h := &hike{Game: tickwire.NewGame("hike", config), t: t}
			h.hikers = tickwire.Component[Hiker](h.Game)
			h.strides = tickwire.OnInput(h.Game, func(t *tickwire.Tick, e tickwire.Entity, in Stride) {
				h.hikers.Edit(t.World, e).Steps += int32(in.Length)
			})
			h.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
				p.Control(t.World.Spawn(h.hikers.With(Hiker{}), tickwire.OwnedBy(p)))
			})
			h.System(tickwire.OnClients, 0, func(t *tickwire.Tick) { h.systemTick = t.Number })
			test(h, tickwire.DialOptions{Transport: transport})
		})
	}
}

func (h *hike) listen(options host.Options) *host.Server {
	h.t.Helper()
	options.Addr = "127.0.0.1:0"
	server, err := host.Listen(h.Game, options)
	check(h.t, err)
	h.t.Cleanup(func() { _ = server.Close() }) // a node that was cut off cannot save
	return server
}

func (h *hike) open(server *host.Server, id string) *host.Room {
	h.t.Helper()
	room, err := server.Open(h.t.Context(), host.RoomOptions{ID: id, Idle: patience})
	check(h.t, err)
	return room
}

func (h *hike) join(addr string, options tickwire.DialOptions) {
	h.t.Helper()
	var err error
	h.client, err = dial(h.t, h.Game, addr, options)
	check(h.t, err)
}

func (h *hike) until(what string, done func() bool) {
	h.t.Helper()
	eventually(h.t, what, func() bool {
		h.strides.Set(h.client, Stride{1})
		check(h.t, h.client.Poll())
		return done()
	})
}

// walk waits until a room has had ten more strides, and prediction and systems are running with it. It returns the room's steps.
func (h *hike) walk(server *host.Server, id string) (steps int32) {
	h.t.Helper()
	c, first := h.client, int32(-1)
	h.until("the hiker walked in "+id, func() bool {
		room, e := server.Room(id), c.Controlled()
		if room == nil || c.Resuming() || c.RoomID() != id || c.World().Role(e) != tickwire.Predicted {
			return false
		}
		check(h.t, room.Do(func(w *tickwire.World) {
			truth, _ := h.hikers.Get(w, e)
			steps = truth.Steps
		}))
		if first < 0 {
			first = steps
		}
		guess, _ := h.hikers.Get(c.World(), e)
		return steps >= first+10 && guess.Steps > steps && h.systemTick == int64(c.Clock().Predicted)
	})
	return steps
}

// unplug stops a server so that the client hears nothing of it.
func (h *hike) unplug(server *host.Server) {
	h.t.Helper()
	check(h.t, h.client.SetConditions(tickwire.Conditions{Loss: 1}))
	_ = server.Close() // a node that was cut off cannot save
	h.until("the client noticed", h.client.Resuming)
	check(h.t, h.client.SetConditions(tickwire.Conditions{}))
}

// doorway is a proxy, which swallows requests while it has no server.
type doorway struct {
	*httptest.Server
	to atomic.Pointer[host.Server]
}

func newDoorway(t *testing.T) *doorway {
	t.Helper()
	d := &doorway{}
	d.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		server := d.to.Load()
		if server == nil {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
			return
		}
		proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: server.Addr()})
		proxy.Transport = &http.Transport{DisableKeepAlives: true}
		proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(d.Close)
	return d
}

// A move needs no grace.
func TestAClientFollowsACodeAndAMoveAcrossNodes(t *testing.T) {
	eachHike(t, tickwire.Config{Timeout: patience, Grace: -1}, func(h *hike, options tickwire.DialOptions) {
		network := meshtest.New()
		near := h.listen(host.Options{Cluster: mesh.Wrap[host.Cluster](network.Node())})
		far := h.listen(host.Options{Cluster: mesh.Wrap[host.Cluster](network.Node())})
		old := h.open(far, "old")
		eventually(h.t, "the room was listed", func() bool { return len(near.Rooms()) == 2 })
		options.Code = strings.ToLower(old.Info().Code)
		h.join(near.Addr(), options)
		if h.client.RoomID() != "old" || h.client.RoomCode() != old.Info().Code {
			h.t.Fatalf("the client is in %q, with the code %q", h.client.RoomID(), h.client.RoomCode())
		}
		h.walk(far, "old")
		before, young := h.walk(far, "old"), h.open(near, "young")
		eventually(h.t, "the room was listed", func() bool { return len(far.Rooms()) == 3 })
		check(h.t, old.Do(func(w *tickwire.World) {
			w.Player(h.client.PlayerID()).Move("young", func(_ *tickwire.Tick, err error) { h.t.Error(err) })
		}))
		if after := h.walk(near, "young"); after < before+10 || h.client.RoomCode() != young.Info().Code {
			h.t.Errorf("the steps went from %d to %d, and the code is %q", before, after, h.client.RoomCode())
		}
	})
}

// The server comes back on other ports, so the client must ask for its UDP address again.
func TestAClientComesBackToARestartedServer(t *testing.T) {
	eachHike(t, quickToDrop, func(h *hike, options tickwire.DialOptions) {
		door := newDoorway(h.t)
		settings := host.Options{Store: store.Memory(), PublicURL: door.URL}
		door.to.Store(h.listen(settings))
		h.join(door.URL, options)
		before := h.walk(door.to.Load(), "hike")
		h.unplug(door.to.Load())
		door.to.Store(h.listen(settings))
		if after := h.walk(door.to.Load(), "hike"); after < before+10 {
			h.t.Errorf("the steps went from %d to %d", before, after)
		}
	})
}

func TestAClientGetsPastADeadNodeToAnEarlierSave(t *testing.T) {
	eachHike(t, quickToDrop, func(h *hike, options tickwire.DialOptions) {
		network, door := meshtest.New(), newDoorway(h.t)
		survivor, doomed := h.listen(host.Options{Cluster: mesh.Wrap[host.Cluster](network.Node())}), network.Node()
		victim := h.listen(host.Options{Cluster: mesh.Wrap[host.Cluster](doomed), PublicURL: door.URL})
		door.to.Store(victim)
		room := h.open(victim, "trail")
		options.Room = "trail"
		h.join(door.URL, options)
		saved := h.walk(victim, "trail")
		check(h.t, room.Save(h.t.Context()))
		h.walk(victim, "trail")
		door.to.Store(nil)
		check(h.t, h.client.SetConditions(tickwire.Conditions{Loss: 1}))
		doomed.Cut()
		h.unplug(victim)
		if after := h.walk(survivor, "trail"); after < saved+10 {
			h.t.Errorf("the steps went from %d to %d", saved, after)
		}
	})
}

func TestARefusalToRejoinIsTold(t *testing.T) {
	eachHike(t, quickToDrop, func(h *hike, options tickwire.DialOptions) {
		server := h.listen(host.Options{})
		h.join(server.Addr(), options)
		h.walk(server, "hike")
		check(h.t, h.client.SetConditions(tickwire.Conditions{Loss: 1}))
		check(h.t, server.Do(func(w *tickwire.World) { w.Player(h.client.PlayerID()).Ban("littering", time.Hour) }))
		wantDisconnect(h.t, awaitEnd(h.t, h.client), tickwire.Banned, "littering")

		options.Version = "v1"
		_, err := dial(h.t, nil, server.Addr(), options)
		wantDisconnect(h.t, err, tickwire.Incompatible, "v1")
	})
}
