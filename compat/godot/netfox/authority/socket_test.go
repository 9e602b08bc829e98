package authority

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/host"
)

var quiet = slog.New(slog.DiscardHandler)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// worsen forwards one client's datagrams with 40 ms of delay and 3% of loss each way.
func worsen(t *testing.T, server string) string {
	front, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	back, err := net.Dial("udp", server)
	must(t, err)
	t.Cleanup(func() { _, _ = front.Close(), back.Close() })
	var client atomic.Value
	carry := func(seed uint64, read func([]byte) (int, error), write func([]byte)) {
		for random := rand.New(rand.NewPCG(seed, 0)); ; {
			data := make([]byte, 2048)
			n, err := read(data)
			if err != nil {
				return
			}
			if random.Float64() >= 0.03 {
				time.AfterFunc(40*time.Millisecond, func() { write(data[:n]) })
			}
		}
	}
	go carry(1, func(data []byte) (int, error) {
		n, from, err := front.ReadFrom(data)
		if err == nil {
			client.Store(from)
		}
		return n, err
	}, func(data []byte) { _, _ = back.Write(data) })
	go carry(2, back.Read, func(data []byte) { _, _ = front.WriteTo(data, client.Load().(net.Addr)) })
	return front.LocalAddr().String()
}

// remote is a model on a real connection. Its lock guards the model, and heard.
type remote struct {
	sync.Mutex
	*model
	*godot.Client
	heard []string
}

func connect(t *testing.T, addr string, asRPC bool) *remote {
	r := &remote{model: newModel(t, ""), Client: godot.NewClient(godot.ClientOptions{Logger: quiet})}
	began := time.Now()
	locked := func(run func(now float64)) {
		r.Lock()
		defer r.Unlock()
		run(time.Since(began).Seconds())
	}
	call := func(c godot.Call, args ...any) { locked(func(float64) { r.call(c.Method, args...) }) }
	must(t, r.Node("Tickwire", godot.Method{Name: "spawn", Handler: call}, godot.Method{Name: "despawn", Handler: call},
		godot.Method{Name: "control", Handler: call}, godot.Method{Name: "relay", AnyPeer: true},
		godot.Method{Name: "relayed", Handler: func(_ godot.Call, player string, id int, data []byte) {
			locked(func(float64) { r.heard = append(r.heard, fmt.Sprintf("%s %d %s", player, id, data)) })
		}}))
	must(t, r.Node("NetworkTime", godot.Method{Name: "_submit_sync_success", AnyPeer: true}))
	must(t, r.Node("NetworkTime/NetworkTickrateHandshake", godot.Method{Name: "_submit_tickrate", AnyPeer: true}))
	must(t, r.Node("NetworkCommandServer/Node", godot.Method{Name: "_submit_reliable", AnyPeer: true},
		godot.Method{Name: "_submit_unreliable", AnyPeer: true, Mode: godot.Unreliable}, godot.Method{Name: "_submit_unreliable_ordered", AnyPeer: true}))
	r.OnBytes(func(from godot.PeerID, data []byte) {
		locked(func(now float64) {
			if data[3] < 10 && from == godot.ServerID {
				r.receive(now, data[3], data[4:])
			} else {
				r.heard = append(r.heard, fmt.Sprintf("%d %d %s", from, data[3], data[4:]))
			}
		})
	})
	r.send = func(id uint8, payload []byte, reliable bool) {
		mode, method := godot.Unreliable, "_submit_unreliable"
		if reliable {
			mode, method = godot.Reliable, "_submit_reliable"
		}
		if asRPC {
			_ = r.RPC(godot.ServerID, "NetworkCommandServer/Node", method, id, payload)
		} else {
			_ = r.SendBytes(godot.ServerID, append([]byte{0, 'N', 'F', id}, payload...), mode, 0)
		}
	}
	r.synced = func() {
		_ = r.RPC(godot.Everyone, "NetworkTime", "_submit_sync_success")
		_ = r.RPC(godot.ServerID, "NetworkTime/NetworkTickrateHandshake", "_submit_tickrate", rate)
	}
	must(t, r.Connect(t.Context(), addr))
	var frames sync.WaitGroup
	t.Cleanup(func() { _ = r.Close(); frames.Wait() })
	r.join()
	frames.Go(func() {
		for {
			select {
			case <-r.Done():
				return
			case <-time.After(time.Second / 60):
				locked(r.frame)
			}
		}
	})
	return r
}

func (r *remote) is(check func() bool) func() bool {
	return func() bool {
		r.Lock()
		defer r.Unlock()
		return check()
	}
}

func (r *remote) has(line string) func() bool {
	return r.is(func() bool { return slices.Contains(r.heard, line) })
}

func TestGodotAndNativePlayersShareARoom(t *testing.T) {
	a := newArena()
	engine, err := host.Listen(a.Game, host.Options{Addr: "127.0.0.1:0", NoWebTransport: true, Logger: quiet})
	must(t, err)
	defer func() { _ = engine.Close() }()
	server := godot.NewServer(godot.Options{Logger: quiet})
	defer func() { _ = server.Close() }()
	options, seatWebSockets := a.options(""), make(chan struct{})
	options.Player = func(peer godot.PeerID, info godot.PeerInfo) (string, error) {
		if info.WebSocket {
			<-seatWebSockets
		}
		return fmt.Sprintf("godot:%d:", peer), nil
	}
	_, err = Attach(server, engine.Room("arena"), options)
	must(t, err)
	must(t, server.Listen("127.0.0.1:0"))

	native, err := tickwire.Dial(t.Context(), a.Game, engine.Addr(), tickwire.DialOptions{})
	must(t, err)
	defer native.Close()
	var nativeHeard []string
	a.chat.OnReceive(native, func(from string, data []byte) { nativeHeard = append(nativeHeard, from+" "+string(data)) })
	await := func(what string, done func() bool) {
		t.Helper()
		for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
			if must(t, native.Poll()); time.Now().After(deadline) {
				t.Fatal("waited in vain for ", what)
			}
		}
	}
	nativeHas := func(from *remote, text string) func() bool {
		return func() bool {
			return slices.ContainsFunc(nativeHeard, func(line string) bool {
				return strings.HasPrefix(line, fmt.Sprintf("godot:%d:", from.ID())) && strings.HasSuffix(line, " "+text)
			})
		}
	}

	say := func(from *remote, to godot.PeerID, id byte, text string) {
		must(t, from.SendBytes(to, append([]byte{0, 'N', 'F', id}, text...), godot.Reliable, 0))
	}
	far, near := connect(t, worsen(t, server.Addr()), true), connect(t, "ws://"+server.Addr(), false)
	await("the peers to meet", func() bool { return len(far.Peers()) == 2 })
	say(far, near.ID(), 10, "welcome")
	say(far, godot.ServerID, 10, "next")
	time.AfterFunc(200*time.Millisecond, func() { close(seatWebSockets) })
	await("a command sent before its receiver had a seat", near.has(fmt.Sprint(far.ID(), " 10 welcome")))
	await("the one behind it", far.has("1 10 NEXT"))
	for _, r := range []*remote{far, near} {
		await("half a second of states that equal the prediction", r.is(func() bool { return r.streak >= rate/2 }))
		await("the native player's node", r.is(func() bool { return len(r.nodes) == 4 && r.labelled(native.PlayerID()) != nil }))
	}
	await("the Godot players' bodies", func() bool { return a.bodies.Len(native.World()) == 3 })

	say(far, near.ID(), 3, "forged time")
	say(far, near.ID(), 10, "rude")
	say(far, near.ID(), 10, "psst")
	await("a relayed command, under its sender", near.has(fmt.Sprint(far.ID(), " 10 psst")))
	if !near.is(func() bool { return len(near.heard) == 2 })() {
		t.Error("what was refused came too")
	}
	say(near, godot.Everyone, 10, "all")
	await("a broadcast at the server", near.has("1 10 ALL"))
	await("a broadcast at a Godot peer", far.has(fmt.Sprint(near.ID(), " 10 all")))
	await("a broadcast at the native player", nativeHas(near, "all"))
	must(t, a.chat.Relay(native, "", []byte("hi")))
	await("the native player's command", far.has(native.PlayerID()+" 10 hi"))
	must(t, far.RPC(godot.ServerID, "Tickwire", "relay", native.PlayerID(), 10, []byte("back")))
	await("the answer", nativeHas(far, "back"))

	must(t, near.RPC(godot.ServerID, "NetworkTime/NetworkTickrateHandshake", "_submit_tickrate", 64))
	await("the end of a peer with another tick rate", func() bool { return near.Err() != nil })
	await("its node to go", far.is(func() bool { return len(far.nodes) == 3 }))
	must(t, engine.Room("arena").Close("over"))
	select {
	case <-far.Done():
	case <-time.After(2 * time.Minute):
		t.Error("a peer outlasts its room")
	}
}
