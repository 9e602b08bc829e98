package godot

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/godot/internal/vectors"
	"github.com/tickwire/tickwire/geom"
)

// engine runs a script in the real Godot 3 until the test ends, and returns what it prints.
func engine(t *testing.T, script, server string) *journal {
	t.Helper()
	program, err := exec.LookPath("godot3-server")
	if err != nil {
		vectors.Missing(t, "this needs Debian's godot3-server: %v", err)
	}
	script, err = filepath.Abs(filepath.Join("testdata", script))
	must(t, err)
	printed := new(journal)
	cmd := exec.CommandContext(t.Context(), program, "-s", script)
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "SERVER="+server, "HOME="+cmd.Dir)
	cmd.Stdout, cmd.Stderr = printed, printed
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait() // it was killed
		// It may complain twice of the machine's locale.
		if text := printed.String(); strings.Count(text, "ERROR") > strings.Count(text, "locale '") {
			t.Errorf("the engine complained:\n%s", printed)
		}
	})
	return printed
}

func TestRealGodot3Clients(t *testing.T) {
	for name, scheme := range map[string]string{"ENet": "", "ENet and WebSocket": "ws://"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, served := listen(t, Options{Version: Godot3}, func(s *Server, j *journal) {
				s.OnBytes(func(from PeerID, data []byte) { _ = s.SendBytes(from, data, Reliable, 0) })
				must(t, s.Node("Game", Method{Name: "leave"}, Method{
					Name: "hello", AnyPeer: true,
					Handler: func(c Call, n int, text string, where geom.Vec2) error {
						j.add("hello %d %d %s (%v, %v)", c.Sender, n, text, where.X, where.Y)
						return s.RPC(c.Sender, c.Path, "hello", n+1, text, where)
					},
				}))
			})
			first := engine(t, "player3.gd", s.Addr())
			first.await(t, "hello 1 ")
			second := engine(t, "player3.gd", scheme+s.Addr())
			second.await(t, "hello 1 ")
			ids := s.Peers()
			for i, printed := range []*journal{first, second} {
				own, other := ids[i], ids[1-i]
				printed.await(t, "join 1.", "score 12.", "hello 1 3 hi (1.5, -2)", "bytes 1 5000 xxx", fmt.Sprintf("join %d.", other),
					fmt.Sprintf("hello %d 3 hi (1.5, -2)", other), fmt.Sprintf("bytes %d 5000 xxx", other), fmt.Sprintf("bytes %d 6 to all.", other))
				served.await(t, fmt.Sprintf("hello %d 2 hi (1.5, -2)", own), fmt.Sprintf("bytes %d 5000 xxx", own), fmt.Sprintf("bytes %d 6 to all.", own))
			}
			must(t, s.RPC(ids[0], "Game", "leave"))
			second.await(t, fmt.Sprintf("leave %d.", ids[0]))
			if strings.Contains(served.String(), "level=") {
				t.Errorf("the server complained:\n%s", served)
			}
		})
	}
}

func TestGodot4ByHandOnARealWebSocket(t *testing.T) {
	t.Parallel()
	hello := func(j *journal) Method {
		return Method{Name: "hello", AnyPeer: true, Handler: func(c Call, n int, text string) { j.add("hello %d %d %s", c.Sender, n, text) }}
	}
	s, served := listen(t, Options{Authenticate: password}, func(s *Server, j *journal) {
		must(t, s.Node("Game", hello(j)))
	})
	login := func(_ context.Context, a *Auth) error { return a.Send([]byte("ok\x00")) }
	c, heard, err := dial(t, s.Addr(), ClientOptions{ID: 77, Authenticate: login}, func(c *Client, j *journal) { must(t, c.Node("Game", hello(j))) })
	must(t, err)
	printed := engine(t, "by_hand4.gd", "ws://"+s.Addr())
	printed.await(t, "got 0700cc.", "got 0700.", "got 07014d000000.", "got 020101000000.", "got 07034d000000020101000000.")
	id := s.Peers()[1]
	printed.await(t, fmt.Sprintf("got %x.", binary.LittleEndian.AppendUint32(nil, uint32(id))))
	for _, j := range []*journal{served, heard} {
		j.await(t, fmt.Sprintf("hello %d 42 hi", id), fmt.Sprintf("bytes %d 6 to all.", id))
	}
	must(t, errors.Join(s.RPC(id, "Game", "hello", 7, "yo"), c.SendBytes(id, []byte{0xab}, Reliable, 0), c.Close()))
	printed.await(t, "got 0001000202070400000002000000796f0000.", "got 07034d00000003ab.", "got 07024d000000.")
}
