package bench

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/dial"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/mono"
)

const (
	// rogueLife is long enough for the server to time one out. Then another takes its place.
	rogueLife = 12 * time.Second
	// A flooder sends floodSize packets in each rogueGap, which is five times what a client may.
	rogueGap, floodSize = 10 * time.Millisecond, 50
)

// rogues are admitted clients that misbehave. Each plays until the context ends, and reports whether it got in.
var rogues = []struct {
	name string
	play func(context.Context, *siege) bool
}{
	{"floods UDP", misconduct{driver.UDP, floodSize, false}.play},
	{"floods WebSocket", misconduct{driver.WebSocket, floodSize, false}.play},
	{"floods WebTransport", misconduct{driver.WebTransport, floodSize, false}.play},
	{"never acknowledges UDP", misconduct{driver.UDP, 1, false}.play},
	{"never acknowledges WebSocket", misconduct{driver.WebSocket, 1, false}.play},
	{"never acknowledges WebTransport", misconduct{driver.WebTransport, 1, false}.play},
	{"never reads WebSocket", misconduct{driver.WebSocket, 1, true}.play},
	{"floods pings and never reads", func(ctx context.Context, s *siege) bool { return s.ping(ctx, 125, false) }},
	{"floods empty pings", func(ctx context.Context, s *siege) bool { return s.ping(ctx, 0, true) }},
}

// sendRogues returns how often each was admitted.
func (s *siege) sendRogues(ctx context.Context) map[string]int {
	counts := make([]int, len(rogues))
	var playing sync.WaitGroup
	for i, rogue := range rogues {
		playing.Go(func() {
			for more := true; more; more = wait(ctx, retryGap) {
				life, end := context.WithTimeout(ctx, rogueLife)
				if rogue.play(life, s) {
					counts[i]++
				}
				end()
			}
		})
	}
	playing.Wait()
	admitted := map[string]int{}
	for i, rogue := range rogues {
		admitted[rogue.name] = counts[i]
	}
	return admitted
}

// misconduct joins as any client does. Then it repeats its last packet under new numbers,
// which is authentic, well formed, and acknowledges nothing more.
type misconduct struct {
	transport driver.Transport
	packets   int
	// deaf stops the transport's reader.
	deaf bool
}

func (m misconduct) play(ctx context.Context, s *siege) bool {
	core, _, err := driver.NewClient(s.game.Game, driver.ClientOptions{Now: mono.Now})
	if err != nil {
		return false
	}
	ctx, end := context.WithCancel(ctx)
	defer end()
	h := &hijacked{Client: core, end: end}
	dialer, err := dial.Join(ctx, h, dial.Options{Addr: s.server.addr, Transport: m.transport})
	if err != nil {
		return false
	}
	defer dialer.Wait()
	path, packet := h.takeOver(func() {
		if m.deaf {
			<-ctx.Done()
		}
	})
	defer path.Close()
	for more := true; more; more = wait(ctx, rogueGap) {
		for range m.packets {
			binary.LittleEndian.PutUint16(packet, binary.LittleEndian.Uint16(packet)+1)
			path.Send(0, packet)
		}
	}
	return true
}

// hijacked stands between a client's core and its transport, until it takes the core's place.
type hijacked struct {
	driver.Client
	end func()

	mu   sync.Mutex
	path driver.Path
	last []byte
	// instead is what becomes of packets once it has taken over.
	instead func()
}

func (h *hijacked) takeOver(instead func()) (driver.Path, []byte) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.instead = instead
	return h.path, h.last
}

func (h *hijacked) replacement() func() {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.instead
}

func (h *hijacked) Start(path driver.Path) { h.Client.Start(hijackedPath{path, h}) }

func (h *hijacked) Receive(at time.Duration, packet []byte) {
	if instead := h.replacement(); instead != nil {
		instead()
	} else {
		h.Client.Receive(at, packet)
	}
}

func (h *hijacked) Upkeep() {
	if h.replacement() == nil {
		h.Client.Upkeep()
	}
}

func (h *hijacked) Fail(err error) {
	h.Client.Fail(err)
	h.end()
}

type hijackedPath struct {
	driver.Path
	by *hijacked
}

func (p hijackedPath) Send(worker int, packet []byte) {
	p.by.mu.Lock()
	defer p.by.mu.Unlock()
	if p.by.instead == nil {
		p.by.path, p.by.last = p.Path, slices.Clone(packet)
		p.Path.Send(worker, packet)
	}
}

// ping shows a ticket on a WebSocket, and then writes pings of a size as fast as they are taken.
func (s *siege) ping(ctx context.Context, size byte, reads bool) (admitted bool) {
	ticket, err := s.ticket(ctx)
	if err != nil {
		return false
	}
	var reading sync.WaitGroup
	defer reading.Wait()
	_ = s.overTCP(ctx, upgradeRequest+binaryFrame([]byte(ticket)), func(conn net.Conn) {
		in := bufio.NewReader(conn)
		if _, err := http.ReadResponse(in, nil); err != nil { //nolint:bodyclose // an upgrade has none
			return
		}
		verdict, _ := in.Peek(3) // a short one admits nobody
		if admitted = string(verdict) == "\x82\x01\x00"; admitted && reads {
			reading.Go(func() { _, _ = io.Copy(io.Discard, in) })
		}
		pings := strings.Repeat(string(append([]byte{0x89, 0x80 | size}, make([]byte, 4+size)...)), 1000)
		for admitted && err == nil {
			_, err = io.WriteString(conn, pings)
		}
	})
	return admitted
}
