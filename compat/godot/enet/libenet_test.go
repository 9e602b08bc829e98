package enet_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/godot/enet"
	"github.com/tickwire/tickwire/compat/godot/internal/vectors"
)

const exchanged = 10_000

// libenet is the path of testdata/peer.c, compiled.
type libenet string

func TestLibenet(t *testing.T) {
	probe := exec.CommandContext(t.Context(), "cc", "-E", "-")
	probe.Stdin = strings.NewReader("#include <enet/enet.h>\n")
	if err := probe.Run(); err != nil {
		vectors.Missing(t, "this needs a C compiler and libenet (Debian: gcc and libenet-dev): %v", err)
	}
	program := filepath.Join(t.TempDir(), "peer")
	compile := exec.CommandContext(t.Context(), "cc", "-Wall", "-o", program, filepath.Join("testdata", "peer.c"), "-lenet")
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	peer := libenet(program)
	for name, test := range map[string]func(*testing.T){
		"its client through loss": peer.clientThroughLoss,
		"its server through loss": peer.serverThroughLoss,
		"every mode":              peer.everyMode,
		"refusal":                 peer.refusal,
		"range coder":             peer.rangeCoder,
	} {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t) })
	}
}

func (l libenet) expect(t *testing.T, want string, args ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), string(l), args...).CombinedOutput(); err != nil || string(output) != want {
		t.Fatalf("libenet says %q, want %q: %v", output, want, err)
	}
}

// serve returns the server's address, and what it prints after that.
func (l libenet) serve(t *testing.T) (netip.AddrPort, io.Reader) {
	t.Helper()
	server := exec.CommandContext(t.Context(), string(l), "server")
	pipe, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	var port uint16
	output := bufio.NewReader(pipe)
	if _, err := fmt.Fscanln(output, &port); err != nil {
		t.Fatal(err)
	}
	return netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), port), output
}

func portOf(addr netip.AddrPort) string { return fmt.Sprint(addr.Port()) }

func (l libenet) clientThroughLoss(t *testing.T) {
	count, ended := 0, make(chan error, 1)
	s := listen(t, enet.Options{
		Timeout: patience,
		OnMessage: func(p *enet.Peer, m enet.Message) {
			if m.Channel != 1 || m.Mode != enet.Reliable || !bytes.Equal(m.Data, message(count)) || p.Data() != 1234 {
				t.Errorf("message %d is damaged or out of order", count)
				p.Abort(0)
			}
			count++
			send(t, p, m.Channel, m.Mode, m.Data)
		},
		OnDisconnect: func(_ *enet.Peer, err error) { ended <- err },
		OnWarning:    func(_ netip.AddrPort, err error) { t.Error(err) },
	})
	relay := newLossyRelay(t, addrOf(s))
	l.expect(t, fmt.Sprintln("echoed", exchanged), "client", portOf(relay.addr), fmt.Sprint(exchanged))
	_ = s.Close() // in case every DISCONNECT was lost
	if err := receive(t, ended); err != nil && !leftWith(err, 99) || count != exchanged {
		t.Errorf("%v after %d messages", err, count)
	}
	relay.checkLoss(t)
}

func (l libenet) serverThroughLoss(t *testing.T) {
	addr, _ := l.serve(t)
	relay, echoes := newLossyRelay(t, addr), make(chan enet.Message, exchanged)
	p := dial(t, relay.addr, 0, enet.Options{Timeout: patience, MaxQueue: 16 << 20, OnMessage: collect(echoes)})
	for i := range exchanged {
		send(t, p, 2, enet.Reliable, message(i))
	}
	for i := range exchanged {
		if m := receive(t, echoes); m.Channel != 2 || !bytes.Equal(m.Data, message(i)) {
			t.Fatalf("echo %d is damaged or out of order", i)
		}
	}
	relay.checkLoss(t)
}

func (l libenet) everyMode(t *testing.T) {
	addr, output := l.serve(t)
	echoes := make(chan enet.Message, 1)
	p := dial(t, addr, 7, enet.Options{Timeout: patience, UnreliableFragments: true, OnMessage: collect(echoes)})
	for _, mode := range []enet.Mode{enet.Reliable, enet.Sequenced, enet.Unsequenced} {
		for _, size := range []int{1, 1372, 1373, 5000} {
			data, want := message(1000)[:size], mode
			if mode == enet.Unsequenced && size > 1372 {
				want = enet.Sequenced
			}
			send(t, p, 1, mode, data)
			if m := receive(t, echoes); m.Mode != want || !bytes.Equal(m.Data, data) {
				t.Errorf("%d bytes in mode %d came back as %d in mode %d", size, mode, len(m.Data), m.Mode)
			}
		}
	}
	p.Close(8)
	receive(t, p.Done())
	if said, _ := io.ReadAll(output); string(said) != "connect 7\ndisconnect 8\n" || p.Err() != nil || p.Channels() != 3 {
		t.Errorf("libenet says %q; %d channels; %v", said, p.Channels(), p.Err())
	}
}

func (l libenet) refusal(t *testing.T) {
	s := listen(t, enet.Options{Accept: func(_ netip.AddrPort, data uint32) (uint32, bool) { return data + 1, false }})
	l.expect(t, "refused 1235\n", "client", portOf(addrOf(s)), "1")
}

func (l libenet) rangeCoder(t *testing.T) {
	warnings := make(chan error, 100)
	s := listen(t, enet.Options{OnWarning: func(_ netip.AddrPort, err error) { warnings <- err }})
	l.expect(t, "refused 0\n", "compressed", portOf(addrOf(s)))
	if err := receive(t, warnings); !errors.Is(err, enet.ErrCompressed) || !strings.Contains(err.Error(), "COMPRESS_NONE") {
		t.Error(err)
	}
}
