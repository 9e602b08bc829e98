package bench

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"os"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/hosthook"
)

// The two processes talk in JSON over the server's standard input and output:
// a setup, answered by an address, and then orders until the input ends.

type setup struct {
	Workload
	Floor *floorSetup
	// Matches, if set, lets players create rooms like this, and has all rooms saved.
	Matches *matches
}

type matches struct {
	Capacity int
	Idle     time.Duration
}

type order struct {
	// Measure asks for a usage over that long, and Sample for a Sample. With neither it asks for a census.
	Measure time.Duration
	Profile string
	// Release has the runtime first give the system what memory it can.
	Sample, Release bool
}

// usage is what the server process did in a span of time.
type usage struct {
	Elapsed, CPU, TickP99 time.Duration
	// Ticks are those of all rooms, and FewestTicks those of the slowest.
	Ticks, FewestTicks   int
	Allocations, PeakRSS uint64
	traffic
}

// traffic is as of the end of a tick.
type traffic struct {
	PacketsIn, PacketsOut, BytesIn, BytesOut uint64
	Tick                                     uint64
}

// census is the stopped world.
type census struct {
	Bodies map[string]placed
	// Eyes has the entity that each player sees from.
	Eyes map[string]string
}

type placed struct{ Exact, Quantized plaza.Body }

// subject is a server under measurement.
type subject struct {
	addr    string
	traffic func() traffic
	stats   func() host.Stats
	census  func() (censuses, error)
	close   func() error
}

// Serve is the server's process.
func Serve(in io.Reader, out io.Writer) error {
	orders, replies := json.NewDecoder(in), json.NewEncoder(out)
	var s setup
	if err := orders.Decode(&s); err != nil {
		return err
	}
	log := tickLog{rooms: s.Rooms}
	start := startPlaza
	if s.Floor != nil {
		start = startFloor
	}
	server, err := start(s, log.observer)
	if err != nil {
		return err
	}
	for err = replies.Encode(server.addr); err == nil; {
		var next order
		var reply any
		switch err = orders.Decode(&next); {
		case errors.Is(err, io.EOF):
			return server.close()
		case err != nil:
		case next.Measure > 0:
			reply, err = measure(server, &log, next)
		case next.Sample:
			reply = takeSample(server.stats(), next.Release)
		default:
			reply, err = server.census()
		}
		if err == nil {
			err = replies.Encode(reply)
		}
	}
	return errors.Join(err, server.close())
}

func startPlaza(s setup, onTick func(room int) func(time.Duration)) (*subject, error) {
	game := plaza.New(s.Config)
	options := host.Options{
		Addr: "127.0.0.1:0", Logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})),
		Hosting: host.Hosting{NoMain: s.Rooms > 1, Main: hosthook.Timed(host.RoomOptions{}, onTick(0))},
	}
	if s.Matches != nil {
		options.Store, options.Hosting.Created = store.Memory(), &host.RoomOptions{Capacity: s.Matches.Capacity, Idle: s.Matches.Idle}
	}
	server, err := host.Listen(game.Game, options)
	if err != nil {
		return nil, err
	}
	for n := 0; n < s.Rooms && s.Rooms > 1; n++ {
		room := hosthook.Timed(host.RoomOptions{ID: s.roomOf(n), Capacity: s.Config.Players, Idle: time.Hour}, onTick(n))
		if _, err := server.Open(context.Background(), room); err != nil {
			return nil, errors.Join(err, server.Close())
		}
	}
	return &subject{
		addr: server.Addr(), close: server.Close, stats: server.Stats,
		traffic: func() traffic {
			stats := server.Stats()
			return traffic{stats.PacketsIn, stats.PacketsOut, stats.BytesIn, stats.BytesOut, stats.Ticks}
		},
		census: func() (all censuses, err error) {
			all = censuses{}
			for n := 0; n < s.Rooms && err == nil; n++ {
				all[s.roomOf(n)], err = freeze(game, server.Room(s.roomOf(n)))
			}
			return all, err
		},
	}, nil
}

func freeze(game *plaza.Game, room *host.Room) (*census, error) {
	if room == nil {
		return nil, errors.New("a room has closed")
	}
	c := &census{map[string]placed{}, map[string]string{}}
	return c, room.Do(func(w *tickwire.World) {
		game.Freeze(w)
		for e, body := range game.Bodies.All(w) {
			c.Bodies[e.String()] = placed{body, game.Bodies.Quantize(body)}
		}
		for p := range w.Players() {
			c.Eyes[p.ID()] = p.Controlled().String()
		}
	})
}

func measure(server *subject, log *tickLog, o order) (u usage, err error) {
	if o.Profile != "" {
		file, err := os.Create(o.Profile)
		if err != nil {
			return u, err
		}
		if err := pprof.StartCPUProfile(file); err != nil {
			return u, errors.Join(err, file.Close())
		}
		defer func() {
			pprof.StopCPUProfile()
			_ = file.Close() // pprof names a damaged profile when it is read
		}()
	}
	var memoryBefore, memory runtime.MemStats
	span := log.newSpan(o.Measure)
	before := server.traffic() // which allocates for each room
	runtime.ReadMemStats(&memoryBefore)
	u = log.record(span)
	runtime.ReadMemStats(&memory)
	after := server.traffic()

	u.Allocations, u.PeakRSS = memory.Mallocs-memoryBefore.Mallocs, peakRSS()
	scaled := func(from, to uint64) uint64 { return (to - from) * uint64(u.Ticks) / (after.Tick - before.Tick) }
	u.traffic = traffic{
		PacketsIn: scaled(before.PacketsIn, after.PacketsIn), PacketsOut: scaled(before.PacketsOut, after.PacketsOut),
		BytesIn: scaled(before.BytesIn, after.BytesIn), BytesOut: scaled(before.BytesOut, after.BytesOut),
	}
	return u, nil
}
