package bench

import (
	"context"
	"crypto/rand"
	"net/netip"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/realtime"
	"github.com/tickwire/tickwire/internal/secure"
	"github.com/tickwire/tickwire/internal/udp"
)

// The floor is the same socket code, encryption, workers and timer, around a
// core that only sends as many datagrams, of the same size, as the engine did.

type floorSetup struct {
	Key secure.Key
	// Down is the packets for each client in a tick, and Size their payload.
	Down float64
	Size int
}

var filler [secure.MaxPayload]byte

// pacer turns a rate that need not be whole into counts.
type pacer struct{ owed float64 }

func (p *pacer) next(rate float64) int {
	p.owed += rate
	n := int(p.owed)
	p.owed -= float64(n)
	return n
}

type floorCore struct {
	// Only package host calls a Keeper.
	driver.Keeper
	floorSetup
	period time.Duration
	paths  []driver.Path
	pacer  pacer
	count  int
}

func startFloor(s setup, onTick func(room int) func(time.Duration)) (*subject, error) {
	socket, err := udp.Listen(netip.MustParseAddrPort("127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	hub, err := realtime.NewHub(socket, s.Floor.Key, 0)
	if err != nil {
		return nil, err
	}
	rooms := make([]*realtime.Room, s.Rooms)
	for n := range rooms {
		core := &floorCore{floorSetup: *s.Floor, period: time.Second / time.Duration(s.Config.TickRate)}
		if rooms[n], err = hub.Open(s.roomOf(n), core, onTick(n)); err != nil {
			return nil, err
		}
	}
	return &subject{
		addr: socket.Addr().String(),
		traffic: func() traffic {
			stats := hub.Stats()
			return traffic{stats.PacketsIn, stats.PacketsOut, stats.BytesIn, stats.BytesOut, stats.Ticks}
		},
		close: func() error {
			var stopping sync.WaitGroup
			for _, room := range rooms {
				stopping.Go(func() { room.Stop(driver.Farewell{}) })
			}
			stopping.Wait()
			return hub.Close()
		},
	}, nil
}

func (f *floorCore) Period() time.Duration                      { return f.period }
func (f *floorCore) Shutdown(time.Duration, driver.Farewell)    { f.paths = nil }
func (f *floorCore) Forsake(driver.Farewell)                    {}
func (f *floorCore) ClosePaths(bool)                            {}
func (f *floorCore) Stats() driver.Stats                        { return driver.Stats{Connections: len(f.paths)} }
func (f *floorCore) Receive(driver.Conn, time.Duration, []byte) {}

func (f *floorCore) Drop(driver.Conn, time.Duration, bool) {}

func (f *floorCore) Connect(_ time.Duration, _ driver.Claim, path driver.Path) driver.Conn {
	f.paths = append(f.paths, path)
	return f
}

func (f *floorCore) Tick(_ time.Duration, runner driver.Runner) {
	f.count = f.pacer.next(f.Down)
	runner.Run(f, len(f.paths))
}

func (f *floorCore) Do(_ time.Duration, worker, first, end int) {
	for _, path := range f.paths[first:end] {
		for range f.count {
			path.Send(worker, filler[:f.Size])
		}
	}
}

// floorClient sends filler at a set rate, and drops what it receives.
type floorClient struct {
	transport *realtime.Client
	rate      float64
	size      int
	pacer     pacer

	mu    sync.Mutex
	path  driver.Path
	heard bool
	err   error
}

func dialFloor(ctx context.Context, addr string, key secure.Key, claims secure.Claims, conditions impair.Conditions, c *floorClient) (*floorClient, error) {
	to, err := netip.ParseAddrPort(addr)
	if err != nil {
		return nil, err
	}
	ticket, err := secure.Mint(key, claims, time.Now(), time.Minute, rand.Reader)
	if err != nil {
		return nil, err
	}
	c.transport, err = realtime.Dial(ctx, c, to, ticket, conditions, 30*time.Second)
	return c, err
}

func (c *floorClient) locked(run func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	run()
}

func (c *floorClient) Start(path driver.Path) {
	c.locked(func() { c.path = path })
	c.Upkeep()
}

func (c *floorClient) Upkeep() {
	c.locked(func() {
		if c.path != nil {
			c.path.Send(0, filler[:c.size])
		}
	})
}

func (c *floorClient) Receive(time.Duration, []byte) { c.locked(func() { c.heard = true }) }
func (c *floorClient) Fail(err error)                { c.locked(func() { c.err = err }) }
func (c *floorClient) Abandon()                      {}

func (c *floorClient) Progress() (joined bool, err error) {
	c.locked(func() { joined, err = c.heard, c.err })
	return joined, err
}

func (c *floorClient) Frame() error {
	c.transport.Pull()
	for range c.pacer.next(c.rate) {
		c.Upkeep()
	}
	return nil
}

func (c *floorClient) Close() {
	c.transport.Done()
	c.transport.Wait()
}
