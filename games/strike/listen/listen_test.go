package main

import (
	"bytes"
	"context"
	"image"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// session is the program on a fake terminal.
type session struct {
	t     *testing.T
	keys  *io.PipeWriter
	isRaw atomic.Bool
	done  chan error

	mu    sync.Mutex
	shown bytes.Buffer
}

func (s *session) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.shown.Write(text)
}

func open(t *testing.T, o options) *session {
	t.Helper()
	in, keys := io.Pipe()
	t.Cleanup(func() { _ = keys.Close() })
	s := &session{t: t, keys: keys, done: make(chan error, 1)}
	go func() {
		s.done <- run(t.Context(), o, terminal{in, s, func() (int, int, error) { return 100, 8, nil }, func() (func() error, error) {
			s.isRaw.Store(true)
			return func() error { s.isRaw.Store(false); return nil }, nil
		}})
	}()
	return s
}

func (s *session) await(pattern string) []string {
	s.t.Helper()
	wanted := regexp.MustCompile(pattern)
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		s.mu.Lock()
		found := wanted.FindStringSubmatch(s.shown.String())
		s.mu.Unlock()
		if found != nil {
			return found
		}
	}
	s.t.Fatalf("the terminal never showed %q", pattern)
	return nil
}

func (s *session) end() error {
	s.t.Helper()
	err := <-s.done
	if s.isRaw.Load() || !strings.HasSuffix(s.shown.String(), leaveScreen) {
		s.t.Error("the terminal was not restored")
	}
	return err
}

func TestAHostAndANativeGuest(t *testing.T) {
	hosting := open(t, options{addr: "127.0.0.1:0", noPage: true})
	addr := hosting.await(`\d/strike/ or use --join (\S+)\nFrom home, forward TCP \d+ and UDP`)[1]
	hosting.await(`HP 100\+0  \$800`)
	guest := open(t, options{join: addr})
	guest.await(`▀(?s:.*)HP \d+\+0  \$800`)
	if _, err := hosting.keys.Write([]byte{3}); err != nil {
		t.Fatal(err)
	}
	if err := hosting.end(); err != nil {
		t.Errorf("Ctrl-C gave %v", err)
	}
	if guest.end() == nil {
		t.Error("the guest should be told that the host has gone")
	}
}

func TestKeysAndTheMousePlay(t *testing.T) {
	g := rules.New()
	g.Settings.WarmUp = time.Second
	network, err := netsim.New(g.Game, netsim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c, _ := network.Join("player")
	other, _ := network.Join("other")
	p := newPlayer(g, c.Client)
	c.OnFrame(p.steer)
	send := func(text string) {
		keys := make(chan key, len(text))
		readKeys(context.Background(), strings.NewReader(text), keys)
		for close(keys); len(keys) > 0; {
			p.press(<-keys)
		}
		network.Run(time.Second)
	}
	expect := func(text string) *image.RGBA {
		t.Helper()
		picture, above, below := p.frame(80, 24)
		if all := strings.Join(append(above, below...), "\n"); !strings.Contains(all, text) {
			t.Errorf("want %q in:\n%s", text, all)
		}
		return picture
	}
	network.Run(2 * time.Second)
	send("b4")
	expect("HP 100+100  $150")
	expect("AK-47      $2500 you have too little money")
	network.Run(4 * time.Second)

	place := func(e tickwire.Entity, x float32) { g.Bodies.Edit(network.World(), e).Pos = geom.V3(x, 1.01, 16) }
	place(c.Controlled(), -4)
	place(other.Controlled(), 4)
	send("2W")
	if body, _ := g.Bodies.Get(network.World(), c.Controlled()); body.Pos.X < -2 || body.Pos.X > 0 {
		t.Errorf("a press of W should take a few steps from -4, and got to %v", body.Pos.X)
	}
	if middle := expect("Glock 20/120").RGBAAt(40, 26); middle.B/2 < middle.R {
		t.Errorf("the enemy ahead should be blue, and is %v", middle)
	}
	send("\x1b[<0;40;12M\x1b[<0;40;12m")
	expect("Glock 19/120")
	enemy, _ := g.Bodies.Get(network.World(), other.Controlled())
	if seat, _ := g.Seats.Get(network.World(), enemy.Seat); seat.Health != 75 {
		t.Errorf("the click left the enemy with %d health", seat.Health)
	}
	send("\x1b[<35;50;12M\x1b[C\x1b[<1;;M\x1b[" + strings.Repeat(";", 100))
	if yaw := p.in.Yaw; yaw < 0.35 || yaw > 0.37 {
		t.Errorf("ten cells and an arrow turned it by %v", yaw)
	}
	p.frame(0, 0) // as when the terminal cannot tell its size
}

func TestNamesCannotWorkTheTerminal(t *testing.T) {
	var s screen
	shown := s.update(image.NewRGBA(image.Rect(0, 0, 40, 2)), nil, []string{"a\x1b]0;b\a\u009b\r\nc"})
	if !bytes.Contains(shown, []byte("a]0;bc")) {
		t.Errorf("got %q", shown)
	}
}

func TestNoTerminal(t *testing.T) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = null.Close() }()
	if err := start(options{}, nil, null, null); err == nil || !strings.Contains(err.Error(), "terminal") {
		t.Errorf("got %v", err)
	}
}
