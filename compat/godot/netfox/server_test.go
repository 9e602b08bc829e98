package netfox

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

var quiet = slog.New(slog.DiscardHandler)

func listen(t *testing.T, options Options) (*godot.Server, *Server) {
	server := godot.NewServer(godot.Options{Logger: quiet})
	t.Cleanup(func() { _ = server.Close() })
	fox, err := Attach(server, options)
	must(t, err)
	must(t, server.Listen("127.0.0.1:0"))
	return server, fox
}

// player is a Godot client with netfox's nodes.
type player struct {
	*godot.Client
	t     *testing.T
	asRPC bool
	heard chan heard
}

// heard is a command, or with a method an RPC.
type heard struct {
	from    godot.PeerID
	id      uint8
	payload []byte
	method  string
	args    []any
}

func join(t *testing.T, server *godot.Server, id godot.PeerID, asRPC bool) *player {
	p := &player{godot.NewClient(godot.ClientOptions{ID: id, Logger: quiet}), t, asRPC, make(chan heard, 100)}
	t.Cleanup(func() { _ = p.Close() })
	for path, names := range map[string][]string{
		"NetworkCommandServer/*": submit[:], timeNode: {"_submit_sync_success"}, handshakeNode: {"_submit_tickrate"},
		oldClockNode: {"_request_timestamp", "_send_ping", "_send_pong", "_set_timestamp"},
	} {
		var methods []godot.Method
		for _, name := range names {
			methods = append(methods, godot.Method{Name: name, AnyPeer: true, Handler: func(call godot.Call, args ...any) {
				id, payload, _ := commandOf(args)
				p.heard <- heard{call.Sender, id, payload, call.Method, args}
			}})
		}
		must(t, p.Node(path, methods...))
	}
	p.OnBytes(func(from godot.PeerID, data []byte) {
		id, payload, _ := foxwire.CutRaw(data)
		p.heard <- heard{from: from, id: id, payload: payload}
	})
	must(t, p.Connect(t.Context(), server.Addr()))
	if h := p.next(); h.method != "_submit_tickrate" || h.args[0] != int64(30) {
		t.Fatalf("it was greeted with %+v", h)
	}
	return p
}

func (p *player) send(to godot.PeerID, id uint8, payload []byte) {
	p.t.Helper()
	if p.asRPC {
		must(p.t, p.RPC(to, "NetworkCommandServer/@Node@2", "_submit_reliable", id, payload))
	} else {
		must(p.t, p.SendBytes(to, foxwire.AppendRaw(nil, id, payload), godot.Reliable, 0))
	}
}

func (p *player) next() heard {
	p.t.Helper()
	select {
	case h := <-p.heard:
		return h
	case <-time.After(time.Minute):
		p.t.Fatal("nothing came")
		return heard{}
	}
}

// ask repeats a question whose answer is unreliable.
func (p *player) ask(question func()) heard {
	for range 60 {
		question()
		select {
		case h := <-p.heard:
			return h
		case <-time.After(time.Second):
		}
	}
	return p.next()
}

// reaches reports whether what is sent gets to another player, by sending a marker behind it.
func (p *player) reaches(to *player, send func()) (reached bool) {
	const marker = 200
	send()
	p.send(to.ID(), marker, nil)
	for to.next().id != marker {
		reached = true
	}
	return reached
}

// meet waits until two players can send to each other.
func meet(a, b *player) {
	for deadline := time.Now().Add(time.Minute); len(a.Peers()) < 2 || len(b.Peers()) < 2; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			a.t.Fatal("the players never met")
		}
	}
}

func TestClockAndHandlersInBothForms(t *testing.T) {
	for _, asRPC := range []bool{false, true} {
		ids := StockIDs()
		if asRPC {
			ids.Ping, ids.SetTime = 20, 0
		}
		server, fox := listen(t, Options{IDs: ids, SendAsRPC: asRPC, RequireTickRate: true})
		echo := func(from godot.PeerID, payload []byte) { _ = fox.Send(from, 11, payload, godot.Reliable) }
		fox.Handle(10, echo)
		fox.Handle(ids.FullState, echo)
		fox.OnSync(func(peer godot.PeerID) { echo(peer, []byte("synced")) })
		p, before := join(t, server, 0, asRPC), fox.Time()

		p.send(1, ids.RequestTime, nil)
		h := p.next()
		if now, err := foxwire.DecodeTime(h.payload); h.id != ids.SetTime || err != nil || now < before || now > fox.Time() || (h.method != "") != asRPC {
			t.Errorf("the time came as %+v", h)
		}
		must(t, p.RPC(godot.Everyone, timeNode, "_submit_sync_success"))
		same(t, string(p.next().payload), "synced")
		p.send(1, ids.FullState, []byte("forged"))
		p.send(1, 10, []byte("hello"))
		same(t, string(p.next().payload), "hello")

		h = p.ask(func() { p.send(1, ids.Ping, foxwire.EncodePing(5)) })
		if pong, err := foxwire.DecodePong(h.payload); h.id != ids.Pong || err != nil || pong.Sample != 5 || pong.Received < before || pong.Sent > fox.Time() {
			t.Errorf("the pong came as %+v, %v", pong, err)
		}

		left := make(chan error, 1)
		server.OnLeave(func(_ godot.PeerID, why error) { left <- why })
		must(t, p.RPC(1, handshakeNode, "_submit_tickrate", 64))
		if why := <-left; !strings.Contains(fmt.Sprint(why), "netfox/time/tickrate") {
			t.Errorf("it left for %v", why)
		}
	}
}

func TestClockBeforeCommands(t *testing.T) {
	server, _ := listen(t, Options{Version: "1.35.3"})
	p := join(t, server, 0, false)
	must(t, p.RPC(1, oldClockNode, "_request_timestamp"))
	same(t, p.next().method, "_set_timestamp")
	if h := p.ask(func() { must(t, p.RPC(1, oldClockNode, "_send_ping", 4)) }); h.method != "_send_pong" || len(h.args) != 3 || h.args[0] != int64(4) {
		t.Errorf("got %+v", h)
	}
}

func snapshotOf(refs ...foxwire.Ref) foxwire.Snapshot {
	var s foxwire.Snapshot
	for _, ref := range refs {
		s.Frames = append(s.Frames, foxwire.Frame{Ref: ref, Values: []byte{1}})
	}
	return s
}

func inputOf(f foxwire.Format, refs ...foxwire.Ref) []byte {
	return f.AppendBundle(nil, []foxwire.Snapshot{snapshotOf(refs[0]), snapshotOf(refs...)})
}

func at(path string) foxwire.Ref { return foxwire.Ref{Path: "/root/" + path} }

func TestWhatIsRelayedIsGuarded(t *testing.T) {
	for _, asRPC := range []bool{false, true} {
		server, fox := listen(t, Options{})
		fox.Guard(func(c Command) error {
			if c.ID == 11 {
				return godot.ErrDrop
			}
			return nil
		})
		a, b := join(t, server, 111111, asRPC), join(t, server, 222222, asRPC)
		meet(a, b)
		server.SetAuthority("Car", b.ID())
		mine, theirs := at("Level2/Player #111111/Input"), at("Level2/Player #222222/Input")
		offers := foxwire.AppendIdentity(foxwire.AppendIdentity(nil, foxwire.Ref{ID: 1, Path: mine.Path}), foxwire.Ref{ID: 2, Path: theirs.Path})
		for _, c := range []struct {
			name    string
			from    *player
			id      uint8
			payload []byte
			passes  bool
		}{
			{"the game's command", a, 10, nil, true},
			{"one that the game's guard drops", a, 11, nil, false},
			{"a ping", a, 0, foxwire.EncodePing(1), false},
			{"a pong", a, 1, foxwire.EncodePong(foxwire.Pong{}), false},
			{"a time", a, 3, foxwire.EncodeTime(9), false},
			{"state", a, 4, newest.AppendSnapshot(nil, snapshotOf(mine)), false},
			{"a diff", a, 5, []byte{0, 0, 0, 0}, false},
			{"a synchronizer's state", a, 7, []byte{0, 0, 0, 0}, false},
			{"a synchronizer's diff", a, 8, []byte{0, 0, 0, 0}, false},
			{"its own input", a, 6, inputOf(newest, mine), true},
			{"another's behind its own", a, 6, inputOf(newest, mine, theirs), false},
			{"that of a peer yet to come", a, 6, inputOf(newest, at("Player #333333/Input")), false},
			{"a declared owner's", a, 6, inputOf(newest, at("Car/Input")), false},
			{"the same from its owner", b, 6, inputOf(newest, at("Car/Input")), true},
			{"a first claim", b, 6, inputOf(newest, at("Player2/Input")), true},
			{"a second claim", a, 6, inputOf(newest, at("Player2/Input")), false},
			{"another spelling", a, 6, inputOf(newest, at("Player2/./Input")), false},
			{"an empty path", a, 6, inputOf(newest, foxwire.Ref{}), false},
			{"half a bundle", a, 6, inputOf(newest, mine)[:9], false},
			{"an id before its offer", a, 6, inputOf(newest, foxwire.Ref{ID: 1}), false},
			{"an offer", b, 9, offers, true},
			{"its own id", a, 6, inputOf(newest, foxwire.Ref{ID: 1}), true},
			{"an offer of its own for another's id", a, 9, foxwire.AppendIdentity(nil, foxwire.Ref{ID: 2, Path: mine.Path}), true},
			{"another's id", a, 6, inputOf(newest, foxwire.Ref{ID: 2}), false},
		} {
			to := map[*player]*player{a: b, b: a}[c.from]
			if c.from.reaches(to, func() { c.from.send(to.ID(), c.id, c.payload) }) != c.passes {
				t.Errorf("as an RPC %v: %s should pass: %v", asRPC, c.name, c.passes)
			}
		}
		for name, send := range map[string]func(){
			"a broadcast time":     func() { a.send(godot.Everyone, 3, foxwire.EncodeTime(9)) },
			"a tick rate":          func() { must(t, a.RPC(b.ID(), handshakeNode, "_submit_tickrate", 5)) },
			"an old time":          func() { must(t, a.RPC(b.ID(), oldClockNode, "_set_timestamp", 5.0)) },
			"an id as a float":     func() { must(t, a.RPC(b.ID(), commandNode, "_submit_reliable", 3.0, []byte{1})) },
			"an id that wraps":     func() { must(t, a.RPC(b.ID(), commandNode, "_submit_reliable", 266, []byte{1})) },
			"a command with no id": func() { must(t, a.SendBytes(b.ID(), []byte("\x00NF"), godot.Reliable, 0)) },
		} {
			if a.reaches(b, send) {
				t.Errorf("%s passed", name)
			}
		}
	}
}

func TestClientStateAndDeclaredOwnersInAnOldVersion(t *testing.T) {
	server, _ := listen(t, Options{ClientState: true, DeclaredOwners: true, Version: "1.40.2"})
	must(t, server.Node("Players/{owner}"))
	a, b := join(t, server, 5, false), join(t, server, 6, false)
	meet(a, b)
	old := foxwire.Format{CountedPaths: true}
	for path, passes := range map[string]bool{"Players/5/Gun": true, "Players/6/Gun": false, "Crates/5": false, "Ball": false} {
		if a.reaches(b, func() { a.send(b.ID(), 4, old.AppendSnapshot(nil, snapshotOf(at(path)))) }) != passes {
			t.Errorf("%s should pass: %v", path, passes)
		}
	}
}

func TestOwnersAreBoundedAndForgotten(t *testing.T) {
	_, fox := listen(t, Options{})
	o, claims, offers := &fox.owners, 0, 0
	for i := range 20_000 {
		if o.check(7, 8, snapshotOf(at(fmt.Sprintf("Node%d", i)))) == nil {
			claims++
		}
		if o.learn(7, []foxwire.Ref{{ID: uint64(i + 1), Path: "/root/Node"}}) == nil {
			offers++
		}
	}
	if o.forget(7); claims != maxClaims || offers > maxOffered/offerOverhead || len(o.claims)+len(o.peers) > 0 {
		t.Errorf("%d claims and %d offers, of which %d claims are left", claims, offers, len(o.claims))
	}
}

func TestAttachRefusesBadOptions(t *testing.T) {
	for want, options := range map[string]Options{
		"plugin.cfg": {Version: "new"}, "from 1 to 1000": {TickRate: -1}, "start from StockIDs": {IDs: IDs{Ping: 20}},
	} {
		server := godot.NewServer(godot.Options{})
		if _, err := Attach(server, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		_ = server.Close()
	}
}

func TestANodeGivenToTheServerCannotBeClaimed(t *testing.T) {
	server, fox := listen(t, Options{})
	server.SetAuthority("Boss", godot.ServerID)
	for path, passes := range map[string]bool{"Boss/Input": false, "Pet/Input": true} {
		if err := fox.owners.check(7, 8, snapshotOf(at(path))); (err == nil) != passes {
			t.Errorf("input for %s gave %v", path, err)
		}
	}
}
